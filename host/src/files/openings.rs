//! Lists of starting positions: one FEN or EPD record a line.

use broodmate_core::game::Game;

use super::Text;
use crate::{Error, Result};

/// Reads every position. Blank lines, `#` lines and EPD operations are passed over.
pub fn read<G: Game>(text: &Text) -> Result<Vec<G>> {
    let mut positions = Vec::new();
    for (number, line) in text.lines() {
        let record = line.split(';').next().unwrap_or_default().trim();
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
    // A FEN's fields after the fourth are counters; an EPD operation starts with a letter.
    let in_fen =
        |(place, field): &(usize, &str)| *place < 4 || !field.starts_with(char::is_alphabetic);
    let fields: Vec<&str> =
        record.split_whitespace().enumerate().take_while(in_fen).map(|(_, field)| field).collect();
    let mend = "correct this line or remove it; each line holds one FEN or EPD record";
    let position: G = fields.join(" ").parse().map_err(|error| Error::new(error).mend(mend))?;
    match position.verdict() {
        Some(verdict) => {
            Err(Error::new(format!("this game is over ({})", verdict.reason)).mend(mend))
        }
        None => Ok(position),
    }
}
