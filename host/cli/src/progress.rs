//! Progress on standard error: a live display on a terminal, plain lines anywhere else.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle, WeakProgressBar};

const BAR_LENGTH: u64 = 1000;
const FRAME: Duration = Duration::from_millis(100);
/// Plain lines come this often at first, and more rarely as a long job wears on.
const PLAIN_INTERVAL: Duration = Duration::from_secs(2);

/// The display on show, which a line from any thread must make way for.
static LIVE: Mutex<Option<WeakProgressBar>> = Mutex::new(None);

/// Writes a line to standard error. A closed stream is no reason to stop working.
pub fn say(line: impl Display) {
    let write = || drop(writeln!(io::stderr(), "{line}"));
    match LIVE.lock().ok().and_then(|live| live.as_ref()?.upgrade()) {
        Some(bar) => bar.suspend(write),
        None => write(),
    }
}

pub fn warn(warning: String) {
    say(format_args!("warning: {warning}"));
}

pub struct Progress {
    bar: ProgressBar,
    started: Instant,
    next_update: Instant,
}

impl Progress {
    pub fn start() -> Self {
        let style = ProgressStyle::with_template("{bar:36.green} {percent:>3}%  {prefix}\n{msg}");
        let style = style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("━━─");
        let (bar, started) = (ProgressBar::new(BAR_LENGTH).with_style(style), Instant::now());
        if let Ok(mut live) = LIVE.lock() {
            *live = Some(bar.downgrade());
        }
        Self { bar, started, next_update: started }
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// Shows the share of the work that is `done`, and the `facts`, unless it is too soon.
    pub fn update(&mut self, done: f64, facts: impl FnOnce() -> Vec<String>) {
        if Instant::now() < self.next_update {
            return;
        }
        let done = done.clamp(1e-6, 1.0);
        let seconds = (self.elapsed().as_secs_f64() * (1.0 - done) / done).round();
        let left = format!("{} left", humantime::format_duration(Duration::from_secs_f64(seconds)));
        let pause = if self.bar.is_hidden() {
            say(format_args!("{} | {left}", facts().join(" | ")));
            PLAIN_INTERVAL.max(self.elapsed() / 10)
        } else {
            self.bar.set_prefix(left);
            self.bar.set_message(facts().join("\n"));
            self.bar.set_position((done * BAR_LENGTH as f64) as u64);
            FRAME
        };
        self.next_update = Instant::now() + pause;
    }

    /// Writes a line that stays, above the live display.
    pub fn note(&self, line: impl Display) {
        say(line);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
