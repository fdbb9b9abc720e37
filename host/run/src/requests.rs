//! Requests from the keyboard to pause or to quit.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// Requests that a run acts on once the steps in play are over.
#[derive(Debug, Default)]
pub struct Requests {
    /// Pause until this is turned off.
    pub pause: Switch,
    /// Commit and return.
    pub quit: Switch,
    /// On while the run waits in a pause. Only the run sets this.
    pub waiting: Switch,
}

impl Requests {
    /// Whether no further step should start.
    pub(crate) fn blocks_new_steps(&self) -> bool {
        self.pause.is_on() || self.quit.is_on()
    }

    /// Waits until the pause ends, a quit is requested or `condition` fails.
    pub(crate) fn wait_while(&self, condition: impl Fn() -> bool) {
        self.waiting.flip();
        while self.pause.is_on() && !self.quit.is_on() && condition() {
            std::thread::sleep(Duration::from_millis(20));
        }
        self.waiting.flip();
    }
}

/// A flag that threads share.
#[derive(Debug, Default)]
pub struct Switch(AtomicBool);

impl Switch {
    /// Whether the flag is on.
    pub fn is_on(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    /// Turns the flag on or off.
    pub fn set(&self, on: bool) {
        self.0.store(on, Ordering::Relaxed);
    }

    /// Toggles the flag, and returns whether it is now on.
    pub fn flip(&self) -> bool {
        !self.0.fetch_not(Ordering::Relaxed)
    }
}
