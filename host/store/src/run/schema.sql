-- Format 2 of run.sqlite, which schema-3.sql adds to. docs/runs.md describes the blobs.

-- Every setting that the run asked for, defaults included.
CREATE TABLE settings (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT;

-- One row: the scheme's state and the champion at the last commit.
CREATE TABLE checkpoint (
    id            INTEGER PRIMARY KEY CHECK (id = 0),
    genes         INTEGER NOT NULL, -- how many of the species' genes this run breeds
    scheme        BLOB NOT NULL,
    champion_text TEXT NOT NULL
) STRICT;

CREATE TABLE living (
    pool   INTEGER NOT NULL,
    genome INTEGER NOT NULL
) STRICT;

CREATE TABLE steps (
    step           INTEGER PRIMARY KEY,
    first_game     INTEGER NOT NULL,
    games          INTEGER NOT NULL,
    champion       INTEGER NOT NULL,
    summary        BLOB NOT NULL,   -- of the champion
    gauge          INTEGER,         -- its half points, of 4, in a pair against greedy; or against level n, plus 5n
    finished       INTEGER NOT NULL, -- Unix time
    thread_seconds REAL NOT NULL
) STRICT;

CREATE TABLE games (
    game   INTEGER PRIMARY KEY,
    first  INTEGER,                 -- a genome, or NULL for the opponent of `against`
    second INTEGER,
    clock  TEXT,
    winner INTEGER,                 -- 0 for the first side, 1 for the second, NULL for a draw
    margin INTEGER NOT NULL,
    reason TEXT NOT NULL,
    nodes  INTEGER NOT NULL,
    moves  BLOB NOT NULL,
    scores BLOB NOT NULL,
    lines  BLOB NOT NULL,
    start  TEXT                     -- a FEN, or NULL for the usual one
) STRICT;

-- The lineage: how each bred genome is made from its parents. One of the kind 'kept' has a copy instead.
CREATE TABLE recipes (
    genome INTEGER PRIMARY KEY,
    kind   TEXT NOT NULL,
    mother INTEGER,
    father INTEGER,
    seed   INTEGER NOT NULL,
    steps  REAL
) STRICT;

-- Whole genomes: those that have no recipe, and enough others to keep rebuilding short.
CREATE TABLE copies (
    genome INTEGER PRIMARY KEY,
    vector BLOB NOT NULL
) STRICT;

-- How a player from outside the run fared against members of the generation that played in a step.
CREATE TABLE trials (
    player TEXT NOT NULL,
    step   INTEGER NOT NULL,
    wins   INTEGER NOT NULL,
    draws  INTEGER NOT NULL,
    losses INTEGER NOT NULL,
    PRIMARY KEY (player, step)
) STRICT;

-- For a run with a mirror: the state of its text files after each addition. Row 0 is the text that
-- the run found, row 1 its first population, and row n + 2 its step n.
CREATE TABLE pages (
    page        INTEGER PRIMARY KEY,
    living      BLOB NOT NULL,
    next_id     INTEGER NOT NULL, -- no genome from this ID up has been written
    games       INTEGER NOT NULL,
    pool_bytes  INTEGER NOT NULL,
    games_bytes INTEGER NOT NULL
) STRICT;

-- What others ask of the breeder, which answers each between two steps with a step or a refusal.
CREATE TABLE commands (
    command INTEGER PRIMARY KEY,
    verb    TEXT NOT NULL, -- 'pause', 'resume' or 'set'
    name    TEXT,          -- of the setting
    value   TEXT,
    step    INTEGER,       -- the first step that it governs
    refusal TEXT
) STRICT;

-- One row: the latest invocation of `evolve`. It does not affect what is bred.
CREATE TABLE call (
    id         INTEGER PRIMARY KEY CHECK (id = 0),
    first_step INTEGER NOT NULL,
    threads    INTEGER NOT NULL,
    games      INTEGER,         -- the total at which it ends
    deadline   INTEGER,         -- Unix time
    paused     INTEGER NOT NULL
) STRICT;

-- For a run that has been bred on a cluster: the workers of each name, as of the last step.
CREATE TABLE workers (
    name    TEXT PRIMARY KEY,
    threads INTEGER NOT NULL, -- 0 once they have gone
    games   INTEGER NOT NULL,
    speed   REAL NOT NULL,    -- in games a second
    caught  TEXT              -- what they sent, if they are banned
) STRICT;

-- Each NNUE network, packed, keyed by its digest.
CREATE TABLE networks (
    network TEXT PRIMARY KEY,
    packed  BLOB NOT NULL
) STRICT;

-- The network of each copy that has one. A variant has its base's.
CREATE TABLE wirings (
    genome  INTEGER PRIMARY KEY,
    network TEXT NOT NULL
) STRICT;

-- One row: the NNUE trainer's state, which is large and changes only with a training round.
CREATE TABLE course (
    id    INTEGER PRIMARY KEY CHECK (id = 0),
    state BLOB NOT NULL
) STRICT;

-- For a run that is older than some of its species' genes: how many the genomes up to an ID have.
CREATE TABLE elders (
    last_genome INTEGER PRIMARY KEY,
    genes       INTEGER NOT NULL
) STRICT;
