import {Point} from '../package/structs.js';

/** In the order of the standard mapping. */
const buttonNames = ['A', 'B', 'X', 'Y', 'LB', 'RB', 'LT', 'RT', 'Back', 'Start',
  'L3', 'R3', 'Up', 'Down', 'Left', 'Right'] as const;
type Button = typeof buttonNames[number];

/** All connected gamepads as one. */
export class Pad {
  left: Point = {x: 0, y: 0};
  right: Point = {x: 0, y: 0};
  private now: Button[] = [];
  private before: Button[] = [];

  read(): void {
    // Some browsers offer gamepads only to pages that came over TLS.
    const pads = (navigator.getGamepads?.() ?? []).filter((pad): pad is Gamepad => pad !== null);
    const axis = (index: number) => pads.reduce((sum, pad) => sum + (pad.axes[index] ?? 0), 0);
    this.left = {x: axis(0), y: axis(1)};
    this.right = {x: axis(2), y: axis(3)};
    this.before = this.now;
    this.now = buttonNames.filter((_, index) => pads.some(pad => pad.buttons[index]?.pressed));
  }

  held(button: Button): boolean { return this.now.includes(button); }
  pressed(button: Button): boolean { return this.held(button) && !this.before.includes(button); }
  axis(negative: Button, positive: Button): number { return Number(this.held(positive)) - Number(this.held(negative)); }
}
