//! Games whose type is known only at run time.
//!
//! Every command goes through these, so it is compiled once, and works for any game in the
//! catalogue. Only the search is compiled for each.

mod position;
mod session;
mod thinker;

use std::fmt;
use std::marker::PhantomData;

use broodmate_core::game::{Dialect, Game};
use broodmate_core::search::Board;
use broodmate_core::uci::Session;

pub use position::Position;
pub(crate) use session::AnySession;
pub(crate) use thinker::{AnyRecord, Question, Thinker};

use crate::files::pgn::{Line, Reading, Sheet};
use crate::players::AnyPlayer;
use crate::{Error, Result};

/// Any [`Game`].
///
/// ```
/// let game = broodmate::Catalogue::default().game("othello")?;
/// let start = game.start();
/// let next = start.play(start.parse_move("c4")?);
/// assert_eq!(next.to_string(), "8/8/8/3xo3/2xxx3/8/8/8 o 0 1");
/// assert_eq!(game.sides()[next.side_to_move().index()], "White");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy)]
pub struct AnyGame {
    facts: &'static Facts,
    rules: &'static dyn Erased,
}

/// The constants of a [`Game`].
struct Facts {
    name: &'static str,
    size: usize,
    sides: [&'static str; 2],
    move_examples: &'static str,
    dialect: Dialect,
}

impl AnyGame {
    /// The game `G`.
    pub const fn of<G: Game>() -> Self {
        let facts = &Facts {
            name: G::NAME,
            size: G::SIZE,
            sides: G::SIDES,
            move_examples: G::MOVE_EXAMPLES,
            dialect: G::DIALECT,
        };
        Self { facts, rules: &Typed::<G>(PhantomData) }
    }

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        self.facts.name
    }

    /// The squares along each edge of its board.
    pub fn size(self) -> usize {
        self.facts.size
    }

    /// What people call the first side and the second.
    pub fn sides(self) -> [&'static str; 2] {
        self.facts.sides
    }

    /// A move or two as people write them, to follow the word "like".
    pub fn move_examples(self) -> &'static str {
        self.facts.move_examples
    }

    /// What its engines speak.
    pub fn dialect(self) -> Dialect {
        self.facts.dialect
    }

    /// The usual starting position.
    pub fn start(self) -> Position {
        self.rules.start()
    }

    /// Reads a FEN.
    pub fn parse(self, fen: &str) -> Result<Position> {
        self.rules.parse(fen)
    }

    /// Plays out what a sheet of PGN says.
    pub(crate) fn replay(self, sheet: &Sheet) -> Result<Reading<Line>> {
        self.rules.replay(sheet)
    }

    pub(crate) fn is<G: Game>(self) -> bool {
        self.name() == G::NAME
    }

    /// `player` as a player of this game, if it is one and can think in this process.
    pub(crate) fn thinker(self, player: &AnyPlayer) -> Result<Thinker> {
        self.rules.thinker(player)
    }

    /// An engine's end of a conversation in its [`dialect`](Self::dialect).
    pub(crate) fn session(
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

/// The functions of a [`Game`] that start from no position.
trait Erased: Sync {
    fn start(&self) -> Position;
    fn parse(&self, fen: &str) -> Result<Position>;
    fn replay(&self, sheet: &Sheet) -> Result<Reading<Line>>;
    fn thinker(&self, player: &AnyPlayer) -> Result<Thinker>;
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

    fn replay(&self, sheet: &Sheet) -> Result<Reading<Line>> {
        sheet.line::<G>()
    }

    fn thinker(&self, player: &AnyPlayer) -> Result<Thinker> {
        player.local::<G>().map(Thinker::new)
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
