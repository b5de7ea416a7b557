// Whatever comes from a server goes in as text, so it is never read as markup.
import {attempt} from '../package/keyring.js';

export function byId<Kind extends HTMLElement = HTMLElement>(id: string): Kind {
  return document.getElementById(id) as Kind;
}

export function make<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, className: string,
                                                              ...children: (Node | string | number)[]) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children.map(child => typeof child === 'number' ? String(child) : child));
  return element;
}

/** Leaves the page alone if it shows the same already. */
export function show(id: string, ...children: (Node | string)[]): void {
  const target = byId(id);
  const wanted = target.cloneNode() as HTMLElement;
  wanted.append(...children);
  if (!wanted.isEqualNode(target)) target.replaceChildren(...wanted.childNodes);
}

/** Adds listeners that last until the signal. */
export function listener(signal: AbortSignal) {
  return <Name extends keyof WindowEventMap>(target: EventTarget | string, name: Name,
                                             handle: (event: WindowEventMap[Name]) => void) =>
    (typeof target === 'string' ? byId(target) : target)
      .addEventListener(name, handle as EventListener, {signal, passive: false});
}
export type Listen = ReturnType<typeof listener>;

/** Such as 2:05. */
export function clockText(ticks: number): string {
  const seconds = Math.floor(Math.max(ticks, 0) / 60);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
}

/** A browser may forbid storage, and then nothing is remembered. */
export function remembered(key: string, value?: string): string {
  if (value !== undefined) attempt(() => localStorage.setItem(`rubble.${key}`, value));
  return value ?? attempt(() => localStorage.getItem(`rubble.${key}`)) ?? '';
}
