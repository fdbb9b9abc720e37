//! The Chess Engine Communication Protocol of XBoard and WinBoard, version 2.
//!
//! [`Session`] is the engine's end, and like the core's UCI session does no input or output of its
//! own. The rest is the wording that both ends share.

mod command;
mod course;
pub mod edit;
mod pace;
mod report;
mod session;
mod think;
mod watch;

pub use command::opens_session;
pub use session::Action;
pub use session::Session;
use std::fmt;
use std::sync::mpsc::TryRecvError;

use broodmate_core::Side;
use broodmate_core::game::{Game, Move, Notation, Reason, Verdict};
use broodmate_formats::pgn::GameResult;

/// The session's connection to the GUI.
pub trait Port {
    /// Sends one line, which comes without its line ending.
    fn send(&mut self, line: fmt::Arguments<'_>);

    /// The `place`th line that is waiting, without blocking.
    fn peek(&mut self, place: usize) -> Result<&str, TryRecvError>;

    /// Takes a line that has been peeked at out of the queue.
    fn discard(&mut self, place: usize);
}

/// The protocol's name for Chess960.
pub const CHESS960: &str = "fischerandom";

/// A move in coordinates, except that Chess960 castles with `O-O` and `O-O-O`.
pub fn move_text<G: Game>(position: &G, mv: Move, notation: Notation) -> String {
    let text = position.show_move(mv, notation).to_string();
    if notation != Notation::Chess960 {
        return text;
    }
    let san = position.show_move(mv, Notation::Standard).to_string();
    if san.starts_with("O-O") { san.trim_end_matches(['+', '#']).into() } else { text }
}

/// A result and its reason: `1-0 {White mates}`.
pub fn result_text(verdict: Verdict, sides: [&str; 2]) -> String {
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
