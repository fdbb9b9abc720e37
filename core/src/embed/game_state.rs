//! A game in play, which takes only legal moves.

use core::fmt;

use crate::game::chess::{self, Chess, Piece};
use crate::game::{Game, Move, MoveError, MoveList, Notation, Record, Verdict, parse_typed_move};
use crate::primitives::Square;

/// The plies that can be taken back. A game can go on for longer.
pub(super) const MAX_HISTORY: usize = 256;

/// A game of chess.
pub type ChessGame = GameState<Chess>;

/// A game and its last 256 plies, in about 1.5 KB.
///
/// ```
/// use broodmate_core::embed::ChessGame;
/// use broodmate_core::game::Reason;
///
/// let mut game = ChessGame::new();
/// for text in ["f3", "e5", "g4", "d8h4"] {
///     game.play(game.parse_move(text)?)?;
/// }
/// assert_eq!(game.verdict().unwrap().reason, Reason::Checkmate);
/// let mate = game.take_back().unwrap();
/// assert_eq!(game.san(mate)?.to_string(), "Qh4#");
/// # Ok::<(), broodmate_core::game::MoveError>(())
/// ```
#[derive(Clone, Debug)]
pub struct GameState<G> {
    start: G,
    moves: heapless::Vec<Move, MAX_HISTORY>,
    record: Record<G>,
}

impl<G: Game> Default for GameState<G> {
    fn default() -> Self {
        Self::new()
    }
}

impl<G: Game> GameState<G> {
    /// A game from the usual position.
    // Out of line, so that it is built in place, with no copy in its caller's stack frame.
    #[inline(never)]
    pub fn new() -> Self {
        Self::from_position(G::start())
    }

    /// A game from any legal position.
    pub fn from_fen(fen: &str) -> Result<Self, G::Err> {
        fen.parse().map(Self::from_position)
    }

    fn from_position(start: G) -> Self {
        Self { start, moves: heapless::Vec::new(), record: Record::new(start) }
    }

    /// The current position. It displays as a FEN.
    pub fn position(&self) -> &G {
        self.record.position()
    }

    /// The position from which [`moves`](Self::moves) were played.
    pub fn start(&self) -> &G {
        &self.start
    }

    /// The moves that can be taken back, oldest first.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The game, as a search takes it.
    pub fn record(&self) -> &Record<G> {
        &self.record
    }

    /// The result and its reason, if the game is over. A draw by rule needs no claim.
    pub fn verdict(&self) -> Option<Verdict> {
        self.record.verdict()
    }

    /// The moves that [`play`](Self::play) takes.
    pub fn legal_moves(&self) -> MoveList {
        if self.verdict().is_some() { MoveList::new() } else { self.position().legal_moves() }
    }

    /// Reads a move as a person types it, like `e2e4`, `Nf3` or `o-o`.
    pub fn parse_move(&self, typed: &str) -> Result<Move, MoveError> {
        parse_typed_move(typed, &|text| self.position().parse_move(text))
    }

    /// Writes a move that is yet to be played, in SAN.
    pub fn san(&self, mv: Move) -> Result<impl fmt::Display, MoveError> {
        self.check(mv).map(|()| self.position().show_move(mv, Notation::Standard))
    }

    /// Plays `mv` if it is legal and the game is not over.
    pub fn play(&mut self, mv: Move) -> Result<(), MoveError> {
        if self.verdict().is_some() {
            return Err(MoveError::Forbidden("the game is over"));
        }
        self.check(mv)?;
        if self.moves.is_full() {
            self.start = self.start.play(self.moves.remove(0));
        }
        self.moves.extend([mv]);
        self.record.play(mv);
        Ok(())
    }

    /// Undoes the last ply, and returns it.
    // Out of line, so that its new record is not in its caller's stack frame.
    #[inline(never)]
    pub fn take_back(&mut self) -> Option<Move> {
        let last = self.moves.pop()?;
        self.record = Record::new(self.start);
        self.moves.iter().for_each(|&mv| self.record.play(mv));
        Some(last)
    }

    fn check(&self, mv: Move) -> Result<(), MoveError> {
        self.position().is_legal(mv).then_some(()).ok_or(MoveError::Illegal)
    }
}

impl ChessGame {
    /// The legal move between two squares, as buttons would give it. A pawn that promotes becomes
    /// `promotion`. To castle, the king goes to its usual square, or to its rook's.
    pub fn find_move(&self, from: Square, to: Square, promotion: Piece) -> Option<Move> {
        self.legal_moves().into_iter().find(|&mv| {
            mv.from() == from
                && [mv.to(), chess::usual_destination(mv)].contains(&to)
                && chess::promotion(mv).is_none_or(|piece| piece == promotion)
        })
    }
}
