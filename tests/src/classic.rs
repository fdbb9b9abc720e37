//! The `classic` species, and the other players of Genetic Chess.
