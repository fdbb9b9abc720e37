//! What a CECP engine says that it can do.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use super::options::Declared;
use super::process::{Process, Silence};
use super::{MAX_OPTIONS, PATIENCE, after_word};

/// An engine that has not said `done` by now is taken to speak version 1.
const SILENT_START: Duration = Duration::from_secs(2);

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

#[derive(Default)]
pub struct Features {
    values: BTreeMap<String, String>,
    pub(super) options: Vec<Declared>,
}

impl Features {
    /// Opens the conversation, and answers each feature as it comes.
    pub fn negotiate(process: &mut Process) -> Result<Self, Silence> {
        let (mut features, started) = (Self::default(), Instant::now());
        process.send("xboard\nprotover 2");
        while !features.has("done") {
            let needs_time = features.lacks("done");
            let line =
                match process.receive(started, if needs_time { PATIENCE } else { SILENT_START }) {
                    Err(Silence::TimedOut(_)) if !needs_time => break,
                    received => received?.1,
                };
            features.read_line(&line, |answer| process.send(answer));
        }
        Ok(features)
    }

    /// Notes and answers the features of one line.
    pub fn read_line(&mut self, line: &str, mut send: impl FnMut(&str)) {
        for (name, value) in pairs(after_word(line, "feature").unwrap_or_default()) {
            let answer = if ACCEPTED.contains(&name) { "accepted" } else { "rejected" };
            send(&format!("{answer} {name}"));
            self.note(name, value);
        }
    }

    fn note(&mut self, name: &str, value: &str) {
        if name == "option" {
            self.options.extend(Declared::from_cecp(value));
            self.options.truncate(MAX_OPTIONS);
        } else if ACCEPTED.contains(&name) {
            self.values.insert(name.into(), value.into());
        }
    }

    /// Whether it turned on a feature that is off unless mentioned.
    pub fn has(&self, name: &str) -> bool {
        self.values.get(name).is_some_and(|value| value == "1")
    }

    /// Whether it turned off a feature that is on unless mentioned.
    pub fn lacks(&self, name: &str) -> bool {
        self.values.get(name).is_some_and(|value| value == "0")
    }

    /// What the engine calls itself, if it said.
    pub fn name(&self) -> &str {
        self.values.get("myname").map_or("", |name| name)
    }

    pub fn plays(&self, variant: &str) -> bool {
        self.values
            .get("variants")
            .is_some_and(|all| all.split(',').any(|own| own.trim() == variant))
    }
}

/// The settings of `a=1 b="two words"`.
fn pairs(mut text: &str) -> impl Iterator<Item = (&str, &str)> {
    std::iter::from_fn(move || {
        let (name, rest) = text.split_once('=')?;
        let (rest, end) = rest.strip_prefix('"').map_or((rest, ' '), |quoted| (quoted, '"'));
        let value;
        (value, text) = rest.split_once(end).unwrap_or((rest, ""));
        Some((name.trim(), value))
    })
}
