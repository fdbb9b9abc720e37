// The board's page: a game, a place in it, and who sits at each side.

import { Board, squaresOf } from "./board.js";
import { $, ask, element, sleep, tell, telling, textOf } from "./site.js";

const HUMAN = "human";
// The least time for which a move is shown, when the game goes on by itself.
const BEAT = 350;

const games = await ask("/api/viewer/roster");
const seats = [$("#seat0"), $("#seat1")];
const board = new Board($("#board"), offer);

let game; // One of `games`.
let shown; // The game on the board, with a frame for each position.
let ply = 0;
let legal = [];
let flipped = false;
let running = false; // Whether it goes on by itself: through the record, and then by asking the players.
let shelf; // Fetches a numbered game from where this one came.
// Rises whenever the user does something, so that answers to earlier questions are dropped.
let era = 0;

const scoreTo = (plies) => ({ game: game.name, start: shown.start, moves: shown.moves.slice(0, plies), names: shown.names });
const mover = () => seats[shown.frames[ply].turn].value;
const isAtEnd = () => ply === shown.moves.length;

function addPlayer(key, label) {
  if (game.players.some((own) => own.key === key)) return;
  game.players.push({ key, label, bred: true });
  for (const select of [...seats, $("#judge")]) select.add(new Option(label, key));
}

function choose(name) {
  if (name === game?.name) return;
  game = games.find((own) => own.name === name);
  const options = (players) => players.map(({ key, label }) => new Option(label, key));
  $("#game").value = name;
  seats.forEach((seat, side) => {
    $(`#side${side}`).textContent = game.sides[side];
    seat.replaceChildren(new Option("you", HUMAN), ...options(game.players));
    seat.selectedIndex = side;
  });
  $("#judge").replaceChildren(...options(game.players.filter((own) => own.bred)));
}

function standing() {
  if (!isAtEnd() || !shown.ending) return `${game.sides[shown.frames[ply].turn]} to move`;
  const { winner, reason } = shown.ending;
  return `${winner === null ? "Drawn" : `${game.sides[winner]} wins`}: ${reason}`;
}

function draw() {
  const letters = shown.frames[ply].board;
  const moves = mover() === HUMAN ? legal : [];
  board.show({ game, letters, flipped, moves, last: shown.moves[ply - 1] });
  [$("#near"), $("#far")].forEach((seat, place) => {
    const side = place ^ flipped;
    const stones = game.name === "chess" ? "" : ` · ${letters.split("xo"[side]).length - 1}`;
    seat.replaceChildren(element("bdi", {}, shown.names[side]), element("small", {}, game.sides[side] + stones));
  });
  $("#standing").textContent = standing();
  $("#run").ariaPressed = running;
  offer(moves.filter(({ code }) => !squaresOf(code).length), true);

  $("#moves [aria-current]")?.removeAttribute("aria-current");
  const current = $(`#moves [data-ply="${ply}"]`);
  current?.setAttribute("aria-current", "step");
  $("#moves").scrollTop = current ? current.offsetTop - $("#moves").clientHeight / 2 : 0;
}

function listMoves() {
  $("#moves").replaceChildren(...shown.frames.slice(1).flatMap(({ after }, place) => {
    const { turn, number } = shown.frames[place];
    const button = element("button", { onclick: () => jump(place + 1) }, after === "0000" ? "pass" : after);
    button.dataset.ply = place + 1;
    return turn === 0 || place === 0 ? [element("small", {}, `${number}${turn ? "…" : "."}`), button] : [button];
  }));
}

function drawReadings(readings) {
  const total = readings.reduce((sum, { say }) => sum + say, 0);
  const rows = readings.length ? [...readings, { gene: "Total", say: total }] : [];
  const reach = Math.max(1e-9, ...rows.map(({ say }) => Math.abs(say)));
  $("#readings").replaceChildren(...rows.map(({ gene, say }) => {
    const bar = element("i", { className: say < 0 ? "against" : "" });
    bar.style.width = `${(50 * Math.abs(say)) / reach}%`;
    const figure = say.toLocaleString("en", { maximumFractionDigits: reach < 20 ? 2 : 0, signDisplay: "exceptZero" });
    const cell = (className, content) => element("td", { className }, content);
    return element("tr", {}, cell("text", gene.replace(/ Gene$/, "")), cell("bar", bar), cell("", figure));
  }));
  $("#reading").textContent = rows.length
    ? `What each gene adds to the score, without looking ahead. Right is good for ${game.sides[0]}, and left for ${game.sides[1]}.`
    : "Add a genome of this game to see what its genes say.";
}

// Plays the one move that fits, or lets the user choose.
function offer(moves, mustChoose = false) {
  if (moves.length === 1 && !mustChoose) return play(moves[0].code);
  const button = ({ code, text }) => element("button", { onclick: () => play(code) }, code === "0000" ? "Pass" : text);
  $("#choices").replaceChildren(...moves.map(button));
  $("#choices").hidden = !moves.length;
}

