//! The result that a game counts with.

use broodmate_base::{Error, Result};

use super::raw_game::{GameResult, RawGame};

/// The names of an opponent who does not exist.
const BYES: [&str; 3] = ["bye", "spielfrei", "exempt"];
/// The terminations of a game that was not played, if it has no moves.
const ABSENCES: [&str; 6] = ["abandoned", "forfeit", "default", "walkover", "bye", "no show"];

impl RawGame {
    /// The result, which is never unknown. Fails if it is missing or contradicted, or if the game was
    /// not played.
    pub fn played_result(&self) -> Result<GameResult> {
        if self.is_unplayed() {
            return Err(Error::new("it was not played"));
        }
        match (self.tagged_result(), self.result()) {
            (GameResult::Unknown, GameResult::Unknown) => {
                Err(Error::new("it has no result").help("end it with 1-0, 0-1 or 1/2-1/2"))
            }
            (GameResult::Unknown, result) | (result, GameResult::Unknown) => Ok(result),
            (tagged, marked) if tagged == marked => Ok(marked),
            (tagged, marked) => {
                let error =
                    Error::new(format!("its tag says {tagged}, but its moves end in {marked}"));
                Err(error.help("correct one of the two"))
            }
        }
    }

    fn is_unplayed(&self) -> bool {
        let is = |tag: &str, words: &[&str]| {
            let value =
                self.tag(tag).unwrap_or_default().trim_matches(|own: char| !own.is_alphanumeric());
            words.iter().any(|word| word.eq_ignore_ascii_case(value))
        };
        // Arbiters write a forfeit like `+/-`, `--+` or `1F-0F`.
        let result = self.tag("Result").unwrap_or_default().trim();
        let is_forfeit = result.contains(['+', 'F', 'f']) || ["-/-", "-:-"].contains(&result);
        is_forfeit
            || is("Termination", &["unplayed"])
            || is("White", &BYES)
            || is("Black", &BYES)
            || self.moves.is_empty() && is("Termination", &ABSENCES)
    }
}
