//! The board of a FEN, square by square.

use std::fmt::{self, Write};
use std::iter::repeat_n;
use std::ops::{Index, IndexMut};

use broodmate_core::game::Game;
use broodmate_core::{File, Rank, Square};

/// The FEN letter on each square, for any game and with no rules.
pub struct Diagram([Option<char>; 64]);

impl Diagram {
    /// An empty board.
    pub const EMPTY: Self = Self([None; 64]);

    /// The board of `position`.
    pub fn of(position: &impl Game) -> Self {
        let (fen, mut diagram) = (position.to_string(), Self::EMPTY);
        let rows = fen.split(['/', ' ']).take(8).collect::<Vec<_>>();
        let letters = rows.iter().rev().flat_map(|row| row.chars()).flat_map(|letter| {
            letter
                .to_digit(10)
                .map_or(repeat_n(Some(letter), 1), |gap| repeat_n(None, gap as usize))
        });
        diagram.0.iter_mut().zip(letters).for_each(|(square, letter)| *square = letter);
        diagram
    }
}

impl Index<Square> for Diagram {
    type Output = Option<char>;

    fn index(&self, square: Square) -> &Option<char> {
        &self.0[square.index()]
    }
}

impl IndexMut<Square> for Diagram {
    fn index_mut(&mut self, square: Square) -> &mut Option<char> {
        &mut self.0[square.index()]
    }
}

/// Writes the first field of a FEN.
impl fmt::Display for Diagram {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for rank in Rank::all().rev() {
            let row: Vec<_> = File::all().map(|file| self[Square::new(file, rank)]).collect();
            for run in row.chunk_by(|left, right| left.is_none() && right.is_none()) {
                match run[0] {
                    Some(letter) => out.write_char(letter)?,
                    None => write!(out, "{}", run.len())?,
                }
            }
            out.write_str(if rank.index() == 0 { "" } else { "/" })?;
        }
        Ok(())
    }
}
