//! Faults outside the program: kills, disks, truncated files and outside engines.

mod cut_off;
#[cfg(unix)]
mod disks;
#[cfg(target_os = "linux")]
mod engines;
mod kills;
mod limits;
mod outputs;
#[cfg(unix)]
mod processes;
mod stores;
