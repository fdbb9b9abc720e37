//! The log of a coordinator or a worker.

use std::collections::HashMap;
use std::fmt::{self, Display};
use std::io::{self, Write};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

/// A line is not repeated within this time.
const REPEAT_INTERVAL: Duration = Duration::from_secs(10);
/// Text from the network is cut to this length.
const MAX_QUOTED_CHARS: usize = 200;

#[derive(Clone)]
pub(crate) struct Log {
    write: Arc<dyn Fn(&str) + Send + Sync>,
    recent: Arc<Mutex<HashMap<String, Instant>>>,
}

impl Log {
    pub fn to(write: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { write: Arc::new(write), recent: Arc::default() }
    }

    pub fn info(&self, line: impl Display) {
        let mut recent = self.recent.lock().unwrap_or_else(PoisonError::into_inner);
        recent.retain(|_, logged| logged.elapsed() < REPEAT_INTERVAL);
        recent.entry(line.to_string()).or_insert_with_key(|line| {
            (self.write)(line);
            Instant::now()
        });
    }

    /// Logs that a message is ignored, and why.
    pub fn ignored(&self, what: &str, why: impl Display) {
        self.info(format_args!("Set aside {what}: {}.", sanitise(&why.to_string())));
    }
}

/// Makes untrusted text safe for a terminal.
pub(crate) fn sanitise(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { ' ' } else { c }).take(MAX_QUOTED_CHARS).collect()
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
