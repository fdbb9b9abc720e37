//! `broodmate eval`.

use std::io::Write;

use broodmate_core::species::Reading;
use clap::Args;
use serde_json::{Map, json};

use super::common::{Position, for_game};
use crate::players::{AnyPlayer, CHAMPION};
use crate::{Catalogue, Error, Result};

/// Show why a genome scores a position as it does
#[derive(Args)]
pub struct Arguments {
    /// A genome file, a run folder, or champion
    #[arg(default_value = CHAMPION)]
    player: String,
    #[command(flatten)]
    position: Position,
    /// Print the scores as JSON
    #[arg(long)]
    json: bool,
}

impl Arguments {
    pub fn run(self, catalogue: &Catalogue, out: &mut dyn Write) -> Result<()> {
        let AnyPlayer::Bred(individual) = AnyPlayer::find(&self.player, catalogue)? else {
            let error = Error::new("this player has no genes to explain").at(&self.player);
            return Err(error.mend("name a genome file, a run folder, or champion"));
        };
        let readings =
            for_game!(self.position.game, |G| individual.explain(&self.position.read::<G>()?))?;
        let total: f32 = readings.iter().map(|reading| reading.contribution).sum();

        if self.json {
            let entry = |&Reading { gene, raw: [white, black], contribution, .. }| {
                (
                    gene.to_owned(),
                    json!({ "white": white, "black": black, "contribution": contribution }),
                )
            };
            let genes: Map<_, _> = readings.iter().map(entry).collect();
            return Ok(writeln!(out, "{}", json!({ "total": total, "genes": genes }))?);
        }
        // Raw scores near 1 need more digits than centipawns do.
        let largest =
            readings.iter().flat_map(|reading| reading.raw).map(f32::abs).fold(0.0, f32::max);
        let digits = if largest < 20.0 { 3 } else { 1 };
        writeln!(out, "{:<30}{:>10}{:>10}{:>10}", "Gene", "White", "Black", "Net")?;
        for Reading { gene, raw: [white, black], contribution, .. } in readings {
            // Adding zero turns -0 into 0.
            let [white, black, net] = [white, black, contribution].map(|score| score + 0.0);
            writeln!(out, "{gene:<30}{white:>10.digits$}{black:>10.digits$}{net:>+10.1}")?;
        }
        Ok(writeln!(out, "{:<50}{total:>+10.1}", "Total, for White")?)
    }
}
