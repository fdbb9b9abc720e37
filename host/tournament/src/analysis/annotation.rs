//! Annotating a game with scores, better moves and mistakes.

use std::io::{self, Write};

use broodmate_base::Result;
use broodmate_core::game::Move;
use broodmate_core::search::Score;
use broodmate_formats::pgn::{self, Mainline, RawGame};
use broodmate_model::Position;
use broodmate_play::Opening;
use serde::Serialize;

use super::{Analyst, Finding};

/// The score at which the odds are e to 1, in centipawns. This and the thresholds are Lichess's.
const SCORE_SCALE: f64 = 271.6;
const MAX_VARIATION_PLIES: usize = 8;

/// How bad a move is, by the share of a point that it is expected to cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Mistake {
    /// 5% or more: `?!`.
    Inaccuracy,
    /// 10% or more: `?`.
    Mistake,
    /// 15% or more: `??`.
    Blunder,
}

/// A move, and what the analysis says of it.
pub struct AnnotatedMove {
    /// The position before it.
    pub position: Position,
    /// The move; `None` is a null move.
    pub played: Option<Move>,
    /// The search of the position before it.
    pub before: Finding,
    /// The score after it, for the first side.
    pub score: Option<Score>,
}

impl AnnotatedMove {
    /// Its kind of mistake, if it is one.
    pub fn mistake(&self) -> Option<Mistake> {
        let sign = f64::from(self.position.side_to_move().sign());
        let expected =
            |score: Score| 1.0 / (1.0 + (-sign * f64::from(score.to_bits()) / SCORE_SCALE).exp());
        self.played.zip(self.before.line.first()).filter(|(played, best)| played != *best)?;
        match expected(self.before.score?) - expected(self.score?) {
            0.15.. => Some(Mistake::Blunder),
            0.10.. => Some(Mistake::Mistake),
            0.05.. => Some(Mistake::Inaccuracy),
            _ => None,
        }
    }

    /// What follows the move in PGN: a glyph, the score, and after a mistake a better line.
    fn comment(&self) -> Vec<String> {
        let mistake = self.mistake();
        let glyph = mistake.map(|mistake| ["$6", "$2", "$4"][mistake as usize].to_owned());
        let score = self.score.and_then(|score| match score.mate_in() {
            Some(0) => None,
            Some(moves) => Some(format!("#{moves}")),
            None => Some(format!("{:.2}", f64::from(score.to_bits()) / 100.0)),
        });
        let mut words = Vec::from_iter(
            glyph.into_iter().chain(score.map(|own| format!("{{ [%eval {own}] }}"))),
        );
        if mistake.is_some() {
            let better = &self.before.line[..self.before.line.len().min(MAX_VARIATION_PLIES)];
            let better = pgn::movetext(&self.position, better, |_, _| Vec::new());
            words.extend(["(".into()].into_iter().chain(better).chain([")".into()]));
        }
        words
    }
}

/// A game whose positions have all been searched.
pub struct AnnotatedGame {
    /// The game as it was read.
    pub raw_game: RawGame,
    /// Its main line.
    pub moves: Vec<AnnotatedMove>,
    start: Position,
}

impl Analyst {
    /// Searches each position of a game, and calls `on_search` after each. Returns `None` if stopped.
    pub fn annotate(
        &mut self,
        raw_game: RawGame,
        line: &Mainline,
        mut on_search: impl FnMut(),
    ) -> Result<Option<AnnotatedGame>> {
        let (positions, mut findings) = (line.positions(), Vec::new());
        // A search needs the moves that a repetition can go back to, but none before a null move.
        let history = |ply: usize| {
            let earlier = line.moves[..ply].iter().rev().take(positions[ply].reversible_plies());
            let first = ply - earlier.take_while(|mv| mv.is_some()).count();
            let moves = line.moves[first..ply].iter().flatten().copied().collect();
            Opening { start: positions[first].clone(), moves }
        };
        let is_whole = self.search((0..positions.len()).map(history), |finding| {
            findings.push(finding);
            on_search();
            Ok(())
        })?;
        let moves = findings.windows(2).zip(positions).zip(&line.moves).map(
            |((pair, position), &played)| AnnotatedMove {
                position,
                played,
                before: pair[0].clone(),
                score: pair[1].score,
            },
        );
        Ok(is_whole.then(|| AnnotatedGame {
            raw_game,
            moves: moves.collect(),
            start: line.start.clone(),
        }))
    }
}

impl AnnotatedGame {
    /// Writes it in PGN, with its own tags and with `annotator` as its `Annotator`.
    pub fn write(&self, annotator: &str, out: &mut dyn Write) -> io::Result<()> {
        for tag in
            self.raw_game.tags.iter().filter(|tag| !tag.name.eq_ignore_ascii_case("Annotator"))
        {
            pgn::write_tag(&tag.name, &tag.value, out)?;
        }
        pgn::write_tag("Annotator", annotator, out)?;
        let mut words = Vec::new();
        for own in &self.moves {
            match own.played {
                Some(mv) => words.extend(pgn::movetext(&own.position, &[mv], |_, _| own.comment())),
                None => words.push("--".into()),
            }
        }
        words.push(self.raw_game.result().to_string());
        pgn::write_movetext(self.start.game(), &words, out)
    }
}
