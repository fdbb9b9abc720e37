//! Inferring moves from a board that senses only which squares are occupied.

use super::ChessGame;
use crate::game::chess::{self, Chess, Piece};
use crate::game::{Game, Move};
use crate::primitives::SquareSet;

/// What a sensor board shows. Each set holds the squares to light.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SensorReading {
    /// The game's position.
    Ready,
    /// A legal move has been begun. These squares could continue it.
    Moving(SquareSet),
    /// A legal move has been made, but not yet played in the game. Play it once the reading has
    /// held for half a second or so, since a piece that slides passes other squares. A promotion is
    /// to a queen; [`find_move`](ChessGame::find_move) gives the others.
    Moved(Move),
    /// These squares differ from the game: after the computer's move, a take-back or a new game,
    /// or because a piece is out of place.
    Differs(SquareSet),
}

/// Follows the pieces on a board of switches. [Read](Self::read) it often enough to see a captured
/// piece leave its square.
///
/// ```
/// use broodmate_core::SquareSet;
/// use broodmate_core::embed::{ChessGame, SensorBoard, SensorReading};
///
/// let (game, mut board) = (ChessGame::new(), SensorBoard::default());
/// let start = game.position().occupied();
/// let mut read = |changed| board.read(&game, start ^ SquareSet::named(changed));
/// assert_eq!(read(""), SensorReading::Ready);
/// assert_eq!(read("g1"), SensorReading::Moving(SquareSet::named("f3 h3")));
/// assert_eq!(read("g1 f3"), SensorReading::Moved(game.parse_move("Nf3").unwrap()));
/// ```
#[derive(Clone, Debug, Default)]
pub struct SensorBoard {
    /// The game's position at the last reading.
    position: Option<Chess>,
    /// What the board then showed: that position, or the one after an inferred move.
    shown: Option<Chess>,
    /// Whether the board has matched the game since that changed. Until then no move is inferred,
    /// or a move that was taken back would be read again.
    is_in_step: bool,
    /// The squares that hold the wrong piece, and have yet to be seen empty.
    wrong: SquareSet,
    /// The squares that have been seen empty since the board last matched.
    emptied: SquareSet,
    /// Where a piece was last put down.
    filled: SquareSet,
    occupied: SquareSet,
}

impl SensorBoard {
    /// Interprets the squares that are `occupied` now.
    pub fn read(&mut self, game: &ChessGame, occupied: SquareSet) -> SensorReading {
        let position = *game.position();
        if self.position != Some(position) {
            self.wrong |= self.shown.map_or(SquareSet::EMPTY, |shown| replaced(&shown, &position));
            (self.position, self.is_in_step) = (Some(position), false);
        }
        if !(occupied - self.occupied).is_empty() {
            self.filled = occupied - self.occupied;
        }
        (self.occupied, self.shown) = (occupied, Some(position));
        self.wrong &= occupied;
        self.emptied |= !occupied;

        let moves = if self.is_in_step { game.legal_moves() } else { Default::default() };
        let attempts = || moves.iter().map(|&mv| Attempt::new(&position, mv));
        // Of two captures with the same result, it is the one where the piece was put down.
        let made = attempts().filter(|attempt| attempt.is_made(occupied, self.emptied)).max_by_key(
            |attempt| {
                (
                    attempt.reused.intersects(self.filled),
                    chess::promotion(attempt.mv) == Some(Piece::Queen),
                    attempt.reused.len(),
                )
            },
        );
        let changed = position.occupied() ^ occupied;
        if let Some(Attempt { mv, .. }) = made {
            self.shown = Some(position.play(mv));
            return SensorReading::Moved(mv);
        } else if (changed | self.wrong).is_empty() {
            (self.is_in_step, self.emptied) = (true, SquareSet::EMPTY);
            return SensorReading::Ready;
        }
        let next =
            attempts().fold(SquareSet::EMPTY, |all, attempt| all | attempt.next_squares(changed));
        match next.is_empty() {
            true => SensorReading::Differs(changed | self.wrong),
            false => SensorReading::Moving(next),
        }
    }
}

/// The squares that are occupied in both positions, but by different pieces.
fn replaced(old: &Chess, new: &Chess) -> SquareSet {
    let both = old.occupied() & new.occupied();
    both.into_iter().filter(|&square| old.piece_on(square) != new.piece_on(square)).collect()
}

/// A legal move, as the sensors would see it.
struct Attempt {
    mv: Move,
    /// The squares that are occupied after it.
    after: SquareSet,
    /// The squares that it empties or fills.
    toggled: SquareSet,
    /// The squares on which it replaces a piece: a capture's, or some in Chess960 castling.
    reused: SquareSet,
}

impl Attempt {
    fn new(position: &Chess, mv: Move) -> Self {
        let next = position.play(mv);
        let toggled = position.occupied() ^ next.occupied();
        Self {
            mv,
            after: next.occupied(),
            toggled,
            reused: (SquareSet::of(mv.from()) | mv.to()) - toggled,
        }
    }

    fn is_made(&self, occupied: SquareSet, emptied: SquareSet) -> bool {
        occupied == self.after && (self.reused - emptied).is_empty()
    }

    /// The squares to light if it has been begun by the `changed` squares, and otherwise none.
    fn next_squares(&self, changed: SquareSet) -> SquareSet {
        let (from, touched) = (self.mv.from(), self.toggled | self.reused);
        let is_castling = chess::castling_wing(self.mv).is_some();
        if !(changed - touched).is_empty() || is_castling && changed == SquareSet::of(self.mv.to())
        {
            SquareSet::EMPTY
        } else if changed == SquareSet::of(from) {
            SquareSet::of(chess::usual_destination(self.mv))
        } else if changed.contains(from) || changed.contains(self.mv.to()) {
            (self.toggled - changed) | self.reused
        } else {
            // Only the victim of en passant, or a square that should stay empty, has changed.
            SquareSet::EMPTY
        }
    }
}
