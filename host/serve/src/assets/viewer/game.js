// A game as a tree of moves, with its players and clocks.

export const PASS = "0000";

/** A position in the tree, and what the server has said of it. */
export class GameNode {
  /** The first continues the line. @type {GameNode[]} */
  children = [];
  /** Each side's milliseconds, after the move. @type {number[] | undefined} */
  clocks;
  /** The legal moves. @type {Frame[] | undefined} */
  moves;
  /** @type {(Advice & { by: string, isDeep: boolean }) | undefined} */
  advice;
  /** @type {{ by: string, readings: Reading[] } | undefined} */
  genes;
  /** @type {string | undefined} */
  hint;

  /** @param {Frame} frame @param {GameNode} [parent] */
  constructor(frame, parent) {
    this.frame = frame;
    this.parent = parent;
  }

  /** The nodes from the start to this one. */
  get path() {
    const path = [];
    for (let node = /** @type {GameNode | undefined} */ (this); node; node = node.parent) path.push(node);
    return path.reverse();
  }

  /** The node after `move`, which is added if it is new. @param {Frame} move */
  after(move) {
    const known = this.children.find(({ frame }) => frame.code === move.code);
    return known ?? this.children[this.children.push(new GameNode(move, this)) - 1];
  }
}

export class Game {
  /** @param {GameData} data */
  constructor(data) {
    /** @type {GameNode[]} */
    const nodes = [];
    for (const { parent, frame, clocks } of data.nodes) {
      nodes.push(Object.assign(nodes.length ? nodes[parent].after(frame) : new GameNode(frame), { clocks }));
    }
    this.name = data.game;
    this.root = nodes[0];
    /** The end of the main line. */
    this.tip = nodes[data.main];
    /** The position on the board. */
    this.cursor = nodes[data.cursor ?? 0];
    this.names = data.names;
    this.tags = data.tags ?? [];
    this.keys = data.keys ?? [];
    this.ending = data.ending ?? null;
    this.source = data.source;
    this.seats = data.seats;
    this.control = data.control;
    /** The milliseconds used for the move to come. */
    this.used = data.used ?? 0;
    this.near = data.near ?? 0;
    this.analysed = data.analysed ?? !data.seats;
    /** Whether it plays on by itself: through its record, or between two machines. */
    this.running = data.running ?? false;
    /** Counts the changes to the tree. */
    this.edits = data.edits ?? 0;
  }

  /** @returns {GameData} */
  toJSON() {
    const order = new Set(this.tip.path);
    const main = order.size - 1;
    // A Set's iterator also visits what is added on the way.
    for (const node of order) for (const child of node.children) order.add(child);
    const index = new Map([...order].map((node, place) => [node, place]));
    const nodes = [...order].map(({ parent, frame, clocks }) => ({ parent: index.get(parent ?? this.root) ?? 0, frame, clocks }));
    const { name, root: _root, tip: _tip, cursor, ...rest } = this;
    return { ...rest, game: name, nodes, main, cursor: index.get(cursor) };
  }

  /** How a request names the position of `node`. @param {GameNode} node */
  position(node) {
    const moves = node.path.slice(1).map(({ frame }) => frame.code);
    return { game: this.name, start: this.root.frame.fen, moves };
  }

  /** Whether it is being played here. */
  get isLive() {
    return Boolean(this.seats) && !this.ending;
  }

  /** The machine that is to move, if one is. */
  get machine() {
    return this.isLive ? this.seats?.[this.tip.frame.turn] : null;
  }

  /** The side of the person here: of two, the one to move. Undefined if there is none. */
  get person() {
    const { turn } = this.tip.frame;
    return [turn, 1 - turn].find((side) => this.seats?.[side] === null);
  }

  /** The clocks start when each side has moved. */
  get isClockRunning() {
    return this.isLive && Boolean(this.control?.base && this.tip.parent?.parent) && (this.running || this.person !== undefined);
  }

  /** Each side's milliseconds now. */
  get clocks() {
    return this.tip.clocks?.map((time, side) => Math.max(0, time - (side === this.tip.frame.turn ? this.used : 0)));
  }

  /** Whether the user may move at `node`. @param {GameNode} node */
  isOpen(node) {
    return node !== this.tip || !this.machine;
  }

  /** Makes a move at `node`. Anywhere but at the end of an unfinished game, it is a variation. @param {GameNode} node @param {Frame} move */
  play(node, move) {
    const next = node.after(move);
    if (node === this.tip && !this.ending) {
      node.children = [next, ...node.children.filter((child) => child !== next)];
      const increment = (this.isClockRunning && this.control?.increment) || 0;
      next.clocks = this.clocks?.map((time, side) => time + (side === node.frame.turn ? increment : 0));
      [this.tip, this.used, this.ending] = [next, 0, move.ending];
    }
    if (this.cursor === node) this.cursor = next;
    this.edits++;
  }

  /** The last move that a person chose. */
  get lastChoice() {
    return this.tip.path.findLast(({ parent, frame }) => parent && this.seats?.[parent.frame.turn] === null && frame.code !== PASS);
  }

  /** Takes back a resignation, a draw or a loss on time; or else the last move that a person chose. */
  takeBack() {
    const choice = this.ending && !this.tip.frame.ending ? undefined : this.lastChoice;
    if (choice?.parent) {
      choice.parent.children = choice.parent.children.filter((child) => child !== choice);
      this.tip = choice.parent;
    }
    [this.cursor, this.ending, this.used] = [this.tip, null, 0];
    this.edits++;
  }
}
