//! Search limits and engine options, for `play`, `match`, `league` and `trial`.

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
pub(crate) struct LimitArgs {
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
    /// Time Broodmate's players by a deterministic work clock, so that timed games repeat exactly
    #[arg(long)]
    work_clock: bool,
    /// An option for the external engines; Threads is 1 and OwnBook false unless set
    #[arg(long, value_name = "NAME=VALUE", value_parser = engine_option)]
    option: Vec<EngineOption>,
    /// The hash size of each Broodmate player, in MiB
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
    /// The limits that were given, or else `default`.
    pub(crate) fn control(&self, default: Control) -> Control {
        let mut each_move = Limits::default();
        (each_move.nodes, each_move.depth, each_move.move_time) =
            (self.nodes, self.depth, self.movetime);
        let timer = if self.work_clock { Timer::default() } else { Timer::Real };
        if self.tc.is_none() && each_move == Limits::default() {
            Control { timer, ..default }
        } else {
            Control { clock: self.tc, each_move, timer, adjudicates: false }
        }
    }

    pub(crate) fn lineup(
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
        let lineup = default_lineup(players, Console::new(stream))?;
        Ok(Lineup { hash_mebibytes: self.hash, options: self.option.clone(), ..lineup })
    }
}

/// One second a move for a computer player, and no limit for a human.
pub(crate) fn casual_control() -> Control {
    let mut each_move = Limits::default();
    each_move.move_time = Some(Duration::from_secs(1));
    Control { timer: Timer::Real, ..Control::each_move(each_move) }
}

/// The players, with the default hash size and no engine options.
pub(crate) fn default_lineup(
    players: impl Into<Vec<Participant>>,
    console: Console,
) -> Result<Lineup> {
    let (hash_mebibytes, stop) = (DEFAULT_MEBIBYTES, stop_on_interrupt());
    Ok(Lineup { players: players.into(), hash_mebibytes, options: Vec::new(), console, stop })
}
