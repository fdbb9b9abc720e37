// The drawings of the pieces.

import { svg } from "../site.js";

/** @type {(x: number, y: number, r: number) => string} */
const dot = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
const FOOT = "M25 87v-6q0-5 5-5h40q5 0 5 5v6z";

/** Each piece is a list of SVG paths in a 100 by 100 box, from back to front. @type {Record<string, string[]>} */
const SHAPES = {
  p: ["M41 45h18l4 7h-6q1 15 10 24H33q9-9 10-24h-6z", dot(50, 34, 12), FOOT],
  r: ["M36 38h28l3 38H33z", "M28 17h10v8h7v-8h10v8h7v-8h10v16l-8 6H36l-8-6z", FOOT],
  n: ["M33 76q0-14 16-28q-7 1-12 5q-5 5-10 3q-8-4-6-10l14-20l1-13l9 8l5-8l4 9q21 8 16 54z", dot(39, 33, 1), FOOT],
  b: ["M42 58h16l8 18H34z", "M50 20q20 15 16 30q-2 8-8 10H42q-6-2-8-10q-4-15 16-30zM57 33l-8 12", dot(50, 16, 5), FOOT],
  q: [
    "M31 76L17 34l17 19l-1-29l12 26l5-31l5 31l12-26l-1 29l17-19l-14 42z",
    ...[
      [17, 32],
      [33, 22],
      [50, 17],
      [67, 22],
      [83, 32],
    ].map(([x, y]) => dot(x, y, 4)),
    FOOT,
  ],
  k: [
    "M47 8h6v7h7v6h-7v12h-6V21h-7v-6h7z",
    "M50 60q-17-27 0-30q17 3 0 30z",
    "M50 76H32Q11 53 21 42q13-10 29 13q16-23 29-13q10 11-11 34H50V55",
    FOOT,
  ],
  x: [dot(50, 50, 38)],
  block: ["M14 14h72v72H14z"],
};

/** @type {Record<string, string>} */
const NAMES = { p: "pawn", r: "rook", n: "knight", b: "bishop", q: "queen", k: "king", x: "stone" };

/** The shape and the colour of a FEN letter. @type {(letter: string) => [string, string]} */
function classify(letter) {
  if (letter === "o") return ["x", "white"];
  const shape = letter.toLowerCase();
  return shape in NAMES ? [shape, letter === shape ? "black" : "white"] : ["block", "block"];
}

/** @param {string} letter */
export function pieceName(letter) {
  const [shape, colour] = classify(letter);
  return shape in NAMES ? `${colour} ${NAMES[shape]}` : "blocked";
}

/** @param {string} letter */
export function pieceSvg(letter) {
  const [shape, colour] = classify(letter);
  return svg("svg", { viewBox: "0 0 100 100", class: colour }, ...SHAPES[shape].map((d) => svg("path", { d })));
}
