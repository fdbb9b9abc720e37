//! Putting a player onto a board: into the firmware's ELF file, and from there wherever it is to run.

mod emulator;
mod firmware;
mod formats;
mod programmer;
mod source;
mod stack;
mod tool;

pub use emulator::{Emulator, EmulatorClock};
pub use firmware::Firmware;
pub use formats::Format;
pub use programmer::program;
pub use source::Source;
pub use stack::Stack;
