//! `broodmate eval`.

use std::io::Write;

use broodmate_base::{Error, Result};
use broodmate_core::species::Reading;
use broodmate_play::PlayerSpec;
use broodmate_store::{CHAMPION, champion_of, find_player};
use clap::Args;
use serde_json::{Map, json};

use crate::catalogue::Catalogue;
use crate::common::PositionArgs;

/// Show each gene's contribution to the score of a position
#[derive(Args)]
pub(crate) struct Arguments {
    /// A genome file, a run folder, or champion
    #[arg(default_value = CHAMPION)]
    player: String,
    #[command(flatten)]
    position: PositionArgs,
    /// Print the scores as JSON
    #[arg(long)]
    json: bool,
}

impl Arguments {
    pub(crate) fn run(self, catalogue: &Catalogue, out: &mut dyn Write) -> Result<()> {
        let game = self.position.game_for(&[&self.player], catalogue)?;
        let name = champion_of(game, &self.player)?;
        let PlayerSpec::Genome(individual) = find_player(&name, catalogue)? else {
            let error = Error::new("this player has no genes to explain").at(&self.player);
            return Err(error.help("name a genome file, a run folder, or champion"));
        };
        let position = self.position.after_moves(game)?;
        let readings = individual.explain(&position).map_err(|error| error.at(&self.player))?;
        let [first, second] = game.sides();
        let total: f32 = readings.iter().map(|reading| reading.contribution).sum();

        if self.json {
            let keys = game.sides().map(str::to_lowercase);
            let entry = |&Reading { gene, raw, contribution, .. }| {
                let scores =
                    json!({ &keys[0]: raw[0], &keys[1]: raw[1], "contribution": contribution });
                (gene.to_owned(), scores)
            };
            let genes: Map<_, _> = readings.iter().map(entry).collect();
            return Ok(writeln!(out, "{}", json!({ "total": total, "genes": genes }))?);
        }
        // Raw scores near 1 need more digits than centipawns do.
        let largest =
            readings.iter().flat_map(|reading| reading.raw).map(f32::abs).fold(0.0, f32::max);
        let digits = if largest < 20.0 { 3 } else { 1 };
        writeln!(out, "{:<30}{first:>10}{second:>10}{:>10}", "Gene", "Net")?;
        for Reading { gene, raw: [one, other], contribution, .. } in readings {
            // Adding zero turns -0 into 0.
            let [one, other, net] = [one, other, contribution].map(|score| score + 0.0);
            writeln!(out, "{gene:<30}{one:>10.digits$}{other:>10.digits$}{net:>+10.1}")?;
        }
        Ok(writeln!(out, "{:<50}{total:>+10.1}", format!("Total, for {first}"))?)
    }
}
