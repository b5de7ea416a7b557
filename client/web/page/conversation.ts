import {Client} from '../package/client.js';
import {MatchEvent} from '../package/structs.js';
import {byId, Listen, make} from './dom.js';
import {postError} from './feed.js';

const maxChatBytes = 200;

/** The text comes from a server, so it may be anything. */
function parseMenu(text: string): {title: string, choices: string[]} {
  try {
    const {title, choices} = JSON.parse(text);
    return {title: String(title ?? ''), choices: choices.filter((choice: unknown) => typeof choice === 'string')};
  } catch {
    return {title: '', choices: []};
  }
}

/** What a player says to the rules: chat, and answers to menus. */
export class Conversation {
  private readonly draft = byId<HTMLInputElement>('chat-text');

  constructor(private readonly client: Client, listen: Listen) {
    this.closeChat();
    this.closeMenu();
    listen('open-chat', 'click', () => this.openChat());
    listen('close-menu', 'click', () => this.closeMenu());
    listen(this.draft, 'blur', () => this.closeChat());
    listen(this.draft, 'keydown', ({key}) => key === 'Escape' && this.closeChat());
    listen(this.draft, 'input', () => {
      const {read} = new TextEncoder().encodeInto(this.draft.value, new Uint8Array(maxChatBytes));
      if (read !== this.draft.value.length) this.draft.value = this.draft.value.slice(0, read);
    });
    listen('chat', 'submit', event => {
      event.preventDefault();
      if (this.draft.value.trim()) this.send('say', {text: this.draft.value.trim()});
      this.closeChat();
    });
  }

  /** The open menu's. */
  get choices(): HTMLButtonElement[] { return [...byId('choices').querySelectorAll('button')]; }

  openChat(): void {
    byId('chat').hidden = false;
    this.draft.focus();
  }

  closeMenu(): void {
    byId('menu').hidden = true;
    byId('choices').replaceChildren();
  }

  openMenu(event: MatchEvent): void {
    const {title, choices} = parseMenu(event.text);
    byId('menu').hidden = choices.length === 0;
    byId('menu-title').textContent = title;
    byId('choices').replaceChildren(...choices.map((choice, index) => {
      const button = make('button', '', make('b', '', index < 9 ? index + 1 : ''), choice);
      button.onclick = () => {
        this.send(event.by, {choice});
        this.closeMenu();
      };
      return button;
    }));
  }

  /** Moves the focus through the menu's choices. */
  step(by: number): void {
    const choices = this.choices;
    choices.at((choices.findIndex(choice => choice === document.activeElement) + by) % choices.length)?.focus();
  }

  private closeChat(): void {
    this.draft.value = '';
    this.draft.blur();
    byId('chat').hidden = true;
  }

  private send(name: string, args: object): void {
    try {
      this.client.send(name, args);
    } catch (error) {
      postError(`Not sent: ${(error as Error).message}`);
    }
  }
}
