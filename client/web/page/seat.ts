import {Client} from '../package/client.js';
import {MatchEvent} from '../package/structs.js';
import {Listen} from './dom.js';
import {Pad} from './gamepad.js';
import {Keys} from './keys.js';
import {Screen} from './screen.js';

export interface Devices { client: Client, screen: Screen, keys: Keys, pad: Pad, listen: Listen }

/** What the controls do for a player, a spectator, or the viewer of a recording. */
export interface Seat {
  /** Before each frame, once there is a match. */
  control(): void;
  observe?(event: MatchEvent): void;
  /** The page has lost the keyboard, so it will hear of no release. */
  letGo?(): void;
}

export const zoomStep = 1.25;
