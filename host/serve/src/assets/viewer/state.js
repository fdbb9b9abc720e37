// What the page shows, which survives a reload. Each part of the page follows its changes.

import { ask, notify, reportingErrors } from "../site.js";
import { Game } from "./game.js";

/** @type {Rules[]} */
export const allRules = await ask("/api/viewer/roster");

/** @param {string} name */
export const rulesOf = (name) => allRules.find((rules) => rules.name === name) ?? allRules[0];

/** Stores a value for this tab, and for any that is opened later. @type {(key: string, value: unknown) => void} */
export function remember(key, value) {
  const text = JSON.stringify(value);
  try {
    for (const storage of [sessionStorage, localStorage]) storage.setItem(`board 1 ${key}`, text);
  } catch {
    notify(`The browser has no room for the ${key}, so a reload would lose it.`, true);
  }
}

/** @template T @param {string} key @returns {T | undefined} */
export function recall(key) {
  const text = sessionStorage.getItem(`board 1 ${key}`) ?? localStorage.getItem(`board 1 ${key}`);
  return text === null ? undefined : JSON.parse(text);
}

/** @type {{ game: GameData, own?: GameData, annotated: GameData[] } | undefined} */
const stored = recall("game");
export const isRestored = allRules.some(({ name }) => name === stored?.game.game);

/** A game with no moves, from its usual start or a FEN. @type {(game: string, start?: string) => Promise<GameData>} */
export async function emptyGame(game, start) {
  /** @type {{ frame: Frame }} */
  const { frame } = await ask("/api/viewer/look", { position: { game, start, moves: [] } });
  return { game, nodes: [{ parent: 0, frame }], main: 0, names: ["?", "?"], ending: frame.ending };
}

export const state = {
  game: new Game(stored && isRestored ? stored.game : await emptyGame(allRules[0].name)),
  /** The last game played here, while another is on the board. */
  own: stored?.own && new Game(stored.own),
  /** The records that have been given variations. */
  annotated: stored?.annotated.map((data) => new Game(data)) ?? [],
};

/** @type {(() => void)[]} */
const listeners = [];

/** @param {() => void} listener */
export const onChange = (listener) => listeners.push(listener);

export function changed() {
  for (const listener of listeners) listener();
  remember("game", state);
}
addEventListener("pagehide", () => remember("game", state));

/** Puts `game` on the board, and keeps the one that it replaces if there is work in it. @param {Game} game */
export function show(game) {
  const old = state.game;
  state.annotated = state.annotated.filter((other) => other !== game);
  if (state.own === game) state.own = undefined;
  if (old.seats && old.tip.parent) state.own = old;
  else if (old.source && old.edits && old !== game) state.annotated.push(old);
  state.game = game;
  changed();
}

/**
 * After each change, repeats `step` until it returns false for having nothing to do. Only one call
 * is under way at a time. A step stores its answer in a node, so a late answer does no harm.
 * @param {(game: Game) => false | Promise<unknown>} step
 */
export function keepUp(step) {
  let isBusy = false;
  const work = async () => {
    if (isBusy) return;
    isBusy = true;
    try {
      for (let pending = step(state.game); pending; pending = step(state.game)) {
        await pending;
        changed();
      }
    } finally {
      isBusy = false;
    }
  };
  onChange(reportingErrors(work));
}
