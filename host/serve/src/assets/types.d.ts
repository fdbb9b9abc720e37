// What the server sends, and what the pages store. A side is 0 or 1; 0 moves first.

interface Ending {
  winner: number | null;
  reason: string;
}

/** A position, and the move that led to it. */
interface Frame {
  /** The move in coordinates. A pass is `0000`. */
  code: string;
  /** The other way to enter it, if it is castling. */
  also: string | null;
  /** The move in standard notation. */
  text: string;
  fen: string;
  /** A FEN letter or a dot for each square, from the last rank's file a. */
  board: string;
  turn: number;
  /** The number of the move to come. */
  number: number;
  check: boolean;
  /** Whether the side that is not to move could still win. */
  waiting_can_win: boolean;
  ending: Ending | null;
}

/** The result of a search. The score is for side 0. */
interface Advice {
  line: Frame[];
  centipawns: number | null;
  mate: number | null;
  depth: number;
  milliseconds: number;
}

interface Reading {
  gene: string;
  contribution: number;
}

interface Player {
  key: string;
  label: string;
  bred: boolean;
}

/** A kind of game, and who can play it. */
interface Rules {
  name: string;
  size: number;
  sides: string[];
  players: Player[];
  /** The run's champions, from the first to the latest. */
  history: Player[];
}

/** A machine in a game. */
interface Seat {
  key: string;
  level: number;
}

/** All in milliseconds. With no `base`, a machine takes `move` for each move. */
interface Control {
  base: number;
  increment: number;
  move: number;
}

interface Source {
  kind: string;
  number: number;
  count: number;
}

/** A game. Its nodes are the start, `main` moves of the main line, and then the variations. */
interface GameData {
  game: string;
  nodes: { parent: number; frame: Frame; clocks?: number[] }[];
  main: number;
  names: string[];
  tags?: string[][];
  ending?: Ending | null;
  /** The keys of a stored game's players. */
  keys?: (string | null)[];
  source?: Source;
  /** Null is a person. A record has no seats. */
  seats?: (Seat | null)[];
  control?: Control;
  cursor?: number;
  used?: number;
  near?: number;
  analysed?: boolean;
  running?: boolean;
  edits?: number;
}

interface Loaded {
  record: GameData;
  number: number;
  count: number;
  skipped: string[];
}
