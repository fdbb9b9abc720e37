-- Format 1 of league.sqlite, which schema-2.sql adds to.

-- What every game is played under.
CREATE TABLE terms (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT;

CREATE TABLE players (
    player INTEGER PRIMARY KEY, -- from 0, in order of entry
    name   TEXT NOT NULL UNIQUE,
    digest TEXT,                -- its identity; NULL for a built-in player or a human
    genome TEXT                 -- its file, if it was submitted to `serve`
) STRICT;

-- The two games of a pair are committed together, as games 2n and 2n + 1.
CREATE TABLE games (
    game     INTEGER PRIMARY KEY,
    first    INTEGER NOT NULL REFERENCES players,
    second   INTEGER NOT NULL REFERENCES players,
    round    INTEGER NOT NULL, -- from 0, among the pairs of these two
    start    TEXT,             -- a FEN, or NULL for the usual one
    moves    BLOB NOT NULL,    -- 16 bits each, little-endian, as in run.sqlite
    winner   INTEGER,          -- 0 for the first side, 1 for the second, NULL for a draw
    margin   INTEGER NOT NULL,
    reason   TEXT NOT NULL,
    flagged  INTEGER,          -- the side that ran out of time
    remark   TEXT,             -- what a player did to forfeit
    nodes    INTEGER NOT NULL,
    finished INTEGER NOT NULL, -- Unix time
    UNIQUE (first, second, round)
) STRICT;
