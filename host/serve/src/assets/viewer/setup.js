// The form that starts a game, and the slider through a run's history.

import { $, all, reportingErrors } from "../site.js";
import { Game } from "./game.js";
import { chosen, fill, playersOf, RUN, strongest } from "./players.js";
import { allRules, changed, emptyGame, onChange, recall, remember, rulesOf, show, state } from "./state.js";

/** @param {string} id */
const list = (id) => $(`#${id}`, HTMLSelectElement);
const FIELDS = ["game", "side", "opponent", "rival", "level", "clock"];
const slider = $("#history", HTMLInputElement);
const runRules = allRules.find(({ history }) => history.length);

/** Players that a link has named. @type {(Player & { game: string })[]} */
const linked = [];

function showForm() {
  const { name, sides } = rulesOf(list("game").value);
  const players = [...playersOf(name), ...linked.filter(({ game }) => game === name)];
  for (const id of ["opponent", "rival"]) fill(list(id), players, name === runRules?.name ? RUN : strongest(name));
  for (const [side, colour] of sides.entries()) list("side").options[side].text = colour;
  const side = list("side").value;
  $("#opponent-label").textContent = side === "none" ? sides[0] : "Opponent";
  $("#rival-label").textContent = sides[1];
  for (const field of all("label:has(#rival)")) field.hidden = side !== "none";
  for (const field of all("label:has(#opponent, #level)")) field.hidden = side === "both";
  $("#history-label").textContent = `History: ${runRules?.history[slider.valueAsNumber].label}`;
}

/** Sets fields of the form, by their IDs. @param {Record<string, string>} values */
export function choose(values) {
  for (const id of FIELDS) {
    if ([...list(id).options].some(({ value }) => value === values[id])) list(id).value = values[id];
    showForm();
  }
}

/** Chooses the opponent that a link names, at full strength. @param {string} key */
export function chooseLinked(key) {
  const usual = key.startsWith(RUN) ? RUN : key;
  const game = allRules.find(({ players }) => players.some((player) => player.key === usual))?.name;
  if (!game) throw new Error("That player is not here.");
  if (key !== usual) linked.push({ game, key, label: key.replace(RUN, "genome "), bred: true });
  const side = ["both", "none"].includes(list("side").value) ? "0" : list("side").value;
  choose({ game, side, opponent: key, level: `${list("level").length}` });
}

/** Starts a game as the form says. @param {string} [fen] */
export async function start(fen) {
  const name = list("game").value;
  const side = list("side").value === "random" ? `${Math.round(Math.random())}` : list("side").value;
  const level = Number(list("level").value);
  const machines = [0, 1].map((own) => {
    if (side === "both" || side === `${own}`) return null;
    return chosen(name, list(side === "none" && own === 1 ? "rival" : "opponent"));
  });
  const handicap = level < list("level").length ? `, level ${level}` : "";
  const [base, increment, move] = list("clock")
    .value.split(" ")
    .map((seconds) => 1000 * Number(seconds));
  const game = new Game({
    ...(await emptyGame(name, fen)),
    names: machines.map((player) => (player ? player.label + handicap : "You")),
    seats: machines.map((player) => player && { key: player.key, level }),
    control: { base, increment, move },
    near: Number(side === "1"),
    running: side === "none",
  });
  game.root.clocks = base ? [base, base] : undefined;
  show(game);
  $(".table").scrollIntoView({ block: "nearest" });
}

list("game").replaceChildren(...allRules.map(({ name }) => new Option(name, name)));
$("#past").hidden = !runRules;
slider.max = slider.value = `${(runRules?.history.length ?? 1) - 1}`;
const served = runRules ?? allRules.find(({ players }) => players.some(({ key }) => key.startsWith("league:")));
choose({ ...recall("setup"), ...(served && { game: served.name }) });

$("#setup").onchange = () => {
  showForm();
  remember("setup", Object.fromEntries(FIELDS.map((id) => [id, list(id).value])));
};
slider.oninput = () => {
  choose({ game: runRules?.name ?? "", opponent: RUN });
  if (state.game.name === runRules?.name) list("analyst").value = RUN;
  changed();
};
$("#new").onclick = reportingErrors(() => start());
$("#from-here").onclick = reportingErrors(() => {
  choose({ game: state.game.name });
  return start(state.game.cursor.frame.fen);
});
onChange(() => $("#from-here").toggleAttribute("disabled", Boolean(state.game.cursor.frame.ending)));
