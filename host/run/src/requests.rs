//! Requests from the keyboard to pause or to quit.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// What the person at the keyboard has asked of a run, to be done once the steps in play are over.
#[derive(Debug, Default)]
pub struct Requests {
    pub pause: Switch,
    pub quit: Switch,
    /// Turned on by the run while it is paused.
    pub resting: Switch,
}

impl Requests {
    /// Whether no further step should start.
    pub fn holds_back(&self) -> bool {
        self.pause.is_on() || self.quit.is_on()
    }

    /// Waits out a pause, for as long as there is a `reason` to.
    pub fn rest_while(&self, reason: impl Fn() -> bool) {
        self.resting.flip();
        while self.pause.is_on() && !self.quit.is_on() && reason() {
            std::thread::sleep(Duration::from_millis(20));
        }
        self.resting.flip();
    }
}

#[derive(Debug, Default)]
pub struct Switch(AtomicBool);

impl Switch {
    pub fn is_on(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    pub fn set(&self, on: bool) {
        self.0.store(on, Ordering::Relaxed);
    }

    /// Returns whether it is now on.
    pub fn flip(&self) -> bool {
        !self.0.fetch_not(Ordering::Relaxed)
    }
}
