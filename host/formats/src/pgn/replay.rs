//! Checks a [`RawGame`]'s moves against the rules.

use broodmate_base::{Error, Result};
use broodmate_core::game::{Move, MoveError, Notation};
use broodmate_model::{AnyGame, Position};

use super::raw_game::{End, RawGame};
use super::tokens::is_null;

/// The result of [`RawGame::replay`].
pub enum Replayed {
    /// A legal game.
    Game(Mainline),
    /// A well-formed game that these rules cannot play, with a warning that says why.
    Skipped(String),
}

/// A legal game. Its moves match those of its [`RawGame`] by index.
pub struct Mainline {
    /// The starting position.
    pub start: Position,
    /// The moves. `None` is a null move.
    pub moves: Vec<Option<Move>>,
    /// The final position.
    pub end: Position,
}

impl Mainline {
    /// Its moves, without the null moves.
    pub fn real_moves(&self) -> Vec<Move> {
        self.moves.iter().flatten().copied().collect()
    }

    /// The start, and the position after each move.
    pub fn positions(&self) -> Vec<Position> {
        let play = |position: &mut Position, mv: &Option<Move>| {
            *position = mv.map_or_else(|| position.null_move(), |mv| Some(position.play(mv)))?;
            Some(position.clone())
        };
        let later = self.moves.iter().scan(self.start.clone(), play);
        std::iter::once(self.start.clone()).chain(later).collect()
    }
}

impl RawGame {
    /// Plays the main line. In a truncated game, a partly written last move is dropped.
    pub fn replay(&self, game: AnyGame) -> Result<Replayed> {
        let skip =
            |line, why| Ok(Replayed::Skipped(format!("{}: skipped {why}", self.location(line))));
        let variant = self.tag("Variant").unwrap_or_default();
        let Some(notation) = notation_of(game, variant) else {
            return skip(self.line, format!("a game of {variant}"));
        };
        let start = self.start(game, notation)?;
        let (mut position, mut moves) = (start.clone(), Vec::with_capacity(self.moves.len()));
        let mut texts = self.moves.iter().map(|written| &*written.text);
        loop {
            let error;
            (position, error) = position.parse_and_play(&mut texts, &mut moves);
            let Some(error) = error else { break };
            let written = &self.moves[moves.len()];
            let may_be_truncated = self.end == End::CutOff && moves.len() + 1 == self.moves.len();
            if is_null(&written.text) {
                let Some(next) = position.null_move() else {
                    return skip(
                        written.line,
                        "a game with a null move that cannot be played".into(),
                    );
                };
                position = next;
                moves.push(None);
            } else if may_be_truncated
                && matches!(error, MoveError::Unreadable | MoveError::Ambiguous)
            {
                break;
            } else {
                let (number, error) =
                    (position.ply() / 2 + 1, error.with_examples(game.move_examples()));
                let error = Error::new(format!("move {number}, `{:.24}`, {error}", written.text));
                let help = format!("correct it or remove the game; the position is {position}");
                return Err(error.at(self.location(written.line)).help(help));
            }
        }
        Ok(Replayed::Game(Mainline { start, moves, end: position }))
    }

    fn start(&self, game: AnyGame, notation: Notation) -> Result<Position> {
        let Some(fen) = self.find_tag("FEN") else { return Ok(game.start()) };
        game.parse_as(&fen.value, notation).map_err(|error| {
            error.at(self.location(fen.line)).help("correct this FEN, or remove the game")
        })
    }
}

/// How to read the FEN of a `Variant`, if it is one of `game`.
fn notation_of(game: AnyGame, variant: &str) -> Option<Notation> {
    match &*variant.to_lowercase().replace([' ', '-'], "") {
        "" | "?" | "standard" | "normal" | "fromposition" => Some(Notation::Standard),
        "chess960" | "fischerandom" | "fischerrandom" | "frc" | "dfrc" => Some(Notation::Chess960),
        name => (name == game.name()).then_some(Notation::Standard),
    }
}
