// Two players in one process walk towards each other and shoot. With the package installed:
//   node duel.mjs localhost:7777 [SECONDS]
import {connect} from 'rubble-client';

const [address = 'localhost:7777', seconds = '10'] = process.argv.slice(2);

/** @param {import('rubble-client').Client} client */
function fight(client) {
  const {slot} = client.status();
  const characters = client.characters();
  const self = characters.find(character => character.slot === slot);
  const foe = characters.find(character => character.slot !== slot && character.alive);
  if (!self || !foe) return client.setInput({});
  const [x, y] = [foe.centre.x - self.centre.x, foe.centre.y - self.centre.y];
  const move = Math.abs(x) > 100 ? Math.sign(x) : 0;
  client.setInput({
    move,
    jump: move !== 0 && Math.abs(self.velocity.x) < 1,
    fire: true,
    aimDegrees: Math.atan2(y, x) * 180 / Math.PI,
  });
}

const clients = await Promise.all(['ann', 'bob'].map(name => connect({address, name})));
clients[0].send('say', {text: 'On guard!'});

let shots = 0;
for (let frame = 0; frame < Number(seconds) * 60;) {
  const states = clients.map(client => client.poll());
  if (states.includes('failed') || states.includes('ended')) break;
  if (states.every(state => state === 'playing')) frame++;
  clients.forEach(fight);
  for (const {type, player, text} of clients[1].takeEvents()) {
    if (type === 'chat') console.log(`${player}: ${text}`);
    if (type === 'fired') shots++;
  }
  await new Promise(resolve => setTimeout(resolve, 1000 / 60));
}

for (const {name, score} of clients[0].players()) console.log(`${name} scored ${score}`);
console.log(`${shots} shots`);
for (const client of clients) {
  const {message} = client.status();
  if (message) {
    console.error(message);
    process.exitCode = 1;
  }
  client.close();
}
