//! The settings of published runs.

use std::time::Duration;

use broodmate_base::{Lines, Result};
use broodmate_model::Settings;
use clap::ValueEnum;

use crate::genetic_chess;

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Preset {
    /// Mark Harrison's pools of the classic species, at 30 to 120 s a game
    GeneticChess,
    /// Agent's first run: one population, scored by the length of its games
    AgentFfa1,
    /// Agent's three populations: rock, paper and scissors
    AgentRps,
    /// Agent's last run: one population, with a schedule of mutation
    AgentFfa2,
    /// Phoenix's square tables, bred with an elite
    Phoenix,
    /// Phoenix's square tables, bred by multi-niche crowding
    PhoenixCrowding,
}

impl Preset {
    pub(crate) fn settings(self) -> Result<Settings> {
        let text = match self {
            Self::GeneticChess => return genetic_chess::preset(),
            Self::AgentFfa1 => include_str!("../presets/agent-ffa1.txt"),
            Self::AgentRps => include_str!("../presets/agent-rps.txt"),
            Self::AgentFfa2 => include_str!("../presets/agent-ffa2.txt"),
            Self::Phoenix => include_str!("../presets/phoenix.txt"),
            Self::PhoenixCrowding => include_str!("../presets/phoenix-crowding.txt"),
        };
        Settings::parse(Lines::from_text("--preset", text))
    }

    /// The number of games in the published run.
    pub(crate) fn games(self) -> u64 {
        let [generations, games_each] = match self {
            Self::GeneticChess => [12_500, 24],
            Self::AgentFfa1 => [124, 1020],
            Self::AgentRps => [57, 1020],
            Self::AgentFfa2 => [108, 1020],
            Self::Phoenix => [1000, 40],
            Self::PhoenixCrowding => [1000, 80],
        };
        generations * games_each
    }
}

/// Formats a time in the largest unit that gives at least 2: `90 minutes`, `3 days`.
pub(crate) fn in_one_unit(time: Duration) -> String {
    let units = [("days", 86_400.0), ("hours", 3600.0), ("minutes", 60.0)];
    let seconds = time.as_secs_f64();
    let (unit, size) =
        units.into_iter().find(|(_, size)| seconds >= 2.0 * size).unwrap_or(("seconds", 1.0));
    format!("{:.0} {unit}", seconds / size)
}
