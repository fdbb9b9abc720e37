-- The tables that format 2 adds.

-- Each network gene, packed, by the digest of that.
CREATE TABLE networks (
    network TEXT PRIMARY KEY,
    packed  BLOB NOT NULL
) STRICT;

-- The copies that have one. A variant has its base's.
CREATE TABLE wirings (
    genome  INTEGER PRIMARY KEY,
    network TEXT NOT NULL
) STRICT;

-- One row: the state of the network's learner, which is large and changes only with a lesson.
CREATE TABLE course (
    id    INTEGER PRIMARY KEY CHECK (id = 0),
    state BLOB NOT NULL
) STRICT;

-- For a run that is older than some of its species' genes: how many the genomes up to an ID have.
CREATE TABLE elders (
    last_genome INTEGER PRIMARY KEY,
    genes       INTEGER NOT NULL
) STRICT;
