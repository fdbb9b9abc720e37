//! Lines for the person who runs a cluster.

use std::collections::HashMap;
use std::fmt::{self, Display};
use std::io::{self, Write};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

/// A line is not repeated within this time.
const ECHO: Duration = Duration::from_secs(10);
/// Of a text from the network, no more characters than this are shown.
const MOST_QUOTED: usize = 200;

#[derive(Clone)]
pub struct Log {
    write: Arc<dyn Fn(&str) + Send + Sync>,
    recent: Arc<Mutex<HashMap<String, Instant>>>,
}

impl Log {
    pub fn to(write: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { write: Arc::new(write), recent: Arc::default() }
    }

    pub fn say(&self, line: impl Display) {
        let mut recent = self.recent.lock().unwrap_or_else(PoisonError::into_inner);
        recent.retain(|_, said| said.elapsed() < ECHO);
        recent.entry(line.to_string()).or_insert_with_key(|line| {
            (self.write)(line);
            Instant::now()
        });
    }

    /// Notes a message that will not be acted on.
    pub fn set_aside(&self, what: &str, why: impl Display) {
        self.say(format_args!("Set aside {what}: {}.", tame(&why.to_string())));
    }
}

/// A stranger's text, made safe for a terminal.
pub fn tame(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { ' ' } else { c }).take(MOST_QUOTED).collect()
}

impl Default for Log {
    /// A closed stream is no reason to stop working.
    fn default() -> Self {
        Self::to(|line| drop(writeln!(io::stderr(), "{line}")))
    }
}

impl fmt::Debug for Log {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("Log")
    }
}
