//! Talking to others: CECP and GTP as an engine; those, UCI and UAI as a host; serial ports; the terminal.

pub mod cecp;
pub mod gtp;
mod outside;
mod serial;
mod terminal;

pub use outside::{EngineCommand, EngineLog, EngineSettings, Features, OutsideEngine, Transport};
pub use terminal::{Console, Human, Stream, Unfinished, input_lines, numbered};
