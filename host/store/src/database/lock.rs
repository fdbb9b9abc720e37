//! The lock that admits one owner to a store. The operating system releases it however the process
//! ends, so it is never stale. Its file stays empty, and its time of modification is a heartbeat.

use std::fs::{File, TryLockError};
use std::path::Path;
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::thread;
use std::time::{Duration, SystemTime};

use broodmate_base::{Error, Result};

use super::side_file;

const SUFFIX: &str = "lock";
/// [`is_held`] takes the lock for an instant, so one refusal proves nothing.
const TRIES: u32 = 10;
const PAUSE: Duration = Duration::from_millis(20);

/// Locks the store at `store`, unless another process has.
pub(crate) fn take(store: &Path) -> Result<Option<File>> {
    let path = side_file(store, SUFFIX);
    let writable = File::options().write(true).create(true).truncate(false).open(&path);
    // The file may be another user's. Only network file systems need write access to lock it.
    let file = writable.or_else(|error| File::open(&path).map_err(|_| error));
    let file = file.map_err(|error| Error::file(&path, error))?;
    for _ in 0..TRIES {
        match file.try_lock() {
            Ok(()) => return Ok(Some(file)),
            Err(TryLockError::WouldBlock) => thread::sleep(PAUSE),
            Err(TryLockError::Error(error)) => {
                let error = Error::new(format!("this file cannot be locked: {error}"));
                return Err(error.at(path.display()).help("choose a folder on a local disk"));
            }
        }
    }
    Ok(None)
}

/// Shows other processes that a store's owner is not suspended, until it is dropped.
pub struct Heartbeat {
    _stop: Sender<()>,
}

impl Heartbeat {
    pub(super) fn start(store: &Path) -> Self {
        const INTERVAL: Duration = Duration::from_secs(1);
        let (file, (_stop, stopped)) =
            (File::options().write(true).open(side_file(store, SUFFIX)), channel());
        // Without a heartbeat the dashboard knows less, which is no reason to stop breeding.
        let _ = thread::Builder::new().spawn(move || {
            while file.as_ref().is_ok_and(|file| file.set_modified(SystemTime::now()).is_ok())
                && stopped.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout)
            {}
        });
        Self { _stop }
    }
}

pub(super) fn since_heartbeat(store: &Path) -> Option<Duration> {
    side_file(store, SUFFIX).metadata().ok()?.modified().ok()?.elapsed().ok()
}

pub(crate) fn is_held(store: &Path) -> bool {
    let file = File::open(side_file(store, SUFFIX));
    file.is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}
