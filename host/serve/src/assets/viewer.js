// The viewer: a game, the current ply, and the player of each side.

import { Board, squaresOf } from "./board.js";
import { $, api, element, sleep, notify, reportingErrors, textOf } from "./site.js";

const HUMAN = "human";
// The minimum time that a move is shown for during autoplay, in milliseconds.
const MOVE_DELAY = 350;

const games = await api("/api/viewer/roster");
const playerSelects = [$("#player0"), $("#player1")];
const board = new Board($("#board"), offer);

let game; // One of `games`.
let shown; // The game on the board, with a frame for each position.
let ply = 0;
let legal = [];
let flipped = false;
let running = false; // Autoplay: through the recorded moves, and then by asking the players.
let fetchGame; // Fetches a game by number from the current run, league or file.
// Incremented on each user action, so that responses to earlier requests are ignored.
let requestId = 0;

const stateAt = (plies) => ({ game: game.name, start: shown.start, moves: shown.moves.slice(0, plies), names: shown.names });
const mover = () => playerSelects[shown.frames[ply].turn].value;
const isAtEnd = () => ply === shown.moves.length;

function addPlayer(key, label) {
  if (game.players.some((player) => player.key === key)) return;
  game.players.push({ key, label, bred: true });
  for (const select of [...playerSelects, $("#evaluator")]) select.add(new Option(label, key));
}

function selectGame(name) {
  if (name === game?.name) return;
  game = games.find((entry) => entry.name === name);
  const options = (players) => players.map(({ key, label }) => new Option(label, key));
  $("#game").value = name;
  playerSelects.forEach((select, side) => {
    $(`#side${side}`).textContent = game.sides[side];
    select.replaceChildren(new Option("you", HUMAN), ...options(game.players));
    select.selectedIndex = side;
  });
  $("#evaluator").replaceChildren(...options(game.players.filter((player) => player.bred)));
}

function statusText() {
  if (!isAtEnd() || !shown.ending) return `${game.sides[shown.frames[ply].turn]} to move`;
  const { winner, reason } = shown.ending;
  return `${winner === null ? "Drawn" : `${game.sides[winner]} wins`}: ${reason}`;
}

function draw() {
  const letters = shown.frames[ply].board;
  const moves = mover() === HUMAN ? legal : [];
  board.show({ game, letters, flipped, moves, last: shown.moves[ply - 1] });
  [$("#near"), $("#far")].forEach((nameplate, index) => {
    const side = index ^ flipped;
    const stones = game.name === "chess" ? "" : ` · ${letters.split("xo"[side]).length - 1}`;
    nameplate.replaceChildren(element("bdi", {}, shown.names[side]), element("small", {}, game.sides[side] + stones));
  });
  $("#result").textContent = statusText();
  $("#run").ariaPressed = running;
  offer(moves.filter(({ code }) => !squaresOf(code).length), true);

  $("#moves [aria-current]")?.removeAttribute("aria-current");
  const current = $(`#moves [data-ply="${ply}"]`);
  current?.setAttribute("aria-current", "step");
  $("#moves").scrollTop = current ? current.offsetTop - $("#moves").clientHeight / 2 : 0;
}

function listMoves() {
  $("#moves").replaceChildren(...shown.frames.slice(1).flatMap(({ after }, index) => {
    const { turn, number } = shown.frames[index];
    const button = element("button", { onclick: () => jump(index + 1) }, after === "0000" ? "pass" : after);
    button.dataset.ply = index + 1;
    return turn === 0 || index === 0 ? [element("small", {}, `${number}${turn ? "…" : "."}`), button] : [button];
  }));
}

function drawReadings(readings) {
  const total = readings.reduce((sum, { say }) => sum + say, 0);
  const rows = readings.length ? [...readings, { gene: "Total", say: total }] : [];
  const largest = Math.max(1e-9, ...rows.map(({ say }) => Math.abs(say)));
  $("#readings").replaceChildren(...rows.map(({ gene, say }) => {
    const bar = element("i", { className: say < 0 ? "against" : "" });
    bar.style.width = `${(50 * Math.abs(say)) / largest}%`;
    const figure = say.toLocaleString("en", { maximumFractionDigits: largest < 20 ? 2 : 0, signDisplay: "exceptZero" });
    const cell = (className, content) => element("td", { className }, content);
    return element("tr", {}, cell("text", gene.replace(/ Gene$/, "")), cell("bar", bar), cell("", figure));
  }));
  $("#reading").textContent = rows.length
    ? `What each gene adds to the score, without looking ahead. Right is good for ${game.sides[0]}, and left for ${game.sides[1]}.`
    : "Add a genome of this game to see its genes' contributions.";
}

// Plays the one move that fits, or lets the user choose.
function offer(moves, mustChoose = false) {
  if (moves.length === 1 && !mustChoose) return play(moves[0].code);
  const button = ({ code, text }) => element("button", { onclick: () => play(code) }, code === "0000" ? "Pass" : text);
  $("#choices").replaceChildren(...moves.map(button));
  $("#choices").hidden = !moves.length;
}

// Shows the position after `plies`, and carries on from it if the game is running.
const goTo = reportingErrors(async (plies) => {
  const id = ++requestId;
  $("#board").ariaBusy = true;
  [ply, legal] = [Math.max(0, Math.min(plies, shown.moves.length)), []];
  draw();
  const delay = sleep(MOVE_DELAY);
  const look = await api("/api/viewer/look", { score: stateAt(ply), player: $("#evaluator").value || null });
  if (id !== requestId) return;
  [legal, $("#board").ariaBusy] = [look.moves, false];
  drawReadings(look.readings);
  draw();
  if (!running) return;

  if (!isAtEnd()) {
    await delay;
    if (id === requestId) goTo(ply + 1);
  } else if (!shown.ending && mover() !== HUMAN) {
    const request = { score: stateAt(ply), player: mover(), milliseconds: Number($("#movetime").value) };
    const [code] = await Promise.all([api("/api/viewer/think", request), delay]);
    if (id === requestId) play(code);
  } else if (fetchGame && $("#follow").checked) {
    await follow(id);
  }
});

