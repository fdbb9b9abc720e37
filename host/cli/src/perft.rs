//! `broodmate perft`.

use std::io::Write;
use std::time::Instant;

use broodmate_base::Result;
use broodmate_model::Position;
use clap::{Args, value_parser};

use crate::catalogue::Catalogue;
use crate::common::PositionArgs;
use crate::progress::print_status;

/// Count the legal move sequences of some length, for each first move and in total
#[derive(Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    position: PositionArgs,
    /// The length, in plies
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(..=32))]
    depth: u8,
}

impl Arguments {
    pub(crate) fn run(self, catalogue: &Catalogue, out: &mut dyn Write) -> Result<()> {
        count(&self.position.after_moves(self.position.game_for(&[], catalogue)?)?, self.depth, out)
    }
}

fn count(position: &Position, depth: u8, out: &mut dyn Write) -> Result<()> {
    let Some(below) = depth.checked_sub(1) else { return Ok(writeln!(out, "1")?) };
    let (started, mut total) = (Instant::now(), 0);
    for mv in position.legal_moves() {
        let leaves = position.play(mv).perft(below);
        writeln!(out, "{}: {leaves}", position.show_move(mv, position.engine_notation()))?;
        out.flush()?;
        total += leaves;
    }
    let seconds = started.elapsed().as_secs_f64();
    print_status(format_args!(
        "{seconds:.3} s, {:.0} million a second",
        total as f64 / seconds / 1e6
    ));
    Ok(writeln!(out, "{total}")?)
}
