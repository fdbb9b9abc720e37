//! CECP as an engine and as a host, and against real programs.

mod engine;
#[cfg(unix)]
mod host;
mod real;
