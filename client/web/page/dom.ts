// Whatever comes from a server goes in as text, so it is never read as markup.
import {attempt} from '../package/keyring.js';

export function byId<Kind extends HTMLElement = HTMLElement>(id: string): Kind {
  return document.getElementById(id) as Kind;
}

export const field = (id: string) => byId<HTMLInputElement>(id);

export function make<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, className: string, ...children: (Node | string)[]) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/** Leaves the page alone if it shows the same already. */
export function show(id: string, ...children: (Node | string)[]): void {
  const target = byId(id);
  const wanted = target.cloneNode() as HTMLElement;
  wanted.append(...children);
  if (!wanted.isEqualNode(target)) target.replaceChildren(...wanted.childNodes);
}

/** A browser may forbid storage, and then nothing is remembered. */
export function remembered(key: string, value?: string): string {
  if (value !== undefined) attempt(() => localStorage.setItem(`rubble.${key}`, value));
  return value ?? attempt(() => localStorage.getItem(`rubble.${key}`)) ?? '';
}
