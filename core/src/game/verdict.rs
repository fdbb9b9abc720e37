//! How a game ended.

use core::fmt;

use crate::primitives::Side;

/// The result of a finished game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Verdict {
    /// The winner; `None` in a draw.
    pub winner: Option<Side>,
    /// By how much, in games that count stones; 0 in chess.
    pub margin: u8,
    /// Why the game ended.
    pub reason: Reason,
}

impl Verdict {
    /// A win with no margin.
    pub const fn win(winner: Side, reason: Reason) -> Self {
        Self { winner: Some(winner), margin: 0, reason }
    }

    /// A draw.
    pub const fn draw(reason: Reason) -> Self {
        Self { winner: None, margin: 0, reason }
    }

    /// The same result, by `margin`.
    pub const fn by(self, margin: u8) -> Self {
        Self { margin, ..self }
    }

    /// What `side` earned: 2 for a win, 1 for a draw and 0 for a loss.
    pub fn half_points(self, side: Side) -> u8 {
        self.winner.map_or(1, |winner| if winner == side { 2 } else { 0 })
    }
}

/// Why a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Reason {
    /// The side to move is in check and has no move.
    Checkmate,
    /// The side to move has no move and is not in check.
    Stalemate,
    /// Neither side can ever win.
    InsufficientMaterial,
    /// The same position arose a third time.
    Repetition,
    /// A hundred plies passed with no irreversible move.
    MoveLimit,
    /// A clock ran out.
    Time,
    /// A player gave an illegal move, or none.
    Forfeit,
    /// A player gave up.
    Resignation,
    /// A side has no stones left.
    Elimination,
    /// Neither side can move, so the stones are counted.
    Count,
    /// Both players' scores agreed on the result.
    Adjudication,
}

impl Reason {
    /// Every reason.
    pub const ALL: &[Self] = &[
        Self::Checkmate,
        Self::Stalemate,
        Self::InsufficientMaterial,
        Self::Repetition,
        Self::MoveLimit,
        Self::Time,
        Self::Forfeit,
        Self::Resignation,
        Self::Elimination,
        Self::Count,
        Self::Adjudication,
    ];

    /// Its name in messages and in stored runs.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Checkmate => "checkmate",
            Self::Stalemate => "stalemate",
            Self::InsufficientMaterial => "insufficient material",
            Self::Repetition => "threefold repetition",
            Self::MoveLimit => "50-move limit",
            Self::Time => "time forfeit",
            Self::Forfeit => "forfeit",
            Self::Resignation => "resignation",
            Self::Elimination => "elimination",
            Self::Count => "stone count",
            Self::Adjudication => "adjudication",
        }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.name())
    }
}
