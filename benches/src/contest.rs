//! A match, played by the program.

use std::fmt;
use std::path::Path;

use serde_json::Value;

use crate::{output, program};

/// The result of a match, for its first player.
pub struct Contest(Value);

impl Contest {
    /// Plays in `folder`, with these `flags` of `match`.
    pub fn play(folder: &Path, players: [&str; 2], flags: &str) -> Self {
        let mut command = program();
        command.current_dir(folder).arg("match").args(players).args(flags.split(' ')).arg("--json");
        Self(serde_json::from_str(&output(&mut command)).expect("a match prints JSON"))
    }

    /// The first player's share of the points.
    pub fn score(&self) -> f64 {
        self.number("score")
    }

    /// The low end of the 95% interval of its Elo lead, that lead, and the high end.
    pub fn elo(&self) -> [f64; 3] {
        crate::elo(&self.0)
    }

    fn number(&self, name: &str) -> f64 {
        self.0[name].as_f64().expect("a match was played")
    }
}

impl fmt::Display for Contest {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ([low, elo, high], result) = (self.elo(), &self.0);
        let [wins, draws, losses, flags, forfeits] =
            ["wins", "draws", "losses", "time_losses", "forfeits"].map(|name| &result[name]);
        write!(out, "+{wins} ={draws} -{losses}, {elo:+.0} Elo [{low:+.0}, {high:+.0}]; ")?;
        write!(out, "flags {flags}, forfeits {forfeits}")
    }
}
