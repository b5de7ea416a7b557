// Run by package_test.cpp, in a folder where the package is installed.
import assert from 'node:assert/strict';
import {execFileSync, spawnSync} from 'node:child_process';
import {once} from 'node:events';
import {readFileSync} from 'node:fs';
import {createServer} from 'node:http';
import {test} from 'node:test';
import {setTimeout} from 'node:timers/promises';

import {connect, openRecording} from 'rubble-client';

const [recording, programs, udp, webSocket] = process.argv.slice(2);

async function until(clients, condition) {
  for (const end = Date.now() + 60_000; Date.now() < end; await setTimeout(10)) {
    for (const client of clients) client.poll();
    if (condition()) return;
  }
  assert.fail(`never came true: ${condition}`);
}

test('a recording reads as it does in rubble-client', async () => {
  const client = await openRecording(readFileSync(recording));
  client.setSpeed(0);
  client.seek(70);
  const native = JSON.parse(execFileSync(`${programs}/rubble-client`, [recording, '--headless', '--json', '--tick', '70']));
  assert.deepEqual({...JSON.parse(client.stateJson()), events: []}, {...native, events: []});
  assert.deepEqual(client.match().bounds, {x: 0, y: 0, width: 640, height: 256});
  assert.equal(client.debris().length > 100, true);
  const area = {x: 600, y: 250, width: 10, height: 1};
  assert.deepEqual([...client.readGround(area)].map(bits => bits & 1), [1, 1, 1, 1, 1, 1, 1, 1, 0, 0]);
  assert.equal(client.paint(area).data[3], 255);
  const solid = client.layers().findIndex(({role}) => role === 'solid');
  assert.deepEqual(client.layerFigures(solid, area).map(({outline}) => outline.length), [4]);
  client.close();
  assert.throws(() => client.poll(), /closed/);
});

test('clients over UDP and a WebSocket share a match', async t => {
  const clients = await Promise.all([connect({address: udp, name: 'Zoë'}), connect({address: webSocket, name: '雪'})]);
  t.after(() => clients.forEach(client => client.close()));
  await until(clients, () => clients.every(client => client.characters().some(({name}) => name === '雪')));
  assert.deepEqual(clients[1].values().map(({key, kind, text}) => [key, kind, text]), [['weather', 'text', 'rain']]);
  const self = () => clients[1].characters().find(({name}) => name === '雪');
  await until(clients, () => self().grounded);
  const target = {x: Math.round(self().centre.x) + 10, y: 105};
  clients[1].setInput({carve: true, target});
  await until(clients, () => (clients[0].readGround({...target, width: 1, height: 1})[0] & 1) === 0);
  assert.ok(clients[0].takeEvents().some(({type}) => type === 'carved'));
  clients[1].close();
  await until([clients[0]], () => !clients[0].characters().some(({name}) => name === '雪'));
});

test('a kept key brings a killed program its character back, and a second client has its own', async t => {
  spawnSync(process.execPath, ['--input-type=module', '--eval', `
    import {connect} from 'rubble-client';
    const client = await connect({address: '${udp}', name: 'kept', identityFolder: 'keys'});
    setInterval(() => client.status().slot >= 0 && process.kill(process.pid, 'SIGKILL'), 10);`], {timeout: 60_000});
  const clients = [];
  t.after(() => clients.forEach(client => client.close()));
  for (const name of ['renamed', 'kept']) clients.push(await connect({address: udp, name, identityFolder: 'keys'}));
  await until(clients, () => clients.every(client => client.status().slot >= 0));
  assert.deepEqual(clients.map(client => client.status().name), ['kept', 'kept 2']);
});

test('the presenter turns keys into play and chat, and lays a display out', async t => {
  const client = await connect({address: udp, name: 'shown'});
  t.after(() => client.close());
  client.setViewport({width: 640, height: 400, buttons: 'Quit'});
  const self = () => client.characters().find(({name}) => name === 'shown');
  await until([client], () => self()?.grounded && client.present().zoom > 0);
  assert.deepEqual(client.putDeviceEvent({kind: 'key_down', key: 'KeyD'}), {used: true, typing: false});
  await until([client], () => self().move === 1);
  assert.equal(client.putDeviceEvent({kind: 'key_down', key: 'KeyT'}).typing, true);
  client.putDeviceEvent({kind: 'draft', text: 'ahoy'});
  client.putDeviceEvent({kind: 'key_down', key: 'Enter'});
  const shape = () => client.present() && client.shapes().find(({kind, text}) => kind === 'text' && text === 'ahoy');
  await until([client], shape);
  assert.ok(client.unmeasured().includes('ahoy'));
  client.setTextWidth('ahoy', 5);
  assert.ok(Math.abs(shape().size.x - 5 * shape().textSize) < 2);

  for (const region of ['menu_button', 'button:Quit']) {
    client.present();
    const {x, y} = client.regions().find(({name}) => name === region).box;
    for (const kind of ['mouse_down', 'mouse_up']) client.putDeviceEvent({kind, at: {x: x + 5, y: y + 5}});
  }
  assert.equal(client.present().pressed, 'Quit');
  assert.ok(client.soundClip(0).samples.some(sample => sample > 0.05));
  assert.throws(() => client.putDeviceEvent({kind: 'sneeze'}), /none of key_down/);
});

test('a browser that is served a page in place of the module is told of the option that finds it', async t => {
  const entry = await import(new URL('index.js', import.meta.resolve('rubble-client')));
  const wasm = readFileSync(new URL(import.meta.resolve('rubble-client/rubble.wasm')));
  const host = createServer(({url}, response) => response.end(url === '/rubble.wasm' ? wasm : '<!doctype html>'));
  await once(host.listen(0, '127.0.0.1'), 'listening');
  t.after(() => host.close().closeAllConnections());
  const open = path => entry.openRecording(readFileSync(recording), {wasmUrl: `http://127.0.0.1:${host.address().port}${path}`});
  await assert.rejects(open('/deps/rubble.wasm'), /not WebAssembly. The option wasmUrl/);
  (await open('/rubble.wasm')).close();
});

test('bad input gets a clear error', async t => {
  await assert.rejects(openRecording(new Uint8Array(0)), /recording/);
  await assert.rejects(connect({address: 'a:b:c'}), /HOST:PORT/);
  await assert.rejects(connect({address: udp, team: 999}), /team/);
  const client = await connect({address: udp, room: 'cellar'});
  t.after(() => client.close());
  assert.throws(() => client.setInput({aimDegrees: NaN}), /not finite/);
  assert.throws(() => client.seek(1), /needs a recording/);
  await until([client], () => client.status().state === 'failed');
  assert.match(client.status().message, /no such room/);
});
