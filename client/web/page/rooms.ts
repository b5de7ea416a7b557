// The server's list of rooms, opening one, and the link that invites others to it.
import {byId, field, make, show} from './dom.js';
import {game} from './game.js';

interface Room { name: string, title: string, players: number, max_players: number, bots: number, names: string[] }
interface Listing { rooms: Room[], player_rooms: boolean, password: boolean, token: boolean }

const refreshMs = 2500;
let listing: Listing | undefined;

async function callRooms(request: RequestInit = {}): Promise<Response> {
  return fetch(new URL('rooms', (await game).server).href.replace(/^ws/, 'http'), {cache: 'no-store', ...request});
}

function rowOf({name, players, max_players: seats, bots, names}: Room, isChosen: boolean): HTMLElement {
  const people = names.flatMap(player => [make('bdi', '', player), ', ']).slice(0, -1);
  if (bots > 0) people.push(`${people.length > 0 ? ', ' : ''}${bots} ${bots === 1 ? 'bot' : 'bots'}`);
  const count = make('span', '', `${players >= seats ? 'full · ' : ''}${players}/${seats}`);
  const row = make('button', 'room', make('bdi', '', name), count, make('small', '', ...people));
  Object.assign(row, {type: 'button', value: name});
  row.setAttribute('aria-pressed', String(isChosen));
  return row;
}

export function showRooms(): void {
  const rooms = listing?.rooms ?? [];
  const chosen = field('room').value.trim() || rooms[0]?.name;
  const focused = byId('rooms').querySelector<HTMLButtonElement>(':focus')?.value;
  show('rooms', ...rooms.map(room => rowOf(room, room.name === chosen)));
  [...byId('rooms').querySelectorAll('button')].find(({value}) => value === focused)?.focus();
  byId('new-room').hidden = !listing?.player_rooms;
  if (listing?.password && !field('token').value) byId('password-label').hidden = false;
  if (listing?.token && !listing.password && !field('token').value) byId('token-label').hidden = false;
}

export async function refreshRooms(): Promise<void> {
  if (byId('lobby').hidden || document.hidden) return;
  const answer = await callRooms().then(response => response.json()).catch(() => undefined);
  listing = Array.isArray(answer?.rooms) ? answer : undefined;
  byId('no-rooms').hidden = listing !== undefined;
  showRooms();
}

/** Returns its name. It opens when the first player joins. */
export async function openRoom(isPrivate: boolean): Promise<string> {
  const body = JSON.stringify(isPrivate ? {private: true} : {name: field('name').value.trim()});
  const answer = await callRooms({method: 'POST', body}).then(response => response.json()).catch(() => undefined);
  if (!answer?.name) throw new Error(answer?.error ?? 'the server does not answer');
  return answer.name;
}

/** It holds no name, password or token. The room follows #, so that it reaches no log. */
export function linkTo(room: string): string {
  return location.href.replace(/[?#].*/, '') + (room && `#room=${encodeURIComponent(room)}`);
}

export function invite(): void {
  const room = field('room').value.trim();
  field('link').value = linkTo(room);
  // A frame's own link may not open alone.
  field('link-room').value = room;
  byId('link-room-label').hidden = !room || parent === window;
  byId('share').hidden = !navigator.share;
  byId('copy').textContent = 'Copy';
  byId<HTMLDialogElement>('invite').showModal();
  byId('copy').focus();
}

async function copyLink(): Promise<void> {
  field('link').select();
  // The newer call needs TLS, and in a frame a permission.
  const isCopied = document.execCommand('copy') ||
    await navigator.clipboard?.writeText(field('link').value).then(() => true, () => false);
  byId('copy').textContent = isCopied ? 'Copied' : 'Copy it by hand';
}

byId('rooms').addEventListener('click', ({target}) => {
  field('room').value = (target as Element).closest('button')?.value ?? field('room').value;
  showRooms();
});
field('room').addEventListener('input', showRooms);
byId('copy').addEventListener('click', copyLink);
byId('share').addEventListener('click', () => navigator.share({title: document.title, url: field('link').value}).catch(() => {}));
byId('close-invite').addEventListener('click', () => byId<HTMLDialogElement>('invite').close());
setInterval(refreshRooms, refreshMs);
