import {Point} from '../package/structs.js';
import {byId, Listen} from './dom.js';

const stickReachPx = 40;

/** A finger on an element. As a stick, its middle is wherever the finger came down. */
export class Touch {
  /** Up to 1 long. */
  tilt: Point = {x: 0, y: 0};
  private finger?: Point & {id: number};
  private wasTapped = false;
  private readonly knob: HTMLElement | null;

  constructor(id: string, listen: Listen) {
    const area = byId(id);
    this.knob = area.querySelector('i');
    listen(area, 'pointerdown', event => {
      event.preventDefault();
      area.setPointerCapture(event.pointerId);
      this.finger = {id: event.pointerId, x: event.clientX, y: event.clientY};
      this.wasTapped = true;
    });
    listen(area, 'pointermove', ({pointerId, clientX, clientY}) => {
      if (pointerId === this.finger?.id) this.lean(clientX - this.finger.x, clientY - this.finger.y);
    });
    listen(area, 'lostpointercapture', ({pointerId}) => pointerId === this.finger?.id && this.release());
  }

  /** Whether it has been held since the last call. */
  takeHeld(): boolean {
    const held = this.wasTapped || this.finger !== undefined;
    this.wasTapped = false;
    return held;
  }

  release(): void {
    this.finger = undefined;
    this.lean(0, 0);
  }

  private lean(x: number, y: number): void {
    const reach = Math.max(Math.hypot(x, y), stickReachPx);
    this.tilt = {x: x / reach, y: y / reach};
    this.knob?.style.setProperty('translate', `${this.tilt.x * stickReachPx}px ${this.tilt.y * stickReachPx}px`);
  }
}
