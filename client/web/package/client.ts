import {KeyLease} from './keyring.js';
import {Module} from './module.js';
import * as C from './structs.js';
import {Dial, Transport} from './transport.js';

export interface LoadOptions {
  /** In a browser, where `rubble.wasm` is, if a bundler has not left it beside the package's scripts. */
  wasmUrl?: string | URL;
}
export type ConnectOptions = LoadOptions & Partial<Omit<C.Options, 'address' | 'link'>> & {
  /** A WebSocket's URL, such as `wss://example.org/play`. In Node, also `HOST:PORT` for UDP. */
  address: string;
};
/** Red, green, blue and alpha in reading order, not premultiplied: as `new ImageData()` takes them. */
export interface Pixels {
  data: Uint8ClampedArray;
  width: number;
  height: number;
}

export interface Clip {
  /** Of one channel, from -1 to 1. */
  samples: Float32Array;
  sampleRate: number;
}

const maxDatagramBytes = 1200;
const maxUntaken = 4096;
/** A hidden tab gets no frames and few timers, but it gets messages, so those drive the client too. */
const pollOnMessageAfterMs = 8;
const idlePollMs = 250;

/** A live match or a recording. Each method is the function of that name in rubble_client.h, and throws where that fails. */
export class Client {
  private transport?: Transport;
  private lease?: KeyLease;
  private timer?: number;
  private polledAt = 0;
  private fault?: unknown;
  private events: C.MatchEvent[] = [];
  private changes: C.Rect[] = [];

  private constructor(/** @internal */ readonly module: Module, private address: number) {}

  /** @internal */
  static connect(module: Module, options: ConnectOptions, dial: Dial, takeKey: () => KeyLease | undefined): Client {
    const client = new Client(module, 0);
    // A spectator has nothing to come back to but a token, and leaves the kept keys to players.
    if (!options.identity && (!options.spectate || options.token)) client.lease = takeKey();
    try {
      const keyed = {...options, identity: options.identity || client.lease?.key};
      client.address = module.made(module.pass('Options', keyed, module.c._rubble_connect_carried));
      client.transport = dial(datagram => client.receive(datagram));
    } catch (error) {
      client.close();
      throw error;
    }
    client.timer = setInterval(() => client.keepAlive(), idlePollMs);
    client.poll();
    return client;
  }

  /** @internal */
  static play(module: Module, bytes: Uint8Array): Client {
    const open = (address: number) => module.c._rubble_open_recording_bytes(address, bytes.length);
    const client = new Client(module, module.made(module.lend(bytes, open)));
    client.poll();
    return client;
  }

  /** Moves the match on to the present. Call it before drawing each frame. It never waits. */
  poll(): C.State {
    if (this.fault) throw this.fault;
    const state = C.enums.State[this.call('_rubble_poll')] as C.State;
    if (state === 'ended' || state === 'failed') this.lease?.release();
    else this.lease?.renew();
    this.flush();
    this.gather();
    this.polledAt = performance.now();
    return state;
  }

  /** Says goodbye, and frees the client. */
  close(): void {
    this.lease?.release();
    if (this.address === 0) return;
    clearInterval(this.timer);
    if (this.transport) {
      this.module.c._rubble_leave(this.address);
      this.flush();
      this.transport.close();
    }
    this.module.c._rubble_close(this.address);
    this.address = 0;
  }

  /** It holds until the next call. What is left out is 0 or false. */
  setInput(input: Partial<C.Input>): void { this.put('Input', '_rubble_set_input', input); }
  /** The middle of the screen. */
  setFocus(x: number, y: number): void { this.call('_rubble_set_focus', x, y); }
  /** Sends the rules a command, such as `send('say', {text: 'hello'})`. */
  send(name: string, args: object = {}): void {
    this.module.lendText(name, first =>
      this.module.lendText(JSON.stringify(args), second => this.call('_rubble_send', first, second)));
  }

