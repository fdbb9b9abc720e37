//! A league among any number of players.
