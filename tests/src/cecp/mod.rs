//! CECP from both ends, and against real programs.

mod engine;
#[cfg(unix)]
mod host;
mod real;