  /** Of a recording: 0 to pause, or from 1/16 to 64. */
  setSpeed(speed: number): void { this.call('_rubble_set_speed', speed); }
  seek(tick: number): void {
    this.call('_rubble_seek', Math.min(Math.max(tick, 0), 2 ** 32 - 1));
    this.gather();
  }

  /** What has happened since the last call. The latest 4,096 are kept. */
  takeEvents(): C.MatchEvent[] { return this.events.splice(0); }
  /** Rectangles that hold all the terrain and tiles that have changed since the last call. */
  takeChanges(): C.Rect[] { return this.changes.splice(0); }

  status(): C.Status { return this.module.get('Status', this.bound('_rubble_get_status')); }
  /** Throws while `status().generation` is 0. Lists are empty until then. */
  match(): C.Match { return this.module.get('Match', this.bound('_rubble_get_match')); }
  teamScores(): number[] { return this.module.list('int32_t', this.bound('_rubble_get_team_scores')); }
  players(): C.Player[] { return this.list('Player', '_rubble_get_players'); }
  characters(): C.Character[] { return this.list('Character', '_rubble_get_characters'); }
  bodies(): C.Body[] { return this.list('Body', '_rubble_get_bodies'); }
  joints(): C.Joint[] { return this.list('Joint', '_rubble_get_joints'); }
  zones(): C.Zone[] { return this.list('Zone', '_rubble_get_zones'); }
  addedZones(): C.AddedZone[] { return this.list('AddedZone', '_rubble_get_added_zones'); }
  projectiles(): C.Projectile[] { return this.list('Projectile', '_rubble_get_projectiles'); }
  weapons(): C.Weapon[] { return this.list('Weapon', '_rubble_get_weapons'); }
  values(): C.Value[] { return this.list('Value', '_rubble_get_values'); }
  attributes(): C.Value[] { return this.list('Value', '_rubble_get_attributes'); }
  /** What `rubble-client --json` prints. */
  stateJson(): string { return this.module.c.UTF8ToString(this.module.made(this.call('_rubble_state_json'))); }

  layers(): C.Layer[] { return this.list('Layer', '_rubble_get_layers'); }
  layerFigures(layer: number, area: C.Rect): C.Figure[] {
    return this.module.pass('Rect', area, rect => this.list('Figure', '_rubble_get_layer_figures', layer, rect));
  }
  bodyFigures(id: number): C.Figure[] { return this.list('Figure', '_rubble_get_body_figures', id); }
  debris(): C.Figure[] { return this.list('Figure', '_rubble_get_debris'); }
  sprites(): C.Figure[] { return this.list('Figure', '_rubble_get_sprites'); }
  picture(index: number): Pixels {
    const {pixels, width, height} = this.module.get('Picture', this.bound('_rubble_get_picture', index));
    return {data: this.module.pixels(pixels, width, height).slice(), width, height};
  }
  /** An area of the layers that have no parallax, or of a piece, as `rubble-client` shows it. */
  paint(area: C.Rect, piece = 0): Pixels & {animated: boolean} {
    const {width, height} = area;
    const out = this.module.scratch(4 * width * height);
    const animated = this.module.pass('Rect', area, rect => this.call('_rubble_paint', piece, rect, out, width * height));
    return {data: this.module.pixels(out, width, height).slice(), width, height, animated: animated !== 0};
  }
  /** A byte for each pixel, of the bits 1 (terrain), 2 (the level had terrain), 4 (blocked) and 8 (platform). */
  readGround(area: C.Rect): Uint8Array {
    const count = area.width * area.height;
    const out = this.module.scratch(count);
    this.module.pass('Rect', area, rect => this.call('_rubble_read_ground', rect, out, count));
    return this.module.c.HEAPU8.slice(out, out + count);
  }

