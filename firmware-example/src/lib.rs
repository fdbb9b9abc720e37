//! A Broodmate player on a serial port: a UCI engine for a GUI, or a game for a person.
//!
//! This library is the same for every board. A board's program, under `bin`, starts its clocks and
//! its serial port, and passes them to [`run`] as a [`Link`].

#![no_std]

#[cfg(target_arch = "arm")]
pub mod cortex_m;
mod layout;
mod repertoire;

use broodmate_core::embed::LoadedPlayer;
use broodmate_core::embed::image::{Fault, Stored};
use broodmate_core::search::{Board, Memory};
use broodmate_core::terminal;
use broodmate_core::uci::{Action, Console, GREETING, Link, NO_MOVE, Port, Session};
use defmt_rtt as _;

use repertoire::OwnGame;
pub use repertoire::manifest;

/// Brings in `BOARD` and the type `Words` of its search memory, from the board's description.
#[macro_export]
macro_rules! include_board {
    () => {
        include!(concat!(env!("OUT_DIR"), "/", env!("CARGO_BIN_NAME"), "/board.rs"));
    };
}

/// The CRC-32 of the player in flash, if there is an undamaged one.
pub fn player_checksum() -> Option<u32> {
    Stored::read(layout::player_section()).ok().map(|stored| stored.checksum())
}

/// Serves the player in flash for ever: `quit` starts a new session.
#[inline(always)]
pub fn run(board: &'static Board, link: &mut dyn Link, memory: &mut [u64]) -> ! {
    layout::paint_stack();
    let (console, player) = (&mut Console::new(link), repertoire::load(layout::player_section()));
    loop {
        console
            .send(format_args!("{GREETING} Broodmate on {}. To play here, type help", board.name));
        if let Err(fault) = player {
            defmt::error!("cannot play: {}", fault);
            refuse(fault, console);
        }
        while let (Ending::Person, Ok(player)) =
            (converse(board, &player, console, memory), &player)
        {
            terminal::play(player, board, memory, console);
        }
    }
}

/// What ended a UCI session.
enum Ending {
    Quit,
    /// A line that a person typed.
    Person,
}

#[inline(never)]
fn converse(
    board: &'static Board,
    player: &Result<LoadedPlayer<'_, OwnGame>, Fault>,
    console: &mut Console<'_>,
    memory: &mut [u64],
) -> Ending {
    let mut session = Session::on_board(board, &["Report Stack type button"]);
    memory.fill(0);
    while !(terminal::is_for_it::<OwnGame>(console.peek()) && player.is_ok()) {
        match (&console.next_action(&mut session), player) {
            (Some(Action::Go(go)), Ok(player)) => {
                session.think(go, player, Memory::with_plies(memory, board.plies), console);
            }
            (Some(Action::Go(_)), &Err(fault)) => {
                refuse(fault, console);
                console.send(format_args!("{NO_MOVE}"));
            }
            (Some(Action::NewGame), _) => memory.fill(0),
            (Some(Action::SetOption(setting)), _) if setting.is("Report Stack") => {
                let (used, size) = layout::stack_use();
                console.send(format_args!("info string stack: {used} of {size} bytes used"));
            }
            (Some(Action::SetOption(_)), _) => {
                console.send(format_args!("info string error: no such option; `uci` lists them"));
            }
            (Some(Action::Quit), _) => return Ending::Quit,
            _ => {}
        }
    }
    Ending::Person
}

fn refuse(fault: Fault, console: &mut Console<'_>) {
    console.send(format_args!("info string error: {fault}; write one with `broodmate flash`"));
}
