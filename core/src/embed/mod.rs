//! What a chess computer needs: an [`Engine`], a [`ChessGame`] and a [`SensorBoard`].
//!
//! `broodmate export champion --board stm32f405 --embed player.bin` writes a player for
//! `include_bytes!`.
//!
//! ```no_run
//! use broodmate_core::embed::{ChessGame, Engine, Level, StackBudget};
//!
//! # let player: &[u8] = &[];
//! # let clock = || core::time::Duration::ZERO;
//! let mut memory = [0; 4096];
//! let mut engine = Engine::load(player, &mut memory, StackBudget::kib(32), clock)?;
//! engine.level = Level::LOWEST;
//!
//! let mut game = ChessGame::new();
//! game.play(game.parse_move("e4")?)?;
//! if let Some(reply) = engine.think(&game).run() {
//!     println!("{}", game.san(reply)?);
//!     game.play(reply)?;
//! }
//! # Ok::<(), Box<dyn core::error::Error>>(())
//! ```

mod book;
mod engine;
mod game_state;
pub mod image;
mod loaded;
mod saved;
mod sensor;
mod thinking;

pub use book::{Book, BookEntry};
pub use engine::{Engine, LoadError, StackBudget};
pub use game_state::{ChessGame, GameState};
pub use loaded::LoadedPlayer;
pub use saved::{DamagedSave, MAX_SAVE_BYTES};
pub use sensor::{SensorBoard, SensorReading};
pub use thinking::Thinking;

pub use crate::search::{Level, Limits};

use crc::{CRC_32_ISO_HDLC, Crc, NoTable};

/// Table-free: it runs seldom, and a table takes 1 KiB.
const CRC: Crc<u32, NoTable> = Crc::<u32, NoTable>::new(&CRC_32_ISO_HDLC);

/// The CRC-32 of two parts, one after the other.
#[inline(never)]
fn checksum(parts: [&[u8]; 2]) -> u32 {
    let crc = CRC;
    let mut digest = crc.digest();
    parts.iter().for_each(|part| digest.update(part));
    digest.finalize()
}
