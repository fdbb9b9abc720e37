// Games from a file, a run or a league; pasting, saving, and playing a record through.

import { $, ask, element, notify, onSubmit, reportingErrors, sleep, textOf } from "../site.js";
import { Game } from "./game.js";
import { MOVE_DELAY } from "./play.js";
import { addGenome } from "./players.js";
import { choose } from "./setup.js";
import { changed, keepUp, onChange, recall, remember, show, state } from "./state.js";

const MAX_NAMED = 3;
const numberField = $("#number", HTMLInputElement);
const follow = $("#follow", HTMLInputElement);

/** The file or the pasted text, and the game to read it as if it fits several. @type {{ name: string, text: string, game: string } | undefined} */
let file = recall("file");

/** @type {(kind: string, number: number | string) => Promise<Loaded>} */
const fetchGame = (kind, number) =>
  kind === "file" ? ask("/api/viewer/load", { ...file, number }) : ask(`/api/${kind}/games/${encodeURIComponent(number)}`);

/** @type {(kind: string, loaded: Loaded) => void} */
function showRecord(kind, { record, number, count }) {
  const fresh = new Game({ ...record, source: { kind, number, count }, running: kind !== "file" && follow.checked });
  /** A run may have been replaced since. @param {Game} other */
  const isSame = (other) => other.source?.kind === kind && other.source.number === number && `${other.tags}` === `${fresh.tags}`;
  show([state.game, ...state.annotated].find((other) => other.edits && isSame(other)) ?? fresh);
}

/** @type {(kind: string, number: number | string) => Promise<void>} */
export const browse = async (kind, number) => showRecord(kind, await fetchGame(kind, number));

/** @type {(name: string, text: string) => Promise<void>} */
async function open(name, text) {
  const next = { name, text, game: $("#game", HTMLSelectElement).value };
  /** @type {Loaded} */
  const { record, number, count, skipped } = await ask("/api/viewer/load", { ...next, number: 1 });
  file = next;
  remember("file", file);
  show(new Game({ ...record, source: { kind: "file", number, count } }));
  state.annotated = state.annotated.filter(({ source }) => source?.kind !== "file");
  const more = skipped.length > MAX_NAMED ? `\nand ${skipped.length - MAX_NAMED} more` : "";
  if (skipped.length) notify(`Skipped:\n${skipped.slice(0, MAX_NAMED).join("\n")}${more}`, true);
  $(".table").scrollIntoView({ block: "nearest" });
}

/** @type {(id: string, action: (name: string, text: string) => Promise<void>) => void} */
function onFile(id, action) {
  const input = $(id, HTMLInputElement);
  input.onchange = reportingErrors(async () => {
    const chosen = input.files?.[0];
    // Cleared, so that the same file can be chosen again.
    if (chosen) await action(chosen.name, await textOf(chosen).finally(() => Object.assign(input, { value: "" })));
  });
}

onFile("#load", open);
onFile("#genome", async (name, text) => {
  const { game, key } = await addGenome(name, text);
  choose({ game, opponent: key });
  changed();
  if (game === state.game.name) $("#analyst", HTMLSelectElement).value = key;
  changed();
  notify(`${name} is the opponent of your next game.`);
});

onSubmit($("#pasting", HTMLFormElement), async () => {
  const field = $("#pasted", HTMLTextAreaElement);
  await open("the text", field.value);
  field.value = "";
  field.blur();
});
document.onpaste = reportingErrors(async ({ target, clipboardData }) => {
  const text = clipboardData?.getData("text");
  if (text && !(target instanceof Element && target.matches("input, textarea"))) await open("the text", text);
});

$("#save").onclick = reportingErrors(async () => {
  const { game } = state;
  const { nodes, main, names, tags, ending } = game.toJSON();
  const moves = nodes.slice(1).map(({ parent, frame }) => [parent, frame.code]);
  const clock = game.control?.base ? `${game.control.base / 1000}+${game.control.increment / 1000}` : null;
  /** @type {string} */
  const text = await ask("/api/viewer/save", { start: game.position(game.root), moves, main, names, tags, ending, clock });
  element("a", { href: URL.createObjectURL(new Blob([text])), download: `${game.name}.pgn` }).click();
});

numberField.onchange = reportingErrors(() => browse(state.game.source?.kind ?? "file", numberField.valueAsNumber || 0));
follow.onchange = () => {
  state.game.running = follow.checked;
  changed();
};
$("#own").onclick = () => state.own && show(state.own);

/** @type {Source | undefined} */
let sourceDrawn;
onChange(() => {
  const { source, cursor } = state.game;
  $("#own").hidden = !state.own;
  $("#fen").textContent = cursor.frame.fen;
  $("#picker").hidden = !source || (source.kind === "file" && source.count === 1);
  if (!source || source === sourceDrawn) return;
  sourceDrawn = source;
  Object.assign(numberField, { value: source.number, max: source.count });
  $("#count").textContent = `${source.count}`;
  $("#following").hidden = source.kind === "file";
});

// Plays through the moves, and then waits for a newer game if it follows a run or a league.
keepUp((game) => {
  const { cursor, source } = game;
  const isUnchanged = () => state.game === game && game.running && game.cursor === cursor;
  if (!game.running) return false;
  if (cursor.children.length && cursor !== game.tip) {
    return sleep(MOVE_DELAY).then(() => isUnchanged() && Object.assign(game, { cursor: cursor.children[0] }));
  }
  if (game.isLive && game.person === undefined) return false;
  if (!source || source.kind === "file" || !follow.checked) return Promise.resolve(Object.assign(game, { running: false }));
  return sleep(6 * MOVE_DELAY).then(async () => {
    const newest = await fetchGame(source.kind, "last");
    if (isUnchanged() && newest.number !== source.number) showRecord(source.kind, newest);
  });
});
