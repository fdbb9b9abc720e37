// Draws a position, and turns presses and drags into moves. It knows no rules.

import { all, element } from "../site.js";
import { pieceName, pieceSvg } from "./pieces.js";

/**
 * @typedef {object} View
 * @property {Rules} rules
 * @property {Frame} frame
 * @property {Frame[]} moves Those that the user may make.
 * @property {number} near The side at the bottom, in chess.
 * @property {string} [hint] A move to point out.
 */

/** A move's squares: two for a piece that moves, one for a stone that is placed, none for a pass. */
const squaresOf = (/** @type {string | null | undefined} */ code) => [...(code?.match(/[a-h][1-8]/g) ?? [])];

export class Board {
  #box;
  #onMove;
  /** @type {View | undefined} */
  #view;
  /** @type {Map<string, HTMLElement>} */
  #cells = new Map();
  #selected = "";
  /** The choices of a promotion, by the squares that show them. @type {Map<string, Frame>} */
  #promotions = new Map();
  /** @type {{ piece: SVGElement, from: string, wasSelected: boolean } | undefined} */
  #drag;
  /** Whether the move being made is a drop, which needs no animation. */
  #isDrop = false;

  /** @param {HTMLElement} box @param {(move: Frame) => void} onMove */
  constructor(box, onMove) {
    this.#box = box;
    this.#onMove = onMove;
    box.onpointerdown = (event) => {
      if (event.button === 0 && event.isPrimary && !event.ctrlKey) this.#pickUp(event);
      else this.#cancel();
    };
    box.onpointermove = (event) => {
      // A second button during a drag comes as a move.
      if (event.buttons > 1) this.#cancel();
      else if (event.isPrimary) this.#carry(event);
    };
    box.onpointerup = (event) => this.#drop(event);
    box.onpointercancel = () => this.#cancel();
    box.oncontextmenu = (event) => event.preventDefault();
    box.onkeydown = (event) => {
      if (event.key === "Escape") this.#cancel();
    };
    // Enter on a square comes as a click with no pointer.
    box.onclick = ({ detail, target }) => {
      if (detail > 0 || !(target instanceof HTMLElement)) return;
      this.#press(target.dataset.square ?? "");
      if (this.#selected) all(".choice, .target", box)[0]?.focus();
    };
  }

  /** @param {View} view */
  show(view) {
    const before = this.#view?.frame;
    const hasMoved = view.frame.fen !== before?.fen;
    this.#view = view;
    if (hasMoved || !view.moves.length) this.#cancel();
    else this.#draw();
    const isNext = before && 2 * (view.frame.number - before.number) + view.frame.turn - before.turn === 1;
    if (isNext && !this.#isDrop) this.#slide(view.frame.code);
  }

  /** The moves that go by these squares: one, or each choice of promotion. @param {string[]} squares */
  #movesBy(...squares) {
    /** @type {(field: "code" | "also") => Frame[]} */
    const by = (field) => this.#view?.moves.filter((move) => `${squaresOf(move[field])}` === `${squares}`) ?? [];
    return by("code").length ? by("code") : by("also");
  }

  /** The moves that a press on `square` would make. A stone is copied only next to itself. @param {string} square */
  #movesTo(square) {
    const isNear = [0, 1].every((axis) => Math.abs(square.charCodeAt(axis) - this.#selected.charCodeAt(axis)) <= 1);
    return [...this.#movesBy(this.#selected, square), ...(isNear || !this.#selected ? this.#movesBy(square) : [])];
  }

  /** @param {string} square */
  #canPickUp(square) {
    if (!this.#view?.moves.length) return false;
    const { rules, frame, moves } = this.#view;
    if (rules.name === "chess") return moves.some(({ code }) => code.startsWith(square));
    return rules.name !== "othello" && this.#cells.get(square)?.dataset.letter === "xo"[frame.turn];
  }

  /** @param {string} square */
  #press(square) {
    const promotion = this.#promotions.get(square);
    const moves = this.#promotions.size ? [] : this.#movesTo(square);
    const canSelect = !this.#promotions.size && square !== this.#selected && this.#canPickUp(square);
    this.#promotions.clear();
    if (moves.length > 1) {
      for (const move of moves) {
        const place = "qnrb".indexOf(move.code[4]);
        this.#promotions.set(square[0] + (square[1] === "8" ? 8 - place : 1 + place), move);
      }
    } else this.#selected = canSelect && !moves.length ? square : "";
    this.#draw();
    if (promotion || moves.length === 1) this.#onMove(promotion ?? moves[0]);
  }

  /** @param {PointerEvent} event */
  #squareAt({ clientX, clientY }) {
    const cell = document.elementFromPoint(clientX, clientY);
    return (cell instanceof HTMLElement && cell.dataset.square) || "";
  }

  /** @param {PointerEvent} event */
  #pickUp(event) {
    const from = this.#squareAt(event);
    const wasSelected = from === this.#selected && !this.#promotions.size;
    if (!wasSelected) this.#press(from);
    const piece = this.#cells.get(from)?.querySelector("svg");
    if (!piece || from !== this.#selected) return;
    this.#drag = { piece, from, wasSelected };
    this.#box.setPointerCapture(event.pointerId);
  }

  /** @param {PointerEvent} event */
  #carry({ clientX, clientY }) {
    const home = this.#drag?.piece.parentElement?.getBoundingClientRect();
    if (!this.#drag || !home) return;
    const [x, y] = [clientX - home.x - home.width / 2, clientY - home.y - home.height / 2];
    Object.assign(this.#drag.piece.style, { translate: `${x}px ${y}px`, zIndex: 3 });
  }

  /** @param {PointerEvent} event */
  #drop(event) {
    if (!this.#drag) return;
    const [{ piece, from, wasSelected }, to] = [this.#drag, this.#squareAt(event)];
    piece.removeAttribute("style");
    [this.#drag, this.#isDrop] = [undefined, true];
    if (to !== from && this.#movesTo(to).length) this.#press(to);
    else if (to !== from || wasSelected) this.#cancel();
    this.#isDrop = false;
  }

  #cancel() {
    this.#drag?.piece.removeAttribute("style");
    [this.#drag, this.#selected] = [undefined, ""];
    this.#promotions.clear();
    this.#draw();
  }

  /** @param {string} code */
  #slide(code) {
    const [from, to] = squaresOf(code).map((square) => this.#cells.get(square));
    if (!from || !to || matchMedia("(prefers-reduced-motion)").matches) return;
    const translate = `${from.offsetLeft - to.offsetLeft}px ${from.offsetTop - to.offsetTop}px`;
    to.querySelector("svg")?.animate({ translate: [translate, "0 0"], zIndex: [2, 2] }, { duration: 160, easing: "ease-out" });
  }

  #draw() {
    if (!this.#view) return;
    const { rules, frame, near, hint } = this.#view;
    const { name, size } = rules;
    const isTurned = name === "chess" && near === 1;
    this.#box.className = `${name === "chess" ? "chequered" : "plain"}${this.#promotions.size ? " promoting" : ""}`;
    this.#box.style.setProperty("--size", `${size}`);
    // The squares are reused, since replacing one would cancel a touch drag.
    if (this.#box.children.length !== size * size) {
      this.#box.replaceChildren(...[...frame.board].map(() => element("button")));
    }
    this.#cells.clear();
    for (const [index, cell] of this.#box.querySelectorAll("button").entries()) {
      const [column, row] = [index % size, Math.floor(index / size)];
      // Othello's diagrams have a1 at the top left.
      const [file, rank] = [isTurned ? size - 1 - column : column, isTurned || name === "othello" ? row + 1 : size - row];
      const square = "abcdefgh"[file] + rank;
      const promoted = this.#promotions.get(square)?.code[4];
      const letter = (frame.turn ? promoted : promoted?.toUpperCase()) ?? frame.board[(size - rank) * size + file];
      if (cell.dataset.letter !== letter) cell.replaceChildren(...(letter === "." ? [] : [pieceSvg(letter)]));
      Object.assign(cell.dataset, { square, letter, rank: column ? "" : rank, file: row < size - 1 ? "" : square[0] });
      this.#cells.set(square, cell);
      const marks = {
        dark: (file + rank) % 2 === 1,
        last: squaresOf(frame.code).includes(square),
        hint: squaresOf(hint).includes(square),
        check: frame.check && letter === "Kk"[frame.turn],
        selected: square === this.#selected,
        target: !this.#promotions.size && this.#movesTo(square).length > 0,
        movable: !this.#promotions.size && this.#canPickUp(square),
        choice: promoted !== undefined,
      };
      for (const [mark, isOn] of Object.entries(marks)) cell.classList.toggle(mark, isOn);
      cell.ariaLabel = letter === "." ? square : `${square}, ${pieceName(letter)}`;
      // Tab visits the pieces that can move, or else where the chosen one can go.
      cell.tabIndex = marks.choice || marks.target || (marks.movable && !this.#selected) ? 0 : -1;
    }
  }
}
