import {canvas} from './display.js';
import {Listen} from './dom.js';

/** The keyboard and the mouse's buttons, which are `Mouse0` and so on. Keys go by their places. */
export class Keys {
  private readonly down = new Set<string>();
  /** Since the last frame, so that a press shorter than a frame counts. */
  private readonly struck = new Set<string>();
  private readonly actions = new Map<string, () => void>();

  constructor(listen: Listen) {
    listen(window, 'keydown', event => this.strike(event));
    listen(window, 'keyup', ({code}) => this.down.delete(code));
    listen(canvas, 'mousedown', ({button}) => this.hold(`Mouse${button}`));
    listen(window, 'mouseup', ({button}) => this.down.delete(`Mouse${button}`));
    listen(window, 'contextmenu', event => event.target instanceof HTMLInputElement || event.preventDefault());
    // Else Space would press the button that was last clicked.
    listen('hud', 'mousedown', event => (event.target as Element).closest('button') && event.preventDefault());
  }

  on(codes: string, action: () => void): void {
    for (const code of codes.split(' ')) this.actions.set(code, action);
  }

  held(codes: string): boolean {
    return codes.split(' ').some(code => this.down.has(code) || this.struck.has(code));
  }

  axis(negative: string, positive: string): number {
    return Number(this.held(positive)) - Number(this.held(negative));
  }

  endFrame(): void { this.struck.clear(); }

  releaseAll(): void {
    this.down.clear();
    this.struck.clear();
  }

  private hold(code: string): void {
    this.down.add(code);
    this.struck.add(code);
  }

  private strike(event: KeyboardEvent): void {
    const isTyping = event.target instanceof HTMLInputElement && event.target.type === 'text';
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
    const action = this.actions.get(event.code);
    if (action || /^(Arrow|Space|Tab)/.test(event.code)) event.preventDefault();
    action?.();
    this.hold(event.code);
  }
}