  /** Turns the presenter on. From then on it sets the input and the focus. */
  setViewport(viewport: Partial<C.Viewport>): void { this.put('Viewport', '_rubble_set_viewport', viewport); }
  /** If it is `used`, keep it from the browser. While `typing`, the chat line is open. */
  putDeviceEvent(event: Partial<C.DeviceEvent>): {used: boolean, typing: boolean} {
    const bits = this.put('DeviceEvent', '_rubble_put_device_event', event);
    return {used: (bits & 1) !== 0, typing: (bits & 2) !== 0};
  }
  setGamepad(pad: Partial<C.GamepadState>): void { this.put('Gamepad', '_rubble_set_gamepad', pad); }
  notify(text: string): void { this.module.lendText(text, address => this.call('_rubble_notify', address)); }
  /** Moves the camera and lays the display out. Throws while `status().generation` is 0. */
  present(): C.Presentation { return this.module.get('Presentation', this.bound('_rubble_present')); }
  /** The texts whose widths the layout had to guess. */
  unmeasured(): string[] { return this.list('Unmeasured', '_rubble_get_unmeasured').map(({text}) => text); }
  /** As a share of the font's size. */
  setTextWidth(text: string, width: number): void {
    this.module.lendText(text, address => this.call('_rubble_set_text_width', address, width));
  }
  shapes(): C.Shape[] { return this.list('Shape', '_rubble_get_shapes'); }
  regions(): C.Region[] { return this.list('Region', '_rubble_get_regions'); }
  sounds(): C.Sound[] { return this.list('Sound', '_rubble_get_sounds'); }
  soundClip(clip: number): Clip {
    const {samples, count, sampleRate} = this.module.get('SoundClip', this.bound('_rubble_get_sound_clip', clip));
    const levels = new Int16Array(this.module.c.HEAPU8.buffer, samples, count);
    return {samples: Float32Array.from(levels, level => level / 32768), sampleRate};
  }
  recentEvents(): C.MatchEvent[] { return this.list('Event', '_rubble_get_recent_events'); }

  /** @internal */
  call(name: C.Call, ...values: number[]): number {
    if (this.address === 0) throw new Error('the client is closed');
    return this.module.checked(this.module.c[name](this.address, ...values));
  }

  private bound(name: C.Call, ...first: number[]): (...rest: number[]) => number {
    return (...rest) => this.call(name, ...first, ...rest);
  }

  private put<Name extends keyof C.Structs>(struct: Name, name: C.Call, value: Partial<C.Structs[Name]>): number {
    return this.module.pass(struct, value, this.bound(name));
  }

  private list<Name extends keyof C.Structs>(struct: Name, name: C.Call, ...first: number[]) {
    return this.module.list(struct, this.bound(name, ...first));
  }

  private receive(datagram: Uint8Array): void {
    if (this.address === 0 || datagram.length > maxDatagramBytes) return;
    this.module.lend(datagram, address => this.call('_rubble_put_datagram', address, datagram.length));
    this.keepAlive();
  }

  private keepAlive(): void {
    try {
      if (performance.now() - this.polledAt >= pollOnMessageAfterMs) this.poll();
    } catch (error) {
      // The caller's next poll throws it.
      this.fault = error;
    }
  }

  private flush(): void {
    const out = this.module.scratch(maxDatagramBytes);
    while (this.transport) {
      const size = this.call('_rubble_take_datagram', out, maxDatagramBytes);
      if (size === 0) return;
      this.transport.send(this.module.c.HEAPU8.slice(out, out + size));
    }
  }

  private gather(): void {
    this.events.push(...this.list('Event', '_rubble_get_events'));
    this.events.splice(0, this.events.length - maxUntaken);
    this.changes.push(...this.list('Rect', '_rubble_get_changes'));
    if (this.changes.length > maxUntaken) this.changes = [this.changes.reduce(enclosing)];
  }
}

function enclosing(a: C.Rect, b: C.Rect): C.Rect {
  const [x, y] = [Math.min(a.x, b.x), Math.min(a.y, b.y)];
  return {x, y, width: Math.max(a.x + a.width, b.x + b.width) - x, height: Math.max(a.y + a.height, b.y + b.height) - y};
}
