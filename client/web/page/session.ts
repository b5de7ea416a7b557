import {Client} from '../package/client.js';
import {Point, Status} from '../package/structs.js';
import {canvas} from './display.js';
import {byId, listener} from './dom.js';
import {clearFeed, postEvent} from './feed.js';
import {Pad} from './gamepad.js';
import {showHud} from './hud.js';
import {Keys} from './keys.js';
import {Onlooker} from './onlooker.js';
import {Player} from './player.js';
import {Screen} from './screen.js';
import {Seat, zoomStep} from './seat.js';
import {playSound} from './sound.js';
import {Viewer} from './viewer.js';

const seats = {player: Player, spectator: Onlooker, viewer: Viewer};
export type SeatName = keyof typeof seats;

const hudIntervalMs = 100;
const roundBannerTicks = 120;

/** One client on the page, from its opening to its closing. */
export class Session {
  private readonly screen: Screen;
  private readonly ending = new AbortController();
  private readonly keys: Keys;
  private readonly pad = new Pad();
  private readonly seat: Seat;
  private wantsScores = false;
  private hudShownAt = -Infinity;
  private roundStartedAt = -Infinity;

  constructor(readonly client: Client, readonly seatName: SeatName) {
    const listen = listener(this.ending.signal);
    this.screen = new Screen(client);
    this.keys = new Keys(listen);
    for (const id of ['weapons', 'choices']) byId(id).replaceChildren();
    byId('menu').hidden = true;
    byId('help').hidden = seatName !== 'player';
    document.body.dataset.seat = seatName;
    clearFeed();
    this.seat = new seats[seatName]({client, screen: this.screen, keys: this.keys, pad: this.pad, listen});

    this.keys.on('Equal NumpadAdd', () => this.screen.magnify(zoomStep));
    this.keys.on('Minus NumpadSubtract', () => this.screen.magnify(1 / zoomStep));
    listen('show-scores', 'click', () => this.wantsScores = !this.wantsScores);
    listen('show-help', 'click', () => byId('help').toggleAttribute('hidden'));
    listen(window, 'blur', () => this.letGo());
    document.addEventListener('visibilitychange', () => this.letGo(), {signal: this.ending.signal});
    client.afterPoll = () => this.observe();
    this.observe();
  }

  close(): void {
    this.ending.abort();
    this.screen.close();
    this.client.close();
  }

  /** Reads the controls, moves the match on, and shows it. */
  frame(): Status {
    const {client, keys, pad} = this;
    pad.read();
    if (this.screen.frame) this.seat.control();
    client.poll();
    const status = client.status();
    if (status.generation !== 0) {
      const {slot} = this.screen.draw();
      if (this.seatName !== 'viewer') client.setFocus(this.middle.x, this.middle.y);
      if (performance.now() >= this.hudShownAt + hudIntervalMs) {
        this.hudShownAt = performance.now();
        const roundAge = status.timeTicks - this.roundStartedAt;
        showHud(client, slot, this.wantsScores || keys.held('Tab') || pad.held('Back'),
          roundAge >= 0 && roundAge < roundBannerTicks);
      }
    }
    keys.endFrame();
    return status;
  }

  private get middle(): Point { return this.screen.toWorld({x: canvas.clientWidth / 2, y: canvas.clientHeight / 2}); }

  private letGo(): void {
    this.keys.releaseAll();
    this.seat.letGo?.();
  }

  private observe(): void {
    const {client} = this;
    this.screen.observe();
    const events = client.takeEvents();
    if (events.length === 0) return;
    const followed = client.players().find(({slot}) => slot === this.screen.frame?.slot);
    const [player, ear] = [client.status().name || (followed?.name ?? ''), this.middle];
    for (const event of events) {
      if (event.type === 'round_started') this.roundStartedAt = event.tick;
      this.seat.observe?.(event);
      postEvent(event, client, player);
      playSound(event, ear);
    }
  }
}
