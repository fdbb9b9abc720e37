//! Lists of starting positions: one FEN or EPD record a line.

use broodmate_core::game::Game;

use super::Text;
use crate::{Error, Result};

/// Reads every position. Blank lines and `#` lines are passed over.
pub fn read<G: Game>(text: &Text) -> Result<Vec<G>> {
    let mut positions = Vec::new();
    for (number, line) in text.lines() {
        let record = line.trim();
        if !record.is_empty() && !record.starts_with('#') {
            positions.push(position(record).map_err(|error| error.at(text.place(number)))?);
        }
    }
    if positions.is_empty() {
        let error = Error::new("there is no position in this file").at(text.name());
        return Err(error.mend("give one FEN or EPD record on each line"));
    }
    Ok(positions)
}

fn position<G: Game>(record: &str) -> Result<G> {
    let mend = "correct this line or remove it; each line holds one FEN or EPD record";
    let position: G = fen_of(record).parse().map_err(|error| Error::new(error).mend(mend))?;
    match position.verdict() {
        Some(verdict) => {
            Err(Error::new(format!("this game is over ({})", verdict.reason)).mend(mend))
        }
        None => Ok(position),
    }
}

/// The FEN in a record. Of EPD's operations, only the move counters matter here.
fn fen_of(record: &str) -> String {
    let unquoted: String = record.split('"').step_by(2).collect();
    let spaced = unquoted.replace(';', " ; ");
    let words: Vec<&str> = spaced.split_whitespace().collect();
    let (board, rest) = words.split_at(words.len().min(4));
    let counters: Vec<&str> = rest
        .iter()
        .copied()
        .take_while(|word| !word.starts_with(|c: char| c == ';' || c.is_alphabetic()))
        .collect();
    let operand = |opcode, default| {
        rest.windows(2).find(|pair| pair[0] == opcode).map_or(default, |pair| pair[1])
    };
    let counters = if counters.is_empty() && board.len() == 4 {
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
            assert_eq!(fen_of(&format!("board w - -{rest}")), format!("board w - - {counters}"));
        }
    }
}
