//! A position of any game.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use broodmate_core::cpu::CpuPath;
use broodmate_core::game::chess::Chess;
use broodmate_core::game::{
    Game, Move, MoveError, MoveList, Notation, Occupant, PositionHash, Record, Verdict, perft,
};
use broodmate_core::{File, Random, Rank, Seed, Side, Square};

use super::AnyGame;
use super::searcher::{AnyRecord, History};

/// A position of any game, which is cheap to clone. It displays as its FEN.
#[derive(Clone)]
pub struct Position(Arc<dyn Erased>);

impl<G: Game> From<G> for Position {
    fn from(position: G) -> Self {
        Self(Arc::new(Typed(position)))
    }
}

/// Declares each method once: for [`Position`], for the hidden trait, and for every [`Game`].
macro_rules! methods {
    ($($(#[$attribute:meta])* $visibility:vis fn $name:ident($game:tt $(, $argument:ident: $type:ty)*) -> $output:ty $body:block)+) => {
        impl Position {
            $($(#[$attribute])*
            $visibility fn $name(&self $(, $argument: $type)*) -> $output {
                self.0.$name($($argument),*)
            })+
        }

        trait Erased: Any + Send + Sync {
            $(fn $name(&self $(, $argument: $type)*) -> $output;)+
        }

        impl<G: Game> Erased for Typed<G> {
            $(fn $name(&self $(, $argument: $type)*) -> $output {
                let $game = &self.0;
                $body
            })+
        }
    };
}

struct Typed<G>(G);

methods! {
    /// The game that this is a position of.
    pub fn game(_) -> AnyGame { AnyGame::of::<G>() }

    /// Whose turn it is.
    pub fn side_to_move(position) -> Side { position.side_to_move() }

    /// Plies since the start of the game.
    pub fn ply(position) -> usize { position.ply() }

    /// Plies since the last irreversible move.
    pub fn reversible_plies(position) -> usize { position.reversible_plies() }

    /// The hash, which ignores the move counters.
    pub fn hash(position) -> PositionHash { position.hash() }

    /// What stands on `square`.
    pub fn occupant(position, square: Square) -> Option<Occupant> { position.occupant(square) }

    /// Whether the side to move is in check.
    pub fn in_check(position) -> bool { position.in_check() }

    /// Whether the legal move `mv` is a capture or another move that quiescence search tries.
    pub fn is_noisy(position, mv: Move) -> bool { position.capture_order(mv).is_some() }

    /// All legal moves. A forced pass is one.
    pub fn legal_moves(position) -> MoveList { position.legal_moves() }

    /// Whether `mv`, which may be any 16 bits, is legal here.
    pub fn is_legal(position, mv: Move) -> bool { position.is_legal(mv) }

    /// The position after a legal move.
    #[must_use]
    pub fn play(position, mv: Move) -> Position { position.play(mv).into() }

    /// Reads a legal move in any notation.
    pub fn parse_move(position, text: &str) -> Result<Move, MoveError> { position.parse_move(text) }

    /// Writes a legal move.
    pub fn show_move(position, mv: Move, notation: Notation) -> String {
        position.show_move(mv, notation).to_string()
    }

    /// The result, if the game is over. Repetitions are not seen, as they need the history.
    pub fn verdict(position) -> Option<Verdict> { position.verdict() }

    /// Whether `moves` can be played in order from here.
    pub fn is_legal_line(position, moves: &[Move]) -> bool {
        moves.iter().try_fold(*position, |at, &mv| at.is_legal(mv).then(|| at.play(mv))).is_some()
    }

    /// The position after `moves`, and its verdict. `None` if a move is illegal, or follows the end
    /// of the game and is not among the first `opening`.
    pub fn replay(position, moves: &[Move], opening: usize) -> Option<(Position, Option<Verdict>)> {
        let mut record = Record::new(*position);
        for (ply, &mv) in moves.iter().enumerate() {
            let is_over = ply >= opening && record.verdict_by_rule().is_some();
            if is_over || !record.position().is_legal(mv) {
                return None;
            }
            record.play(mv);
        }
        Some(((*record.position()).into(), record.verdict()))
    }

    /// Parses and plays `texts` up to the first that is not a legal move, and appends to `moves`.
    /// Returns the position reached, and the error for that text.
    pub fn parse_and_play(position, texts: &mut dyn Iterator<Item = &str>, moves: &mut Vec<Option<Move>>) -> (Position, Option<MoveError>) {
        let mut position = *position;
        for text in texts {
            match position.parse_move(text) {
                Ok(mv) => {
                    moves.push(Some(mv));
                    position = position.play(mv);
                }
                Err(error) => return (position.into(), Some(error)),
            }
        }
        (position.into(), None)
    }

    /// The position after the side to move passes, if the game allows a null move here.
    pub fn null_move(position) -> Option<Position> { position.pass().map(Position::from) }

    /// Whether `side` could still win. If not, its opponent's loss on time is a draw.
    pub fn can_win(position, side: Side) -> bool { position.can_win(side) }

    /// The notation that an outside engine needs for a game from this position.
    pub fn engine_notation(position) -> Notation { position.engine_notation() }

    /// Counts the legal move sequences of length `depth`.
    pub fn perft(position, depth: u8) -> u64 { perft(position, depth, CpuPath::best()) }

    pub(super) fn history(position) -> Box<dyn History> { Box::new(Record::new(*position)) }

    fn write_fen(position, out: &mut fmt::Formatter<'_>) -> fmt::Result { position.fmt(out) }
}

impl Position {
    /// Like `Position::from`, but compiled in this crate: see [`AnyGame::chess`].
    #[inline(never)]
    pub fn from_chess(position: Chess) -> Self {
        position.into()
    }

    /// The position itself, if its game is `G`.
    pub fn downcast<G: Game>(&self) -> Option<G> {
        (&*self.0 as &dyn Any).downcast_ref().map(|&Typed(position)| position)
    }

    /// The board as it is printed: the last rank first, and each from file a.
    pub fn diagram(&self) -> Vec<Vec<Option<Occupant>>> {
        let size = self.game().size();
        let row = |rank| {
            File::all().take(size).map(|file| self.occupant(Square::new(file, rank))).collect()
        };
        (0..size).rev().map(Rank::from_index).map(row).collect()
    }

    /// The moves of `opening`, then up to `plies` random ones that do not end the game.
    pub fn extend_at_random(&self, opening: &[Move], plies: usize, seed: Seed) -> Vec<Move> {
        let (mut random, mut record) = (Random::new(seed), AnyRecord::new(self, opening));
        let mut moves = opening.to_vec();
        while moves.len() < opening.len() + plies
            && let Some(&mv) = random.pick(&record.position().legal_moves())
        {
            record.play(mv);
            if record.verdict().is_some() {
                break;
            }
            moves.push(mv);
        }
        moves
    }

    /// The position after some legal moves.
    #[must_use]
    pub fn after(&self, moves: &[Move]) -> Self {
        moves.iter().fold(self.clone(), |position, &mv| position.play(mv))
    }
}

impl PartialEq for Position {
    fn eq(&self, other: &Self) -> bool {
        (self.game(), self.hash()) == (other.game(), other.hash())
            && self.to_string() == other.to_string()
    }
}

impl Eq for Position {}

impl fmt::Display for Position {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_fen(out)
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_fen(out)
    }
}
