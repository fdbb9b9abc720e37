//! A Broodmate player as a UCI engine on a serial port.
//!
//! This library is the same for every board. A board's program, under `bin`, starts its clocks and
//! its serial port, and passes them to [`run`] as a [`Link`].

#![no_std]

mod copy;
mod crash;
mod layout;
mod received;
mod repertoire;

use broodmate_core::embed::image::{Fault, Stored};
use broodmate_core::game::Game;
use broodmate_core::nnue::Shape;
use broodmate_core::search::{Board, Memory, Player};
use broodmate_core::uci::{Action, Console, GREETING, Link, Port, Session};
use defmt_rtt as _;

pub use received::Received;

/// The board that this build is for.
pub const BOARD: Board = cfg_select! {
    feature = "stm32f405" => Board::STM32F405,
    feature = "microbit" => Board::MICROBIT,
    feature = "pico" => Board::PICO,
};

const _: () =
    assert!(BOARD.network_width.saturating_sub(Shape::MAX_WIDTH) == 0, "drop `narrow-network`");

/// The search's memory, which must be a static: the stack has no room for it.
pub type Words = [u64; BOARD.memory_words];

/// The CRC-32 of the player in flash, if there is an undamaged one.
pub fn player_checksum() -> Option<u32> {
    Stored::read(layout::player_section()).ok().map(|stored| stored.checksum())
}

/// Runs UCI sessions with the player in flash, for ever: `quit` starts a new session.
pub fn run(link: &mut dyn Link, memory: &mut Words) -> ! {
    let console = &mut Console::new(link);
    loop {
        console.send(format_args!("{GREETING} Broodmate on {}", BOARD.name));
        if let Err(fault) = repertoire::play(layout::player_section(), console, memory) {
            defmt::error!("cannot play: {}", fault);
            refuse(fault, console);
            converse::<repertoire::OwnGame>(Err(fault), console, memory);
        }
    }
}

/// Runs one UCI session, until `quit`.
fn converse<G: Game>(
    player: Result<&dyn Player<G>, Fault>,
    console: &mut Console<'_>,
    memory: &mut Words,
) {
    let mut session = Session::on_board(&BOARD, &["Report Stack type button"]);
    memory.fill(0);
    loop {
        match (&console.next_action(&mut session), player) {
            (Some(Action::Go(go)), Ok(player)) => {
                session.think(go, player, Memory::with_plies(memory, BOARD.plies), console);
            }
            (Some(Action::Go(_)), Err(fault)) => {
                refuse(fault, console);
                console.send(format_args!("bestmove 0000"));
            }
            (Some(Action::NewGame), _) => memory.fill(0),
            (Some(Action::SetOption(setting)), _) if setting.is("Report Stack") => {
                let (used, size) = layout::stack_use();
                console.send(format_args!("info string stack: {used} of {size} bytes used"));
            }
            (Some(Action::SetOption(_)), _) => {
                console.send(format_args!("info string error: no such option; `uci` lists them"));
            }
            (Some(Action::Quit), _) => return,
            _ => {}
        }
    }
}

fn refuse(fault: Fault, console: &mut Console<'_>) {
    console.send(format_args!("info string error: {fault}; write one with `broodmate flash`"));
}
