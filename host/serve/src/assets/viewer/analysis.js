// The evaluation bar, the best line, the graph over the game, and each gene's contribution.

import { $, all, ask, element, svg } from "../site.js";
import { jump, numbered } from "./moves.js";
import { chosen, fill, playerField, playersOf, search, strongest } from "./players.js";
import { changed, keepUp, onChange, rulesOf, state } from "./state.js";

/** @typedef {import("./game.js").GameNode} GameNode */

/** The milliseconds for the position on the board, and for each other one of the graph. */
const [DEEP, QUICK] = [400, 15];
/** The score at which the odds are e to 1, as in `analyse`. */
const SCORE_SCALE = 271.6;
const MAX_LINE = 10;

const list = $("#analyst", HTMLSelectElement);
const analyst = () => chosen(state.game.name, list).key;

/** @param {GameNode} node */
const adviceOf = ({ advice }) => (advice?.by === analyst() ? advice : undefined);

/** The move that the analysis prefers on the board. */
export const bestMove = () => (state.game.analysed ? adviceOf(state.game.cursor)?.line[0]?.code : undefined);

/** Side 0's expected share of the point. @param {GameNode} node */
function share(node) {
  const [{ ending }, advice] = [node.frame, adviceOf(node)];
  if (ending) return ending.winner === null ? 0.5 : 1 - ending.winner;
  if (advice?.mate) return Number(advice.mate > 0);
  return advice && 1 / (1 + Math.exp(-(advice.centipawns ?? 0) / SCORE_SCALE));
}

/** @param {Advice} advice */
function scoreText({ mate, centipawns }) {
  if (mate) return `#${mate}`.replace("-", "−");
  const format = new Intl.NumberFormat("en", { minimumFractionDigits: 2, signDisplay: "exceptZero" });
  return centipawns === null ? "–" : format.format(centipawns / 100).replace("-", "−");
}

/** @type {Advice | undefined | null} */
let adviceDrawn = null;

function showLine() {
  const { game } = state;
  const [{ cursor }, advice] = [game, adviceOf(game.cursor)];
  const value = share(cursor);
  if (value !== undefined) $("#bar").style.setProperty("--share", `${100 * value}%`);
  $("#bar").classList.toggle("turned", game.near === 1);
  $(".viewer").classList.toggle("black-first", rulesOf(game.name).sides[0] === "Black");
  $("#score").textContent = advice?.line.length ? scoreText(advice) : cursor.frame.ending ? "Over" : "…";
  $("#depth").textContent = advice?.depth ? `depth ${advice.depth}` : "";
  if (advice === adviceDrawn) return;
  adviceDrawn = advice;
  const line = advice?.line.slice(0, MAX_LINE) ?? [];
  // At the end of an unfinished game, the line's moves would be the game's own.
  const disabled = cursor === game.tip && game.isLive;
  /** @param {number} count */
  const enter = (count) => {
    for (const move of line.slice(0, count)) game.play(game.cursor, move);
    jump(game.cursor);
  };
  const buttons = line.map((move, index) => element("button", { disabled, onclick: () => enter(index + 1) }, numbered(move, !index)));
  $("#line").replaceChildren(...buttons);
}

function showGraph() {
  const { tip, cursor } = state.game;
  const { path } = tip;
  const x = (/** @type {number} */ ply) => (100 * ply) / Math.max(1, path.length - 1);
  const known = [...path.map(share).entries()].filter(([, value]) => value !== undefined);
  const points = known.map(([ply, value]) => `L${x(ply)} ${100 - 100 * (value ?? 0)}`).join("");
  const first = x(known[0]?.[0] ?? 0);
  const here = x(cursor.path.findLastIndex((node, ply) => node === path[ply]));
  $("#graph").hidden = !tip.parent;
  $("#graph svg", SVGSVGElement).replaceChildren(
    svg("path", { class: "second", d: `M${first} 0${points}V0z` }),
    svg("path", { class: "first", d: `M${first} 100${points}V100z` }),
    svg("path", { class: "level", d: "M0 50H100" }),
    svg("path", { class: "here", d: `M${here} 0V100` }),
  );
}

function showGenes() {
  const { cursor, name } = state.game;
  if (list.value && cursor.genes?.by !== analyst()) return;
  const readings = cursor.genes?.readings ?? [];
  const total = readings.reduce((sum, { contribution }) => sum + contribution, 0);
  const rows = readings.length ? [...readings, { gene: "Total", contribution: total }] : [];
  const largest = Math.max(1e-9, ...rows.map(({ contribution }) => Math.abs(contribution)));
  const format = new Intl.NumberFormat("en", { maximumFractionDigits: largest < 20 ? 2 : 0, signDisplay: "exceptZero" });
  /** @type {(className: string, content: Node | string) => HTMLElement} */
  const cell = (className, content) => element("td", { className }, content);
  /** @param {Reading} reading */
  const row = ({ gene, contribution }) => {
    const bar = element("i", { className: contribution < 0 ? "against" : "" });
    bar.style.width = `${(50 * Math.abs(contribution)) / largest}%`;
    return element("tr", {}, cell("text", gene.replace(/ Gene$/, "")), cell("bar", bar), cell("", format.format(contribution)));
  };
  $("#readings").replaceChildren(...rows.map(row));
  const [first, second] = rulesOf(name).sides;
  $("#reading").textContent = list.value
    ? `What each gene adds to the score, in the genome's own units and without looking ahead. Right is good for ${first}, and left for ${second}.`
    : "Add a genome of this game to analyse it.";
}

onChange(() => {
  const { name, keys, names, analysed } = state.game;
  const stored = keys.flatMap((key, side) => (key ? [{ key, label: names[side], bred: true }] : []));
  const known = playersOf(name).filter(({ bred }) => bred);
  fill(list, [...known, ...stored.filter(({ key }) => !known.some((player) => player.key === key))], strongest(name));
  $("#analyse", HTMLInputElement).checked = analysed;
  for (const part of all("#findings, #bar")) part.hidden = !analysed || !list.value;
  showLine();
  showGraph();
  showGenes();
});

keepUp((game) => {
  const [{ cursor }, by] = [game, analyst()];
  if (!by || cursor.genes?.by === by) return false;
  /** @type {Promise<Reading[]>} */
  const answer = ask("/api/viewer/explain", { position: game.position(cursor), player: playerField(by) });
  return answer.then((readings) => Object.assign(cursor, { genes: { by, readings } }));
});

// The position on the board quickly, then the rest of the graph, then that position deeply.
keepUp((game) => {
  const by = analyst();
  const quick = [game.cursor, ...game.tip.path].find((node) => !node.frame.ending && !adviceOf(node));
  const node = quick ?? game.cursor;
  if (!by || !game.analysed || (!quick && (node.frame.ending || adviceOf(node)?.isDeep))) return false;
  const answer = search(game.position(node), by, { milliseconds: quick ? QUICK : DEEP });
  return answer.then((advice) => Object.assign(node, { advice: { ...advice, by, isDeep: !quick } }));
});

list.onchange = changed;
$("#analyse").onchange = () => {
  state.game.analysed = $("#analyse", HTMLInputElement).checked;
  changed();
};
$("#graph").onpointerdown = ({ clientX }) => {
  const [{ x, width }, { path }] = [$("#graph").getBoundingClientRect(), state.game.tip];
  jump(path[Math.round(((clientX - x) / width) * (path.length - 1))]);
};
