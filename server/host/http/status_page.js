// Whatever the server says goes in through textContent, so a player's name is never read as markup.

/**
 * @typedef {{name: string, spectator?: boolean, state: string, round_trip_ms?: number, loss?: number,
 *            score?: number, team?: number}} Member
 * @typedef {{name: string, level: string, matches: number, round: number, tick: number, players: number,
 *            max_players: number, members: Member[], round_over: boolean, winner: string, team_scores: number[],
 *            team_names: string[], team_colors: string[],
 *            scores: {player: string, team: number, score: number}[],
 *            values: Record<string, boolean | number | string>}} Room
 * @typedef {{version: string, state: string, healthy: boolean, started_unix_ms: number, players: number,
 *            rooms: Room[]}} Status
 * @typedef {{wanted: string, drawn: string, loading: boolean, askedAt: number}} RoomMap
 */

const pollIntervalMs = 1000;
const patienceMs = 3000;
// A browser opens six connections to a server, and the poll must find one free.
const maxLoadingMaps = 3;

/** @type {WeakMap<Element, RoomMap>} */
const maps = new WeakMap();
let loadingMaps = 0;
let serverStarted = 0;

/** @param {ParentNode} parent @param {string} selector */
function part(parent, selector) {
  return /** @type {HTMLElement} */ (parent.querySelector(selector));
}

const main = part(document, "main");

/**
 * Text that is set again loses the reader's selection.
 * @param {Element} element @param {string} text
 */
function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @param {number} number @param {string} noun */
function counted(number, noun) {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}

/**
 * Gives `parent` a child for each item. Children that stay are never moved or replaced.
 * @template {{name: string}} Item
 * @param {HTMLElement} parent @param {Item[]} items
 * @param {() => HTMLElement} create @param {(child: HTMLElement, item: Item) => void} update
 */
function showList(parent, items, create, update) {
  const old = new Map([...parent.children].map(child => [child.getAttribute("data-name"), child]));
  for (const item of items) {
    const child = /** @type {HTMLElement} */ (old.get(item.name) ?? parent.appendChild(create()));
    child.dataset.name = item.name;
    old.delete(item.name);
    update(child, item);
  }
  for (const child of old.values()) child.remove();
}

function newRow() {
  const row = document.createElement("tr");
  for (let cell = 0; cell < 5; ++cell) row.insertCell();
  return row;
}

/** @param {HTMLElement} row @param {Member} member */
function showMember(row, member) {
  const state = member.spectator ? "watching" : member.state.replace("_", " ");
  const link = member.loss === undefined ? ["", ""] : [`${member.round_trip_ms} ms`, `${Math.round(member.loss * 100)}%`];
  [member.name, `${member.score ?? ""}`, ...link, state].forEach((text, at) => setText(row.children[at], text));
  paintTeam(row, member.team ?? 0);
}

/**
 * The style gives each team the colour that it has on the map.
 * @param {HTMLElement} element @param {number} team
 */
function paintTeam(element, team) {
  element.className = team > 0 ? `team team${(team - 1) % 8}` : "";
}

/**
 * The members, and the characters that a scenario plays.
 * @param {Room} room @returns {Member[]}
 */
function everyoneIn(room) {
  const scripted = room.scores.filter(({ player }) => !room.members.some(({ name }) => name === player));
  return [...room.members, ...scripted.map(({ player, team, score }) => ({ name: player, team, score, state: "scripted" }))];
}

function newPair() {
  const pair = document.createElement("div");
  pair.append(document.createElement("dt"), document.createElement("dd"));
  return pair;
}

/** @param {HTMLElement} pair @param {{name: string, label?: string, value: unknown, team?: number}} item */
function showPair(pair, { name, label, value, team }) {
  setText(pair.children[0], label || name);
  setText(pair.children[1], `${typeof value === "number" ? Number(value.toFixed(3)) : value}`);
  paintTeam(pair, team ?? 0);
}

/** @param {HTMLElement} card @param {Room} room */
function showScores(card, room) {
  for (let at = 0; at < 8; ++at) card.style.setProperty(`--team${at}`, room.team_colors[at] ?? "");
  const teams = room.team_scores.map((value, at) => ({ name: `Team ${at + 1}`, label: room.team_names[at], value, team: at + 1 }));
  const winner = teams.find(({ team }) => room.winner === `team ${team}`)?.label || room.winner;
  const result = winner ? `Won by ${winner}` : "A draw";
  setText(part(card, ".result"), room.round_over ? result : "");
  showList(part(card, ".teams"), teams, newPair, showPair);
  showList(part(card, "tbody"), everyoneIn(room), newRow, showMember);
  showList(part(card, ".values"), Object.entries(room.values).map(([name, value]) => ({ name, value })), newPair, showPair);
}

