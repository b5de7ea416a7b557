// Plays a recording through the JavaScript package, reads all of each tick, and prints the mean CPU time in ms.
// usage: node package_times.mjs FOLDER_OF_THE_PACKAGE RECORDING FIRST_TICK LAST_TICK
import {readFileSync} from 'node:fs';
import {pathToFileURL} from 'node:url';

const [folder, recording, first, last] = process.argv.slice(2);
const {openRecording} = await import(pathToFileURL(`${folder}/node.js`).href);
const client = await openRecording(readFileSync(recording));
client.setSpeed(0);
client.setViewport({width: 1280, height: 720});

function play() {
  for (let tick = Number(first); tick <= Number(last); tick++) {
    client.seek(tick);
    client.poll();
    for (const body of client.bodies()) client.bodyFigures(body.id);
    for (const list of ['characters', 'joints', 'projectiles', 'attributes', 'debris', 'sprites', 'takeEvents',
      'takeChanges', 'present', 'shapes']) client[list]();
  }
}

// The first times let the code be compiled.
play();
play();
client.seek(Number(first) - 1);
const before = process.cpuUsage();
play();
const {user, system} = process.cpuUsage(before);
console.log((user + system) / 1000 / (last - first + 1));
client.close();
