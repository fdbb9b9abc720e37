//! What goes wrong around the program: kills, disks, cut-off files and other people's engines.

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
