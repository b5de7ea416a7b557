// Reports a browser's keyboard, mouse, touches and gamepads to the presenter, and keeps a text field on its chat line.
import {Client} from './client.js';
import {attempt} from './keyring.js';
import {DeviceEvent, Point, Presentation} from './structs.js';

const pixelsPerClick = 100;
const maxGamepads = 16;
const labelsKey = 'rubble.keyLabels';
/** One of these tells of the others, in a browser that only reports the keys that are pressed. */
const azerty: Record<string, string> = {KeyQ: 'A', KeyW: 'Z', KeyA: 'Q', KeyZ: 'W'};

/** What this keyboard prints on its keys, by their places. */
const keyLabels: Record<string, string> = attempt(() => ({...JSON.parse(localStorage.getItem(labelsKey) ?? '')})) ?? {};

function learnLabel(code: string, key: string): void {
  const label = key.toUpperCase();
  // A digit is printed on its key even where it needs Shift.
  if (!/^\S$/u.test(label) || /^(Digit|Numpad|$)/.test(code) || keyLabels[code] === label) return;
  if (azerty[code] === label) Object.assign(keyLabels, azerty);
  else if (code === `Key${label}` && keyLabels[code] === azerty[code]) {
    for (const other in azerty) if (keyLabels[other] === azerty[other]) keyLabels[other] = other.slice(-1);
  }
  keyLabels[code] = label;
  attempt(() => localStorage.setItem(labelsKey, JSON.stringify(keyLabels)));
}

// From the start, so that typing a name teaches it too.
addEventListener('keydown', ({code, key, shiftKey, altKey, isComposing}) =>
  shiftKey || altKey || isComposing || !key || learnLabel(code, key), true);
(navigator as {keyboard?: {getLayoutMap(): Promise<Map<string, string>>}}).keyboard?.getLayoutMap()
  .then(layout => layout.forEach((key, code) => learnLabel(code, key)), () => {});

export class Devices {
  private readonly field = document.createElement('input');
  private readonly labelsTold: Record<string, string> = {};
  private padsTold = 0;
  private isComposing = false;

  /** It listens until the signal. */
  constructor(private readonly client: Client, private readonly canvas: HTMLCanvasElement,
              private readonly signal: AbortSignal) {
    this.listenToKeys();
    this.listenToMouse();
    this.listenToTouches();
    this.addField();
    this.on(window, 'blur', () => this.put({kind: 'focus_lost'}));
    document.addEventListener('visibilitychange', () => this.put({kind: 'focus_lost'}), {signal});
  }

  /** Reports what comes with no event. Call it before each poll. */
  read(): void {
    for (const [key, text] of Object.entries(keyLabels)) {
      if (this.labelsTold[key] !== text) this.put({kind: 'key_label', key, text: this.labelsTold[key] = text});
    }
    // A page without TLS may have no gamepads, and a frame may be forbidden them.
    const pads = (attempt(() => navigator.getGamepads()) ?? []).slice(0, maxGamepads);
    this.padsTold = Math.max(this.padsTold, pads.length);
    for (let id = 0; id < this.padsTold; id++) {
      const {axes = [], buttons = [], mapping = ''} = pads[id] ?? {};
      this.client.setGamepad({
        id, left: {x: axes[0], y: axes[1]}, right: {x: axes[2], y: axes[3]}, standard: mapping === 'standard',
        buttons: buttons.slice(0, 16).reduce((bits, {pressed}, place) => bits | Number(pressed) << place, 0),
      });
    }
  }

  placeField({typing, draft, chatBox: {x, y, width, height}}: Presentation): void {
    const {field} = this;
    if (!typing) return this.hideField();
    const {left, top} = this.canvas.getBoundingClientRect();
    Object.assign(field.style, {left: `${left + x}px`, top: `${top + y}px`, width: `${width}px`, height: `${height}px`});
    if (!this.isComposing && field.value !== draft) field.value = draft;
  }

  /** Presses a point, for a screen reader. */
  click(at: Point): void {
    for (const kind of ['mouse_down', 'mouse_up'] as const) this.put({kind, at});
  }

  private on<Name extends keyof WindowEventMap>(target: EventTarget, name: Name,
                                                handle: (event: WindowEventMap[Name]) => void): void {
    target.addEventListener(name, handle as EventListener, {signal: this.signal, passive: false});
  }

