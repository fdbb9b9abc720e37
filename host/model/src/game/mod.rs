//! Games whose type is known only at run time.
//!
//! Commands use these type-erased wrappers, so each command is compiled once and works for any game
//! in the catalogue. Only the search is compiled for each game.

mod book;
mod built_in;
mod lazy_smp;
mod level;
mod position;
mod searcher;
mod session;
mod spelling;
mod twin;

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use broodmate_base::{Error, Result};
use broodmate_core::Seed;
use broodmate_core::game::chess::Chess;
use broodmate_core::game::{Dialect, Game, Move, Notation};
use broodmate_core::search::{Board, Level};
use broodmate_core::uci::Session;

pub use book::OpeningBook;
pub use built_in::BuiltIn;
pub use position::Position;
pub use searcher::{AnyRecord, SearchRequest, Searcher};
pub use spelling::{is_transcript, split_obf};

use book::WithBook;
use lazy_smp::LazySmp;
use level::AtLevel;
use session::AnySession;
use twin::Twin;

/// Any [`Game`].
///
/// ```
/// let game = broodmate_model::SpeciesCatalogue::default().game("othello")?;
/// let start = game.start();
/// let next = start.play(start.parse_move("c4")?);
/// assert_eq!(next.to_string(), "8/8/8/3xo3/2xxx3/8/8/8 o 0 1");
/// assert_eq!(game.sides()[next.side_to_move().index()], "White");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy)]
pub struct AnyGame {
    constants: &'static Constants,
    rules: &'static dyn Erased,
}

/// The constants of a [`Game`].
struct Constants {
    name: &'static str,
    size: usize,
    sides: [&'static str; 2],
    move_examples: &'static str,
    dialect: Dialect,
}

impl AnyGame {
    /// The game `G`.
    pub const fn of<G: Game>() -> Self {
        let constants = &Constants {
            name: G::NAME,
            size: G::SIZE,
            sides: G::SIDES,
            move_examples: G::MOVE_EXAMPLES,
            dialect: G::DIALECT,
        };
        Self { constants, rules: &Typed::<G>(PhantomData) }
    }

    /// Chess. Other crates call this, as [`of`](Self::of) would compile the search again in each.
    #[inline(never)]
    pub fn chess() -> Self {
        Self::of::<Chess>()
    }

    /// Othello, likewise.
    #[inline(never)]
    pub fn othello() -> Self {
        Self::of::<broodmate_core::game::stones::Othello>()
    }

    /// The game's name on the command line.
    pub fn name(self) -> &'static str {
        self.constants.name
    }

    /// The number of squares along each edge of the board.
    pub fn size(self) -> usize {
        self.constants.size
    }

    /// What people call the first side and the second.
    pub fn sides(self) -> [&'static str; 2] {
        self.constants.sides
    }

