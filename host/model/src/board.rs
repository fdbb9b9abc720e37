//! The boards that a player can run on, as the firmware's manifest describes them.

use std::num::NonZeroU32;
use std::sync::LazyLock;

use broodmate_base::{Error, Result};
use broodmate_core::search::{Board, TickRate, Ticks};
use serde::Deserialize;
use toml::Table;

/// A board, with what it takes to build for it, program it and emulate it.
#[derive(Clone, Copy, Debug)]
pub struct BoardTools {
    /// The board's memory and speed.
    pub board: &'static Board,
    /// The firmware's program: the board's own, or a generic machine's.
    pub program: &'static str,
    /// The Rust target triple.
    pub target: &'static str,
    /// How firmware is flashed.
    pub programmer: &'static Programmer,
    /// How QEMU emulates the board, if it can.
    pub emulator: Option<&'static Machine>,
    /// The shipped player that `champion` stands for on it.
    pub champion: &'static str,
}

/// How firmware gets onto a board.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Programmer {
    /// Through a debug probe, with probe-rs, which has this name for the chip.
    Probe(String),
    /// The same, but probe-rs first turns the ELF file into an image for Espressif's boot loader.
    EspIdf(String),
    /// By copying a UF2 file to the drive of a boot loader in ROM. One in flash, such as TinyUF2 on
    /// an STM32, would overlap the firmware.
    Drive {
        /// The drive's `Board-ID`.
        id: String,
        /// The UF2 family ID.
        family: u32,
    },
}

/// A machine of QEMU's.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Machine {
    /// A model of the board, which runs its own firmware.
    Model(String),
    /// A machine with the same instruction set, which needs the program of its own name.
    Generic(String),
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct Description {
    target: String,
    programmer: Programmer,
    emulator: Option<Machine>,
    champion: String,
    memory_kib: usize,
    plies: usize,
    eval_cache_bytes: usize,
    ticks_a_second: NonZeroU32,
    evaluation_percent: u32,
    #[serde(default)]
    network: NetworkLimit,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
struct NetworkLimit {
    width: usize,
    unit_ticks: u64,
}

static MANIFEST: LazyLock<Table> =
    LazyLock::new(|| include_str!(env!("FIRMWARE_MANIFEST")).parse().expect("Cargo has read it"));

static BOARDS: LazyLock<Vec<BoardTools>> = LazyLock::new(|| {
    let boards = MANIFEST["package"]["metadata"]["boards"].as_table().into_iter().flatten();
    let read = |(name, value): (&'static String, &toml::Value)| {
        let description = value.clone().try_into();
        BoardTools::new(name, Box::leak(description.expect("a board's description is complete")))
    };
    boards.map(read).collect()
});

impl BoardTools {
    fn new(name: &'static str, own: &'static Description) -> Self {
        const WORD: usize = size_of::<u64>();
        let mut board =
            Board::new(name, 1024 * own.memory_kib / WORD, own.plies, TickRate(own.ticks_a_second));
        (board.eval_cache_words, board.evaluation_percent) =
            (own.eval_cache_bytes / WORD, own.evaluation_percent);
        (board.network_width, board.nnue_unit_cost) =
            (own.network.width, Ticks(own.network.unit_ticks));
        Self {
            board: Box::leak(board.into()),
            program: name,
            target: &own.target,
            programmer: &own.programmer,
            emulator: own.emulator.as_ref(),
            champion: &own.champion,
        }
    }

    /// The names of all boards, as a list in words.
    pub fn names() -> String {
        Vec::from_iter(BOARDS.iter().map(|tools| tools.board.name)).join(", ")
    }

    /// The tools for the board called `name`.
    pub fn named(name: &str) -> Result<Self> {
        let found = BOARDS.iter().find(|tools| tools.board.name.eq_ignore_ascii_case(name));
        found.copied().ok_or_else(|| {
            Error::new(format!("there is no board called `{name}`"))
                .suggest(name, BOARDS.iter().map(|tools| tools.board.name))
        })
    }

    /// The same, with the program that QEMU can run.
    #[must_use]
    pub fn emulated(self) -> Self {
        match self.emulator {
            Some(Machine::Generic(program)) => Self { program, ..self },
            _ => self,
        }
    }

    /// The name that its firmware carries.
    pub fn label(self) -> String {
        let name = self.board.name;
        if self.program == name { name.into() } else { format!("{name}@qemu") }
    }

    /// The Cargo features that its program needs.
    pub fn features(self) -> impl Iterator<Item = &'static str> {
        let programs = MANIFEST["bin"].as_array().into_iter().flatten();
        let own = programs.filter(move |program| program["name"].as_str() == Some(self.program));
        own.filter_map(|program| program["required-features"].as_array())
            .flatten()
            .filter_map(toml::Value::as_str)
    }
}
