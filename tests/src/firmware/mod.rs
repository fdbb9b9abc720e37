//! Boards: their twins, their serial ports, and the firmware in emulators.

mod chips;
mod emulated;
mod images;
mod released;
#[cfg(unix)]
pub mod serial;
mod stack;
mod terminal;
mod twin;

use std::io::{Seek, Write};
use std::process::Command;

use broodmate_core::search::Board;
use broodmate_model::BoardTools;

use crate::support::Sandbox;

/// The boards that QEMU runs: the first two in models of their own, and the rest on generic machines.
const EMULATED: [&str; 4] = ["stm32f405", "microbit", "pico2", "esp32c3"];

/// The species of the larger boards. The micro:bit has only the first.
const SPECIES: [&str; 5] = ["hybrid", "classic", "classic-oct29", "agent", "phoenix"];

fn repertoire(board: &str) -> &'static [&'static str] {
    if board == "microbit" { &SPECIES[..1] } else { &SPECIES }
}

fn board(name: &str) -> &'static Board {
    BoardTools::named(name).unwrap().board
}

/// A sandbox with up-to-date firmware for `board`, as `firmware.elf`. It is the one that QEMU runs.
fn workshop(board: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let emulate = if EMULATED[2..].contains(&board) { "--emulate" } else { "" };
    sandbox.run(&format!("flash --board {board} --book none --out firmware.elf {emulate}"));
    sandbox
}

/// The arguments that run `player` in QEMU, in a sandbox from [`workshop`].
fn emulate(player: &str, board: &str) -> String {
    format!("flash {player} --board {board} --firmware firmware.elf --book none --emulate")
}

/// What a script of `pico-emulator` prints, given the sandbox's `pico.bin` and `input`.
fn pico_script(sandbox: &Sandbox, script: &str, input: &str) -> String {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../firmware-example/pico-emulator");
    let mut typed = tempfile::tempfile().unwrap();
    typed.write_all(input.as_bytes()).and_then(|()| typed.rewind()).unwrap();
    let mut node = Command::new("node");
    node.arg(format!("{folder}/{script}")).arg(sandbox.path("pico.bin"));
    let output = node.stdin(typed).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Asserts that the firmware's output equals its twin's, apart from times.
fn assert_alike(chip: &str, twin: &str, searches: usize, who: &str) {
    let timeless = |line: &str| match line.split_once(" nps ").zip(line.split_once(" pv ")) {
        Some(((depth_score_and_nodes, _), (_, moves))) => {
            format!("{depth_score_and_nodes} {moves}")
        }
        None => line.into(),
    };
    for (chip, twin) in chip.lines().zip(twin.lines()) {
        assert_eq!(timeless(chip), timeless(twin), "{who}");
    }
    assert_eq!(chip.lines().count(), twin.lines().count(), "{who}");
    assert_eq!(chip.matches("bestmove").count(), searches, "{who}");
    assert!(chip.matches(" nodes ").count() >= searches && !chip.contains("error"), "{chip}");
}

/// The number after the last occurrence of `word`.
#[track_caller]
fn number_after(word: &str, said: &str) -> u64 {
    let number = said.split_whitespace().rev().take_while(|&each| each != word).last();
    let number = number.filter(|_| said.contains(word)).and_then(|digits| digits.parse().ok());
    number.unwrap_or_else(|| panic!("no number after `{word}` in {said}"))
}
