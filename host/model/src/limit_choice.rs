//! Limits as a user gives them, each of which may be left out.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use broodmate_base::{Error, Result};
use broodmate_core::search::Limits;

use crate::time_control::{Control, TimeControl};

/// A game clock, or `inf` for none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ClockChoice(pub Option<TimeControl>);

impl FromStr for ClockChoice {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let is_infinite = ["inf", "infinite"].iter().any(|word| word.eq_ignore_ascii_case(text));
        Ok(Self(if is_infinite { None } else { Some(text.parse()?) }))
    }
}

/// Some limits. They display as cutechess-cli's keys, like `tc=10+0.1 nodes=500`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LimitChoice {
    /// The game clock.
    pub clock: Option<ClockChoice>,
    /// The nodes of each move.
    pub nodes: Option<u64>,
    /// The plies of each move.
    pub depth: Option<u8>,
    /// The time of each move.
    pub move_time: Option<Duration>,
}

impl LimitChoice {
    /// The keys that [`set`](Self::set) knows.
    pub const KEYS: [&str; 5] = ["tc", "st", "nodes", "depth", "plies"];

    /// Sets the limit of `key`, and returns whether there is one.
    pub fn set(&mut self, key: &str, value: &str) -> Result<bool> {
        let wrong = |help| Error::new(format!("`{key}` cannot be `{value}`")).help(help);
        match key {
            "tc" => self.clock = Some(value.parse()?),
            "st" => {
                let is_usable = |time: &f64| (1e-6..=TimeControl::MAX_SECONDS).contains(time);
                let seconds = value.parse().ok().filter(is_usable);
                let seconds =
                    seconds.ok_or_else(|| wrong("give the seconds of a move, like 0.1"))?;
                self.move_time = Some(Duration::from_secs_f64(seconds));
            }
            "nodes" => {
                let nodes = value.parse().ok().filter(|&nodes| nodes > 0);
                self.nodes = Some(nodes.ok_or_else(|| wrong("give a whole number above 0"))?);
            }
            "depth" | "plies" => {
                let depth = value.parse().ok().filter(|&depth| depth > 0);
                self.depth = Some(depth.ok_or_else(|| wrong("give a number from 1 to 255"))?);
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Whether no limit is given.
    pub fn is_empty(self) -> bool {
        self == Self::default()
    }

    /// These limits, and those of `shared` that they leave out.
    #[must_use]
    pub fn or(self, shared: Self) -> Self {
        Self {
            // A time for each move replaces a shared clock, and the reverse.
            clock: self.clock.or(shared.clock.filter(|_| self.move_time.is_none())),
            move_time: self.move_time.or(shared.move_time.filter(|_| self.clock.is_none())),
            nodes: self.nodes.or(shared.nodes),
            depth: self.depth.or(shared.depth),
        }
    }

    /// These limits with the timer of `default`; or `default` itself if none is given.
    pub fn control(self, default: Control) -> Control {
        if self.is_empty() {
            return default;
        }
        let mut each_move = Limits::default();
        (each_move.nodes, each_move.depth, each_move.move_time) =
            (self.nodes, self.depth, self.move_time);
        Control { clock: self.clock.and_then(|clock| clock.0), each_move, timer: default.timer }
    }
}

impl FromStr for LimitChoice {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut limits = Self::default();
        for word in text.split_whitespace() {
            let (key, value) = word.split_once('=').unwrap_or((word, ""));
            if !limits.set(&key.to_lowercase(), value)? {
                let help = "write limits like `nodes=500` or `tc=1+0.01 depth=8`";
                return Err(Error::new(format!("`{word}` is not a limit")).help(help));
            }
        }
        Ok(limits)
    }
}

impl fmt::Display for LimitChoice {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let clock = |ClockChoice(clock)| clock.map_or("tc=inf".into(), |own| format!("tc={own}"));
        let words = [
            self.clock.map(clock),
            self.move_time.map(|time| format!("st={}", time.as_secs_f64())),
            self.nodes.map(|nodes| format!("nodes={nodes}")),
            self.depth.map(|depth| format!("depth={depth}")),
        ];
        out.write_str(&words.into_iter().flatten().collect::<Vec<_>>().join(" "))
    }
}
