//! A person at a terminal, as a contestant.
