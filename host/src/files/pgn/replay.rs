//! Playing out what a sheet says.

use broodmate_core::game::{Game, Move, MoveError, Notation};

use super::sheet::{End, Sheet};
use super::tokens::is_null;
use crate::{Error, Position, Result};

/// What a sheet turns out to hold.
pub enum Reading<T> {
    Game(T),
    /// A sound game that these rules cannot play, with a warning that says why.
    Skipped(String),
}

/// A legal game. Its `n`th move is the `n`th of its sheet.
pub struct Replay<G> {
    /// The start, and the position after each move.
    pub positions: Vec<G>,
    /// None is a null move.
    pub moves: Vec<Option<Move>>,
}

/// A legal game of any kind, without the positions between its ends.
pub struct Line {
    pub start: Position,
    /// None is a null move.
    pub moves: Vec<Option<Move>>,
    pub end: Position,
}

impl Sheet {
    /// The same as [`replay`](Self::replay), for callers that do not know `G`.
    pub fn line<G: Game>(&self) -> Result<Reading<Line>> {
        Ok(match self.replay::<G>()? {
            Reading::Game(Replay { positions, moves }) => {
                let [start, end] = [0, moves.len()].map(|ply| positions[ply].into());
                Reading::Game(Line { start, moves, end })
            }
            Reading::Skipped(warning) => Reading::Skipped(warning),
        })
    }

    /// Plays the main line, less half a move at the end of a game that is cut off.
    pub fn replay<G: Game>(&self) -> Result<Reading<Replay<G>>> {
        let skip = |line, why| Ok(Reading::Skipped(format!("{}: skipped {why}", self.place(line))));
        let variant = self.tag("Variant").unwrap_or_default();
        let Some(notation) = notation_of::<G>(variant) else {
            return skip(self.line, format!("a game of {variant}"));
        };
        let mut position = self.start::<G>(notation)?;
        let plies = self.moves.len();
        let mut replay =
            Replay { positions: Vec::with_capacity(plies + 1), moves: Vec::with_capacity(plies) };
        replay.positions.push(position);
        for (count, written) in (1..).zip(&self.moves) {
            let may_be_half = self.end == End::CutOff && count == plies;
            let (mv, next) = match position.parse_move(&written.text) {
                Ok(mv) => (Some(mv), Some(position.play(mv))),
                Err(_) if is_null(&written.text) => (None, position.null_move()),
                Err(MoveError::Unreadable | MoveError::Ambiguous) if may_be_half => break,
                Err(error) => {
                    let (number, error) =
                        (position.ply() / 2 + 1, error.with_examples(G::MOVE_EXAMPLES));
                    let error =
                        Error::new(format!("move {number}, `{:.24}`, {error}", written.text));
                    let mend = format!("correct it or remove the game; the position is {position}");
                    return Err(error.at(self.place(written.line)).mend(mend));
                }
            };
            let Some(next) = next else {
                return skip(written.line, "a game with a null move that cannot be played".into());
            };
            position = next;
            replay.positions.push(next);
            replay.moves.push(mv);
        }
        Ok(Reading::Game(replay))
    }

    fn start<G: Game>(&self, notation: Notation) -> Result<G> {
        let Some(fen) = self.find_tag("FEN") else { return Ok(G::start()) };
        G::parse_position(&fen.value, notation).map_err(|error| {
            Error::new(error).at(self.place(fen.line)).mend("correct this FEN, or remove the game")
        })
    }
}

/// How to read the FEN of a `Variant`, if it is one of `G`.
fn notation_of<G: Game>(variant: &str) -> Option<Notation> {
    match &*variant.to_lowercase().replace([' ', '-'], "") {
        "" | "?" | "standard" | "normal" | "fromposition" => Some(Notation::Standard),
        "chess960" | "fischerandom" | "fischerrandom" | "frc" | "dfrc" => Some(Notation::Chess960),
        name => (name == G::NAME).then_some(Notation::Standard),
    }
}
