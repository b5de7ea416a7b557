// The package's entry in a browser.
import {WebSocketTransport} from './transport.js';
import {Client, ConnectOptions} from './client.js';
import {Module} from './module.js';

export * from './types.js';

let loading: Promise<Module> | undefined;

async function fetchModule(): Promise<Module> {
  const response = await fetch(new URL('./rubble.wasm', import.meta.url));
  if (!response.ok) throw new Error(`cannot load ${response.url}: status ${response.status}`);
  return Module.load(await response.arrayBuffer());
}

/** @internal All clients share one. */
export function loadModule(): Promise<Module> {
  return loading ??= fetchModule().catch(error => {
    loading = undefined;
    throw error;
  });
}

/** Starts to join a match. `poll()` tells how that goes. */
export async function connect(options: ConnectOptions): Promise<Client> {
  return Client.connect(await loadModule(), options, receive => new WebSocketTransport(options.address, receive));
}

/** Plays the contents of a `.rubble` file, from its first tick. */
export async function openRecording(bytes: Uint8Array | ArrayBuffer): Promise<Client> {
  return Client.play(await loadModule(), new Uint8Array(bytes));
}
