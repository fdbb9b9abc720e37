//! Progress on standard error: a live display on a terminal, plain lines anywhere else.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle, WeakProgressBar};

const BAR_LENGTH: u64 = 1000;
const REDRAW_INTERVAL: Duration = Duration::from_millis(100);
/// The initial interval between plain lines. It grows to a tenth of the elapsed time.
const PLAIN_INTERVAL: Duration = Duration::from_secs(2);

/// The progress bar on screen, which is suspended while any thread prints a line.
static ACTIVE_BAR: Mutex<Option<WeakProgressBar>> = Mutex::new(None);

/// Writes a line to standard error, above any progress bar. Write errors are ignored.
pub(crate) fn print_status(line: impl Display) {
    let write = || drop(writeln!(io::stderr(), "{line}"));
    match ACTIVE_BAR.lock().ok().and_then(|active| active.as_ref()?.upgrade()) {
        Some(bar) => bar.suspend(write),
        None => write(),
    }
}

pub(crate) fn warn(warning: String) {
    print_status(format_args!("warning: {warning}"));
}

pub(crate) struct Progress {
    bar: ProgressBar,
    started: Instant,
    next_update: Instant,
}

impl Progress {
    pub(crate) fn start() -> Self {
        Self::with_template("{bar:36.green} {percent:>3}%  {prefix}\n{msg}")
    }

    /// For work of unknown length: see [`count`](Self::count).
    pub(crate) fn counter() -> Self {
        Self::with_template("{msg}")
    }

    fn with_template(template: &str) -> Self {
        let style = ProgressStyle::with_template(template);
        let style = style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("━━─");
        let (bar, started) = (ProgressBar::new(BAR_LENGTH).with_style(style), Instant::now());
        if let Ok(mut active) = ACTIVE_BAR.lock() {
            *active = Some(bar.downgrade());
        }
        Self { bar, started, next_update: started }
    }

    pub(crate) fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// Shows the fraction `done` and the status `lines`, unless the last update was too recent.
    pub(crate) fn update(&mut self, done: f64, lines: impl FnOnce() -> Vec<String>) {
        if Instant::now() < self.next_update {
            return;
        }
        let done = done.clamp(1e-6, 1.0);
        let seconds = (self.elapsed().as_secs_f64() * (1.0 - done) / done).round();
        let left = format!("{} left", humantime::format_duration(Duration::from_secs_f64(seconds)));
        self.bar.set_position((done * BAR_LENGTH as f64) as u64);
        self.show(lines(), Some(left));
    }

    /// Shows the status `line`, unless the last update was too recent.
    pub(crate) fn count(&mut self, line: impl FnOnce() -> String) {
        if Instant::now() >= self.next_update {
            self.show(vec![line()], None);
        }
    }

    /// Runs `write` with the display out of its way.
    pub(crate) fn suspend<T>(&self, write: impl FnOnce() -> T) -> T {
        self.bar.suspend(write)
    }

    fn show(&mut self, mut lines: Vec<String>, left: Option<String>) {
        let pause = if self.bar.is_hidden() {
            lines.extend(left);
            print_status(lines.join(" | "));
            PLAIN_INTERVAL.max(self.elapsed() / 10)
        } else {
            self.bar.set_prefix(left.unwrap_or_default());
            self.bar.set_message(lines.join("\n"));
            REDRAW_INTERVAL
        };
        self.next_update = Instant::now() + pause;
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
