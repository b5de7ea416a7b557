// The package's entry in Node, which also has UDP.
import {createSocket} from 'node:dgram';
import {lookup} from 'node:dns/promises';
import {existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {readFile} from 'node:fs/promises';
import {homedir} from 'node:os';
import {isAbsolute, join} from 'node:path';
import {env, kill, pid} from 'node:process';
import {threadId} from 'node:worker_threads';

import {Client, ConnectOptions} from './client.js';
import {attempt, KeyLease} from './keyring.js';
import {Module} from './module.js';
import {Dial, WebSocketTransport} from './transport.js';

export * from './types.js';

const defaultPort = 7777;
let loading: Promise<Module> | undefined;
let keysTaken = 0;

function loadModule(): Promise<Module> {
  return loading ??= readFile(new URL('./rubble.wasm', import.meta.url)).then(Module.load);
}

async function udpDial(address: string): Promise<Dial> {
  const parts = /^(?:\[(.+)\]|([^:/]+))(?::(\d+))?$/.exec(address);
  const port = Number(parts?.[3] ?? defaultPort);
  if (!parts || port < 1 || port > 65535) throw new Error(`${JSON.stringify(address)} is not HOST:PORT or a ws: URL`);
  // A server listens on IPv4 unless it is told otherwise.
  const server = await lookup(parts[1] ?? parts[2], {verbatim: false});
  return receive => {
    const socket = createSocket(server.family === 6 ? 'udp6' : 'udp4');
    let sent = Promise.resolve();
    // An error is one more lost datagram.
    socket.on('error', () => {}).on('message', receive);
    return {
      send: datagram => void (sent = new Promise(done => socket.send(datagram, port, server.address, () => done()))),
      close: () => void sent.then(() => socket.close()),
    };
  };
}

function webSocketDial(url: string): Dial {
  if (typeof WebSocket === 'undefined') {
    throw new Error('this Node has no WebSocket: use HOST:PORT, Node 22, or --experimental-websocket');
  }
  return receive => new WebSocketTransport(url, receive);
}

function stateFolder(): string {
  const named = [env.XDG_STATE_HOME, env.LOCALAPPDATA].find(folder => folder && isAbsolute(folder));
  return join(named ?? join(homedir(), '.local', 'state'), 'rubble');
}

function hasExited(process: number): boolean {
  try {
    // Signal 0 only asks.
    return !kill(process, 0);
  } catch (error) {
    return (error as {code?: string}).code !== 'EPERM';
  }
}

function takeKey(folder: string, player: string): KeyLease {
  mkdirSync(folder, {recursive: true});
  return KeyLease.take({
    owner: `${pid}-${threadId}-${++keysTaken}`,
    names: () => readdirSync(folder),
    read: name => existsSync(join(folder, name)) ? readFileSync(join(folder, name), 'utf8') : undefined,
    write: (name, text) => writeFileSync(join(folder, name), text, {mode: 0o600}),
    remove: name => rmSync(join(folder, name), {force: true}),
    isGone: owner => hasExited(parseInt(owner)),
  }, player);
}

export async function connect(options: ConnectOptions): Promise<Client> {
  const dial = /^wss?:\/\//.test(options.address) ? webSocketDial(options.address) : await udpDial(options.address);
  const {identityFolder, name = ''} = options;
  return Client.connect(await loadModule(), options, dial,
    () => identityFolder ? takeKey(identityFolder, name) : attempt(() => takeKey(join(stateFolder(), 'node'), name)));
}

export async function openRecording(bytes: Uint8Array | ArrayBuffer): Promise<Client> {
  return Client.play(await loadModule(), new Uint8Array(bytes));
}
