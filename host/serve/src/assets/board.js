// Draws a position, and turns presses and drags into moves. It knows no rules.

import { element } from "./site.js";

const dot = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
const FOOT = "M25 87v-6q0-5 5-5h40q5 0 5 5v6z";

// Each piece is a list of SVG paths in a 100 by 100 box, from back to front.
const SHAPES = {
  p: ["M41 45h18l4 7h-6q1 15 10 24H33q9-9 10-24h-6z", dot(50, 34, 12), FOOT],
  r: ["M36 38h28l3 38H33z", "M28 17h10v8h7v-8h10v8h7v-8h10v16l-8 6H36l-8-6z", FOOT],
  n: ["M33 76q0-14 16-28q-7 1-12 5q-5 5-10 3q-8-4-6-10l14-20l1-13l9 8l5-8l4 9q21 8 16 54z", dot(39, 33, 1), FOOT],
  b: ["M42 58h16l8 18H34z", "M50 20q20 15 16 30q-2 8-8 10H42q-6-2-8-10q-4-15 16-30zM57 33l-8 12", dot(50, 16, 5), FOOT],
  q: ["M31 76L17 34l17 19l-1-29l12 26l5-31l5 31l12-26l-1 29l17-19l-14 42z",
    ...[[17, 32], [33, 22], [50, 17], [67, 22], [83, 32]].map(([x, y]) => dot(x, y, 4)), FOOT],
  k: ["M47 8h6v7h7v6h-7v12h-6V21h-7v-6h7z", "M50 60q-17-27 0-30q17 3 0 30z",
    "M50 76H32Q11 53 21 42q13-10 29 13q16-23 29-13q10 11-11 34H50V55", FOOT],
  stone: [dot(50, 50, 38)],
  block: ["M14 14h72v72H14z"],
};

function pieceSvg(letter) {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  const piece = SHAPES[letter.toLowerCase()];
  const isStone = "xo".includes(letter);
  const isWhite = isStone ? letter === "o" : letter < "a";
  svg.setAttribute("viewBox", "0 0 100 100");
  svg.classList.add(!piece && !isStone ? "block" : isWhite ? "white" : "black");
  for (const outline of piece ?? SHAPES[isStone ? "stone" : "block"]) {
    svg.appendChild(document.createElementNS(svg.namespaceURI, "path")).setAttribute("d", outline);
  }
  return svg;
}

// A move's squares: two for a piece that moves, one for a stone that is placed, none for a pass.
export const squaresOf = (code = "") => code.match(/[a-h][1-8]/g) ?? [];

export class Board {
  #box; #view; #selected;

  // `onMoves` gets the legal moves that match a gesture: one, or each choice of promotion.
  constructor(box, onMoves) {
    this.#box = box;
    const squareAt = (event) => document.elementFromPoint(event.clientX, event.clientY)?.dataset.square;
    box.onpointerdown = (event) => this.#press(squareAt(event), onMoves);
    box.onpointerup = (event) => {
      if (this.#selected && squareAt(event) !== this.#selected) this.#press(squareAt(event), onMoves);
    };
    // A press of Enter on a square comes as a click with no pointer.
    box.onclick = (event) => event.detail === 0 && this.#press(event.target.dataset.square, onMoves);
  }

  // The view has `game`, `letters`, `last`, `flipped`, and the `moves` that the user may make.
  show(view) {
    if (view.letters !== this.#view?.letters) this.#selected = undefined;
    this.#view = view;
    this.#draw();
  }

  #between(from, to) {
    return this.#view.moves.filter(({ code }) => squaresOf(code).join() === [from, to].filter(Boolean).join());
  }

  #press(square, onMoves) {
    if (!square) return;
    const matching = [this.#between(this.#selected, square), this.#between(square)].find((moves) => moves.length);
    const isOccupied = this.#box.querySelector(`[data-square="${square}"] svg`);
    this.#selected = !matching && isOccupied && square !== this.#selected && this.#view.moves.length ? square : undefined;
    this.#draw();
    if (matching) onMoves(matching);
  }

  #draw() {
    const { game: { name, size }, letters, last, flipped } = this.#view;
    this.#box.className = name === "chess" ? "chequered" : "plain";
    this.#box.style.setProperty("--size", size);
    // The squares are reused, since replacing one would cancel a touch drag.
    if (this.#box.children.length !== letters.length) {
      this.#box.replaceChildren(...[...letters].map(() => element("button")));
    }
    [...this.#box.children].forEach((cell, cellIndex) => {
      const index = flipped ? letters.length - 1 - cellIndex : cellIndex;
      const [file, rank, letter] = [index % size, size - Math.floor(index / size), letters[index]];
      const square = "abcdefgh"[file] + rank;
      if (cell.dataset.letter !== letter) cell.replaceChildren(...(letter === "." ? [] : [pieceSvg(letter)]));
      Object.assign(cell.dataset, {
        square,
        letter,
        rank: cellIndex % size === 0 ? rank : "",
        file: cellIndex >= letters.length - size ? square[0] : "",
      });
      cell.ariaLabel = letter === "." ? square : `${square} ${letter}`;
      cell.classList.toggle("dark", (file + rank) % 2 === 1);
      cell.classList.toggle("last", squaresOf(last).includes(square));
      cell.classList.toggle("selected", square === this.#selected);
      cell.classList.toggle("target", this.#between(this.#selected, square).length + this.#between(square).length > 0);
    });
  }
}
