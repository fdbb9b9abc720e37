//! The Chess Engine Communication Protocol of XBoard and WinBoard, version 2.
//!
//! [`Session`] is the engine's side, and like the core's UCI session does no input or output of its
//! own. The other items format text for both sides.

mod command;
pub(crate) mod edit;
mod game_state;
mod monitor;
mod report;
mod session;
mod think;
mod time;

use std::fmt;
use std::sync::mpsc::TryRecvError;

use broodmate_core::Side;
use broodmate_core::game::{Game, Move, Notation, Reason, Verdict};
use broodmate_formats::pgn::GameResult;

pub use command::opens_session;
pub use session::{Action, Session};

/// The session's connection to the GUI.
pub trait Port {
    /// Sends one line, which comes without its line ending.
    fn send(&mut self, line: fmt::Arguments<'_>);

    /// The waiting line at `index`, without blocking.
    fn peek(&mut self, index: usize) -> Result<&str, TryRecvError>;

    /// Takes a line that has been peeked at out of the queue.
    fn discard(&mut self, index: usize);
}

/// The protocol's name for Chess960.
pub(crate) const CHESS960: &str = "fischerandom";

/// A move in coordinates, except that Chess960 castles with `O-O` and `O-O-O`.
pub(crate) fn move_text<G: Game>(position: &G, mv: Move, notation: Notation) -> String {
    let text = position.show_move(mv, notation).to_string();
    if notation != Notation::Chess960 {
        return text;
    }
    let san = position.show_move(mv, Notation::Standard).to_string();
    if san.starts_with("O-O") { san.trim_end_matches(['+', '#']).into() } else { text }
}

/// A result and its reason: `1-0 {White mates}`.
pub(crate) fn result_text(verdict: Verdict, sides: [&str; 2]) -> String {
    let colour = |side: Side| sides[side.index()];
    let reason = match (verdict.reason, verdict.winner) {
        (Reason::Checkmate, Some(winner)) => format!("{} mates", colour(winner)),
        (Reason::Resignation, Some(winner)) => format!("{} resigns", colour(!winner)),
        (_, Some(winner)) if verdict.margin > 0 => {
            format!("{} wins by {}", colour(winner), verdict.margin)
        }
        (reason, _) => reason.name()[..1].to_uppercase() + &reason.name()[1..],
    };
    format!("{} {{{reason}}}", GameResult::from(verdict))
}
