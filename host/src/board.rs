//! The boards that a player can run on, and the tools that each one takes.

use std::ops::Deref;
use std::thread;
use std::time::Duration;

use broodmate_core::game::Game;
use broodmate_core::search::{Board, Choice, Memory, Monitor, Player, Request, Timer};

use crate::{Error, Result};

/// A board, with what it takes to build for it, program it and emulate it.
#[derive(Clone, Copy, Debug)]
pub struct Kit {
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

const KITS: &[Kit] = &[
    Kit {
        board: &Board::STM32F405,
        target: "thumbv7em-none-eabihf",
        programmer: Programmer::Probe { chip: "STM32F405RGTx" },
        machine: Some("netduinoplus2"),
        uf2_family: None,
    },
    Kit {
        board: &Board::MICROBIT,
        target: "thumbv6m-none-eabi",
        programmer: Programmer::Probe { chip: "nRF51822_xxAA" },
        machine: Some("microbit"),
        uf2_family: None,
    },
    Kit {
        board: &Board::PICO,
        target: "thumbv6m-none-eabi",
        programmer: Programmer::Drive { id: "RPI-RP2" },
        machine: None,
        uf2_family: Some(0xE48B_FF56),
    },
];

impl Kit {
    /// The kit of the board called `name`.
    pub fn named(name: &str) -> Result<Self> {
        let found = KITS.iter().find(|kit| kit.board.name.eq_ignore_ascii_case(name));
        found.copied().ok_or_else(|| {
            Error::new(format!("there is no board called `{name}`"))
                .suggest(name, KITS.iter().map(|kit| kit.board.name))
        })
    }
}

/// A player that thinks as it would on a board: in its memory, and at its prices.
pub struct Twin<P> {
    pub player: P,
    pub board: &'static Board,
}

impl<G: Game, P: Deref<Target: Player<G>>> Player<G> for Twin<P> {
    fn choose(
        &self,
        request: &Request<'_, G>,
        memory: Memory<'_>,
        monitor: &mut dyn Monitor,
    ) -> Choice {
        let mut request = *request;
        request.board = Some(self.board);
        self.player.choose(&request, memory, monitor)
    }
}

/// A twin that is also as slow as its board: any clock is charged what the board would take.
pub struct Paced<P>(pub Twin<P>);

impl<G: Game, P: Deref<Target: Player<G>>> Player<G> for Paced<P> {
    fn choose(
        &self,
        request: &Request<'_, G>,
        memory: Memory<'_>,
        monitor: &mut dyn Monitor,
    ) -> Choice {
        let (rate, mut on_board) = (self.0.board.rate, *request);
        on_board.timer = Timer::Work(rate);
        let mut choice = self.0.choose(&on_board, memory, monitor);

        let taken = rate.time(choice.ticks);
        if let Timer::Work(callers) = request.timer {
            choice.ticks = callers.ticks(taken);
        } else if request.limits.clock.is_some() || request.limits.move_time.is_some() {
            while monitor.elapsed() < taken && !monitor.interrupted() {
                thread::sleep(Duration::from_micros(500));
            }
        }
        choice
    }
}
