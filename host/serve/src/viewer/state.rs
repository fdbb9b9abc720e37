//! A game in the form that the page sends and receives.

use broodmate_base::{Error, Result};
use broodmate_core::Side;
use broodmate_core::game::{Move, Notation, Verdict};
use broodmate_model::{AnyRecord, Position};
use broodmate_run::RunCatalogue;
use serde::{Deserialize, Serialize};

use crate::Site;
use crate::http::{HttpResult, Response};

const MAX_PLIES: usize = 6000;

#[derive(Serialize, Deserialize)]
pub(crate) struct GameState {
    pub(crate) game: String,
    /// A FEN, or `None` for the standard start.
    pub(crate) start: Option<String>,
    /// The moves, in coordinate notation.
    pub(crate) moves: Vec<String>,
    #[serde(default)]
    pub(crate) names: [String; 2],
    /// The result, which the position alone may not show.
    pub(crate) ending: Option<Ending>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Ending {
    /// 0 for the first side and 1 for the second.
    pub(crate) winner: Option<usize>,
    pub(crate) reason: String,
}

impl From<Verdict> for Ending {
    fn from(verdict: Verdict) -> Self {
        Self { winner: verdict.winner.map(Side::index), reason: verdict.reason.name().into() }
    }
}

/// A game with every position, so that the page can step through it.
#[derive(Serialize)]
pub(crate) struct ExpandedGame {
    #[serde(flatten)]
    state: GameState,
    /// The start, and the position after each move.
    frames: Vec<Frame>,
}

#[derive(Serialize)]
struct Frame {
    /// A FEN letter or a dot for each square, from the top left.
    board: String,
    turn: usize,
    /// The number of the move to come.
    number: usize,
    /// The move that led here, in standard notation.
    after: String,
}

impl Frame {
    fn of(position: &Position, after: String) -> Self {
        let squares = position.diagram().into_iter().flatten();
        let board = squares.map(|occupant| occupant.map_or('.', |piece| piece.letter)).collect();
        Self { board, turn: position.side_to_move().index(), number: position.ply() / 2 + 1, after }
    }
}

/// Replays a game, and returns every position of it.
pub(crate) fn show(site: &Site, state: GameState) -> HttpResult {
    Ok(Response::json(&state.expand(&site.catalogue)?))
}

/// A legal move in coordinates, from which the page can tell its squares.
pub(crate) fn coordinates(position: &Position, mv: Move) -> String {
    position.show_move(mv, position.engine_notation())
}

impl GameState {
    /// `moves` must be legal.
    pub(crate) fn new(
        start: &Position,
        moves: &[Move],
        names: [String; 2],
        ending: Option<Ending>,
    ) -> Self {
        let step = |position: &mut Position, &mv| {
            Some(coordinates(&std::mem::replace(position, position.play(mv)), mv))
        };
        let moves = moves.iter().scan(start.clone(), step).collect();
        Self {
            game: start.game().name().into(),
            start: Some(start.to_string()),
            moves,
            names,
            ending,
        }
    }

    /// Parses the start and the moves, and checks that they are legal.
    pub(crate) fn read(&self, catalogue: &RunCatalogue) -> Result<(Position, Vec<Move>)> {
        if self.moves.len() > MAX_PLIES {
            return Err(Error::new(format!("a game may have up to {MAX_PLIES} plies")));
        }
        let game = catalogue.game(&self.game)?;
        let start = self.start.as_ref().map_or(Ok(game.start()), |fen| game.parse(fen))?;
        let (mut position, mut moves) = (start.clone(), Vec::new());
        for text in &self.moves {
            let mv = position
                .parse_move(text)
                .map_err(|error| Error::new(format!("`{text:.24}` {error}")))?;
            position = position.play(mv);
            moves.push(mv);
        }
        Ok((start, moves))
    }

    pub(crate) fn record(&self, catalogue: &RunCatalogue) -> Result<AnyRecord> {
        self.read(catalogue).map(|(start, moves)| AnyRecord::new(&start, &moves))
    }

    pub(crate) fn expand(mut self, catalogue: &RunCatalogue) -> Result<ExpandedGame> {
        let (start, moves) = self.read(catalogue)?;
        let (mut record, mut frames) =
            (AnyRecord::new(&start, &[]), vec![Frame::of(&start, String::new())]);
        for mv in moves {
            let text = record.position().show_move(mv, Notation::Standard);
            record.play(mv);
            frames.push(Frame::of(record.position(), text));
        }
        self.ending = self.ending.or(record.verdict().map(Ending::from));
        Ok(ExpandedGame { state: self, frames })
    }
}
