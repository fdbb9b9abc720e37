//! The command line of Genetic Chess.
