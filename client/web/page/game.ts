// Which game this page is for, and where its server is. A server answers rubble.json, and an exported folder holds it.
import {byId} from './dom.js';

export interface Game {
  /** The WebSocket's URL. */
  server: string;
  title: string;
  help: string;
  icon: string;
}

async function fetchGame(): Promise<Game> {
  // Without the file the page still plays recordings, and looks for a server beside itself.
  const given = await fetch('rubble.json', {cache: 'no-cache'}).then(response => response.json()).catch(() => null);
  const server = new URL(given?.server ?? 'play', location.href).href.replace(/^http/, 'ws');
  return {server, title: given?.title || 'Rubble', help: given?.help ?? '', icon: given?.icon ?? 'icon.svg'};
}

export const game = fetchGame();

export function nameTab(title: string, icon: string): void {
  if (document.title !== title) document.title = title;
  if (byId('tab-icon').getAttribute('href') !== icon) byId('tab-icon').setAttribute('href', icon);
}

export function showGame({title, help, icon}: Game): void {
  nameTab(title, icon);
  byId('title').textContent = title;
  byId('help').textContent = help;
  Object.assign(byId('icon'), {src: icon, hidden: false});
}
