-- From format 1 to format 2.

-- The games that a cluster worker played and the coordinator did not replay.
CREATE TABLE unchecked (
    game   INTEGER PRIMARY KEY,
    worker TEXT NOT NULL
) STRICT;

-- The workers that were caught forging. None of them has a row in `unchecked`.
CREATE TABLE banned (
    worker TEXT PRIMARY KEY,
    reason TEXT NOT NULL -- what it sent
) STRICT;

-- What a PGN file shows of a game besides its moves. A game of format 1 has no row.
CREATE TABLE annotations (
    game         INTEGER PRIMARY KEY,
    first_clock  TEXT,
    second_clock TEXT,
    scores       BLOB NOT NULL, -- in centipawns
    notes        BLOB NOT NULL  -- depths and times
) STRICT;
