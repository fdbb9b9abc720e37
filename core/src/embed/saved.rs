//! A game in a few hundred bytes, for an EEPROM or a page of flash.
//!
//! | Bytes | Holds |
//! |---|---|
//! | 1 | The format: 1 |
//! | 1, and that many | The FEN of the start |
//! | 2, and that many | Each move's rank among the legal moves, in the order of [`Move::bits`] |
//! | 4 | The CRC-32 of the game's name and all the above |
//!
//! Numbers are little-endian.

use core::fmt::{self, Write};

use super::game_state::MAX_HISTORY;
use super::{GameState, checksum};
use crate::game::{Game, Move};

const FORMAT: u8 = 1;
const MAX_FEN_BYTES: usize = 96;

/// The most that a saved game takes.
pub const MAX_SAVE_BYTES: usize = 2 + MAX_FEN_BYTES + 2 + MAX_HISTORY + 4;

/// Some bytes are not a saved game of this kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct DamagedSave;

impl fmt::Display for DamagedSave {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("there is no saved game, or it is damaged")
    }
}

impl core::error::Error for DamagedSave {}

impl<G: Game> GameState<G> {
    /// The game as bytes: about 64, and one for each ply.
    ///
    /// ```
    /// use broodmate_core::embed::ChessGame;
    ///
    /// let mut game = ChessGame::new();
    /// game.play(game.parse_move("e4")?)?;
    /// assert_eq!(ChessGame::restore(&game.save())?.moves(), game.moves());
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    pub fn save(&self) -> heapless::Vec<u8, MAX_SAVE_BYTES> {
        let (mut position, mut fen) = (*self.start(), heapless::String::<MAX_FEN_BYTES>::new());
        write!(fen, "{position}").expect("every FEN fits");
        let mut bytes = heapless::Vec::new();
        bytes.extend([FORMAT, fen.len() as u8].into_iter().chain(fen.bytes()));
        bytes.extend((self.moves().len() as u16).to_le_bytes());
        for &mv in self.moves() {
            bytes.extend([rank(mv, &position.legal_moves())]);
            position = position.play(mv);
        }
        bytes.extend(checksum([G::NAME.as_bytes(), &bytes]).to_le_bytes());
        bytes
    }

    /// The game that `bytes` start with.
    pub fn restore(bytes: &[u8]) -> Result<Self, DamagedSave> {
        Self::read(bytes).ok_or(DamagedSave)
    }

    fn read(bytes: &[u8]) -> Option<Self> {
        let (&[FORMAT, fen_length], rest) = bytes.split_first_chunk()? else { return None };
        let (fen, rest) = rest.split_at_checked(fen_length.into())?;
        let (&plies, rest) = rest.split_first_chunk()?;
        let (ranks, rest) = rest.split_at_checked(u16::from_le_bytes(plies).into())?;
        let expected = checksum([G::NAME.as_bytes(), &bytes[..bytes.len() - rest.len()]]);
        rest.starts_with(&expected.to_le_bytes()).then_some(())?;

        let mut game = Self::from_fen(str::from_utf8(fen).ok()?).ok()?;
        for &wanted in ranks {
            let moves = game.legal_moves();
            game.play(*moves.iter().find(|&&mv| rank(mv, &moves) == wanted)?).ok()?;
        }
        Some(game)
    }
}

/// It does not depend on the order in which moves are generated.
fn rank(mv: Move, moves: &[Move]) -> u8 {
    moves.iter().filter(|other| other.bits() < mv.bits()).count() as u8
}
