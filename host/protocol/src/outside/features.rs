//! What a CECP engine says that it can do.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use super::options::DeclaredOption;
use super::process::{NoResponse, Process};
use super::{MAX_OPTIONS, after_word};

/// An engine that has not said `done` by now is taken to speak version 1.
const VERSION_1_TIMEOUT: Duration = Duration::from_secs(2);

/// Features that we honour, if only by never sending what they could forbid.
const ACCEPTED: &[&str] = &[
    "analyze",
    "colors",
    "debug",
    "done",
    "draw",
    "memory",
    "myname",
    "nps",
    "option",
    "ping",
    "playother",
    "reuse",
    "san",
    "setboard",
    "sigint",
    "sigterm",
    "smp",
    "time",
    "usermove",
    "variants",
];

/// The features that a CECP engine has declared.
#[derive(Default)]
pub struct Features {
    values: BTreeMap<String, String>,
    pub(super) options: Vec<DeclaredOption>,
}

impl Features {
    /// Sends `protover 2`, and answers each feature as it arrives.
    pub(crate) fn negotiate(process: &mut Process) -> Result<Self, NoResponse> {
        let (mut features, started) = (Self::default(), Instant::now());
        process.send("xboard\nprotover 2");
        while !features.has("done") {
            let needs_time = features.lacks("done");
            let timeout = if needs_time { process.start_timeout() } else { VERSION_1_TIMEOUT };
            let line = match process.receive(started, timeout) {
                Err(NoResponse::TimedOut(_)) if !needs_time => break,
                received => received?.1,
            };
            features.read_line(&line, |answer| process.send(answer));
        }
        Ok(features)
    }

    /// Records the features of one line, and passes `accepted` or `rejected` for each to `send`.
    pub fn read_line(&mut self, line: &str, mut send: impl FnMut(&str)) {
        for (name, value) in pairs(after_word(line, "feature").unwrap_or_default()) {
            let answer = if ACCEPTED.contains(&name) { "accepted" } else { "rejected" };
            send(&format!("{answer} {name}"));
            self.record(name, value);
        }
    }

    fn record(&mut self, name: &str, value: &str) {
        if name == "option" {
            self.options.extend(DeclaredOption::from_cecp(value));
            self.options.truncate(MAX_OPTIONS);
        } else if ACCEPTED.contains(&name) {
            self.values.insert(name.into(), value.into());
        }
    }

    /// Whether it turned on a feature that is off unless mentioned.
    pub(crate) fn has(&self, name: &str) -> bool {
        self.values.get(name).is_some_and(|value| value == "1")
    }

    /// Whether it turned off a feature that is on unless mentioned.
    pub(crate) fn lacks(&self, name: &str) -> bool {
        self.values.get(name).is_some_and(|value| value == "0")
    }

    /// What the engine calls itself, if it said.
    pub(crate) fn name(&self) -> &str {
        self.values.get("myname").map_or("", |name| name)
    }

    pub(crate) fn plays(&self, variant: &str) -> bool {
        self.values
            .get("variants")
            .is_some_and(|all| all.split(',').any(|name| name.trim() == variant))
    }
}

/// Splits `a=1 b="two words"` into names and values.
fn pairs(mut text: &str) -> impl Iterator<Item = (&str, &str)> {
    std::iter::from_fn(move || {
        let (name, rest) = text.split_once('=')?;
        let (rest, end) = rest.strip_prefix('"').map_or((rest, ' '), |quoted| (quoted, '"'));
        let value;
        (value, text) = rest.split_once(end).unwrap_or((rest, ""));
        Some((name.trim(), value))
    })
}
