//! Boards: their twins, their serial ports, and the firmware in emulators.

mod emulated;
mod images;
#[cfg(unix)]
pub mod serial;
mod twin;

use crate::support::Sandbox;

/// The boards that QEMU has a model of.
const EMULATED: [&str; 2] = ["stm32f405", "microbit"];

/// A sandbox with up-to-date firmware for `board`, as `firmware.elf`.
fn workshop(board: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("flash --board {board} --out firmware.elf"));
    sandbox
}

/// The arguments that run `player` in QEMU, in a [`workshop`].
fn emulate(player: &str, board: &str) -> String {
    format!("flash {player} --board {board} --firmware firmware.elf --emulate")
}

/// The number that follows `word`, the last time that it is said.
#[track_caller]
fn number_after(word: &str, said: &str) -> u64 {
    let number = said.split_whitespace().rev().take_while(|&each| each != word).last();
    let number = number.filter(|_| said.contains(word)).and_then(|digits| digits.parse().ok());
    number.unwrap_or_else(|| panic!("no number after `{word}` in {said}"))
}
