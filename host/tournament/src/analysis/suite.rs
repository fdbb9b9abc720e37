//! The problems of a test suite in EPD.

use broodmate_base::{Error, Lines, Result};
use broodmate_core::game::Move;
use broodmate_formats::epd::{self, Record};
use broodmate_model::{AnyGame, Position};

use super::Finding;

/// A position, and what a player must find in it.
pub struct Problem {
    /// Its `id`, or else its line.
    pub name: String,
    /// The position.
    pub position: Position,
    /// The moves of `bm`. If there are any, one must be played.
    pub best: Vec<Move>,
    /// The moves of `am`, none of which may be played.
    pub avoided: Vec<Move>,
    /// From `dm N` or `bm #N`: a mate in at most this many moves must be announced. If it is
    /// negative, the side to move must see that it is mated.
    pub mate_in: Option<i32>,
    /// From a line of `.obf`: the exact margin, which must be the score in whole points.
    pub margin: Option<i8>,
}

impl Problem {
    /// Reads the problems of a file. Also returns the number of lines that were skipped.
    pub fn read(game: AnyGame, lines: Lines, warn: &dyn Fn(String)) -> Result<(Vec<Self>, u64)> {
        let mut problems = Vec::new();
        let skipped = epd::each_record(game, lines, warn, |record| {
            problems.push(Self::of(record)?);
            Ok(())
        })?;
        Ok((problems, skipped))
    }

    fn of(record: Record) -> Result<Self> {
        let operands = |opcode| record.operands(opcode).unwrap_or_default();
        let (mates, mut best): (Vec<_>, _) =
            operands("bm").into_iter().partition(|word| word.starts_with('#'));
        let top = record.scored_moves().map(|(_, score)| score).max();
        best.extend(
            record.scored_moves().filter(|&(_, score)| Some(score) == top).map(|(mv, _)| mv),
        );
        let moves = |texts: Vec<&str>| -> Result<Vec<Move>> {
            let read = |text: &str| {
                record.position.read_move(text).map_err(|error| {
                    let error = error.with_examples(record.position.game().move_examples());
                    Error::new(format!("`{text:.24}` {error}")).help("correct the move")
                })
            };
            texts.into_iter().map(read).collect()
        };
        let mate = mates.into_iter().chain(operands("dm")).next().map(|text| {
            let moves = text.trim_start_matches('#').parse().ok().filter(|&moves| moves != 0);
            moves.ok_or_else(|| {
                Error::new(format!("`{text:.24}` is no mate")).help("write it like `dm 3;`")
            })
        });
        let (best, avoided, mate_in) = (moves(best)?, moves(operands("am"))?, mate.transpose()?);
        if best.is_empty() && avoided.is_empty() && mate_in.is_none() {
            return Err(
                Error::new("it asks for nothing").help("add `bm MOVE;`, `am MOVE;` or `dm N;`")
            );
        }
        let id = record.operands("id").map(|words| words.join(" ").replace(char::is_control, " "));
        let name = id.unwrap_or_else(|| format!("line {}", record.line));
        Ok(Self { name, position: record.position, best, avoided, mate_in, margin: top })
    }

    /// Whether `finding` meets all that is asked.
    pub fn is_solved_by(&self, finding: &Finding) -> bool {
        let sign = self.position.side_to_move().sign();
        let found = finding.score.and_then(|score| score.mate_in()).map(|moves| moves * sign);
        let score = finding.score.map(|score| i32::from(score.to_bits()) * sign);
        let sees_mate = |wanted: i32| {
            found.is_some_and(
                |found| if wanted > 0 { (1..=wanted).contains(&found) } else { found < 0 },
            )
        };
        finding.line.first().is_some_and(|mv| {
            (self.best.is_empty() || self.best.contains(mv)) && !self.avoided.contains(mv)
        }) && self.mate_in.is_none_or(sees_mate)
            && self.margin.is_none_or(|margin| score == Some(100 * i32::from(margin)))
    }
}
