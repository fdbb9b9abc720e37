//! The options that choose a level.

use core::time::Duration;

use super::{CommandError, Port, Setting};
use crate::game::{Dialect, Game};
use crate::primitives::Seed;
use crate::search::Level;

const DEFAULT_ELO: u16 = 1350;

pub(super) struct Strength {
    level: Level,
    /// The level of `UCI_Elo`, which counts only with `UCI_LimitStrength`.
    by_elo: Level,
    limits_strength: bool,
    /// 0 takes the clock's reading at each move.
    seed: Seed,
}

impl Default for Strength {
    fn default() -> Self {
        Self {
            level: Level::FULL,
            by_elo: Level::nearest(DEFAULT_ELO),
            limits_strength: false,
            seed: Seed(0),
        }
    }
}

impl Strength {
    /// The ratings are those of chess, so other games have only levels.
    pub fn declare(dialect: Dialect, port: &mut (impl Port + ?Sized)) {
        let (full, [low, high]) = (Level::FULL, Level::ELO_RANGE.map(u64::from));
        port.send(format_args!("option name Level type spin default {full} min 1 max {full}"));
        port.send(format_args!("option name Level Seed type spin default 0 min 0 max 2147483647"));
        if dialect == Dialect::Uci {
            port.send(format_args!("option name UCI_LimitStrength type check default false"));
            port.send(format_args!(
                "option name UCI_Elo type spin default {DEFAULT_ELO} min {low} max {high}"
            ));
        }
    }

    /// Applies a setting, and returns whether it is one of these.
    pub fn set<G: Game>(&mut self, setting: Setting<'_>) -> Result<bool, CommandError<'static, G>> {
        let number = || setting.value.parse::<u64>().or(Err(CommandError::Usage("value NUMBER")));
        if setting.is("Level") {
            self.level = setting.value.parse().map_err(CommandError::Level)?;
        } else if setting.is("Level Seed") {
            self.seed = Seed(number()?);
        } else if setting.is("UCI_LimitStrength") {
            self.limits_strength = setting.check()?;
        } else if setting.is("UCI_Elo") {
            self.by_elo = Level::nearest(number()?.try_into().unwrap_or(u16::MAX));
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// For a search that starts at `now`. At full strength the clock does not change the seed, so a
    /// search to a depth or to a number of nodes repeats.
    pub fn level_and_seed(&self, now: Duration) -> (Level, Seed) {
        let level = if self.limits_strength { self.by_elo } else { self.level };
        let varies = level.is_limited() && self.seed == Seed(0);
        (level, if varies { Seed(now.subsec_nanos().into()) } else { self.seed })
    }
}
