//! Turns SQLite's errors into messages with advice.

use std::fmt::Display;

use rusqlite::{ErrorCode, ffi};

use crate::error::Error;

/// The error for a store whose content is wrong.
pub fn damaged_store(cause: impl Display) -> Error {
    Error::new(format!("this store is damaged: {cause}"))
        .help("restore it from a backup, or choose another folder")
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        use ErrorCode::*;
        if let rusqlite::Error::ToSqlConversionFailure(_) = error {
            let error = Self::new("a number is too large to be stored");
            return error.help(format!("keep steps, IDs and counts to {} or less", i64::MAX));
        }
        let Some(failure) = error.sqlite_error() else { return damaged_store(error) };
        let help = match (failure.code, failure.extended_code.get()) {
            (_, ffi::SQLITE_READONLY_ROLLBACK) => {
                let error = Self::new("its writer was killed in the middle of a commit");
                return error.help("read it once with write access, or read a copy of the folder");
            }
            (FileLockingProtocolFailed, _)
            | (_, ffi::SQLITE_IOERR_LOCK | ffi::SQLITE_IOERR_RDLOCK) => {
                "its file system cannot lock files, so move it to a local disk"
            }
            (_, ffi::SQLITE_IOERR_READ) => "check the disk, then run the same command again",
            (DiskFull | SystemIoFailure | NoLargeFileSupport, _) => {
                "free some disk space, then run the same command to go on"
            }
            (ReadOnly | CannotOpen | PermissionDenied, _) => {
                "check the permissions of the folder and its files"
            }
            (DatabaseBusy | DatabaseLocked, _) => "close the other program that is using it",
            (OutOfMemory, _) => "free some memory, then run the same command to go on",
            (TooBig, _) => "use a smaller population or network",
            (ConstraintViolation, _) => "give each genome and each player a name of its own",
            _ => return damaged_store(error),
        };
        Self::new(error).help(help)
    }
}
