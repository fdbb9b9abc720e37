//! A board in ASCII.

use core::fmt::{self, Write};

use crate::game::{Dialect, Game};
use crate::primitives::{File, Rank, Side, Square};

/// A position, as a side sees it. Only a chess board is turned round.
pub(super) struct Diagram<'a, G>(pub &'a G, pub Side);

impl<G: Game> fmt::Display for Diagram<'_, G> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_turned = self.1 == Side::Second && G::DIALECT == Dialect::Uci;
        let turn = |index: usize| if is_turned { G::SIZE - 1 - index } else { index };
        let files = || (0..G::SIZE).map(|index| File::from_index(turn(index)));
        for rank in (0..G::SIZE).rev().map(|index| Rank::from_index(turn(index))) {
            write!(out, "{rank} ")?;
            for file in files() {
                out.write_char(' ')?;
                out.write_char(
                    self.0.occupant(Square::new(file, rank)).map_or('.', |it| it.letter),
                )?;
            }
            out.write_str("\r\n")?;
        }
        out.write_str("  ")?;
        files().try_for_each(|file| write!(out, " {file}"))
    }
}
