//! `broodmate rate`.

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use serde_json::json;

use super::common::{GameName, for_game};
use super::progress::warn;
use crate::files::pgn::{self, Sieve};
use crate::rating::Register;
use crate::{Error, Result};

/// Rate the players of PGN files: Elo with error bars, and eigenrank
#[derive(Args)]
pub struct Arguments {
    /// The games
    #[arg(value_name = "FILE.pgn", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    scale: Scale,
    /// Print the table as JSON
    #[arg(long)]
    json: bool,
    /// The game [default: that of the first one in the file]
    #[arg(long, value_enum)]
    game: Option<GameName>,
}

#[derive(Args)]
pub struct Scale {
    /// The rating of the average player
    #[arg(long, value_name = "ELO", default_value_t = 2530.0, allow_negative_numbers = true, value_parser = mean)]
    pub mean: f64,
}

fn mean(text: &str) -> Result<f64> {
    let mean = text.parse().ok().filter(|mean: &f64| mean.abs() <= 10_000.0);
    mean.ok_or_else(|| Error::new("write a rating within ±10000, like 2530"))
}

/// The game that the first tags of a PGN file name, if they name one.
pub fn game_in(path: &Path) -> Option<GameName> {
    pgn::variant(path).and_then(|name| GameName::from_str(&name, true).ok())
}

impl Arguments {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        let (mut register, mut skipped) = (Register::default(), 0);
        let game = self.game.or_else(|| game_in(&self.files[0])).unwrap_or_default();
        for path in &self.files {
            let mut games = Sieve::open(path, &warn)?;
            for_game!(game, |G| register.read::<G>(&mut games))?;
            skipped += games.skipped;
        }
        let table = register.table(self.scale.mean);
        if self.json {
            let mut json = json!(table);
            json["skipped"] = skipped.into();
            return Ok(writeln!(out, "{json}")?);
        }
        write!(out, "{table}")?;
        if skipped > 0 {
            writeln!(out, "Games skipped: {skipped}.")?;
        }
        Ok(())
    }
}
