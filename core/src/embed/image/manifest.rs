//! The description that a firmware file carries.

use bytemuck::{Pod, Zeroable};

use super::edition::{Edition, Name};

/// A firmware's board and species, so that the host can refuse an unsuitable player before flashing
/// it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Manifest {
    board: Name,
    count: u32,
    editions: [Edition; 16],
}

impl Manifest {
    /// The manifest of a firmware for `board` that plays nothing yet.
    pub const fn new(board: &str) -> Self {
        Self { board: Name::new(board), ..bytemuck::zeroed() }
    }

    /// Adds a species.
    ///
    /// # Panics
    ///
    /// At the seventeenth; in a `const`, that is an error at compile time.
    #[must_use]
    pub const fn with(mut self, edition: Edition) -> Self {
        self.editions[self.count as usize] = edition;
        self.count += 1;
        self
    }

    /// The name of the board.
    pub fn board(&self) -> &str {
        self.board.as_str()
    }

    /// The species that it plays.
    pub fn editions(&self) -> &[Edition] {
        self.editions.get(..self.count as usize).unwrap_or_default()
    }
}
