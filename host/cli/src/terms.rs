//! The arguments that `play`, `match` and `league` share: the limits, and the players' equipment.

use std::time::Duration;

use broodmate_base::signals::stop_on_interrupt;
use broodmate_base::{Error, Result};
use broodmate_core::search::{Limits, Timer};
use broodmate_model::{AnyGame, Control, SearchMemory, TimeControl};
use broodmate_protocol::{Console, EngineOption, Stream};
use broodmate_store::{champion_of, find_player};
use broodmate_tournament::{Lineup, Participant};
use clap::{Args, value_parser};

use crate::catalogue::Catalogue;
use crate::common::duration;

const DEFAULT_MEBIBYTES: u32 = 4;

#[derive(Args)]
pub struct LimitArgs {
    /// Each side's clock, as [moves/]seconds[+increment]
    #[arg(long, value_name = "CLOCK")]
    tc: Option<TimeControl>,
    /// Nodes for each move
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Plies for each move
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..))]
    depth: Option<u8>,
    /// Time for each move, like 100ms
    #[arg(long, value_name = "TIME", value_parser = duration)]
    movetime: Option<Duration>,
    /// Time our own players by their work, so that timed games repeat exactly
    #[arg(long)]
    work_clock: bool,
    /// An option for the outside engines; Threads is 1 and OwnBook false unless set
    #[arg(long, value_name = "NAME=VALUE", value_parser = engine_option)]
    option: Vec<EngineOption>,
    /// The search memory of each of our own players, in MiB
    #[arg(long, value_name = "MIB", default_value_t = DEFAULT_MEBIBYTES, value_parser = value_parser!(u32).range(1..=i64::from(SearchMemory::MAX_MEBIBYTES)))]
    hash: u32,
}

fn engine_option(text: &str) -> Result<EngineOption> {
    let parts = text.split_once('=').filter(|_| !text.contains(char::is_control));
    let option = parts
        .map(|(name, value)| EngineOption { name: name.trim().into(), value: value.trim().into() });
    option.ok_or_else(|| Error::new("write NAME=VALUE on one line, like Hash=64"))
}

impl LimitArgs {
    /// The limits that were given, or else the `usual` ones.
    pub fn control(&self, usual: Control) -> Control {
        let mut each_move = Limits::default();
        (each_move.nodes, each_move.depth, each_move.move_time) =
            (self.nodes, self.depth, self.movetime);
        let timer = if self.work_clock { Timer::default() } else { Timer::Real };
        if self.tc.is_none() && each_move == Limits::default() {
            Control { timer, ..usual }
        } else {
            Control { clock: self.tc, each_move, timer }
        }
    }

    pub fn lineup(
        &self,
        game: AnyGame,
        names: &[&str],
        stream: Stream,
        catalogue: &Catalogue,
    ) -> Result<Lineup> {
        let find = |name: &&str| {
            Participant::new(game, name, find_player(&champion_of(game, name)?, catalogue)?)
        };
        let players: Vec<_> = names.iter().map(find).collect::<Result<_>>()?;
        let plain = plain_lineup(players, Console::new(stream))?;
        Ok(Lineup { hash_mebibytes: self.hash, options: self.option.clone(), ..plain })
    }
}

/// A second a move for a machine, and no limit for a human.
pub fn leisurely() -> Control {
    let mut each_move = Limits::default();
    each_move.move_time = Some(Duration::from_secs(1));
    Control { clock: None, each_move, timer: Timer::Real }
}

/// The players with the default equipment.
pub fn plain_lineup(players: impl Into<Vec<Participant>>, console: Console) -> Result<Lineup> {
    let (hash_mebibytes, stop) = (DEFAULT_MEBIBYTES, stop_on_interrupt());
    Ok(Lineup { players: players.into(), hash_mebibytes, options: Vec::new(), console, stop })
}
