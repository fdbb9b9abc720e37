-- From format 2 to format 3.

-- A checksum covers the columns before it. It is NULL in a row that format 2 wrote.
ALTER TABLE checkpoint ADD COLUMN checksum INTEGER;
ALTER TABLE course ADD COLUMN checksum INTEGER;
ALTER TABLE steps ADD COLUMN checksum INTEGER;
ALTER TABLE games ADD COLUMN checksum INTEGER;
ALTER TABLE recipes ADD COLUMN checksum INTEGER;
-- This one also covers the name of the genome's network.
ALTER TABLE copies ADD COLUMN checksum INTEGER;

-- The games that a worker played and the coordinator did not replay.
CREATE TABLE unchecked (
    game   INTEGER PRIMARY KEY,
    worker TEXT NOT NULL
) STRICT;

-- The step of each worker's first such game. The run goes back there if the worker is caught.
CREATE TABLE first_unchecked (
    worker TEXT PRIMARY KEY,
    step   INTEGER NOT NULL
) STRICT;

-- For each of those steps: `checkpoint`, `course` and `living` as they were before it was bred.
CREATE TABLE snapshots (
    step            INTEGER PRIMARY KEY,
    last_genome     INTEGER NOT NULL,
    genes           INTEGER NOT NULL,
    scheme          BLOB NOT NULL,
    champion_text   TEXT NOT NULL,
    checksum        INTEGER,
    course          BLOB,
    course_checksum INTEGER,
    living          TEXT NOT NULL -- a JSON array of [pool, genome]
) STRICT;

-- One row for each rewind: how many games the run had.
CREATE TABLE rewinds (games INTEGER NOT NULL) STRICT;

-- The games that a rewind took out, until the run has replaced them. The columns of `games`, and
-- then the worker of an unchecked game.
CREATE TABLE rewound_games AS SELECT *, '' AS worker FROM games WHERE FALSE;
CREATE UNIQUE INDEX rewound_games_in_order ON rewound_games (game);

-- Facts about the run's files: the digests of those it wrote, and where its pool file is.
CREATE TABLE notes (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT;