// Shows the position after `plies`, and carries on from it if the game is running.
const goTo = telling(async (plies) => {
  const own = ++era;
  $("#board").ariaBusy = true;
  [ply, legal] = [Math.max(0, Math.min(plies, shown.moves.length)), []];
  draw();
  const beat = sleep(BEAT);
  const look = await ask("/api/viewer/look", { score: scoreTo(ply), player: $("#judge").value || null });
  if (own !== era) return;
  [legal, $("#board").ariaBusy] = [look.moves, false];
  drawReadings(look.readings);
  draw();
  if (!running) return;

  if (!isAtEnd()) {
    await beat;
    if (own === era) goTo(ply + 1);
  } else if (!shown.ending && mover() !== HUMAN) {
    const question = { score: scoreTo(ply), player: mover(), milliseconds: Number($("#pace").value) };
    const [code] = await Promise.all([ask("/api/viewer/think", question), beat]);
    if (own === era) play(code);
  } else if (shelf && $("#follow").checked) {
    await follow(own);
  }
});

async function follow(own) {
  do {
    await sleep(6 * BEAT);
    const newest = await shelf("last");
    if (own !== era || !$("#follow").checked) return;
    if (newest.number !== Number($("#number").value)) return take(newest);
  } while (own === era);
}

function jump(plies) {
  running = false;
  goTo(plies);
}

// Puts a game on the board as it stands after its last move, and goes on from there.
async function resume(score) {
  const own = ++era;
  const answer = await ask("/api/viewer/show", score);
  if (own !== era) return;
  [shown, running, shelf, $("#shelf").hidden] = [answer, true, undefined, true];
  listMoves();
  goTo(Infinity);
}

// A move from an earlier position takes back those that followed it.
const play = telling((code) => {
  const score = scoreTo(ply);
  return resume({ ...score, moves: [...score.moves, code] });
});

const seated = () => seats.map((seat) => seat.selectedOptions[0].text);

function begin() {
  flipped = seats[0].value !== HUMAN && seats[1].value === HUMAN;
  return resume({ game: game.name, moves: [], names: seated() });
}

// Puts a recorded game on the board, at its start.
function take(recorded) {
  shown = recorded.shown;
  choose(shown.game);
  // Only the latest game's players are kept, so that following a run does not swell the lists.
  for (const option of document.querySelectorAll("#judge .passing")) option.remove();
  recorded.keys.forEach((key, side) => {
    if (!key || game.players.some((own) => own.key === key)) return;
    $("#judge").add(Object.assign(new Option(shown.names[side], key), { className: "passing" }));
  });
  if (recorded.keys[0]) $("#judge").value = recorded.keys[0];
  Object.assign($("#number"), { value: recorded.number, max: recorded.count });
  [$("#count").textContent, $("#shelf").hidden, running] = [recorded.count, false, $("#follow").checked];
  listMoves();
  goTo(0);
}

async function browse(source, number, isLive) {
  const recorded = await source(number);
  shelf = source;
  $("#following").hidden = !isLive;
  $("#follow").checked &&= isLive;
  take(recorded);
}

// The same file can then be chosen again.
const onFile = (action) => telling(async ({ target }) => {
  const [file] = target.files;
  const text = await textOf(file).finally(() => (target.value = ""));
  await action(file.name, text);
});

$("#load").onchange = onFile((name, text) => browse((number) => ask("/api/viewer/load", { name, text, number }), 1, false));

$("#genome").onchange = onFile(async (name, text) => {
  const key = `text:${text}`;
  await ask("/api/viewer/look", { score: scoreTo(0), player: key });
  addPlayer(key, name);
  seats[1].value = $("#judge").value = key;
  tell(`${name} will play ${game.sides[1]}.`);
  goTo(ply);
});

$("#save").onclick = telling(async () => {
  const text = await ask("/api/viewer/save", { ...scoreTo(Infinity), ending: shown.ending });
  element("a", { href: URL.createObjectURL(new Blob([text])), download: `${game.name}.pgn` }).click();
});

$("#game").replaceChildren(...games.map(({ name }) => new Option(name)));
$("#game").onchange = telling(({ target }) => {
  choose(target.value);
  return begin();
});
$("#new").onclick = telling(begin);
$("#number").onchange = telling(async ({ target }) => take(await shelf(Number(target.value))));
$("#judge").onchange = () => goTo(ply);
$("#follow").onchange = ({ target }) => {
  running = target.checked;
  goTo(ply);
};
for (const seat of seats) {
  seat.onchange = () => {
    if (!shelf && !shown.ending) shown.names = seated();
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
const knows = (key) => games.find(({ players }) => players.some((own) => own.key === key));
choose((knows(opponent.replace(/^run:.*/, "run:")) ?? knows("league:0") ?? games[0]).name);
if (link.has("second")) {
  addPlayer(opponent, opponent.replace("run:", "genome "));
  seats[1].value = $("#judge").value = opponent;
}
await telling(begin)();
if (stored) {
  $("#follow").checked = link.has("follow");
  await telling(() => browse((number) => ask(`/api/${stored}/games/${encodeURIComponent(number)}`), link.get(stored), true))();
}
