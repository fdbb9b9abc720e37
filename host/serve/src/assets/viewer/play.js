// Playing a game: the machines' moves, the clocks, and what a person may do besides moving.

import { $, ask, notify, onSubmit, reportingErrors, sleep } from "../site.js";
import { PASS } from "./game.js";
import { search, strongest } from "./players.js";
import { changed, keepUp, onChange, rulesOf, state } from "./state.js";

/** The least time that a move is shown for, in milliseconds. */
export const MOVE_DELAY = 350;

let lastTick = performance.now();

/** Charges the side to move. A machine is charged its search instead, so it never loses by a slow server. */
function tick() {
  const { game } = state;
  const elapsed = performance.now() - lastTick;
  lastTick += elapsed;
  if (game.isClockRunning) game.used += elapsed;
  const { turn, waiting_can_win } = game.tip.frame;
  if (game.isClockRunning && !game.machine && game.clocks?.[turn] === 0) {
    game.ending = { winner: waiting_can_win ? 1 - turn : null, reason: "time forfeit" };
    changed();
  }
  showClocks();
}

function showClocks() {
  const { clocks, near, tip, isClockRunning } = state.game;
  for (const [place, clock] of [$("#near .clock"), $("#far .clock")].entries()) {
    const seconds = (clocks?.[place ^ near] ?? 0) / 1000;
    const rest = seconds < 10 ? `0${(Math.floor(10 * seconds) / 10).toFixed(1)}` : `${Math.floor(seconds % 60)}`.padStart(2, "0");
    Object.assign(clock, { hidden: !clocks, textContent: `${Math.floor(seconds / 60)}:${rest}` });
    clock.classList.toggle("running", isClockRunning && tip.frame.turn === (place ^ near));
    clock.classList.toggle("low", seconds < 10);
  }
}

/** The user's move in the position on the board. @param {Frame} move */
export function play(move) {
  tick();
  state.game.running &&= state.game.isLive;
  state.game.play(state.game.cursor, move);
  changed();
}

// The legal moves, and a pass that is forced.
keepUp((game) => {
  const nodes = game.isLive ? [game.cursor, game.tip] : [game.cursor];
  const unknown = nodes.find((node) => !node.moves);
  if (unknown) {
    /** @type {Promise<{ frame: Frame, moves: Frame[] }>} */
    const answer = ask("/api/viewer/look", { position: game.position(unknown) });
    return answer.then(({ frame, moves }) => Object.assign(unknown, { moves, frame: { ...unknown.frame, ending: frame.ending } }));
  }
  const stuck = nodes.find((node) => node.moves?.[0]?.code === PASS && !node.children.length && game.isOpen(node));
  if (!stuck?.moves || (stuck === game.tip && game.ending)) return false;
  game.play(stuck, stuck.moves[0]);
  notify(`${rulesOf(game.name).sides[stuck.frame.turn]} has no move, and passes.`);
  return Promise.resolve();
});

// A machine moves at the end of the main line, whichever position is on the board.
keepUp((game) => {
  const { machine, tip, control } = game;
  if (!machine || !control || (game.person === undefined && !game.running)) return false;
  const clock = tip.clocks && [Math.round(tip.clocks[tip.frame.turn]), control.increment];
  const advice = search(game.position(tip), machine.key, { level: machine.level, clock, milliseconds: control.move });
  return Promise.all([advice, sleep(MOVE_DELAY)]).then(([{ line, milliseconds }]) => {
    if (game.tip !== tip || game.ending) return;
    tick();
    game.used = game.isClockRunning ? milliseconds : 0;
    game.play(tip, line[0]);
  });
});

/** @type {(id: string, action: (game: import("./game.js").Game, person: number) => unknown) => void} */
function onPress(id, action) {
  $(id).onclick = reportingErrors(async () => {
    await action(state.game, state.game.person ?? 0);
    changed();
  });
}

onPress("#undo", (game) => game.takeBack());
onPress("#resign", (game, person) => Object.assign(game, { cursor: game.tip, ending: { winner: 1 - person, reason: "resignation" } }));
onPress("#hint", async (game) => {
  const { cursor } = game;
  const [move] = (await search(game.position(cursor), strongest(game.name))).line;
  cursor.hint = move.code;
  notify(`Try ${move.text}.`);
});
// A machine accepts when it is behind by half a pawn, or is not ahead after move 30.
onPress("#draw", async (game, person) => {
  const [{ tip }, other] = [game, game.seats?.[1 - person]];
  const advice = other && (await search(game.position(tip), other.key));
  const lead = advice ? (advice.mate ? 1e4 * advice.mate : (advice.centipawns ?? 0)) * (person ? 1 : -1) : -Infinity;
  if (game.tip !== tip || game.ending) return;
  if (lead < (tip.frame.number > 30 ? 20 : -50)) game.ending = { winner: null, reason: "agreement" };
  else notify("The draw is declined.");
});

onSubmit($("#typing", HTMLFormElement), async () => {
  const [{ game }, field] = [state, $("#typed", HTMLInputElement)];
  const { cursor } = game;
  /** @type {Frame} */
  const move = await ask("/api/viewer/read", { position: game.position(cursor), text: field.value });
  if (state.game.cursor !== cursor || !game.isOpen(cursor)) return notify("It is not your turn.", true);
  field.value = "";
  play(move);
});

onChange(() => {
  const { isLive, person, ending, tip, cursor, lastChoice } = state.game;
  const isPlaying = isLive && person !== undefined;
  const enabled = {
    "#undo": lastChoice || (person !== undefined && ending && !tip.frame.ending),
    "#hint": state.game.isOpen(cursor) && !cursor.frame.ending,
    "#draw": isPlaying,
    "#resign": isPlaying,
  };
  for (const [id, isOn] of Object.entries(enabled)) $(id).toggleAttribute("disabled", !isOn);
  showClocks();
});
setInterval(tick, 100);
