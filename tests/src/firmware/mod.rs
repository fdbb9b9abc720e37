//! Boards: their twins, their serial ports, and the firmware in emulators.

#[cfg(unix)]
mod serial;
mod twin;
