//! Pools that keep the text files of Genetic Chess.
