//! Asking work on other threads to stop or to pause.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// A flag that is raised once. Clones share it.
#[derive(Clone, Debug, Default)]
pub struct Stop(Arc<AtomicBool>);

impl Stop {
    /// Asks whoever holds a clone to stop.
    pub fn raise(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether anyone has asked.
    pub fn is_raised(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// What the person at the keyboard has asked of a run, to be done once the steps in play are over.
#[derive(Debug, Default)]
pub(crate) struct Requests {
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
pub(crate) struct Switch(AtomicBool);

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
