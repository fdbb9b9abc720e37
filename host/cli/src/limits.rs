//! Search limits and engine options, for every command that seats players.

use std::path::PathBuf;
use std::time::Duration;

use broodmate_base::signals::stop_on_interrupt;
use broodmate_base::{Error, Result};
use broodmate_core::search::{Limits, Timer};
use broodmate_model::{AnyGame, ClockChoice, Control, LimitChoice, SearchMemory};
use broodmate_play::{EngineOption, Entrant};
use broodmate_protocol::{Console, EngineLog, Stream};
use broodmate_store::find_entrant;
use broodmate_tournament::Lineup;
use clap::{Args, value_parser};

use crate::catalogue::Catalogue;
use crate::common::duration;

#[derive(Args)]
pub(crate) struct LimitArgs {
    /// Each side's clock, as [moves/][minutes:]seconds[+increment], or inf
    #[arg(long, value_name = "CLOCK")]
    tc: Option<ClockChoice>,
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
    #[arg(long, value_name = "MIB", default_value_t = Lineup::DEFAULT_MEBIBYTES, value_parser = value_parser!(u32).range(1..=i64::from(SearchMemory::MAX_MEBIBYTES)))]
    hash: u32,
    /// Add all that the external engines are told and say to this file
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    /// How long an external engine may take to start or to get ready [default: 60s]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    start_timeout: Option<Duration>,
}

fn engine_option(text: &str) -> Result<EngineOption> {
    let parts = text.split_once('=').filter(|_| !text.contains(char::is_control));
    let option = parts
        .map(|(name, value)| EngineOption { name: name.trim().into(), value: value.trim().into() });
    option.ok_or_else(|| Error::new("write NAME=VALUE on one line, like Hash=64"))
}

impl LimitArgs {
    /// `default`, on the timer that was chosen.
    pub(crate) fn timed(&self, default: Control) -> Control {
        Control { timer: if self.work_clock { Timer::default() } else { Timer::Real }, ..default }
    }

    pub(crate) fn lineup(
        &self,
        game: AnyGame,
        players: &[&str],
        stream: Stream,
        catalogue: &Catalogue,
    ) -> Result<Lineup> {
        let entrants = players.iter().map(|player| find_entrant(game, player, catalogue));
        let mut lineup =
            default_lineup(game, entrants.collect::<Result<Vec<_>>>()?, Console::new(stream))?;
        let Self { tc: clock, nodes, depth, movetime: move_time, .. } = *self;
        (lineup.limits, lineup.hash_mebibytes) =
            (LimitChoice { clock, nodes, depth, move_time }, self.hash);
        let engines = &mut lineup.engines;
        engines.options.clone_from(&self.option);
        engines.log = self.log.as_deref().map(EngineLog::open).transpose()?;
        engines.start_timeout = self.start_timeout.unwrap_or(engines.start_timeout);
        Ok(lineup)
    }
}

/// A fixed time for each move of a computer player, and no limit for a human.
pub(crate) fn each_move(time: Duration) -> Control {
    let mut each_move = Limits::default();
    each_move.move_time = Some(time);
    Control { timer: Timer::Real, ..Control::each_move(each_move) }
}

/// The limits of a game with a human.
pub(crate) fn casual_control() -> Control {
    each_move(Duration::from_secs(1))
}

/// The players, with no limits or options, and stopped by Ctrl-C.
pub(crate) fn default_lineup(
    game: AnyGame,
    entrants: impl IntoIterator<Item = Entrant>,
    console: Console,
) -> Result<Lineup> {
    let mut lineup = Lineup::new(game, entrants)?;
    (lineup.console, lineup.stop) = (console, stop_on_interrupt());
    Ok(lineup)
}
