import {Client} from '../package/client.js';
import {Overlay} from '../package/overlay.js';
import {Presentation} from '../package/structs.js';
import {byId, remembered} from './dom.js';
import {Game, nameTab} from './game.js';
import {Screen} from './screen.js';

export type Seat = 'player' | 'spectator' | 'viewer';

/** One client on the page, from its opening to its closing. */
export class Session {
  private readonly overlay: Overlay;
  private readonly screen: Screen;
  private icon = {of: '', url: ''};
  private flaw = '';
  private isMuted = remembered('sound') === 'off';

  constructor(readonly client: Client, readonly seat: Seat, private readonly game: Game) {
    const buttons = seat === 'viewer' ? ['Leave'] : ['Invite', 'Leave'];
    this.overlay = new Overlay(client, byId('display'), {buttons, muted: this.isMuted});
    this.screen = new Screen(client);
  }

  close(): void {
    this.overlay.close();
    this.screen.close();
    this.client.close();
  }

  /** Moves the match on, and shows it. Returns the page's own button that was pressed, if any. */
  frame(): string {
    const shown = this.overlay.frame();
    if (!shown) return '';
    this.screen.draw();
    const {generation, message} = this.client.status();
    nameTab(shown.title, this.iconOf(shown, generation));
    if (shown.muted !== this.isMuted) remembered('sound', shown.muted ? 'off' : 'on');
    this.isMuted = shown.muted;
    if (this.seat === 'viewer' && message !== this.flaw) this.client.notify(this.flaw = message);
    return shown.pressed;
  }

  /** A recording, or a later level, may have another icon than the form. */
  private iconOf({icon}: Presentation, generation: number): string {
    if (icon < 0) return this.game.icon;
    const of = `${generation} ${icon}`;
    if (this.icon.of !== of) this.icon = {of, url: this.overlay.picture(icon).toDataURL()};
    return this.icon.url;
  }
}
