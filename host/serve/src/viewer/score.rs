//! A game as the page holds it.

use broodmate_base::{Error, Result};
use broodmate_core::Side;
use broodmate_core::game::{Move, Notation, Verdict};
use broodmate_model::{AnyRecord, Position};
use broodmate_run::RunCatalogue;
use serde::{Deserialize, Serialize};

const MOST_PLIES: usize = 6000;

#[derive(Serialize, Deserialize)]
pub struct Score {
    pub game: String,
    /// A FEN, or nothing for the usual start.
    pub start: Option<String>,
    /// In coordinates.
    pub moves: Vec<String>,
    #[serde(default)]
    pub names: [String; 2],
    /// How it ended, where the board may not tell.
    pub ending: Option<Ending>,
}

#[derive(Serialize, Deserialize)]
pub struct Ending {
    /// 0 for the first side and 1 for the second.
    pub winner: Option<usize>,
    pub reason: String,
}

impl From<Verdict> for Ending {
    fn from(verdict: Verdict) -> Self {
        Self { winner: verdict.winner.map(Side::index), reason: verdict.reason.name().into() }
    }
}

/// A game with all that it takes to step through it.
#[derive(Serialize)]
pub struct Shown {
    #[serde(flatten)]
    score: Score,
    /// The start, and the position after each move.
    frames: Vec<Frame>,
}

#[derive(Serialize)]
struct Frame {
    /// A FEN's letter or a dot for each square, as a diagram is read.
    board: String,
    turn: usize,
    /// The number of the move to come.
    number: usize,
    /// The move that led here, as people write it.
    after: String,
}

impl Frame {
    fn of(position: &Position, after: String) -> Self {
        let squares = position.diagram().into_iter().flatten();
        let board = squares.map(|occupant| occupant.map_or('.', |own| own.letter)).collect();
        Self { board, turn: position.side_to_move().index(), number: position.ply() / 2 + 1, after }
    }
}

/// A legal move in coordinates, from which the page can tell its squares.
pub fn code(position: &Position, mv: Move) -> String {
    position.show_move(mv, position.engine_notation())
}

impl Score {
    /// Of moves that are legal.
    pub fn new(
        start: &Position,
        moves: &[Move],
        names: [String; 2],
        ending: Option<Ending>,
    ) -> Self {
        let step = |position: &mut Position, &mv| {
            Some(code(&std::mem::replace(position, position.play(mv)), mv))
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

    /// The start and the moves, if they are legal.
    pub fn read(&self, catalogue: &RunCatalogue) -> Result<(Position, Vec<Move>)> {
        if self.moves.len() > MOST_PLIES {
            return Err(Error::new(format!("a game may have up to {MOST_PLIES} plies")));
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

    pub fn record(&self, catalogue: &RunCatalogue) -> Result<AnyRecord> {
        self.read(catalogue).map(|(start, moves)| AnyRecord::new(&start, &moves))
    }

    pub fn show(mut self, catalogue: &RunCatalogue) -> Result<Shown> {
        let (start, moves) = self.read(catalogue)?;
        let (mut record, mut frames) =
            (AnyRecord::new(&start, &[]), vec![Frame::of(&start, String::new())]);
        for mv in moves {
            let text = record.position().show_move(mv, Notation::Standard);
            record.play(mv);
            frames.push(Frame::of(record.position(), text));
        }
        self.ending = self.ending.or(record.verdict().map(Ending::from));
        Ok(Shown { score: self, frames })
    }
}
