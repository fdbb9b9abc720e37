//! Positions to learn from: lines of `FEN | score | result`, or the games of a PGN file.
//!
//! The score is in centipawns and the result is 1.0, 0.5 or 0.0, both from the first side's view.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::path::Path;

use broodmate_base::{Error, Lines, Result, plain_number};
use broodmate_core::Side;
use broodmate_core::game::Move;
use broodmate_model::{AnyGame, Outcome, Position};

use crate::epd::may_be_position;
use crate::pgn::{GameResult, LegalGames, Reader, may_start_games};
use crate::skipped::Skipped;

const FORM: &str = "write `FEN | score | result`, like `... w - - 0 1 | 35 | 0.5`";

/// A position and what came of it.
pub struct Example {
    /// The position.
    pub position: Position,
    /// Its score for the first side, in the file's own unit.
    pub score: Option<f32>,
    /// Who won its game.
    pub winner: Option<Side>,
}

/// Whether a position suits training: it is not in check, and the move played is quiet.
fn is_quiet(position: &Position, played: Move) -> bool {
    !position.in_check() && !position.is_noisy(played)
}

/// Writes a line for each quiet position of a game that has a score short of mate. `pawn` is the
/// score that counts as 100 centipawns. Returns the number of lines.
pub fn write(game: AnyGame, outcome: &Outcome, pawn: i32, out: &mut dyn Write) -> io::Result<u64> {
    let result = f32::from(outcome.verdict.half_points(Side::First)) / 2.0;
    let (mut position, mut lines) = (outcome.start_in(game), 0);
    for (&mv, score) in outcome.moves.iter().zip(&outcome.scores) {
        if let Some(score) =
            score.filter(|score| score.mate_in().is_none() && is_quiet(&position, mv))
        {
            writeln!(
                out,
                "{position} | {} | {result:.1}",
                i32::from(score.to_bits()) * 100 / pawn
            )?;
            lines += 1;
        }
        position = position.play(mv);
    }
    Ok(lines)
}

/// The examples of a file of any size, in its order. A bad line or game is skipped with a warning.
pub struct Examples<'a> {
    game: AnyGame,
    source: Source<'a>,
}

enum Source<'a> {
    Lines(Lines, Skipped<'a>),
    /// With the rest of the current game.
    Games(Box<LegalGames<'a>>, VecDeque<Example>),
}

impl<'a> Examples<'a> {
    /// Opens a file, whose first line tells its form.
    pub fn open(game: AnyGame, path: &Path, warn: &'a dyn Fn(String)) -> Result<Self> {
        Self::new(game, Lines::open(path)?, warn)
    }

    /// The same for `lines`.
    pub fn new(game: AnyGame, mut lines: Lines, warn: &'a dyn Fn(String)) -> Result<Self> {
        lines.skip_title(|line| may_start_games(line) || may_be_position(line))?;
        let source = if may_start_games(lines.content()) {
            Source::Games(LegalGames::new(Reader::new(lines), warn).into(), VecDeque::new())
        } else {
            Source::Lines(lines, Skipped::new("line", warn))
        };
        Ok(Self { game, source })
    }

    /// The lines or the games that have been skipped.
    pub fn skipped(&self) -> u64 {
        match &self.source {
            Source::Lines(_, skipped) => skipped.count,
            Source::Games(games, _) => games.skipped(),
        }
    }

    /// The next example, unless the file has ended.
    pub fn next_example(&mut self) -> Result<Option<Example>> {
        match &mut self.source {
            Source::Lines(lines, skipped) => {
                while lines.advance()? {
                    if !lines.content().is_empty() {
                        match parse_line(self.game, lines.content()) {
                            Ok(example) => return Ok(Some(example)),
                            Err(error) => skipped.add(error.at(lines.location(lines.number()))),
                        }
                    }
                }
                Ok(None)
            }
            Source::Games(games, waiting) => {
                while waiting.is_empty()
                    && let Some((raw_game, line)) = games.next_game(self.game)?
                {
                    let winner = match raw_game.played_result() {
                        Ok(GameResult::Win(side)) => Some(side),
                        Ok(_) => None,
                        Err(error) => {
                            games.reject(&raw_game, error);
                            continue;
                        }
                    };
                    for (position, mv) in line.positions().into_iter().zip(line.moves) {
                        if mv.is_some_and(|mv| is_quiet(&position, mv)) {
                            waiting.push_back(Example { position, score: None, winner });
                        }
                    }
                }
                Ok(waiting.pop_front())
            }
        }
    }
}

fn parse_line(game: AnyGame, line: &str) -> Result<Example> {
    let separator = ['|', '\t', ';'].into_iter().find(|&separator| line.contains(separator));
    let fields = line.split(separator.unwrap_or(',')).map(|field| field.trim().trim_matches('"'));
    let [fen, score, result] = fields.filter(|field| !field.is_empty()).collect::<Vec<_>>()[..]
    else {
        return Err(Error::new("it does not have three fields").help(FORM));
    };
    let number = |text| plain_number(text).parse().ok().filter(|number: &f32| number.is_finite());
    let score = number(score)
        .ok_or_else(|| Error::new(format!("the score `{score:.20}` is not a number")).help(FORM))?;
    let winner = match (number(result), GameResult::parse(result)) {
        (Some(1.0), _) => Some(Side::First),
        (Some(0.0), _) => Some(Side::Second),
        (Some(0.5), _) | (_, Some(GameResult::Draw)) => None,
        (_, Some(GameResult::Win(side))) => Some(side),
        _ => {
            return Err(
                Error::new(format!("the result `{result:.20}` is not 1, 0.5 or 0")).help(FORM)
            );
        }
    };
    Ok(Example {
        position: game.parse(fen).map_err(|error| error.help(FORM))?,
        score: Some(score),
        winner,
    })
}
