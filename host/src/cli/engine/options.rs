//! What a GUI can change in either protocol: the player and its memory.

use std::sync::LazyLock;

use broodmate_core::Board;
use broodmate_core::game::Game;

use crate::arena::Arena;
use crate::players::AnyPlayer;
use crate::{Catalogue, Error, Result, SharedPlayer};

pub const HASH: &str = "Hash";
pub const GENOME_FILE: &str = "Genome File";
const DEFAULT_MEBIBYTES: u32 = 16;
const EMPTY: &str = "<empty>";

/// Each option as the words after `option name`.
pub static UCI_OPTIONS: LazyLock<[&str; 2]> = LazyLock::new(|| {
    let most = Arena::MAX_MEBIBYTES;
    [
        format!("{HASH} type spin default {DEFAULT_MEBIBYTES} min 1 max {most}").leak(),
        format!("{GENOME_FILE} type string default {EMPTY}").leak(),
    ]
});

pub struct Engine<'a, G> {
    pub player: SharedPlayer<G>,
    pub memory: Arena,
    /// The board that it is the twin of.
    pub board: Option<&'static Board>,
    /// The player of the command line, which an empty `Genome File` returns to.
    usual: SharedPlayer<G>,
    catalogue: &'a Catalogue,
}

impl<'a, G: Game> Engine<'a, G> {
    pub fn new(player: &AnyPlayer, catalogue: &'a Catalogue) -> Result<Self> {
        let board = if let AnyPlayer::Twin(_, board) = player { Some(*board) } else { None };
        let (usual, memory) = (player.local()?, Arena::new(DEFAULT_MEBIBYTES)?);
        Ok(Self { player: usual.clone(), memory, board, usual, catalogue })
    }

    pub fn resize(&mut self, mebibytes: u32) -> Result<()> {
        self.memory = Arena::new(mebibytes)?;
        Ok(())
    }

    pub fn set(&mut self, name: &str, value: &str) -> Result<()> {
        if name.eq_ignore_ascii_case(HASH) {
            let most = Arena::MAX_MEBIBYTES;
            let size = value.parse().ok().filter(|size| (1..=most).contains(size));
            self.resize(
                size.ok_or_else(|| Error::new(format!("{HASH} must be from 1 to {most} MiB")))?,
            )
        } else if name.eq_ignore_ascii_case(GENOME_FILE) {
            self.player = match value.trim_matches('"') {
                "" | EMPTY => self.usual.clone(),
                name => AnyPlayer::find_on(self.board, name, self.catalogue)?.local()?,
            };
            self.memory.clear();
            Ok(())
        } else {
            Err(Error::new(format!("there is no option `{name}`")).mend("the greeting lists them"))
        }
    }
}
