// The lobby, and the way from it into a match and back.
// A page that is unloaded says no goodbye, since it cannot tell a reload from a closed tab. So its character waits.
import {connect, loadModule, openRecording} from '../package/index.js';
import {attempt} from '../package/keyring.js';
import {byId, field, remembered} from './dom.js';
import {endingOf, sentence} from './endings.js';
import {game, showGame} from './game.js';
import {invite, linkTo, openRoom, refreshRooms, showRooms} from './rooms.js';
import {Seat, Session} from './session.js';

/** After these, a server that restarts is worth waiting for. */
const lostServer = ['shutting_down', 'timed_out'];
const notBackYet = [...lostServer, 'no_answer', 'draining'];
const rejoinPatienceMs = 120_000;
const rejoinGapMs = 1000;
const hiddenFollowMs = 250;
const maxRecordingBytes = 1 << 30;
const formFields = ['name', 'room', 'password', 'token'];
/** In sessionStorage, while this tab is in a match or on its way to one. */
const joinedKey = 'rubble.joined';

let session: Session | undefined;
/** Rises whenever the player asks for something else, so that what was under way is dropped. */
let wish = 0;
let rejoinUntil = 0;
/** The room that this player has opened, until they have been shown its link. */
let openedRoom: string | undefined;

/** With `doing`, the lobby waits for something. Without `progress` it does not know for how long. */
function showLobby(state: string, notice = '', doing = '', progress = 0): void {
  document.body.dataset.state = state;
  byId('lobby').hidden = false;
  byId('notice').textContent = notice;
  byId('doing').textContent = doing;
  byId('waiting').hidden = !doing;
  byId('cancel').hidden = state === 'starting';
  byId<HTMLFieldSetElement>('fields').disabled = doing !== '' && state !== 'starting';
  if (progress > 0) byId<HTMLProgressElement>('progress').value = progress;
  else byId('progress').removeAttribute('value');
}

function rememberForReload(seat: Seat): void {
  const joined = {link: location.href, seat, values: formFields.map(id => field(id).value)};
  attempt(() => sessionStorage.setItem(joinedKey, JSON.stringify(joined)));
}

/** Goes back to the match that a reload took this tab from, unless its link has been changed. */
function rejoinAfterReload(): boolean {
  const joined = attempt(() => JSON.parse(sessionStorage.getItem(joinedKey) ?? ''));
  if (joined?.link !== location.href) return false;
  formFields.forEach((id, place) => field(id).value = joined.values[place]);
  join(joined.seat);
  return true;
}

function closeSession(): void {
  attempt(() => sessionStorage.removeItem(joinedKey));
  wish++;
  session?.close();
  session = undefined;
  byId<HTMLDialogElement>('invite').close();
}

function leave(notice = ''): void {
  closeSession();
  showLobby('lobby', notice);
  void game.then(showGame).then(refreshRooms);
  if (notice) byId('notice').scrollIntoView({block: 'nearest'});
}

function fail(error: unknown): void {
  leave(sentence(error instanceof Error ? error.message : String(error)));
}

function connectingText(): string {
  return performance.now() < rejoinUntil ? 'The server has gone. Waiting for it to come back…' : 'Connecting…';
}

/** Leaves any match, and shows `doing` until `task` is done. `use` gets its result unless the player has moved on. */
async function waitFor<Result>(doing: string, task: Promise<Result>, use: (result: Result) => void,
                               drop?: (result: Result) => void): Promise<void> {
  closeSession();
  const mine = wish;
  showLobby('connecting', '', doing);
  try {
    const result = await task;
    (mine === wish ? use : drop)?.(result);
  } catch (error) {
    if (mine === wish) fail(error);
  }
}

function join(seat: Seat): void {
  const [name, room, token] = ['name', 'room', 'token'].map(id => field(id).value.trim());
  remembered('name', name);
  const options = {name, room, token, password: field('password').value, spectate: seat === 'spectator'};
  const opening = game.then(async known => ({known, client: await connect({address: known.server, ...options})}));
  void waitFor(connectingText(), opening, ({client, known}) => session = new Session(client, seat, known),
    ({client}) => client.close());
  rememberForReload(seat);
}

function joinNewRoom(isPrivate: boolean): void {
  void waitFor('Opening a room…', openRoom(isPrivate), room => {
    openedRoom = field('room').value = room;
    attempt(() => history.replaceState(null, '', linkTo(room)));
    join('player');
  });
}

