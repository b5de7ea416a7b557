// Chat, news of who joined and died, and what the rules say.
import {Client} from '../package/client.js';
import {MatchEvent} from '../package/structs.js';
import {byId, make} from './dom.js';
import {sideOf} from './hud.js';

function post(id: string, line: HTMLElement, seconds: number, maxLines: number): void {
  const list = byId(id);
  list.append(line);
  if (list.childElementCount > maxLines) list.firstElementChild?.remove();
  setTimeout(() => line.remove(), seconds * 1000);
}

function newsText({type, player, by, text}: MatchEvent): string {
  const victim = player || text;
  if (type === 'joined' || type === 'left') return `${player} ${type}`;
  if (type === 'out_of_bounds' && player) return `${player} fell out of the world`;
  if (type !== 'death' || !by) return '';
  return by === victim ? `${victim} blew up` : `${by} got ${victim || 'an enemy'}`;
}

export function postError(text: string): void {
  post('messages', make('div', 'error', text), 5, 3);
}

/** `player` is the one who is played or followed. */
export function postEvent(event: MatchEvent, client: Client, player: string): void {
  if (event.type === 'script_error') postError(event.text);
  if (event.type === 'message' && ['', player].includes(event.player)) post('messages', make('div', '', event.text), 5, 3);
  if (event.type === 'chat') {
    const speaker = client.players().find(({name}) => name === event.player);
    post('feed', make('div', 'panel', make('b', speaker ? sideOf(speaker) : '', event.player), ` ${event.text}`), 15, 8);
  }
  const news = newsText(event);
  if (news) post('feed', make('div', 'panel muted', news), 4, 8);
}

export function clearFeed(): void {
  for (const id of ['feed', 'messages']) byId(id).replaceChildren();
}
