//! Files of openings: games in PGN, or one FEN or EPD record a line.

use std::path::Path;

use broodmate_core::game::Move;

use super::Lines;
use super::pgn::may_start_games;
use super::pgn::{Line, Sieve, nothing_usable};
use crate::game::AnyRecord;
use crate::{AnyGame, Error, Position, Result};

/// A start, and the moves that are played for the players. They leave the game unfinished.
#[derive(Clone)]
pub struct Opening {
    pub start: Position,
    pub moves: Vec<Move>,
}

/// Reads a file of either kind. Of a game it takes up to `plies` moves.
pub fn from_file(
    game: AnyGame,
    path: &Path,
    plies: usize,
    warn: &dyn Fn(String),
) -> Result<Vec<Opening>> {
    if !is_pgn(path)? {
        let starts = read(game, Lines::open(path)?)?.into_iter();
        return Ok(starts.map(|start| Opening { start, moves: Vec::new() }).collect());
    }
    let (mut games, mut openings) = (Sieve::open(path, warn)?, Vec::new());
    while let Some((sheet, Line { start, moves, .. })) = games.next_game(game)? {
        let mut record = AnyRecord::new(&start, &[]);
        if let Some(verdict) = record.verdict() {
            let error = Error::new(format!("it is over at its start ({})", verdict.reason));
            games.reject(&sheet, error.mend("remove it"));
            continue;
        }
        let moves = moves.into_iter().take(plies).map_while(|mv| {
            record.play(mv?);
            mv.filter(|_| record.verdict().is_none())
        });
        openings.push(Opening { start, moves: moves.collect() });
    }
    if openings.is_empty() { Err(nothing_usable(game, &[path])) } else { Ok(openings) }
}

/// Goes by the name, or else by how the text starts. A pipe can be read only once.
fn is_pgn(path: &Path) -> Result<bool> {
    let is_named_so = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("pgn"));
    if is_named_so || !path.is_file() {
        return Ok(is_named_so);
    }
    let mut lines = Lines::open(path)?;
    lines.skip_title(|line| may_start_games(line) || may_be_position(line))?;
    Ok(may_start_games(lines.content()))
}

fn may_be_position(line: &str) -> bool {
    line.split_whitespace().next().is_some_and(|board| board.contains('/'))
}

/// Reads every position. A title, blank lines and `#` lines are passed over.
pub fn read(game: AnyGame, mut lines: Lines) -> Result<Vec<Position>> {
    lines.skip_title(may_be_position)?;
    let mut positions = Vec::new();
    while lines.advance()? {
        if !lines.content().is_empty() {
            let place = |error: Error| error.at(lines.place(lines.number()));
            positions.push(position(game, lines.line().trim()).map_err(place)?);
        }
    }
    if positions.is_empty() {
        let error = Error::new("there is no position in this file").at(lines.name());
        return Err(error.mend("give one FEN or EPD record on each line"));
    }
    Ok(positions)
}

fn position(game: AnyGame, record: &str) -> Result<Position> {
    let mend = "correct this line or remove it; each line holds one FEN or EPD record";
    // Every FEN ends in two counters.
    let fields = game.start().to_string().split(' ').count().saturating_sub(2);
    let position = game.parse(&fen_of(record, fields)).map_err(|error| error.mend(mend))?;
    match position.verdict() {
        Some(verdict) => {
            Err(Error::new(format!("this game is over ({})", verdict.reason)).mend(mend))
        }
        None => Ok(position),
    }
}

/// The FEN in a record, which has so many `fields` before its counters. Of EPD's operations, only the move counters matter here.
fn fen_of(record: &str, fields: usize) -> String {
    let unquoted: String = record.split('"').step_by(2).collect();
    let spaced = unquoted.replace(';', " ; ");
    let words: Vec<&str> = spaced.split_whitespace().collect();
    let (board, rest) = words.split_at(words.len().min(fields));
    let counters: Vec<&str> = rest
        .iter()
        .copied()
        .take_while(|word| !word.starts_with(|c: char| c == ';' || c.is_alphabetic()))
        .collect();
    let operand = |opcode, default| {
        rest.windows(2).find(|pair| pair[0] == opcode).map_or(default, |pair| pair[1])
    };
    let counters = if counters.is_empty() && board.len() == fields {
        vec![operand("hmvc", "0"), operand("fmvn", "1")]
    } else {
        counters
    };
    [board, &counters].concat().join(" ")
}

#[cfg(test)]
mod tests {
    use super::fen_of;

    #[test]
    fn counters_come_from_the_fen_or_from_operations() {
        for (rest, counters) in [
            ("", "0 1"),
            (" 7 9", "7 9"),
            (" 7 9;D1 20", "7 9"),
            (" bm Ra8#; c0 \"hmvc 3; easy\"; hmvc 12; fmvn 30;", "12 30"),
        ] {
            assert_eq!(fen_of(&format!("board w - -{rest}"), 4), format!("board w - - {counters}"));
        }
    }
}
