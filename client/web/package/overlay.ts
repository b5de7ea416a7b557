// The presenter in a browser: it is told what the devices do, and its display is drawn on a canvas over the match.
import {Client} from './client.js';
import {Devices} from './devices.js';
import {Speaker} from './speaker.js';
import {Color, Presentation, Region, Shape} from './structs.js';

export interface OverlayOptions {
  /** Your own for the menu, such as `Leave`. `frame()` tells which is pressed. */
  buttons?: string[];
  /** Begin without sound. */
  muted?: boolean;
  /** A CSS list of font families. */
  font?: string;
}

const measuredSize = 100;
const maxPictures = 512;
const describeEveryMs = 250;
/** A screen reader says these regions whenever they change. */
const liveRegions = ['feed', 'messages', 'banner'];

function css({red, green, blue, alpha}: Color): string {
  return `rgb(${red} ${green} ${blue} / ${alpha / 255})`;
}

/** Hebrew, Arabic and their neighbours, and the two blocks of other scripts that run from the right. */
const rightToLeft = /^\P{L}*?(?=\p{L})[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;

export class Overlay {
  private readonly ending = new AbortController();
  private readonly pen: CanvasRenderingContext2D;
  private readonly devices: Devices;
  private readonly speaker: Speaker;
  private readonly pictures = new Map<string, HTMLCanvasElement>();
  private generation = 0;
  private viewport = '';
  private describedAt = -Infinity;

  /** CSS sizes the canvas. The display keeps clear of its `scroll-padding`, which is the place for a phone's safe area. */
  constructor(private readonly client: Client, private readonly canvas: HTMLCanvasElement,
              private readonly options: OverlayOptions = {}) {
    this.pen = canvas.getContext('2d') as CanvasRenderingContext2D;
    this.fit();
    this.devices = new Devices(client, canvas, this.ending.signal);
    this.speaker = new Speaker(client);
  }

  /** Call it before the client's `close()`. */
  close(): void {
    this.ending.abort();
    this.speaker.silence();
    this.canvas.replaceChildren();
    this.clear();
  }

  /** Polls, draws the display and starts sounds. Draw the match through the camera that it returns, once there is one. */
  frame(): Presentation | undefined {
    const {client} = this;
    this.fit();
    this.devices.read();
    client.poll();
    const {generation} = client.status();
    if (generation === 0) return undefined;
    if (generation !== this.generation) {
      this.generation = generation;
      this.pictures.clear();
      this.speaker.forgetClips();
    }
    const presentation = client.present();
    if (presentation.muted) this.speaker.silence();
    else this.speaker.play();
    this.measure();
    this.clear();
    for (const shape of client.shapes()) this.draw(shape);
    this.devices.placeField(presentation);
    this.canvas.style.cursor = presentation.overButton ? 'pointer' : '';
    this.describe();
    return presentation;
  }

  /** One of the client's pictures, tinted, as something that a canvas can draw. */
  picture(index: number, {red, green, blue} = {red: 255, green: 255, blue: 255}): HTMLCanvasElement {
    const key = `${index} ${red} ${green} ${blue}`;
    let picture = this.pictures.get(key);
    if (picture) return picture;
    const {data, width, height} = this.client.picture(index);
    const tint = [red / 255, green / 255, blue / 255, 1];
    for (let at = 0; at < data.length; at++) data[at] *= tint[at % 4];
    picture = Object.assign(document.createElement('canvas'), {width, height});
    if (data.length > 0) picture.getContext('2d')?.putImageData(new ImageData(data, width, height), 0, 0);
    if (this.pictures.size === maxPictures) this.pictures.clear();
    this.pictures.set(key, picture);
    return picture;
  }

  private fit(): void {
    const {canvas, options} = this;
    const [width, height] = [Math.max(canvas.clientWidth, 1), Math.max(canvas.clientHeight, 1)];
    const style = getComputedStyle(canvas);
    const [insetLeft, insetTop, insetRight, padding] = [style.scrollPaddingLeft, style.scrollPaddingTop,
      style.scrollPaddingRight, style.scrollPaddingBottom].map(length => parseFloat(length) || 0);
    // A phone's keyboard lies over the page.
    const keyboard = visualViewport?.scale === 1 ? Math.round(innerHeight - visualViewport.height) : 0;
    const shape = {width, height, density: devicePixelRatio, insetLeft, insetTop, insetRight,
      insetBottom: Math.max(padding, keyboard)};
    if (this.viewport === JSON.stringify(shape)) return;
    this.viewport = JSON.stringify(shape);
    Object.assign(canvas, {width: Math.round(width * devicePixelRatio), height: Math.round(height * devicePixelRatio)});
    this.pen.scale(canvas.width / width, canvas.height / height);
    Object.assign(this.pen, {textAlign: 'center', lineJoin: 'round'});
    this.client.setViewport({...shape, touch: matchMedia('(pointer: coarse)').matches, textField: true,
      muted: options.muted, buttons: options.buttons?.join('\n')});
  }

  private clear(): void { this.pen.clearRect(0, 0, this.canvas.clientWidth, this.canvas.clientHeight); }

  private setFont(size: number): void { this.pen.font = `bold ${size}px ${this.options.font ?? 'system-ui, sans-serif'}`; }

  private measure(): void {
    for (const text of this.client.unmeasured()) {
      this.setFont(measuredSize);
      this.client.setTextWidth(text, this.pen.measureText(text).width / measuredSize);
    }
  }

  private draw(shape: Shape): void {
    Object.assign(this.pen, {fillStyle: css(shape.color), strokeStyle: css(shape.rim)});
    if (shape.kind === 'box') this.drawBox(shape);
    if (shape.kind === 'text') this.drawText(shape);
    if (shape.kind === 'picture') this.drawPicture(shape);
  }

  private drawBox({corner, size, radius, color, rim, rimWidth}: Shape): void {
    const {pen} = this;
    const trace = (inset: number) => {
      const [left, right] = [corner.x + inset, corner.x + size.x - inset];
      const [top, bottom] = [corner.y + inset, corner.y + size.y - inset];
      const bend = Math.max(Math.min(radius, size.x / 2, size.y / 2) - inset, 0);
      pen.beginPath();
      pen.moveTo(left + bend, top);
      pen.arcTo(right, top, right, bottom, bend);
      pen.arcTo(right, bottom, left, bottom, bend);
      pen.arcTo(left, bottom, left, top, bend);
      pen.arcTo(left, top, right, top, bend);
      pen.closePath();
    };
    if (color.alpha > 0) {
      trace(0);
      pen.fill();
    }
    if (rim.alpha === 0 || rimWidth <= 0) return;
    trace(rimWidth / 2);
    pen.lineWidth = rimWidth;
    pen.stroke();
  }

  private drawText({text, corner, size, textSize, rim, rimWidth}: Shape): void {
    const {pen} = this;
    this.setFont(textSize);
    pen.direction = rightToLeft.test(text) ? 'rtl' : 'ltr';
    // Browsers differ on the middle of a font, but not on its baseline.
    const [x, y] = [corner.x + size.x / 2, corner.y + size.y / 2 + textSize * 0.36];
    if (rim.alpha > 0 && rimWidth > 0) {
      pen.lineWidth = 2 * rimWidth;
      pen.strokeText(text, x, y, size.x);
    }
    pen.fillText(text, x, y, size.x);
  }

  private drawPicture({picture, source, corner, size, color, smooth}: Shape): void {
    const {pen} = this;
    const image = this.picture(picture, color);
    if (image.width * image.height === 0) return;
    Object.assign(pen, {globalAlpha: color.alpha / 255, imageSmoothingEnabled: smooth});
    pen.drawImage(image, source.x, source.y, source.width, source.height, corner.x, corner.y, size.x, size.y);
    pen.globalAlpha = 1;
  }

  /** A screen reader reads a canvas's children in its place. */
  private describe(): void {
    if (performance.now() < this.describedAt + describeEveryMs) return;
    this.describedAt = performance.now();
    const unused = new Map([...this.canvas.children].map(child => [child.getAttribute('data-name'), child as HTMLElement]));
    for (const region of this.client.regions()) {
      this.describeRegion(region, unused.get(region.name) ?? this.canvas.appendChild(document.createElement('div')));
      unused.delete(region.name);
    }
    for (const child of unused.values()) child.remove();
  }

  private describeRegion({name, text, control, box}: Region, element: HTMLElement): void {
    element.dataset.name = name;
    element.setAttribute('role', control ? 'button' : liveRegions.includes(name) ? 'status' : 'group');
    element.onclick = control ? () => this.devices.click({x: box.x + box.width / 2, y: box.y + box.height / 2}) : null;
    // A button with only an icon goes by its name.
    const words = text || (control ? name.replace('_button', '').replaceAll('_', ' ') : '');
    if (element.textContent !== words) element.textContent = words;
  }
}
