//! The boards that a player can run on, and the tools for each.

use broodmate_base::{Error, Result};
use broodmate_core::search::Board;

/// A board, with what it takes to build for it, program it and emulate it.
#[derive(Clone, Copy, Debug)]
pub struct BoardTools {
    /// The board's memory and speed.
    pub board: &'static Board,
    /// The Rust target triple.
    pub target: &'static str,
    /// How firmware is flashed.
    pub programmer: Programmer,
    /// The QEMU machine that emulates the board, if any.
    pub machine: Option<&'static str>,
    /// The UF2 family ID, if the chip has a UF2 boot loader in ROM. One in flash, such as TinyUF2 on
    /// an STM32, would overlap the firmware.
    pub uf2_family: Option<u32>,
}

/// How firmware gets onto a board.
#[derive(Clone, Copy, Debug)]
pub enum Programmer {
    /// Through a debug probe, with probe-rs.
    Probe {
        /// The chip's name in probe-rs.
        chip: &'static str,
    },
    /// By copying a UF2 file to the boot loader's drive.
    Drive {
        /// The drive's `Board-ID`.
        id: &'static str,
    },
}

const BOARDS: &[BoardTools] = &[
    BoardTools {
        board: &Board::STM32F405,
        target: "thumbv7em-none-eabihf",
        programmer: Programmer::Probe { chip: "STM32F405RGTx" },
        machine: Some("netduinoplus2"),
        uf2_family: None,
    },
    BoardTools {
        board: &Board::MICROBIT,
        target: "thumbv6m-none-eabi",
        programmer: Programmer::Probe { chip: "nRF51822_xxAA" },
        machine: Some("microbit"),
        uf2_family: None,
    },
    BoardTools {
        board: &Board::PICO,
        target: "thumbv6m-none-eabi",
        programmer: Programmer::Drive { id: "RPI-RP2" },
        machine: None,
        uf2_family: Some(0xE48B_FF56),
    },
];

impl BoardTools {
    /// The tools for the board called `name`.
    pub fn named(name: &str) -> Result<Self> {
        let found = BOARDS.iter().find(|tools| tools.board.name.eq_ignore_ascii_case(name));
        found.copied().ok_or_else(|| {
            Error::new(format!("there is no board called `{name}`"))
                .suggest(name, BOARDS.iter().map(|tools| tools.board.name))
        })
    }
}