function newCard() {
  const template = /** @type {HTMLTemplateElement} */ (part(document, "template"));
  return /** @type {HTMLElement} */ (part(template.content, "section").cloneNode(true));
}

/** @param {HTMLElement} card @param {Room} room */
function showRoom(card, room) {
  setText(part(card, "h2"), room.name);
  setText(part(card, ".level"), room.level);
  setText(part(card, ".progress"),
          `${room.players} of ${room.max_players} players · round ${room.round} · tick ${room.tick}`);
  part(card, "canvas").setAttribute("aria-label", `A map of ${room.name}`);
  showScores(card, room);
  const map = maps.get(card) ?? { wanted: "", drawn: "", loading: false, askedAt: -Infinity };
  map.wanted = `${room.matches} ${room.tick} ${room.level}`;
  maps.set(card, map);
}

/** @param {string} path */
async function get(path) {
  const patience = new AbortController();
  setTimeout(() => patience.abort(), patienceMs);
  const response = await fetch(path, { signal: patience.signal });
  if (!response.ok) throw new Error(response.statusText);
  return response;
}

/** @param {HTMLElement} card @param {RoomMap} map */
async function loadMap(card, map) {
  const wanted = map.wanted;
  Object.assign(map, { loading: true, askedAt: performance.now() });
  ++loadingMaps;
  try {
    const picture = await createImageBitmap(await (await get(`rooms/${card.dataset.name}.png`)).blob());
    const canvas = /** @type {HTMLCanvasElement} */ (part(card, "canvas"));
    Object.assign(canvas, { width: picture.width, height: picture.height });
    canvas.getContext("2d")?.drawImage(picture, 0, 0);
    picture.close();
    map.drawn = wanted;
  } catch {
    // The card keeps what it shows, and a later poll asks again.
  }
  map.loading = false;
  --loadingMaps;
  loadMaps();
}

/** Loads the outdated maps that are on the screen, and any missing ones near it, longest waiting first. */
function loadMaps() {
  if (document.hidden || document.body.className === "lost") return;
  const due = [...main.querySelectorAll("section")].flatMap(card => {
    const map = maps.get(card);
    if (!map || map.loading || map.drawn === map.wanted) return [];
    const { top, bottom } = card.getBoundingClientRect();
    const margin = map.drawn ? 0 : innerHeight;
    const rested = performance.now() - map.askedAt > pollIntervalMs / 2;
    return rested && bottom > -margin && top < innerHeight + margin ? [{ card, map }] : [];
  });
  due.sort((a, b) => Math.sign(a.map.askedAt - b.map.askedAt) || 0);
  for (const { card, map } of due.slice(0, maxLoadingMaps - loadingMaps)) void loadMap(card, map);
}

/** @param {Status} status */
function showStatus(status) {
  // Another process has other maps, though its rooms may have the same names and ticks.
  const restarted = status.started_unix_ms !== serverStarted;
  serverStarted = status.started_unix_ms;
  if (restarted) main.replaceChildren();
  document.body.className = "";
  setText(part(document, "#summary"),
          [`Version ${status.version}`, status.healthy ? status.state : "unhealthy",
           counted(status.rooms.length, "room"), counted(status.players, "player")].join(" · "));
  setText(part(document, "#notice"), status.healthy ? "" : "The server is stuck, or far behind its clock.");
  showList(main, status.rooms, newCard, showRoom);
  loadMaps();
}

function showLost() {
  if (document.body.className === "lost") return;
  document.body.className = "lost";
  setText(part(document, "#summary"), "No answer");
  setText(part(document, "#notice"), `The server has not answered since ${new Date().toLocaleTimeString()}.`);
  for (const row of main.querySelectorAll("tbody tr")) {
    ["–", "–", "unknown"].forEach((text, at) => setText(row.children[at + 2], text));
  }
}

/**
 * A JavaScript number would round an integer of over 53 bits, so such a value is read as a text.
 * @param {string} json @returns {Status}
 */
function parseStatus(json) {
  return JSON.parse(json.replace(/"(?:[^"\\]|\\.)*"|[-\d][\d.e+-]*/g, token => /^-?\d{16,}$/.test(token) ? `"${token}"` : token));
}

async function poll() {
  try {
    showStatus(parseStatus(await (await get("status")).text()));
  } catch {
    showLost();
  }
  setTimeout(poll, pollIntervalMs);
}

addEventListener("scroll", loadMaps, { passive: true });
void poll();
