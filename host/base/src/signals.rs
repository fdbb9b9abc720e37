//! Ctrl-C and the other signals that end a command.

use std::sync::{LazyLock, Mutex, PoisonError};

use crate::error::Result;
use crate::output;
use crate::stop::Stop;

/// What a signal does.
#[derive(Clone, Copy)]
enum Response {
    /// Ends the process, leaving no half-written file.
    Exit,
    /// Raises [`STOP`], so that the command saves its work. A second signal exits.
    Stop,
    /// Nothing: the command has a handler of its own.
    #[cfg(unix)]
    Delegated,
}

static RESPONSE: Mutex<Response> = Mutex::new(Response::Exit);
static STOP: LazyLock<Stop> = LazyLock::new(Stop::default);

/// Installs the handler. Call it once, before anything is written.
#[cfg(unix)]
pub fn install() -> Result<()> {
    let mut signals = signal_hook::iterator::Signals::new(ending_signals())?;
    std::thread::Builder::new().spawn(move || {
        for signal in &mut signals {
            // Dying of the signal itself tells a shell script to stop too.
            respond(|| drop(signal_hook::low_level::emulate_default_handler(signal)));
        }
    })?;
    Ok(())
}

/// Installs the handler. Call it once, before anything is written.
#[cfg(not(unix))]
pub fn install() -> Result<()> {
    ctrlc::set_handler(|| respond(|| std::process::exit(130))).map_err(crate::Error::new)
}

/// From now on a signal raises the returned flag, and only a second one ends the process.
pub fn stop_on_interrupt() -> Stop {
    set(Response::Stop);
    STOP.clone()
}

/// Leaves signals to a handler that the caller has registered.
#[cfg(unix)]
pub fn delegate() {
    set(Response::Delegated);
}

/// SIGINT and SIGTERM, and SIGHUP unless it is ignored, as under `nohup`.
#[cfg(unix)]
#[expect(unsafe_code, reason = "no safe crate in use reads a signal's disposition")]
pub fn ending_signals() -> Vec<i32> {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    let hangup_is_ignored = unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &raw mut action);
        action.sa_sigaction == libc::SIG_IGN
    };
    let hangup = (!hangup_is_ignored).then_some(libc::SIGHUP);
    [libc::SIGINT, libc::SIGTERM].into_iter().chain(hangup).collect()
}

fn set(response: Response) {
    *RESPONSE.lock().unwrap_or_else(PoisonError::into_inner) = response;
}

fn respond(exit: impl FnOnce()) {
    let response = RESPONSE.lock().unwrap_or_else(PoisonError::into_inner);
    match *response {
        Response::Stop if !STOP.is_raised() => STOP.raise(),
        Response::Stop | Response::Exit => {
            let _no_more_writes = output::abandon_writes();
            exit();
        }
        #[cfg(unix)]
        Response::Delegated => {}
    }
}