async function follow(id) {
  do {
    await sleep(6 * MOVE_DELAY);
    const newest = await fetchGame("last");
    if (id !== requestId || !$("#follow").checked) return;
    if (newest.number !== Number($("#number").value)) return showRecorded(newest);
  } while (id === requestId);
}

function jump(plies) {
  running = false;
  goTo(plies);
}

// Shows the final position of a game, and continues play from there.
async function resume(state) {
  const id = ++requestId;
  const answer = await api("/api/viewer/show", state);
  if (id !== requestId) return;
  [shown, running, fetchGame, $("#picker").hidden] = [answer, true, undefined, true];
  listMoves();
  goTo(Infinity);
}

// A move from an earlier position takes back those that followed it.
const play = reportingErrors((code) => {
  const state = stateAt(ply);
  return resume({ ...state, moves: [...state.moves, code] });
});

const playerNames = () => playerSelects.map((select) => select.selectedOptions[0].text);

function begin() {
  flipped = playerSelects[0].value !== HUMAN && playerSelects[1].value === HUMAN;
  return resume({ game: game.name, moves: [], names: playerNames() });
}

// Puts a recorded game on the board, at its start.
function showRecorded(recorded) {
  shown = recorded.shown;
  selectGame(shown.game);
  // Only the latest game's players are kept, so that following a run does not grow the list.
  for (const option of document.querySelectorAll("#evaluator .temporary")) option.remove();
  recorded.keys.forEach((key, side) => {
    if (!key || game.players.some((player) => player.key === key)) return;
    $("#evaluator").add(Object.assign(new Option(shown.names[side], key), { className: "temporary" }));
  });
  if (recorded.keys[0]) $("#evaluator").value = recorded.keys[0];
  Object.assign($("#number"), { value: recorded.number, max: recorded.count });
  [$("#count").textContent, $("#picker").hidden, running] = [recorded.count, false, $("#follow").checked];
  listMoves();
  goTo(0);
}

async function browse(source, number, isLive) {
  const recorded = await source(number);
  fetchGame = source;
  $("#following").hidden = !isLive;
  $("#follow").checked &&= isLive;
  showRecorded(recorded);
}

// Clears the input after reading, so that the same file can be chosen again.
const onFile = (action) => reportingErrors(async ({ target }) => {
  const [file] = target.files;
  const text = await textOf(file).finally(() => (target.value = ""));
  await action(file.name, text);
});

$("#load").onchange = onFile((name, text) => browse((number) => api("/api/viewer/load", { name, text, number }), 1, false));

$("#genome").onchange = onFile(async (name, text) => {
  const key = `text:${text}`;
  await api("/api/viewer/look", { score: stateAt(0), player: key });
  addPlayer(key, name);
  playerSelects[1].value = $("#evaluator").value = key;
  notify(`${name} will play ${game.sides[1]}.`);
  goTo(ply);
});

$("#save").onclick = reportingErrors(async () => {
  const text = await api("/api/viewer/save", { ...stateAt(Infinity), ending: shown.ending });
  element("a", { href: URL.createObjectURL(new Blob([text])), download: `${game.name}.pgn` }).click();
});

$("#game").replaceChildren(...games.map(({ name }) => new Option(name)));
$("#game").onchange = reportingErrors(({ target }) => {
  selectGame(target.value);
  return begin();
});
$("#new").onclick = reportingErrors(begin);
$("#number").onchange = reportingErrors(async ({ target }) => showRecorded(await fetchGame(Number(target.value))));
$("#evaluator").onchange = () => goTo(ply);
$("#follow").onchange = ({ target }) => {
  running = target.checked;
  goTo(ply);
};
for (const select of playerSelects) {
  select.onchange = () => {
    if (!fetchGame && !shown.ending) shown.names = playerNames();
    goTo(ply);
  };
}

const CONTROLS = [
  ["#first", "Home", () => jump(0)],
  ["#back", "ArrowLeft", () => jump(ply - 1)],
  ["#next", "ArrowRight", () => jump(ply + 1)],
  ["#last", "End", () => jump(Infinity)],
  ["#run", " ", () => ((running = !running), goTo(ply))],
  ["#flip", "f", () => ((flipped = !flipped), draw())],
];
for (const [button, , action] of CONTROLS) $(button).onclick = action;
document.onkeydown = (event) => {
  const control = CONTROLS.find(([, key]) => key === event.key);
  if (!control || event.target.matches("input, select") || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  control[2]();
};

// A link may name a stored game, or an opponent.
const link = new URLSearchParams(location.search);
const stored = ["run", "league"].find((name) => link.has(name));
const opponent = link.get("second") ?? "run:";
const knows = (key) => games.find(({ players }) => players.some((player) => player.key === key));
selectGame((knows(opponent.replace(/^run:.*/, "run:")) ?? knows("league:0") ?? games[0]).name);
if (link.has("second")) {
  addPlayer(opponent, opponent.replace("run:", "genome "));
  playerSelects[1].value = $("#evaluator").value = opponent;
}
await reportingErrors(begin)();
if (stored) {
  $("#follow").checked = link.has("follow");
  await reportingErrors(() => browse((number) => api(`/api/${stored}/games/${encodeURIComponent(number)}`), link.get(stored), true))();
}
