//! The result that a game counts with.

use broodmate_base::{Error, Result};

use super::raw_game::{GameResult, RawGame};
use super::replay::Mainline;

impl RawGame {
    /// The result, which is never unknown. Fails if it is missing or contradicted.
    pub fn played_result(&self, _line: &Mainline) -> Result<GameResult> {
        let tagged = self.tag("Result").and_then(|text| GameResult::parse(text.trim()));
        match (tagged.unwrap_or(GameResult::Unknown), self.result()) {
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
}
