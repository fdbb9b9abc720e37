//! Firmware images: building one, writing a player into it, and flashing or emulating it.

mod book;
mod embed;
mod emulator;
mod firmware;
mod formats;
mod programmer;
mod source;
mod stack;
mod tool;

pub use book::BookSource;
pub use embed::EmbedFormat;
pub use emulator::{Emulator, EmulatorClock};
pub use firmware::Firmware;
pub use formats::Format;
pub use programmer::program;
pub use source::Source;
pub use stack::Stack;
