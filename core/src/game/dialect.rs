//! The differences between UCI and UAI.

use crate::primitives::Side;

/// A form of the protocol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dialect {
    /// The Universal Chess Interface.
    Uci,
    /// The Universal Ataxx Interface, which suits any game in which Black starts.
    Uai,
}

impl Dialect {
    /// The first command, `uci` or `uai`, to which the answer adds `ok`.
    pub const fn greeting(self) -> &'static str {
        match self {
            Self::Uci => "uci",
            Self::Uai => "uai",
        }
    }

    /// The command before each game.
    pub const fn new_game(self) -> &'static str {
        match self {
            Self::Uci => "ucinewgame",
            Self::Uai => "uainewgame",
        }
    }

    /// The side whose clock is `wtime` and `winc`.
    pub const fn white(self) -> Side {
        match self {
            Self::Uci => Side::First,
            Self::Uai => Side::Second,
        }
    }
}
