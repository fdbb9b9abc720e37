//! `broodmate rate`.

use std::io::Write;
use std::path::PathBuf;

use broodmate_base::{Error, Result};
use broodmate_formats::pgn::{LegalGames, no_usable_game};
use broodmate_rating::{Anchor, Table};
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
    /// Fix the scale by one player's rating, like "Stockfish=3000"
    #[arg(long, value_name = "NAME=ELO", conflicts_with = "mean", value_parser = anchor)]
    anchor: Option<Anchor>,
}

impl Scale {
    /// Fails if there is an anchor and it is none of `names`.
    pub(crate) fn check_among(&self, names: &[String]) -> Result<()> {
        let is_known =
            |own: &Anchor| names.iter().any(|name| name.to_lowercase() == own.name.to_lowercase());
        self.anchor
            .iter()
            .try_for_each(|own| if is_known(own) { Ok(()) } else { Err(unknown(own, names)) })
    }

    pub(crate) fn anchor(&self, table: &mut Table) -> Result<()> {
        match &self.anchor {
            Some(anchor) if !table.set_anchor(anchor) => Err(unknown(
                anchor,
                &Vec::from_iter(table.players.iter().map(|row| row.name.clone())),
            )),
            _ => Ok(()),
        }
    }
}

fn unknown(Anchor { name, .. }: &Anchor, names: &[String]) -> Error {
    Error::new(format!("no player with games is called `{name}`"))
        .at("--anchor")
        .suggest(name, names)
}

fn anchor(text: &str) -> Result<Anchor> {
    let (name, elo) =
        text.rsplit_once('=').ok_or_else(|| Error::new("write NAME=ELO, like greedy=0"))?;
    Ok(Anchor { name: name.trim().into(), elo: mean(elo.trim())? })
}

fn mean(text: &str) -> Result<f64> {
    let mean = text.parse().ok().filter(|mean: &f64| mean.abs() <= 10_000.0);
    mean.ok_or_else(|| Error::new("write a rating within ±10000, like 2530"))
}

impl Arguments {
    pub(crate) fn run(self, catalogue: &Catalogue, out: &mut dyn Write) -> Result<()> {
        let (mut results, mut skipped) = (PgnResults::default(), 0);
        let mut first = LegalGames::open(&self.files[0], &warn)?;
        let game = self.game.choose(&[], catalogue, || first.game(catalogue))?;
        let others = self.files[1..].iter().map(|path| LegalGames::open(path, &warn));
        for games in [Ok(first)].into_iter().chain(others) {
            let mut games = games?;
            results.read(game, &mut games)?;
            skipped += games.skipped();
        }
        let mut table = results.table(self.scale.mean);
        if table.games == 0 {
            return Err(no_usable_game(game, &self.files));
        }
        self.scale.anchor(&mut table)?;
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
