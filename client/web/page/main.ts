// The lobby, and the way from it into a match and back.
// A page that is unloaded says no goodbye, since it cannot tell a reload from a closed tab. So its character waits.
import {connect, loadModule, openRecording} from '../package/index.js';
import {Client} from '../package/client.js';
import {attempt} from '../package/keyring.js';
import {Status} from '../package/structs.js';
import {byId, remembered} from './dom.js';
import {endingOf, sentence} from './endings.js';
import {SeatName, Session} from './session.js';

/** After these, a server that restarts is worth waiting for. */
const lostServer = ['shutting_down', 'timed_out'];
const notBackYet = [...lostServer, 'no_answer', 'draining'];
const rejoinPatienceMs = 120_000;
const rejoinGapMs = 1000;
const maxRecordingBytes = 1 << 30;
const formFields = ['name', 'room', 'password', 'token'];
/** In sessionStorage, while this tab is in a match or on its way to one. */
const joinedKey = 'rubble.joined';

/** For the browser's console, and for tests. */
export let session: Session | undefined;
/** Rises whenever the player asks for something else, so that what was under way is dropped. */
let wish = 0;
let rejoinUntil = 0;

const field = (id: string) => byId<HTMLInputElement>(id);

/** With `doing`, the lobby waits for something. Without `progress` it does not know for how long. */
function showLobby(state: string, notice = '', doing = '', progress = 0): void {
  document.body.dataset.state = state;
  byId('lobby').hidden = false;
  byId('hud').hidden = true;
  byId('notice').textContent = notice;
  byId('doing').textContent = doing;
  byId('waiting').hidden = !doing;
  byId('cancel').hidden = state === 'starting';
  byId<HTMLFieldSetElement>('fields').disabled = doing !== '' && state !== 'starting';
  if (progress > 0) byId<HTMLProgressElement>('progress').value = progress;
  else byId('progress').removeAttribute('value');
}

function rememberForReload(seat: SeatName): void {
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

function leave(notice = ''): void {
  attempt(() => sessionStorage.removeItem(joinedKey));
  wish++;
  session?.close();
  session = undefined;
  document.title = 'Rubble';
  showLobby('lobby', notice);
}

function fail(error: unknown): void {
  leave(sentence(error instanceof Error ? error.message : String(error)));
}

async function begin(seat: SeatName, doing: string, open: () => Promise<Client>): Promise<void> {
  leave();
  const mine = wish;
  showLobby('connecting', '', doing);
  try {
    const client = await open();
    if (mine === wish) session = new Session(client, seat);
    else client.close();
  } catch (error) {
    if (mine === wish) fail(error);
  }
}

function connectingText(): string {
  return performance.now() < rejoinUntil ? 'The server has gone. Waiting for it to come back…' : 'Connecting…';
}

function join(seat: SeatName): void {
  const [name, room, token] = ['name', 'room', 'token'].map(id => field(id).value.trim());
  const address = new URL('play', location.href).href.replace(/^http/, 'ws');
  remembered('name', name);
  const options = {address, name, room, token, password: field('password').value, spectate: seat === 'spectator'};
  void begin(seat, connectingText(), () => connect(options));
  rememberForReload(seat);
}

function watch(file: File | undefined): void {
  if (!file) return;
  void begin('viewer', `Opening ${file.name}…`, async () => {
    try {
      if (file.size > maxRecordingBytes) throw new Error('it is over 1 GiB');
      return await openRecording(await file.arrayBuffer());
    } catch (error) {
      throw new Error(`cannot play ${file.name}: ${(error as Error).message}`, {cause: error as Error});
    }
  });
}

function end({client, seatName}: Session, hadMatch: boolean): void {
  const {reason, message, field: wrong} = endingOf(client);
  if (hadMatch && lostServer.includes(reason)) rejoinUntil = performance.now() + rejoinPatienceMs;
  leave(message);
  if (performance.now() < rejoinUntil && notBackYet.includes(reason)) {
    const mine = wish;
    showLobby('connecting', '', connectingText());
    rememberForReload(seatName);
    setTimeout(() => mine === wish && join(seatName), rejoinGapMs);
  } else if (wrong) {
    (field(wrong).parentElement as HTMLElement).hidden = false;
    field(wrong).focus();
    field(wrong).select();
  }
}

function follow(current: Session, {state, generation, progress}: Status): void {
  if (state === 'failed' || (state === 'ended' && current.seatName !== 'viewer')) return end(current, generation !== 0);
  if (generation === 0) return showLobby(state, '', state === 'loading' ? 'Loading the level…' : connectingText(), progress);
  if (document.body.dataset.state === state && byId('lobby').hidden) return;
  rejoinUntil = 0;
  document.body.dataset.state = state;
  document.title = `${current.client.match().levelName} · Rubble`;
  byId('lobby').hidden = true;
  byId('hud').hidden = false;
}

function frame(): void {
  requestAnimationFrame(frame);
  try {
    if (session) follow(session, session.frame());
  } catch (error) {
    fail(error);
  }
}

function readLink(): void {
  // What follows # is sent to no server, so it is the place for a secret.
  const given = new URLSearchParams(`${location.search}&${location.hash.slice(1)}`);
  field('name').value ||= remembered('name');
  for (const id of formFields) field(id).value = given.get(id) ?? field(id).value;
}

byId('join').addEventListener('submit', event => {
  event.preventDefault();
  rejoinUntil = 0;
  join(event.submitter === byId('spectate') ? 'spectator' : 'player');
});
for (const id of ['leave', 'cancel']) byId(id).addEventListener('click', () => leave());
field('file').addEventListener('change', () => {
  watch(field('file').files?.[0]);
  field('file').value = '';
});
addEventListener('dragover', event => event.preventDefault());
addEventListener('drop', event => {
  event.preventDefault();
  watch(event.dataTransfer?.files[0]);
});
addEventListener('pointerdown', ({pointerType}) => document.body.classList.toggle('touched', pointerType === 'touch'), true);
document.body.classList.toggle('touched', matchMedia('(pointer: coarse)').matches);

readLink();
if (!rejoinAfterReload()) showLobby('starting', '', 'Loading…');
loadModule().then(() => wish === 0 && showLobby('lobby'), error => fail(`the game cannot start in this browser: ${error}`));
frame();
