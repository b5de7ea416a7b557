import {Client} from '../package/client.js';
import {Character, Match, Player, Status, Value} from '../package/structs.js';
import {byId, clockText, make, show} from './dom.js';

const maxLeaders = 5;
const maxValues = 12;
const sideColors = 8;

/** The class that gives a player's colour. */
export function sideOf({team, slot}: Player): string {
  return `side${(team !== 0 ? team - 1 : slot) % sideColors}`;
}

function valueText({kind, text, number, integer}: Value): string {
  if (kind === 'boolean') return number ? 'yes' : 'no';
  return kind === 'text' ? text : String(integer || Number(number.toPrecision(6)));
}

function showRound(match: Match, teamScores: number[], time: number): void {
  const parts = [];
  if (match.roundEndsAtTick !== 0 && !match.roundOver) {
    parts.push(make('div', 'panel clock', clockText(match.roundEndsAtTick - time + 59)));
  }
  parts.push(make('div', 'teams', ...teamScores.map((score, team) => make('div', `panel side${team % sideColors}`, score))));
  if (match.wind !== 0) {
    parts.push(make('div', 'panel', make('span', 'muted', 'wind '), `${match.wind < 0 ? '←' : '→'} ${Math.abs(match.wind)}`));
  }
  show('round', ...parts);
}

function showScores(players: Player[], self: Player | undefined, round: number, inFull: boolean): void {
  const ranked = [...players].sort((a, b) => b.score - a.score || a.deaths - b.deaths || a.slot - b.slot);
  const row = (player: Player, ...numbers: number[]) => make('tr', player === self ? 'own' : '',
    make('td', sideOf(player), player.name), ...numbers.map(number => make('td', '', number)));
  const leaders = ranked.slice(0, inFull || ranked.length < 2 ? 0 : maxLeaders);
  if (self && leaders.length > 0 && !leaders.includes(self)) leaders[maxLeaders - 1] = self;
  show('leaders', ...leaders.map(player => row(player, player.score)));
  byId('scores').hidden = !inFull;
  if (!inFull) return;
  show('scores', make('tr', '', ...[`Round ${round}`, 'score', 'deaths'].map(title => make('th', '', title))),
    ...ranked.map(player => row(player, player.score, player.deaths)));
}

function healthPanel({name, alive, health, fullHealth: full}: Character): HTMLElement {
  const bar = Object.assign(make('meter', ''), {max: full, low: full / 4, high: full / 2, optimum: full, value: health});
  return make('div', 'panel health', make('span', '', name), alive ? health : 'down', bar);
}

function showVitals(self: Player | undefined, characters: Character[], attributes: Value[]): void {
  if (!self) return show('vitals');
  const tiles = attributes.filter(({player, displayOrder}) => player === self.name && displayOrder > 0)
    .sort((a, b) => a.displayOrder - b.displayOrder)
    .map(item => make('div', 'panel tile', make('span', 'muted', item.label), valueText(item)));
  show('vitals', ...characters.filter(({slot}) => slot === self.slot).map(healthPanel), ...tiles);
}

function bannerText(match: Match, status: Status, isNewRound: boolean): string {
  if (status.state === 'reconnecting') return 'Reconnecting…';
  if (status.state === 'loading') return `Loading the level: ${Math.round(status.progress * 100)}%`;
  if (match.roundOver) return match.winner ? `${match.winner} wins` : 'A draw';
  return isNewRound && match.round > 1 ? `Round ${match.round}` : '';
}

/** The panels that show the match's state. `slot` is the player who is played or followed. */
export function showHud(client: Client, slot: number, wantsScores: boolean, isNewRound: boolean): void {
  const [match, status, players] = [client.match(), client.status(), client.players()];
  const self = players.find(player => player.slot === slot);
  showRound(match, client.teamScores(), status.timeTicks);
  showScores(players, self, match.round, wantsScores || match.roundOver);
  showVitals(self, client.characters(), client.attributes());
  show('values', ...client.values().slice(0, maxValues).map(value =>
    make('div', 'panel', make('span', 'muted', `${value.key} `), valueText(value))));
  show('banner', ...[bannerText(match, status, isNewRound)].filter(Boolean));
}
