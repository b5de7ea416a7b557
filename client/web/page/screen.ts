import {Client} from '../package/client.js';
import {Call, Frame, Point} from '../package/structs.js';
import {canvas, present} from './display.js';
import * as typeface from './typeface.js';

const mostPixels = 1920 * 1080;
const leastPixels = 960 * 540;
const framesJudged = 90;
const [quickMs, slowMs] = [6, 13];

/** The match as rubble-client draws it. On a slow device it draws fewer pixels, and the browser enlarges them. */
export class Screen {
  /** The latest one. */
  frame?: Frame;
  private readonly address: number;
  private pixelBudget = mostPixels;
  private costsMs: number[] = [];
  /** The picture's pixels to one of the page's. */
  private density = 1;

  constructor(private readonly client: Client) {
    client.module.c.typeface = typeface;
    this.address = client.module.made(client.call('_rubble_screen_new'));
  }

  close(): void { this.client.module.c._rubble_screen_free(this.address); }
  observe(): void { this.call('_rubble_screen_observe'); }
  followNext(): void { this.call('_rubble_screen_follow_next'); }
  pan(x: number, y: number): void { this.call('_rubble_screen_pan', x * this.density, y * this.density); }
  magnify(factor: number): void { this.call('_rubble_screen_magnify', factor); }

  draw(): Frame {
    const started = performance.now();
    const page = [Math.max(canvas.clientWidth, 1), Math.max(canvas.clientHeight, 1)];
    this.density = Math.min(devicePixelRatio, Math.sqrt(this.pixelBudget / page[0] / page[1]));
    const [width, height] = page.map(side => Math.ceil(side * this.density));
    const {module} = this.client;
    this.frame = module.get('Frame', (out, size) =>
      this.call('_rubble_screen_draw', width, height, this.density * 1.1, out, size));
    present(module.pixels(this.frame.pixels, width, height), width, height);
    this.judge(performance.now() - started, width * height);
    return this.frame;
  }

  /** From a point of the page. */
  toWorld({x, y}: Point): Point {
    const {corner, zoom} = this.frame ?? {corner: {x: 0, y: 0}, zoom: 1};
    return {x: corner.x + x * this.density / zoom, y: corner.y + y * this.density / zoom};
  }

  weaponIcon(weapon: number): HTMLCanvasElement {
    const {module} = this.client;
    const {pixels, width, height} = module.get('Picture', (out, size) =>
      this.call('_rubble_screen_draw_weapon', weapon, out, size));
    const icon = Object.assign(document.createElement('canvas'), {width, height});
    icon.getContext('2d')?.putImageData(new ImageData(module.pixels(pixels, width, height), width, height), 0, 0);
    return icon;
  }

  private call(name: Call, ...values: number[]): number {
    return this.client.module.checked(this.client.module.c[name](this.address, ...values));
  }

  private judge(costMs: number, pixels: number): void {
    if (this.costsMs.push(costMs) < framesJudged) return;
    const median = this.costsMs.splice(0).sort((a, b) => a - b)[framesJudged / 2];
    if (median > slowMs) this.pixelBudget = Math.max(pixels * 0.7, leastPixels);
    if (median < quickMs) this.pixelBudget = Math.min(this.pixelBudget / 0.7, mostPixels);
  }
}
