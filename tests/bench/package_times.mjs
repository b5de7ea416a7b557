// Plays a recording through the JavaScript package, reads all of each tick, and prints the mean CPU time in ms.
// usage: node package_times.mjs FOLDER_OF_THE_PACKAGE RECORDING TICKS
import {readFileSync} from 'node:fs';
import {pathToFileURL} from 'node:url';

const [folder, recording, ticks] = process.argv.slice(2);
const {openRecording} = await import(pathToFileURL(`${folder}/node.js`).href);
const client = await openRecording(readFileSync(recording));
client.setSpeed(0);
client.setViewport({width: 1280, height: 720});

function play() {
  for (let tick = 1; tick <= Number(ticks); tick++) {
    client.seek(tick);
    client.poll();
    for (const body of client.bodies()) client.bodyFigures(body.id);
    for (const list of ['characters', 'joints', 'projectiles', 'attributes', 'debris', 'sprites', 'takeEvents',
      'takeChanges', 'present', 'shapes']) client[list]();
  }
}

// The first time lets the code be compiled.
play();
const before = process.cpuUsage();
play();
const {user, system} = process.cpuUsage(before);
console.log((user + system) / 1000 / Number(ticks));
client.close();
