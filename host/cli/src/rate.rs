//! `broodmate rate`.

use std::io::Write;
use std::path::PathBuf;

use broodmate_base::{Error, Result};
use broodmate_formats::pgn::{LegalGames, no_usable_game};
use broodmate_tournament::PgnResults;
use clap::Args;
use serde_json::json;

use crate::catalogue::Catalogue;
use crate::game_choice::GameChoice;
use crate::progress::warn;

/// Rate the players of PGN files: Elo with error bars, and eigenrank
#[derive(Args)]
pub(crate) struct Arguments {
    /// The games
    #[arg(value_name = "FILE.pgn", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    scale: Scale,
    /// Print the table as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    game: GameChoice,
}

#[derive(Args)]
pub(crate) struct Scale {
    /// The rating of the average player; at 0, ratings are differences from it
    #[arg(long, value_name = "ELO", default_value_t = 0.0, allow_negative_numbers = true, value_parser = mean)]
    pub(crate) mean: f64,
}

fn mean(text: &str) -> Result<f64> {
    let mean = text.parse().ok().filter(|mean: &f64| mean.abs() <= 10_000.0);
    mean.ok_or_else(|| Error::new("write a rating within ±10000, like 2530"))
}

impl Arguments {
    pub(crate) fn run(self, catalogue: &Catalogue, out: &mut dyn Write) -> Result<()> {
        let (mut results, mut skipped) = (PgnResults::default(), 0);
        let game = self.game.for_file(&self.files[0], catalogue)?;
        for path in &self.files {
            let mut games = LegalGames::open(path, &warn)?;
            results.read(game, &mut games)?;
            skipped += games.skipped;
        }
        let table = results.table(self.scale.mean);
        if table.games == 0 {
            return Err(no_usable_game(game, &self.files));
        } else if self.json {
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
