import {Point} from '../package/structs.js';
import {canvas} from './display.js';
import {Devices, Seat, zoomStep} from './seat.js';

const panPxPerFrame = 12;
const deadZone = 0.2;

/** Moves the camera: by keys, a stick, dragging and pinching. */
export class Onlooker implements Seat {
  private readonly fingers = new Map<number, Point>();

  constructor(protected readonly devices: Devices) {
    const {screen, keys, listen} = devices;
    keys.on('KeyF', () => screen.followNext());
    listen('follow', 'click', () => screen.followNext());
    listen(canvas, 'wheel', ({deltaY}) => screen.magnify(zoomStep ** Math.max(-1, Math.min(-deltaY / 100, 1))));
    listen(canvas, 'pointerdown', ({pointerId, clientX, clientY}) => {
      canvas.setPointerCapture(pointerId);
      this.fingers.set(pointerId, {x: clientX, y: clientY});
    });
    listen(canvas, 'pointermove', ({pointerId, clientX, clientY}) => this.drag(pointerId, {x: clientX, y: clientY}));
    listen(canvas, 'lostpointercapture', ({pointerId}) => this.fingers.delete(pointerId));
  }

  control(): void {
    const {screen, keys, pad} = this.devices;
    const stick = Math.hypot(pad.left.x, pad.left.y) > deadZone ? pad.left : {x: 0, y: 0};
    const [x, y] = [keys.axis('KeyA', 'KeyD') + stick.x, keys.axis('KeyW', 'KeyS') + stick.y];
    if (x !== 0 || y !== 0) screen.pan(x * panPxPerFrame, y * panPxPerFrame);
    if (pad.pressed('A')) screen.followNext();
  }

  private drag(id: number, to: Point): void {
    const from = this.fingers.get(id);
    if (!from) return;
    this.fingers.set(id, to);
    const other = [...this.fingers.values()].find(finger => finger !== to);
    if (!other) return this.devices.screen.pan(from.x - to.x, from.y - to.y);
    const gap = ({x, y}: Point) => Math.hypot(x - other.x, y - other.y) + 1;
    this.devices.screen.magnify(gap(to) / gap(from));
  }
}
