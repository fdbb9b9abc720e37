//! Positions and games in the form that the page sends and receives. `assets/types.d.ts` mirrors it.

use broodmate_base::{Error, Result};
use broodmate_core::Side;
use broodmate_core::game::{Move, Notation, Verdict};
use broodmate_model::{AnyRecord, Position};
use broodmate_run::RunCatalogue;
use serde::{Deserialize, Serialize};

pub(super) const MAX_PLIES: usize = 6000;

/// A position, with the moves that led to it.
#[derive(Deserialize)]
pub(super) struct Line {
    game: String,
    /// A FEN, or `None` for the standard start.
    start: Option<String>,
    moves: Vec<String>,
}

impl Line {
    /// Parses the start and the moves, and checks that they are legal.
    pub fn read(&self, catalogue: &RunCatalogue) -> Result<(Position, Vec<Move>)> {
        check_length(self.moves.len())?;
        let game = catalogue.game(&self.game)?;
        let start = self.start.as_ref().map_or(Ok(game.start()), |fen| game.parse(fen))?;
        let (mut position, mut moves) = (start.clone(), Vec::new());
        for text in &self.moves {
            position = position.play(*moves.push_mut(parse_move(&position, text)?));
        }
        Ok((start, moves))
    }

    pub fn record(&self, catalogue: &RunCatalogue) -> Result<AnyRecord> {
        self.read(catalogue).map(|(start, moves)| AnyRecord::new(&start, &moves))
    }
}

pub(super) fn check_length(plies: usize) -> Result<()> {
    let error = || Error::new(format!("a game may have up to {MAX_PLIES} plies"));
    (plies <= MAX_PLIES).then_some(()).ok_or_else(error)
}

pub(super) fn parse_move(position: &Position, text: &str) -> Result<Move> {
    position.parse_move(text).map_err(|error| Error::new(format!("`{text:.24}` {error}")))
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Ending {
    /// 0 for the first side and 1 for the second.
    pub winner: Option<usize>,
    pub reason: String,
}

impl From<Verdict> for Ending {
    fn from(verdict: Verdict) -> Self {
        Self { winner: verdict.winner.map(Side::index), reason: verdict.reason.name().into() }
    }
}

/// A position as it is drawn, and the move that led to it.
#[derive(Serialize)]
pub(super) struct Frame {
    code: String,
    also: Option<String>,
    text: String,
    fen: String,
    board: String,
    turn: usize,
    number: usize,
    check: bool,
    waiting_can_win: bool,
    pub ending: Option<Ending>,
}

impl Frame {
    /// Its ending is no repetition, as that needs the history.
    pub fn of(position: &Position) -> Self {
        let squares = position.diagram().into_iter().flatten();
        Self {
            code: String::new(),
            also: None,
            text: String::new(),
            fen: position.to_string(),
            board: squares.map(|occupant| occupant.map_or('.', |piece| piece.letter)).collect(),
            turn: position.side_to_move().index(),
            number: position.ply() / 2 + 1,
            check: position.in_check(),
            waiting_can_win: position.can_win(!position.side_to_move()),
            ending: position.verdict().map(Ending::from),
        }
    }

    /// The position after a legal move.
    pub fn after(position: &Position, mv: Move) -> Self {
        let code = position.show_move(mv, position.engine_notation());
        // Castling is the king's move to its square, or onto its rook.
        let forms =
            [Notation::Coordinates, Notation::Chess960].map(|own| position.show_move(mv, own));
        let also = forms.into_iter().find(|form| *form != code);
        let text = position.show_move(mv, Notation::Standard);
        Self { code, also, text, ..Self::of(&position.play(mv)) }
    }

    /// The frames of legal `moves` that are played in turn after `record`.
    pub fn line(mut record: AnyRecord, moves: &[Move]) -> Vec<Self> {
        let frame = |&mv: &Move| {
            let frame = Self::after(record.position(), mv);
            record.play(mv);
            Self { ending: record.verdict().map(Ending::from), ..frame }
        };
        moves.iter().map(frame).collect()
    }
}
