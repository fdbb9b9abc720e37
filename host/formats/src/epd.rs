//! Files with one FEN or EPD record a line.

use broodmate_base::{Error, Lines, Result};
use broodmate_model::{AnyGame, Position, SpeciesCatalogue, split_obf};

use crate::skipped::Skipped;

/// Whether a line starts like a FEN, or like a line of `.obf`.
pub fn may_be_position(line: &str) -> bool {
    line.split_whitespace().next().is_some_and(|board| board.contains('/'))
        || split_obf(line).is_some()
}

/// The game that the current line is a record of, if it is of any. Fails if it fits several.
pub fn game_of(lines: &Lines, catalogue: &SpeciesCatalogue) -> Result<Option<AnyGame>> {
    let fens =
        catalogue.games().into_iter().map(|game| fen_of(lines.line().trim(), fields_of(game)));
    let found = fens.map(|fen| catalogue.game_of_fen(&fen)).find_map(Result::transpose);
    found.transpose().map_err(|error| error.at(lines.location(lines.number())))
}

/// One line of a file.
pub struct Record {
    /// The position, in which the game is not over.
    pub position: Position,
    /// The line's number, from 1.
    pub line: usize,
    /// The line.
    text: String,
}

impl Record {
    /// The operands of the EPD operation `opcode`, such as the moves of `bm`. Quotes are removed.
    pub fn operands(&self, opcode: &str) -> Option<Vec<&str>> {
        // Quoted strings are the odd pieces.
        let words = self.text.split('"').enumerate().flat_map(|(index, piece)| match index % 2 {
            1 => vec![piece],
            _ => piece.split_inclusive(';').flat_map(words_of).collect(),
        });
        let words: Vec<&str> = words.skip(fields_of(self.position.game())).collect();
        words.split(|&word| word == ";").find_map(|operation| {
            // The counters of a whole FEN may come before the first opcode.
            let start = operation.iter().position(|word| word.starts_with(char::is_alphabetic))?;
            operation[start].eq_ignore_ascii_case(opcode).then(|| operation[start + 1..].into())
        })
    }

    /// The moves of an `.obf` line, each with its exact score, as in `G8:+18;`.
    pub fn scored_moves(&self) -> impl Iterator<Item = (&str, i8)> {
        let entries = self.text.split(';').skip(1).filter(|_| split_obf(&self.text).is_some());
        entries.filter_map(|entry| {
            entry
                .split_once(':')
                .and_then(|(mv, score)| Some((mv.trim(), score.trim().parse().ok()?)))
        })
    }
}

/// The words of `text`, and any `;` that ends it.
fn words_of(text: &str) -> impl Iterator<Item = &str> {
    let words = text.trim_end_matches(';').split([' ', '\t', ',']).filter(|word| !word.is_empty());
    words.chain(text.ends_with(';').then_some(";"))
}

/// The fields of a FEN before its two counters.
fn fields_of(game: AnyGame) -> usize {
    game.start().to_string().split(' ').count().saturating_sub(2)
}

/// Passes each record to `visit`. A title, blank lines and `#` lines are passed over. A line that
/// cannot be read, or that `visit` refuses, is skipped with a warning. Returns how many were.
pub fn each_record(
    game: AnyGame,
    mut lines: Lines,
    warn: &dyn Fn(String),
    mut visit: impl FnMut(Record) -> Result<()>,
) -> Result<u64> {
    lines.skip_title(may_be_position)?;
    let (mut skipped, mut has_any, fields) = (Skipped::new("line", warn), false, fields_of(game));
    while lines.advance()? {
        if !lines.content().is_empty() {
            let (text, line) = (lines.line().trim().to_owned(), lines.number());
            match position(game, &text, fields)
                .and_then(|position| visit(Record { position, line, text }))
            {
                Ok(()) => has_any = true,
                Err(error) => skipped.add(error.at(lines.location(line))),
            }
        }
    }
    if !has_any {
        let error = Error::new(format!("there is no usable position of {game} in this file"));
        return Err(error
            .at(lines.name())
            .help("give one FEN or EPD record on each line, or another --game"));
    }
    Ok(skipped.count)
}

/// Reads every position, as [`each_record`] does.
pub fn read(game: AnyGame, lines: Lines, warn: &dyn Fn(String)) -> Result<Vec<Position>> {
    let mut positions = Vec::new();
    each_record(game, lines, warn, |record| {
        positions.push(record.position);
        Ok(())
    })?;
    Ok(positions)
}

/// The position of one record, in which the game may be over.
pub fn parse(game: AnyGame, record: &str) -> Result<Position> {
    game.parse(&fen_of(record, fields_of(game)))
}

fn position(game: AnyGame, record: &str, fields: usize) -> Result<Position> {
    let help = "correct this line or remove it; each line holds one FEN or EPD record";
    let position = game.parse(&fen_of(record, fields)).map_err(|error| error.help(help))?;
    match position.verdict() {
        Some(verdict) => {
            Err(Error::new(format!("this game is over ({})", verdict.reason)).help(help))
        }
        None => Ok(position),
    }
}

/// The FEN of a record with `fields` fields before its move counters. Of the EPD operations, only
/// `hmvc` and `fmvn` are used.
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
