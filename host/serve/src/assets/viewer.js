// The board page: it draws the game, takes the keys, and opens what a link names.

import { $, reportingErrors, targetOf } from "./site.js";
import { bestMove } from "./viewer/analysis.js";
import { Board } from "./viewer/board.js";
import { PASS } from "./viewer/game.js";
import { jump } from "./viewer/moves.js";
import { play } from "./viewer/play.js";
import { browse } from "./viewer/records.js";
import { chooseLinked, start } from "./viewer/setup.js";
import { changed, isRestored, onChange, rulesOf, state } from "./viewer/state.js";

const board = new Board($("#board"), play);

function statusText() {
  const { cursor, tip, name, machine, running, person } = state.game;
  const [{ turn, check, code }, { sides }] = [cursor.frame, rulesOf(name)];
  const ending = (cursor === tip && state.game.ending) || cursor.frame.ending;
  if (ending) return `${ending.winner === null ? "Drawn" : `${sides[ending.winner]} wins`}: ${ending.reason}`;
  const isThinking = cursor === tip && machine && (running || person !== undefined);
  const pass = code === PASS ? `${sides[1 - turn]} passed. ` : "";
  return `${pass}${sides[turn]} ${isThinking ? "is thinking" : "to move"}${check ? ", in check" : ""}`;
}

onChange(() => {
  const { game } = state;
  const [{ cursor, near, names }, rules] = [game, rulesOf(game.name)];
  const moves = (game.isOpen(cursor) && cursor.moves) || [];
  board.show({ rules, frame: cursor.frame, near, moves, hint: cursor.hint ?? bestMove() });
  $("#board").ariaBusy = `${!cursor.moves || !game.isOpen(cursor)}`;
  for (const [place, plate] of ["#near", "#far"].entries()) {
    const side = place ^ near;
    const stones = rules.name === "chess" ? "" : ` · ${cursor.frame.board.split("xo"[side]).length - 1}`;
    $(`${plate} bdi`).textContent = names[side];
    $(`${plate} small`).textContent = rules.sides[side] + stones;
  }
  // A screen reader repeats a live region whenever it is set.
  if ($("#result").textContent !== statusText()) $("#result").textContent = statusText();
  $("#run").ariaPressed = `${game.running}`;
  $("#flip").hidden = rules.name !== "chess";
});

/** @param {Partial<import("./viewer/game.js").Game>} fields */
function set(fields) {
  Object.assign(state.game, fields);
  changed();
}

/** @type {[string, string, () => void][]} */
const CONTROLS = [
  ["#first", "Home", () => jump(state.game.root)],
  ["#back", "ArrowLeft", () => jump(state.game.cursor.parent)],
  ["#next", "ArrowRight", () => jump(state.game.cursor.children[0])],
  ["#last", "End", () => jump(state.game.tip)],
  ["#run", " ", () => set({ running: !state.game.running })],
  ["#flip", "f", () => set({ near: 1 - state.game.near })],
];
for (const [button, , action] of CONTROLS) $(button).onclick = action;

/** Goes to the move's next or previous alternative. @param {number} step */
function switchLine(step) {
  const { cursor } = state.game;
  const lines = cursor.parent?.children ?? [cursor];
  jump(lines.at((lines.indexOf(cursor) + step) % lines.length));
}

/** Whether the focused control needs the key itself. A list has ↑ and ↓, and leaves ← and → to the game. @param {KeyboardEvent} event */
function isTaken(event) {
  const target = targetOf(event);
  if (["ArrowLeft", "ArrowRight", "Home", "End"].includes(event.key)) {
    return target.matches("[type=range], :is(textarea, #typed):not(:placeholder-shown)");
  }
  return target.matches(`input, select, textarea${event.key === " " ? ", button, summary" : ""}`);
}

document.onkeydown = (event) => {
  if (isTaken(event) || event.ctrlKey || event.metaKey || event.altKey) return;
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  const hasLines = (state.game.cursor.parent?.children.length ?? 0) > 1;
  const action = step && hasLines ? () => switchLine(step) : CONTROLS.find(([, key]) => key === event.key)?.[2];
  if (!action) return;
  event.preventDefault();
  action();
};

// A link may name a stored game, or an opponent. It is then dropped, so that a reload goes on from here.
const link = new URLSearchParams(location.search);
const [store, opponent] = [["run", "league"].find((name) => link.has(name)), link.get("second")];
history.replaceState(null, "", location.pathname);
$("#follow", HTMLInputElement).checked = link.has("follow");
await reportingErrors(async () => {
  if (opponent) chooseLinked(opponent);
  if (store) await browse(store, link.get(store) ?? "last");
  else if (opponent || !isRestored) await start();
})();
changed();