/** A match goes on until the file has proved to be a recording. */
async function watch(file: File | undefined): Promise<void> {
  if (!file) return;
  const mine = wish;
  try {
    if (file.size > maxRecordingBytes) throw new Error('it is over 1 GiB');
    const [known, client] = [await game, await openRecording(await file.arrayBuffer())];
    if (mine !== wish) return client.close();
    closeSession();
    session = new Session(client, 'viewer', known);
  } catch (error) {
    const notice = sentence(`cannot play ${file.name}: ${(error as Error).message}`);
    if (session && byId('lobby').hidden) session.client.notify(notice);
    else leave(notice);
  }
}

function end({client, seat}: Session, hadMatch: boolean): void {
  const {reason, message, field: wrong} = endingOf(client);
  if (hadMatch && lostServer.includes(reason)) rejoinUntil = performance.now() + rejoinPatienceMs;
  if (performance.now() < rejoinUntil && notBackYet.includes(reason)) {
    void waitFor(connectingText(), new Promise(done => setTimeout(done, rejoinGapMs)), () => join(seat));
    return rememberForReload(seat);
  }
  leave(message);
  if (!wrong) return;
  (field(wrong).parentElement as HTMLElement).hidden = false;
  field(wrong).focus();
  field(wrong).select();
}

function follow(current: Session): void {
  const {state, generation, progress} = current.client.status();
  if (state === 'failed' || (state === 'ended' && current.seat !== 'viewer')) return end(current, generation !== 0);
  if (generation === 0) return showLobby(state, '', state === 'loading' ? 'Loading the level…' : connectingText(), progress);
  if (document.body.dataset.state === state && byId('lobby').hidden) return;
  rejoinUntil = 0;
  document.body.dataset.state = state;
  if (!byId('lobby').hidden) (document.activeElement as HTMLElement | null)?.blur();
  byId('lobby').hidden = true;
  if (current.seat === 'player' && openedRoom === field('room').value) invite();
  openedRoom = undefined;
}

function step(isShown: boolean): void {
  try {
    const pressed = isShown && session?.frame();
    if (pressed === 'Leave') leave();
    if (pressed === 'Invite') invite();
    if (session) follow(session);
  } catch (error) {
    fail(error);
  }
}

function frame(): void {
  requestAnimationFrame(frame);
  step(true);
}

/** Fills in the form, and returns whether the link has a name, with which there is nothing left to ask. */
function readLink(): boolean {
  // What follows # is sent to no server, so it is the place for a secret. No form wrote it, so a plus is a plus.
  const given = new URLSearchParams(`${location.hash.slice(1).replaceAll('+', '%2B')}&${location.search.slice(1)}`);
  field('name').value ||= remembered('name');
  for (const id of formFields) field(id).value = given.get(id) ?? field(id).value;
  showRooms();
  return Boolean(given.get('name'));
}

/** See early.ts. */
function grantWish(): void {
  rejoinUntil = 0;
  join(document.body.dataset.wish as Seat);
}

addEventListener('wish', grantWish);
addEventListener('hashchange', () => {
  rejoinUntil = 0;
  leave();
  for (const id of ['room', 'password', 'token']) field(id).value = '';
  if (readLink()) join('player');
});
byId('cancel').addEventListener('click', () => leave());
byId('open-public').addEventListener('click', () => joinNewRoom(false));
byId('open-private').addEventListener('click', () => joinNewRoom(true));
field('file').addEventListener('change', () => {
  void watch(field('file').files?.[0]);
  field('file').value = '';
});
addEventListener('dragover', event => event.preventDefault());
addEventListener('drop', event => {
  event.preventDefault();
  void watch(event.dataTransfer?.files[0]);
});

// For the browser's console, and for tests.
Object.defineProperty(window, 'rubbleSession', {get: () => session});

const isNamed = readLink();
showLobby('starting', '', 'Loading…');
// A frame must not take the focus, and on a phone a keyboard would cover the form.
if (parent === window && !matchMedia('(pointer: coarse)').matches && document.activeElement === document.body) {
  field('name').focus();
}
if (document.body.dataset.wish) grantWish();
else if (!rejoinAfterReload() && isNamed) join('player');
void game.then(showGame).then(refreshRooms);
loadModule().then(() => wish === 0 && showLobby('lobby'), error => fail(`the game cannot start in this browser: ${error}`));
// A hidden tab gets no frames. Its client polls itself, and this acts on what that finds.
setInterval(() => step(false), hiddenFollowMs);
frame();
