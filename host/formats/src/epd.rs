//! Files with one FEN or EPD record a line.

use broodmate_base::{Error, Lines, Result};
use broodmate_model::{AnyGame, Position};

/// Whether a line starts like a FEN.
pub fn may_be_position(line: &str) -> bool {
    line.split_whitespace().next().is_some_and(|board| board.contains('/'))
}

/// Reads every position. A title, blank lines and `#` lines are skipped.
pub fn read(game: AnyGame, mut lines: Lines) -> Result<Vec<Position>> {
    lines.skip_title(may_be_position)?;
    let mut positions = Vec::new();
    while lines.advance()? {
        if !lines.content().is_empty() {
            let locate = |error: Error| error.at(lines.location(lines.number()));
            positions.push(position(game, lines.line().trim()).map_err(locate)?);
        }
    }
    if positions.is_empty() {
        let error = Error::new("there is no position in this file").at(lines.name());
        return Err(error.help("give one FEN or EPD record on each line"));
    }
    Ok(positions)
}

fn position(game: AnyGame, record: &str) -> Result<Position> {
    let help = "correct this line or remove it; each line holds one FEN or EPD record";
    // Every FEN ends in two counters.
    let fields = game.start().to_string().split(' ').count().saturating_sub(2);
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
