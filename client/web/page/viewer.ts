import {byId, clockText, show} from './dom.js';
import {clearFeed} from './feed.js';
import {Onlooker} from './onlooker.js';
import {Devices} from './seat.js';

const skipTicks = 5 * 60;

/** Pauses and seeks in a recording. */
export class Viewer extends Onlooker {
  private readonly timeline = byId<HTMLInputElement>('timeline');
  private readonly speed = byId<HTMLSelectElement>('speed');
  private isPaused = false;
  /** A frame seeks once, however often the slider has moved. */
  private wanted?: number;

  constructor(devices: Devices) {
    super(devices);
    const {client, keys, listen} = devices;
    const {firstTick, lastTick} = client.status();
    Object.assign(this.timeline, {min: firstTick, max: lastTick});
    this.speed.value = '1';
    listen(this.timeline, 'input', () => this.stopAt(this.timeline.valueAsNumber));
    listen('pause', 'click', () => this.toggle());
    keys.on('Space', () => this.toggle());
    keys.on('Comma', () => this.stopAt(this.tick - 1));
    keys.on('Period', () => this.stopAt(this.tick + 1));
    keys.on('ArrowLeft', () => this.wanted = this.tick - skipTicks);
    keys.on('ArrowRight', () => this.wanted = this.tick + skipTicks);
    keys.on('Home', () => this.wanted = firstTick);
    keys.on('End', () => this.wanted = lastTick);
  }

  control(): void {
    super.control();
    const {client} = this.devices;
    client.setSpeed(this.isPaused ? 0 : Number(this.speed.value));
    if (this.wanted !== undefined) {
      clearFeed();
      client.seek(this.wanted);
      this.wanted = undefined;
    }
    const {state, timeTicks, lastTick} = client.status();
    this.timeline.valueAsNumber = timeTicks;
    show('pause', this.isPaused || state === 'ended' ? 'Play' : 'Pause');
    show('elapsed', `${clockText(timeTicks)} / ${clockText(lastTick)}`);
  }

  private get tick(): number { return this.wanted ?? Math.floor(this.devices.client.status().timeTicks); }

  private stopAt(tick: number): void {
    this.isPaused = true;
    this.wanted = tick;
  }

  private toggle(): void {
    const isOver = this.devices.client.status().state === 'ended';
    if (isOver) this.wanted = 0;
    this.isPaused = !isOver && !this.isPaused;
  }
}
