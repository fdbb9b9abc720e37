//! Ctrl-Z and Ctrl-C, for a run that prints its tables.

use broodmate_base::Result;
use broodmate_run::Effort;

/// What Ctrl-C does.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum QuitMode {
    /// Abandons the games in progress. A resumed run plays them again.
    #[default]
    Immediately,
    /// Finishes the games in progress, unless a second Ctrl-C cancels the request.
    AfterRound,
}

#[cfg(unix)]
pub(crate) use unix::listen;

/// Only Unix has a signal for Ctrl-Z.
#[cfg(not(unix))]
pub(crate) fn listen(_: &mut Effort, _: QuitMode) -> Result<()> {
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

    use super::{Effort, QuitMode, Result};
    use crate::progress::print_status;

    const PAUSING: [&str; 2] =
        ["Resuming.", "Pausing once the games in play are recorded. Ctrl-Z again cancels that."];
    const QUITTING: [&str; 2] = [
        "Not quitting after all.",
        "Quitting once the games in play are recorded. Ctrl-C again cancels that; Ctrl-\\ quits now.",
    ];

    /// Forwards the signals to `effort`, from a thread that lasts as long as the program.
    pub(crate) fn listen(effort: &mut Effort, quit_mode: QuitMode) -> Result<()> {
        let [pause, quit, end]: [Arc<AtomicBool>; 3] = Default::default();
        let interrupt = if quit_mode == QuitMode::Immediately { &end } else { &quit };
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
            let (pressed, mut was_paused) =
                (|key: &AtomicBool| key.swap(false, Ordering::Relaxed), false);
            while !pressed(&end) {
                for (key, switch, messages) in
                    [(&pause, &requests.pause, PAUSING), (&quit, &requests.quit, QUITTING)]
                {
                    if pressed(key) {
                        print_status(format_args!("\n{}", messages[usize::from(switch.flip())]));
                    }
                }
                let is_paused = requests.waiting.is_on() && requests.pause.is_on();
                if is_paused && !was_paused {
                    print_status("\nPaused, with everything saved. Ctrl-Z resumes.");
                }
                was_paused = is_paused;
                thread::sleep(Duration::from_millis(20));
            }
            stop.raise();
        })?;
        Ok(())
    }
}
