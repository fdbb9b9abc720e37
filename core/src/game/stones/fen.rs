//! The FEN of Ataxx engines: `x5o/7/7/3-3/7/7/o5x x 0 1`.

use core::fmt;
use core::str::FromStr;

use super::{Rules, Stones, View};
use crate::game::{Game, write_fen_board};
use crate::primitives::{File, Rank, Side, Square, SquareSet};

const MAX_COUNTER: u16 = 30_000;

/// Why a text is not a position of stones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum FenError {
    /// There are fewer than two fields or more than four.
    Fields,
    /// The board is not this many ranks of this many squares.
    Shape(usize),
    /// The board holds a character that is no stone.
    Stone(char),
    /// A square is blocked, in a game that blocks none.
    Blocked,
    /// The side to move is neither `x` nor `o`.
    Turn,
    /// A move counter is not a number in range.
    Counter,
}

impl fmt::Display for FenError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fields => out.write_str("a position has 2 to 4 fields: board, turn, counters"),
            Self::Shape(size) => {
                write!(out, "the board must be {size} ranks of {size} squares, separated by /")
            }
            Self::Stone(letter) => write!(out, "`{letter}` is not a stone; use x, o and 1 to 8"),
            Self::Blocked => out.write_str("this game has no blocked squares; remove each -"),
            Self::Turn => out.write_str("the side to move must be x or o"),
            Self::Counter => {
                out.write_str("the move counters must be whole numbers from 0 to 30000")
            }
        }
    }
}

impl core::error::Error for FenError {}

/// Black's stones, White's, and the blocked squares.
fn read_board(text: &str, size: usize) -> Result<[SquareSet; 3], FenError> {
    let (mut sets, mut rows) = ([SquareSet::EMPTY; 3], text.split('/'));
    for rank in (0..size).rev().map(Rank::from_index) {
        let mut file = 0;
        for letter in rows.next().unwrap_or_default().chars() {
            let square = Square::new(File::from_index(file), rank);
            match letter {
                'x' => sets[0] |= square,
                'o' => sets[1] |= square,
                '-' => sets[2] |= square,
                '1'..='9' => file += usize::from(letter as u8 - b'1'),
                _ => return Err(FenError::Stone(letter)),
            }
            file += 1;
        }
        if file != size {
            return Err(FenError::Shape(size));
        }
    }
    if rows.next().is_some() { Err(FenError::Shape(size)) } else { Ok(sets) }
}

fn read_counter(field: Option<&str>) -> Result<u16, FenError> {
    let number = field.unwrap_or("0").parse().ok();
    number.filter(|&number| number <= MAX_COUNTER).ok_or(FenError::Counter)
}

/// Missing counters are 0 and 1.
impl<R: Rules> FromStr for Stones<R> {
    type Err = FenError;

    fn from_str(fen: &str) -> Result<Self, FenError> {
        let mut fields = fen.split_whitespace();
        let [black, white, blocked] = read_board(fields.next().ok_or(FenError::Fields)?, R::SIZE)?;
        if !R::BLOCKS && !blocked.is_empty() {
            return Err(FenError::Blocked);
        }
        let view = View::new(black, white, View::<R>::BOARD - black - white - blocked);
        let (turn, mover) = match fields.next().ok_or(FenError::Fields)? {
            "x" => (Side::First, view),
            "o" => (Side::Second, view.opposite()),
            _ => return Err(FenError::Turn),
        };
        let (halfmove_clock, number) = (read_counter(fields.next())?, read_counter(fields.next())?);
        let ply = 2 * number.saturating_sub(1) + turn as u16;
        fields
            .next()
            .map_or(Ok(Self { mover, turn, halfmove_clock, ply }), |_| Err(FenError::Fields))
    }
}

impl<R: Rules> fmt::Display for Stones<R> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_fen_board(self, out)?;
        let number = (self.ply / 2 + 1).min(MAX_COUNTER);
        write!(out, "{} {} {number}", ['x', 'o'][self.turn.index()], self.reversible_plies())
    }
}
