//! Talking to others: CECP as an engine; UCI, UAI and CECP as a host; serial ports; the terminal.

pub mod cecp;
mod outside;
mod serial;
mod terminal;

pub use outside::{EngineCommand, EngineLog, EngineSettings, Features, OutsideEngine, Transport};
pub use terminal::{Console, Human, Stream, Unfinished, input_lines, numbered};
