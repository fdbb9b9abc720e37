//! The [`Game`] trait, and the rules and notation of [`chess`] and the games of [`stones`].

pub mod chess;
mod dialect;
mod input_features;
mod moves;
mod pattern;
mod perft;
mod record;
pub mod stones;
mod typed;
mod verdict;

use core::fmt;
use core::str::FromStr;

pub use dialect::Dialect;
pub use input_features::InputFeatures;
pub(crate) use moves::MoveCount;
pub use moves::{MAX_MOVES, Move, MoveList, MoveSink, Selection};
pub use pattern::{Pattern, Symmetry};
pub use perft::perft;
pub use record::Record;
pub use typed::parse_typed_move;
pub use verdict::{Reason, Verdict};

use bytemuck::{Pod, Zeroable};

use crate::primitives::cpu::{Cpu, Portable};
use crate::primitives::{File, Rank, Side, Square, SquareSet};

/// The fifty-move rule: a [halfmove clock](Game::reversible_plies) of this many plies is a draw.
pub const MOVE_LIMIT: usize = 100;

/// A 64-bit hash of a position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(transparent)]
pub struct PositionHash(pub u64);

/// A way to write moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Notation {
    /// For people and game records: SAN in chess.
    Standard,
    /// For engines: `e2e4`, and `e1g1` to castle from the usual squares.
    Coordinates,
    /// As coordinates, but castling is written as king takes rook: `e1h1`.
    Chess960,
}

/// Why a text is not a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum MoveError {
    /// It is in no known notation.
    Unreadable,
    /// It is illegal in this position.
    Illegal,
    /// It is illegal, for this reason.
    Forbidden(&'static str),
    /// It fits several moves.
    Ambiguous,
}

impl fmt::Display for MoveError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Unreadable => "is not written as a move",
            Self::Forbidden(why) => return write!(out, "is not legal in this position: {why}"),
            Self::Illegal => "is not legal in this position",
            Self::Ambiguous => "fits several moves; add the starting square or the promotion piece",
        })
    }
}

impl core::error::Error for MoveError {}

impl MoveError {
    /// The message, with a game's [examples](Game::MOVE_EXAMPLES) if the text was unreadable.
    pub fn with_examples(self, examples: &str) -> impl fmt::Display {
        fmt::from_fn(move |out| match self {
            Self::Unreadable => write!(out, "{self}; write it like {examples}"),
            _ => write!(out, "{self}"),
        })
    }
}

/// What stands on a square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Occupant {
    /// Its letter in a FEN.
    pub letter: char,
    /// Its owner; `None` for a blocked square.
    pub side: Option<Side>,
}

impl Occupant {
    /// Creates an occupant.
    pub const fn new(letter: char, side: Option<Side>) -> Self {
        Self { letter, side }
    }
}

