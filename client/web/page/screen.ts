import {Client} from '../package/client.js';
import {canvas, showPicture} from './picture.js';

const mostPixels = 1920 * 1080;
const leastPixels = 960 * 540;
const framesJudged = 90;
const [quickMs, slowMs] = [6, 13];

/** The match as rubble-client draws it. On a slow device it draws fewer pixels, and the browser enlarges them. */
export class Screen {
  private readonly address: number;
  private pixelBudget = mostPixels;
  private costsMs: number[] = [];

  constructor(private readonly client: Client) {
    this.address = client.module.made(client.call('_rubble_screen_new'));
  }

  close(): void { this.client.module.c._rubble_screen_free(this.address); }

  /** Through the camera of the latest `present()`. */
  draw(): void {
    const started = performance.now();
    const page = [Math.max(canvas.clientWidth, 1), Math.max(canvas.clientHeight, 1)];
    const density = Math.min(devicePixelRatio, Math.sqrt(this.pixelBudget / page[0] / page[1]));
    const [width, height] = page.map(side => Math.ceil(side * density));
    const {module} = this.client;
    const {pixels} = module.get('Picture', (out, size) =>
      module.c._rubble_screen_draw(this.address, width, height, density, out, size));
    showPicture(module.pixels(pixels, width, height), width, height);
    this.judge(performance.now() - started, width * height);
  }

  private judge(costMs: number, pixels: number): void {
    if (this.costsMs.push(costMs) < framesJudged) return;
    const median = this.costsMs.splice(0).sort((a, b) => a - b)[framesJudged / 2];
    if (median > slowMs) this.pixelBudget = Math.max(pixels * 0.7, leastPixels);
    if (median < quickMs) this.pixelBudget = Math.min(this.pixelBudget / 0.7, mostPixels);
  }
}
