// The list of moves, with its variations.

import { $, element } from "../site.js";
import { PASS } from "./game.js";
import { changed, onChange, state } from "./state.js";

/** @typedef {import("./game.js").GameNode} GameNode */

/** @type {Map<GameNode, HTMLElement>} */
const buttons = new Map();
/** @type {{ game?: import("./game.js").Game, edits?: number, cursor?: GameNode }} */
let drawn = {};

/** Puts a position on the board. @param {GameNode | undefined} node */
export function jump(node) {
  Object.assign(state.game, { cursor: node ?? state.game.cursor, running: false });
  changed();
}

/** @param {Frame} frame */
const textOf = ({ code, text }) => (code === PASS ? "pass" : text);

/** A move, with its number if it needs one. @type {(frame: Frame, isFirst: boolean) => string} */
export function numbered(frame, isFirst) {
  const number = frame.turn ? `${frame.number}. ` : isFirst ? `${frame.number - 1}… ` : "";
  return number + textOf(frame);
}

/** @type {(node: GameNode, text: string) => HTMLElement} */
function button(node, text) {
  const own = element("button", { onclick: () => jump(node), tabIndex: -1 }, text);
  buttons.set(node, own);
  return own;
}

/** The line from `first` on, with its own variations in brackets. @type {(first: GameNode) => (Node | string)[]} */
function variation(first) {
  /** @type {(Node | string)[]} */
  const parts = [];
  let needsNumber = true;
  for (let node = first; node; node = node.children[0]) {
    const others = node === first ? [] : (node.parent?.children.slice(1) ?? []);
    parts.push(button(node, numbered(node.frame, needsNumber)), ...others.flatMap((other) => ["(", ...variation(other), ")"]));
    needsNumber = others.length > 0;
  }
  return parts;
}

/** Each side has a column, and a variation has a row of its own. @param {import("./game.js").Game} game */
function rows({ tip }) {
  /** @type {(nodes: GameNode[]) => HTMLElement[]} */
  const variations = (nodes) => nodes.map((node) => element("div", { className: "variation" }, ...variation(node)));
  const cells = [];
  let startsRow = true;
  for (const [index, node] of tip.path.slice(1).entries()) {
    const { turn, number } = node.parent?.frame ?? node.frame;
    if (startsRow || turn === 0) cells.push(element("small", {}, `${number}${turn ? "…" : "."}`));
    const own = button(node, textOf(node.frame));
    Object.assign(own.dataset, { ply: index + 1, side: turn });
    const others = variations(node.parent?.children.slice(1) ?? []);
    cells.push(own, ...others);
    startsRow = others.length > 0;
  }
  return [...cells, ...variations(tip.children)];
}

onChange(() => {
  const [{ game }, box] = [state, $("#moves")];
  const isNew = game !== drawn.game || game.edits !== drawn.edits;
  if (!isNew && game.cursor === drawn.cursor) return;
  if (isNew) {
    buttons.clear();
    box.replaceChildren(...rows(game));
  }
  drawn = { game, edits: game.edits, cursor: game.cursor };
  box.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const current = buttons.get(game.cursor);
  current?.setAttribute("aria-current", "step");
  box.scrollTop = current ? current.offsetTop - box.clientHeight / 2 : 0;
});
