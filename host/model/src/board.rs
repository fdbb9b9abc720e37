//! The boards that a player can run on, and the tools that each one takes.

use broodmate_base::{Error, Result};
use broodmate_core::search::Board;

/// A board, with what it takes to build for it, program it and emulate it.
#[derive(Clone, Copy, Debug)]
pub struct BoardTools {
    pub board: &'static Board,
    /// Rust's name for its processor.
    pub target: &'static str,
    pub programmer: Programmer,
    /// QEMU's model of it.
    pub machine: Option<&'static str>,
    /// The number by which a UF2 boot loader knows a file for this chip, if its ROM has such a loader.
    /// One in flash, such as TinyUF2 on an STM32, lies where the firmware is linked.
    pub uf2_family: Option<u32>,
}

/// How firmware gets onto a board.
#[derive(Clone, Copy, Debug)]
pub enum Programmer {
    /// Through probe-rs, which has this name for the chip.
    Probe { chip: &'static str },
    /// By copying a UF2 file to the drive with this `Board-ID`.
    Drive { id: &'static str },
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
    /// The kit of the board called `name`.
    pub fn named(name: &str) -> Result<Self> {
        let found = BOARDS.iter().find(|kit| kit.board.name.eq_ignore_ascii_case(name));
        found.copied().ok_or_else(|| {
            Error::new(format!("there is no board called `{name}`"))
                .suggest(name, BOARDS.iter().map(|kit| kit.board.name))
        })
    }
}
