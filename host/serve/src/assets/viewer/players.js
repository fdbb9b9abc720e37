// The machines that can play and analyse: the server's, the run's earlier champions, and added genomes.

import { $, ask } from "../site.js";
import { recall, remember, rulesOf } from "./state.js";

export const RUN = "run:";
const MAX_ADDED = 3;

/** @type {(Player & { game: string, text: string })[]} */
const added = recall("added genomes") ?? [];

/** @param {string} game @returns {Player[]} */
export const playersOf = (game) => [...rulesOf(game).players, ...added.filter((own) => own.game === game)];

/** @type {(label: string, text: string) => Promise<{ game: string, key: string }>} */
export async function addGenome(label, text) {
  /** @type {string} */
  const game = await ask("/api/viewer/genome", { name: label, text });
  const player = { key: `added:${Date.now()}`, label, bred: true, game, text };
  added.splice(0, added.push(player) - MAX_ADDED);
  remember("added genomes", added);
  return player;
}

/** The player that a list names. The slider says which of the run's champions is meant. @type {(game: string, list: HTMLSelectElement) => Player} */
export function chosen(game, list) {
  const earlier = list.value === RUN && rulesOf(game).history[$("#history", HTMLInputElement).valueAsNumber];
  return earlier || { key: list.value, label: list.selectedOptions[0]?.text ?? "", bred: true };
}

/** Fills a list, and keeps its choice if that is still there. @type {(list: HTMLSelectElement, players: Player[], usual?: string) => void} */
export function fill(list, players, usual) {
  const keys = players.map(({ key }) => key);
  if (`${[...list.options].map(({ value }) => value)}` === `${keys}`) return;
  const choice = [list.value, usual].find((key) => key && keys.includes(key));
  list.replaceChildren(...players.map(({ key, label }) => new Option(label, key, false, key === choice)));
}

/** The game's shipped champion, or else its first player. @param {string} game */
export function strongest(game) {
  const { players } = rulesOf(game);
  return (players.find(({ key }) => key.startsWith("shipped:")) ?? players[0]).key;
}

/** How a request names a player. An added genome goes whole, as the server keeps nothing. @param {string} key */
export function playerField(key) {
  const own = added.find((player) => player.key === key);
  return own ? `text:${own.text}` : key;
}

/** With no limits, it is the search of a hint. @type {(position: object, key: string, limits?: object) => Promise<Advice>} */
export const search = (position, key, limits) => ask("/api/viewer/think", { position, player: playerField(key), ...limits });
