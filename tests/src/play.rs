//! `play`, and the human player.