/// A position of a two-player game on up to 8×8 squares, and its rules.
///
/// Positions are small values with no history (copy-make). `FromStr` and `Display` read and write
/// the game's FEN. Methods that take a [`Cpu`] are the search's hot path and should be
/// `#[inline(always)]`.
pub trait Game: Copy + Send + Sync + 'static + fmt::Display + FromStr<Err: fmt::Display> {
    /// The game's name on the command line.
    const NAME: &'static str;

    /// The board's width and height. It starts at a1.
    const SIZE: usize = 8;

    /// The names of the first side and the second.
    const SIDES: [&'static str; 2] = ["First", "Second"];

    /// Example moves for error messages, to follow the word "like".
    const MOVE_EXAMPLES: &'static str = "a1b2";

    /// The protocol of its engines.
    const DIALECT: Dialect = Dialect::Uai;

    /// Whether threefold repetition is a draw.
    const REPETITION_DRAWS: bool = true;

    /// Whether any move is [noisy](Selection::Noisy). If not, there is no quiescence search, and
    /// moves are ordered mainly by their [`quiet_bonus`](Self::quiet_bonus).
    const HAS_NOISY_MOVES: bool = true;

    /// Whether to compile a PEXT path for it.
    const USES_PEXT: bool = false;

    /// The piece types in its [`input_features`](Self::input_features); 0 if it can have no
    /// network.
    const PIECE_TYPES: usize = 0;

    /// The patterns that a network takes in place of single pieces, in a game of one piece type.
    /// With their images they may have 96 places, and 65,535 fillings.
    const PATTERNS: &'static [Pattern] = &[];

    /// The symmetries of its rules, under which patterns share their weights.
    const SYMMETRIES: &'static [Symmetry] = &[];

    /// The usual starting position.
    fn start() -> Self;

    /// Whose turn it is.
    fn side_to_move(&self) -> Side;

    /// A hash of everything that the rules or an evaluation depend on, except the move counters.
    fn hash(&self) -> PositionHash;

    /// Plies since the start of the game.
    fn ply(&self) -> usize;

    /// Plies since the last irreversible move.
    fn reversible_plies(&self) -> usize;

    /// Pushes the selected legal moves to `sink`. A forced pass is a move.
    fn generate(&self, cpu: impl Cpu, selection: Selection, sink: &mut impl MoveSink);

    /// Writes the position after a legal move to `next`. Returning it would cost a second copy,
    /// with a store-forwarding stall.
    fn play_into(&self, cpu: impl Cpu, mv: Move, next: &mut Self);

    /// The result, given that there is no legal move.
    fn verdict_without_moves(&self) -> Verdict;

    /// The result, if a rule such as the fifty-move rule has ended the game.
    fn verdict_by_rule(&self) -> Option<Verdict>;

    /// The first side's material lead, at 100 for a pawn or a stone.
    fn material_lead(&self) -> i32;

    /// Reads a legal move in any [`Notation`].
    fn parse_move(&self, text: &str) -> Result<Move, MoveError>;

    /// Writes a legal move.
    fn write_move(&self, mv: Move, notation: Notation, out: &mut dyn fmt::Write) -> fmt::Result;

    /// What a diagram shows on `square`.
    fn occupant(&self, _square: Square) -> Option<Occupant> {
        None
    }

    /// The most plies that the game can still last, passes aside, if the rules limit that.
    #[inline(always)]
    fn plies_left(&self) -> Option<usize> {
        None
    }

    /// The NNUE inputs.
    #[inline(always)]
    fn input_features(&self) -> InputFeatures {
        InputFeatures::new(self.side_to_move(), SquareSet::EMPTY, [SquareSet::EMPTY; 3])
    }

    /// The same for a network of [patterns](Self::PATTERNS).
    #[inline(always)]
    fn pattern_features(&self) -> InputFeatures {
        self.input_features()
    }

    /// The squares that the side that is not to move attacks.
    #[inline(always)]
    fn threats(&self, _cpu: impl Cpu) -> SquareSet {
        SquareSet::EMPTY
    }

    /// The destinations on which a move gives direct check, by the low three bits of its tag. They
    /// only order moves, so rare kinds may be wrong.
    #[inline(always)]
    fn check_squares(&self, _cpu: impl Cpu) -> [SquareSet; 8] {
        [SquareSet::EMPTY; 8]
    }

    /// Keys for correction history, such as the pawn structure.
    #[inline(always)]
    fn correction_keys(&self) -> Option<[SquareSet; 3]> {
        None
    }

    /// The evaluation of a known ending, given the usual `eval` for the side to move and the value
    /// of a pawn.
    #[inline(always)]
    fn recognised_eval(&self, _eval: i32, _pawn: i32) -> Option<i32> {
        None
    }

    /// Reads a FEN whose castling rights are to be understood as in `notation`.
    fn parse_position(fen: &str, _notation: Notation) -> Result<Self, Self::Err> {
        fen.parse()
    }

    /// Whether `mv`, which may be any 16 bits, is legal here.
    #[inline(always)]
    fn is_legal_on(&self, cpu: impl Cpu, mv: Move) -> bool {
        self.legal_moves_on(cpu).contains(&mv)
    }

    /// Whether the side to move is in check, in which case the search does not evaluate or stand
    /// pat.
    #[inline(always)]
    fn in_check(&self) -> bool {
        false
    }

    /// The ordering score of a [noisy](Selection::Noisy) move (MVV-LVA in chess), highest first;
    /// `None` for a quiet move.
    #[inline(always)]
    fn capture_order(&self, _mv: Move) -> Option<u8> {
        None
    }

    /// A static ordering bonus for a quiet move, from 0 to 16,384, which is added to its history.
    #[inline(always)]
    fn quiet_bonus(&self, _mv: Move) -> i16 {
        0
    }

    /// Whether the static exchange evaluation (SEE) of `mv` is at least `threshold`.
    #[inline(always)]
    fn see_ge(&self, _cpu: impl Cpu, _mv: Move, threshold: i32) -> bool {
        threshold <= 0
    }

    /// The position after a null move; `None` where zugzwang makes null move pruning unsound.
    #[inline(always)]
    fn null_move(&self) -> Option<Self> {
        None
    }

    /// The position after a null move in a record or an analysis. Unlike
    /// [`null_move`](Self::null_move), it does not guard against zugzwang.
    fn pass(&self) -> Option<Self> {
        self.null_move()
    }

    /// Whether `side` could still win. If not, its opponent's loss on time is a draw.
    fn can_win(&self, _side: Side) -> bool {
        true
    }

    /// The notation that an outside engine needs for a game from this position.
    fn engine_notation(&self) -> Notation {
        Notation::Coordinates
    }

    /// All legal moves.
    #[inline(always)]
    fn legal_moves_on(&self, cpu: impl Cpu) -> MoveList {
        let mut moves = MoveList::new();
        self.generate(cpu, Selection::All, &mut |mv| {
            let pushed = moves.push(mv);
            debug_assert!(pushed.is_ok(), "a game may offer at most MAX_MOVES moves");
        });
        moves
    }

    /// [`legal_moves_on`](Self::legal_moves_on) on the portable path.
    fn legal_moves(&self) -> MoveList {
        self.legal_moves_on(Portable)
    }

    /// [`is_legal_on`](Self::is_legal_on) on the portable path.
    fn is_legal(&self, mv: Move) -> bool {
        self.is_legal_on(Portable, mv)
    }

    /// The position after a legal move, on the portable path.
    #[must_use]
    fn play(&self, mv: Move) -> Self {
        let mut next = *self;
        self.play_into(Portable, mv, &mut next);
        next
    }

    /// The result, if the game is over. Only a [`Record`] detects repetition.
    fn verdict(&self) -> Option<Verdict> {
        let mut moves = MoveCount::default();
        self.generate(Portable, Selection::All, &mut moves);
        if moves.0 == 0 { Some(self.verdict_without_moves()) } else { self.verdict_by_rule() }
    }

    /// Formats a legal move.
    fn show_move(&self, mv: Move, notation: Notation) -> impl fmt::Display {
        fmt::from_fn(move |out| self.write_move(mv, notation, out))
    }
}

/// Writes the board field of a FEN, and the space after it.
fn write_fen_board<G: Game>(position: &G, out: &mut dyn fmt::Write) -> fmt::Result {
    for rank in Rank::all().rev().skip(8 - G::SIZE) {
        let mut gap = 0;
        for file in File::all().take(G::SIZE) {
            let occupant = position.occupant(Square::new(file, rank));
            gap += usize::from(occupant.is_none());
            if gap > 0 && (occupant.is_some() || file.index() + 1 == G::SIZE) {
                write!(out, "{}", core::mem::take(&mut gap))?;
            }
            occupant.map_or(Ok(()), |occupant| out.write_char(occupant.letter))?;
        }
        out.write_char(if rank.index() == 0 { ' ' } else { '/' })?;
    }
    Ok(())
}
