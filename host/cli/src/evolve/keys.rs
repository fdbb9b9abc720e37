//! Ctrl-Z and Ctrl-C, for a run that prints its tables.

use broodmate_base::Result;
use broodmate_run::Effort;

/// What Ctrl-C does.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Quitting {
    /// Drops the games in play, which a resumed run plays again.
    #[default]
    AtOnce,
    /// Waits for them, as Genetic Chess does, unless a second Ctrl-C takes that back.
    AfterTheRound,
}

#[cfg(unix)]
pub use unix::listen;

/// Only Unix has the signal of Ctrl-Z.
#[cfg(not(unix))]
pub fn listen(_: &mut Effort, _: Quitting) -> Result<()> {
    Ok(())
}

#[cfg(unix)]
mod unix {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicBool, Ordering};
    use std::thread;
    use std::time::Duration;

    use broodmate_base::signals;
    use signal_hook::consts::{SIGINT, SIGQUIT, SIGTSTP};

    use super::{Effort, Quitting, Result};
    use crate::progress::say;

    const PAUSING: [&str; 2] =
        ["Going on.", "Pausing once the games in play are recorded. Ctrl-Z again takes that back."];
    const QUITTING: [&str; 2] = [
        "Not quitting after all.",
        "Quitting once the games in play are recorded. Ctrl-C again takes that back; Ctrl-\\ quits now.",
    ];

    /// Passes the keys on to `effort`, from a thread that lasts as long as the program.
    pub fn listen(effort: &mut Effort, quitting: Quitting) -> Result<()> {
        let [pause, quit, end]: [Arc<AtomicBool>; 3] = Default::default();
        let interrupt = if quitting == Quitting::AtOnce { &end } else { &quit };
        for signal in signals::ending_signals().into_iter().chain([SIGTSTP, SIGQUIT]) {
            let flag = match signal {
                SIGTSTP => &pause,
                SIGINT => interrupt,
                _ => &end,
            };
            signal_hook::flag::register(signal, Arc::clone(flag))?;
        }
        signals::delegate();
        let Effort { stop, requests, .. } = effort.clone();
        thread::Builder::new().spawn(move || {
            let (pressed, mut rested) =
                (|key: &AtomicBool| key.swap(false, Ordering::Relaxed), false);
            while !pressed(&end) {
                for (key, switch, news) in
                    [(&pause, &requests.pause, PAUSING), (&quit, &requests.quit, QUITTING)]
                {
                    if pressed(key) {
                        say(format_args!("\n{}", news[usize::from(switch.flip())]));
                    }
                }
                let resting = requests.resting.is_on() && requests.pause.is_on();
                if resting && !rested {
                    say("\nPaused, with everything saved. Ctrl-Z goes on.");
                }
                rested = resting;
                thread::sleep(Duration::from_millis(20));
            }
            stop.raise();
        })?;
        Ok(())
    }
}