    /// A move or two as people write them, to follow the word "like".
    pub fn move_examples(self) -> &'static str {
        self.constants.move_examples
    }

    /// The protocol dialect of the game's engines.
    pub fn dialect(self) -> Dialect {
        self.constants.dialect
    }

    /// The usual starting position.
    pub fn start(self) -> Position {
        self.rules.start()
    }

    /// Reads a FEN, or in Othello a line of `.obf`.
    pub fn parse(self, fen: &str) -> Result<Position> {
        self.rules.parse(&spelling::plain_fen(self, fen))
    }

    /// Reads a FEN whose castling rights are written in `notation`.
    pub fn parse_as(self, fen: &str, notation: Notation) -> Result<Position> {
        self.rules.parse_as(&spelling::plain_fen(self, fen), notation)
    }

    /// Up to `plies` random moves from the start, which do not end the game.
    pub fn random_opening(self, plies: usize, seed: Seed) -> Vec<Move> {
        self.start().extend_at_random(&[], plies, seed)
    }

    /// Whether this is the game `G`.
    pub fn is<G: Game>(self) -> bool {
        self.name() == G::NAME
    }

    /// A built-in player of this game.
    pub fn built_in(self, player: BuiltIn) -> Result<Searcher> {
        let error = || Error::new("this player knows only chess").help("name another, like greedy");
        self.rules.built_in(player).ok_or_else(error)
    }

    /// `searcher` as it plays on `board`: the same moves at the same speed.
    pub fn twin(self, searcher: &Searcher, board: &'static Board) -> Searcher {
        self.rules.twin(searcher, board)
    }

    /// `searcher` at `level`, with mistakes that `seed` varies.
    pub fn at_level(self, searcher: &Searcher, level: Level, seed: Seed) -> Searcher {
        if level.is_limited() {
            self.rules.at_level(searcher, level, seed)
        } else {
            searcher.clone()
        }
    }

    /// `searcher` with Lazy SMP on `threads`, and an opening book.
    pub fn engine(
        self,
        searcher: &Searcher,
        threads: usize,
        book: Option<Arc<dyn OpeningBook>>,
    ) -> Searcher {
        self.rules.engine(searcher, threads, book)
    }

    /// The engine's side of a protocol session, in the game's [`dialect`](Self::dialect).
    pub fn session(
        self,
        board: Option<&'static Board>,
        options: &'static [&'static str],
    ) -> Box<dyn AnySession> {
        self.rules.session(board, options)
    }
}

impl PartialEq for AnyGame {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl fmt::Display for AnyGame {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.name())
    }
}

impl fmt::Debug for AnyGame {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

/// The functions of a [`Game`] that take no position, with the type erased.
trait Erased: Sync {
    fn start(&self) -> Position;
    fn parse(&self, fen: &str) -> Result<Position>;
    fn parse_as(&self, fen: &str, notation: Notation) -> Result<Position>;
    fn built_in(&self, player: BuiltIn) -> Option<Searcher>;
    fn twin(&self, searcher: &Searcher, board: &'static Board) -> Searcher;
    fn at_level(&self, searcher: &Searcher, level: Level, seed: Seed) -> Searcher;
    fn engine(
        &self,
        searcher: &Searcher,
        threads: usize,
        book: Option<Arc<dyn OpeningBook>>,
    ) -> Searcher;
    fn session(
        &self,
        board: Option<&'static Board>,
        options: &'static [&'static str],
    ) -> Box<dyn AnySession>;
}

struct Typed<G>(PhantomData<G>);

impl<G: Game> Erased for Typed<G> {
    fn start(&self) -> Position {
        G::start().into()
    }

    fn parse(&self, fen: &str) -> Result<Position> {
        fen.parse::<G>().map(Position::from).map_err(Error::new)
    }

    fn parse_as(&self, fen: &str, notation: Notation) -> Result<Position> {
        G::parse_position(fen, notation).map(Position::from).map_err(Error::new)
    }

    fn built_in(&self, player: BuiltIn) -> Option<Searcher> {
        player.searcher::<G>()
    }

    fn twin(&self, searcher: &Searcher, board: &'static Board) -> Searcher {
        Searcher::new::<G>(Arc::new(Twin { player: searcher.of().clone(), board }))
    }

    fn at_level(&self, searcher: &Searcher, level: Level, seed: Seed) -> Searcher {
        Searcher::new::<G>(Arc::new(AtLevel { player: searcher.of().clone(), level, seed }))
    }

    fn engine(
        &self,
        searcher: &Searcher,
        threads: usize,
        book: Option<Arc<dyn OpeningBook>>,
    ) -> Searcher {
        let player = Arc::new(LazySmp { player: searcher.of().clone(), threads });
        Searcher::new::<G>(match book {
            Some(book) => Arc::new(WithBook { book, player }),
            None => player,
        })
    }

    fn session(
        &self,
        board: Option<&'static Board>,
        options: &'static [&'static str],
    ) -> Box<dyn AnySession> {
        Box::new(match board {
            Some(board) => Session::<G>::on_board(board, options),
            None => Session::new(options),
        })
    }
}