  private put(event: Partial<DeviceEvent>, cause?: Event): void {
    const {used, typing} = this.client.putDeviceEvent(event);
    if (used) cause?.preventDefault();
    if (!typing) return this.hideField();
    // A phone shows its keyboard only for a focus that is given as a finger lifts.
    if (!['key_down', 'mouse_up', 'touch_up'].includes(event.kind ?? '')) return;
    // The line may open with words in it, which the next key must follow.
    if (this.field.hidden) this.placeField(this.client.present());
    this.field.hidden = false;
    this.field.focus({preventScroll: true});
  }

  private place({clientX, clientY}: MouseEvent | Touch): Point {
    const {left, top} = this.canvas.getBoundingClientRect();
    return {x: clientX - left, y: clientY - top};
  }

  private listenToKeys(): void {
    this.on(window, 'keydown', event => {
      const isForThePage = event.target instanceof Element &&
        event.target.closest('input, textarea, select, button, dialog, [contenteditable]');
      const isRepeatedEnter = event.repeat && ['Enter', 'Escape'].includes(event.key);
      const isShortcut = (event.ctrlKey || event.metaKey || event.altKey) && !/^(Control|Alt)/.test(event.code);
      if (isForThePage || isRepeatedEnter || isShortcut) return;
      this.put({kind: 'key_down', key: event.code}, event);
    });
    this.on(window, 'keyup', ({code}) => this.put({kind: 'key_up', key: code}));
  }

  private listenToMouse(): void {
    this.on(this.canvas, 'mousedown', event => this.put({kind: 'mouse_down', id: event.button, at: this.place(event)}));
    this.on(window, 'mouseup', event => this.put({kind: 'mouse_up', id: event.button, at: this.place(event)}));
    this.on(window, 'mousemove', event => this.put({kind: 'mouse_move', at: this.place(event)}));
    this.on(this.canvas, 'contextmenu', event => event.preventDefault());
    this.on(this.canvas, 'wheel', event => {
      const amount = Math.max(-1, Math.min(-event.deltaY / (event.deltaMode === 0 ? pixelsPerClick : 1), 1));
      this.put({kind: 'wheel', at: this.place(event), amount});
      event.preventDefault();
    });
  }

  private listenToTouches(): void {
    const kinds = {touchstart: 'touch_down', touchmove: 'touch_move', touchend: 'touch_up', touchcancel: 'touch_cancel'} as const;
    for (const name of Object.keys(kinds) as (keyof typeof kinds)[]) {
      this.on(this.canvas, name, event => {
        // Else the browser would scroll, zoom, or add a mouse's events.
        if (event.cancelable) event.preventDefault();
        for (const touch of event.changedTouches) this.put({kind: kinds[name], id: touch.identifier, at: this.place(touch)});
      });
    }
  }

  private addField(): void {
    const {field} = this;
    Object.assign(field, {hidden: true, dir: 'auto', autocomplete: 'off', enterKeyHint: 'send', placeholder: 'Say…'});
    field.setAttribute('aria-label', 'Say');
    // A phone zooms in on a field with smaller letters.
    field.style.cssText = 'position: fixed; box-sizing: border-box; margin: 0; padding: 0 8px; border: 0; border-radius: 6px;' +
      'outline: 0; background: #141826; color: #fff; font: 600 16px system-ui, sans-serif';
    this.canvas.after(field);
    this.signal.addEventListener('abort', () => field.remove());
    this.on(field, 'input', () => this.put({kind: 'draft', text: field.value}));
    this.on(field, 'compositionstart', () => this.isComposing = true);
    this.on(field, 'compositionend', () => this.isComposing = false);
    this.on(field, 'keydown', event => {
      // Safari ends a composition before the key that ended it, which then has only this code to show for it.
      if (event.isComposing || event.keyCode === 229) return;
      if (event.key === 'Tab') event.preventDefault();
      if (['Enter', 'Escape'].includes(event.key) && !event.repeat) this.put({kind: 'key_down', key: event.key}, event);
    });
  }

  private hideField(): void {
    if (this.field.hidden) return;
    this.field.blur();
    Object.assign(this.field, {hidden: true, value: ''});
  }
}
