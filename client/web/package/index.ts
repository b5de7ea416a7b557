// The package's entry in a browser.
import {Client, ConnectOptions, LoadOptions} from './client.js';
import {attempt, KeyLease, randomHex} from './keyring.js';
import {Module} from './module.js';
import {WebSocketTransport} from './transport.js';

export * from './types.js';

let loading: Promise<Module> | undefined;

async function fetchModule(url: string | URL): Promise<Module> {
  const response = await fetch(url);
  const bytes = await response.arrayBuffer();
  if (response.ok && new TextDecoder().decode(bytes.slice(0, 4)) === '\0asm') return Module.load(bytes);
  // A development server answers with its own page for a file that its bundler has left behind.
  const cause = response.ok ? 'it is not WebAssembly' : `status ${response.status}`;
  throw new Error(`cannot load ${response.url}: ${cause}. The option wasmUrl says where rubble.wasm is`);
}

/** @internal All clients share one. */
export function loadModule({wasmUrl}: LoadOptions = {}): Promise<Module> {
  return loading ??= fetchModule(wasmUrl ?? new URL('./rubble.wasm', import.meta.url)).catch(error => {
    loading = undefined;
    throw error;
  });
}

/** From localStorage. A tab asks for the key that it had before, so that a reload changes nothing. */
function takeKey(player: string): KeyLease {
  const prefix = 'rubble.keys.';
  const lease = KeyLease.take({
    owner: randomHex(8),
    names: () => Object.keys(localStorage).filter(name => name.startsWith(prefix)).map(name => name.slice(prefix.length)),
    read: name => localStorage.getItem(prefix + name) ?? undefined,
    write: (name, text) => localStorage.setItem(prefix + name, text),
    remove: name => localStorage.removeItem(prefix + name),
    isGone: () => false,
  }, player, Number(sessionStorage.getItem(prefix + player)));
  sessionStorage.setItem(prefix + player, String(lease.number));
  addEventListener('pagehide', () => lease.suspend());
  return lease;
}

/** Starts to join a match. `poll()` tells how that goes. */
export async function connect(options: ConnectOptions): Promise<Client> {
  return Client.connect(await loadModule(options), options, receive => new WebSocketTransport(options.address, receive),
    () => attempt(() => takeKey(options.name ?? '')));
}

/** Plays the contents of a `.rubble` file, from its first tick. */
export async function openRecording(bytes: Uint8Array | ArrayBuffer, options?: LoadOptions): Promise<Client> {
  return Client.play(await loadModule(options), new Uint8Array(bytes));
}
