//! The firmware's sizes, and its instructions for each node by QEMU's count. No clock is involved,
//! so the figures are the same on any machine under any load.

use std::io::{Seek, Write};
use std::process::ExitCode;

use broodmate_benches::{conclude, output, program};
use tempfile::TempDir;

const POSITIONS: &str = include_str!("../host/cli/src/bench.epd");
/// About what the STM32F405 searches for a move early in a game of 10 s.
const NODES: u64 = 10_000;
const KIB: f64 = 1024.0;
/// A middlegame, and then an ending in which only the kings can move, to the last iteration.
const DEEPEST: &str =
    "go nodes 30000\nposition fen k7/8/1p1p1p1p/pPpPpPpP/P1P1P1P1/8/8/K7 w - - 0 1\ngo depth 99";

/// Runs the program with `input`, and returns its output.
fn run_with_input(arguments: &str, input: &str) -> String {
    let mut typed = tempfile::tempfile().unwrap();
    writeln!(typed, "{input}").and_then(|()| typed.rewind()).unwrap();
    output(program().args(arguments.split(' ')).stdin(typed))
}

/// The number after the last occurrence of `word`.
fn number_after(word: &str, stdout: &str) -> f64 {
    let number = stdout.split_whitespace().rev().take_while(|&each| each != word).last();
    number.unwrap().parse().unwrap()
}

/// The last report of a search of each position, with empty memory.
fn reports(arguments: &str, go: &str) -> Vec<String> {
    let fens = POSITIONS.lines().filter(|line| !line.starts_with('#'));
    let script: String =
        fens.map(|fen| format!("ucinewgame\nposition fen {fen}\n{go}\n")).collect();
    let stdout = run_with_input(arguments, &script);
    let lines: Vec<_> = stdout.lines().collect();
    let last = lines.array_windows().filter(|[_, next]| next.starts_with("bestmove"));
    last.map(|[report, _]| report.to_string()).collect()
}

/// Instructions for each node, with the reports that the search sends.
fn instructions(player: &str, board: &str) -> f64 {
    let arguments =
        format!("flash {player} --board {board} --book none --emulate --count-instructions");
    let reports = reports(&arguments, &format!("go nodes {NODES}"));
    // An instruction takes a nanosecond, and `nps` has more digits than `time`.
    reports.iter().map(|report| 1e9 / number_after("nps", report)).sum::<f64>()
        / reports.len() as f64
}

/// The nodes that the twin searches in a second of its clock.
fn twin_rate(player: &str, board: &str, seconds: f64) -> f64 {
    let go = format!("setoption name Move Overhead value 0\ngo movetime {:.0}", 1000.0 * seconds);
    let reports = reports(&format!("engine {player} --board {board}"), &go);
    let nodes: f64 = reports.iter().map(|report| number_after("nodes", report)).sum();
    nodes / reports.len() as f64 / seconds
}

/// Prints a board's sizes, and returns its bytes of flash and of RAM, with the stack if it runs.
fn sizes(board: &str, is_emulated: bool) -> [f64; 2] {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("firmware.elf");
    let stdout = output(program().args(["flash", "--board", board, "--out"]).arg(file));
    let [flash, statics] = ["flash:", "RAM:"].map(|word| number_after(word, &stdout));
    println!("{board}: {flash} bytes of flash, {statics} of static RAM");
    if !is_emulated {
        return [flash, statics];
    }
    let script = format!("{DEEPEST}\nsetoption name Report Stack");
    let stdout = run_with_input(&format!("flash --board {board} --emulate"), &script);
    let [used, room] = ["stack:", "of"].map(|word| number_after(word, &stdout));
    println!("{board}: the deepest search uses {used} of {room} bytes of stack");
    [flash, statics + used]
}

/// Prints a board's speed beside its twin's, and returns its instructions for each node.
fn speed(player: &str, board: &str, megahertz: f64, cycles_an_instruction: f64) -> f64 {
    let instructions = instructions(player, board);
    let rate = 1e6 * megahertz / cycles_an_instruction / instructions;
    let twin = twin_rate(player, board, (NODES as f64 / rate).min(1.0));
    println!(
        "{player} on {board}: {instructions:.0} instructions a node, or {rate:.0} nodes a second at \
         {megahertz} MHz and {cycles_an_instruction} cycles an instruction"
    );
    conclude(&format!("its twin: {twin:.0} nodes a second"), "no more than that", twin <= rate);
    instructions
}

fn main() -> ExitCode {
    broodmate_benches::main(|| {
        for board in ["pico", "pico2", "esp32c3"] {
            sizes(board, false);
        }
        sizes("stm32f405", true);
        let [flash, ram] = sizes("microbit", true).map(|bytes| bytes / KIB);
        conclude(&format!("micro:bit: {flash:.1} KiB of flash"), "96", flash <= 96.0);
        conclude(&format!("micro:bit: {ram:.1} KiB of RAM, stack included"), "16", ram <= 16.0);
        speed("champion", "microbit", 16.0, 1.5);
        speed("champion", "stm32f405", 168.0, 1.5);
        speed("champion", "pico2", 150.0, 1.5);
        speed("champion", "esp32c3", 160.0, 1.5);
        let m4 = speed("pico-champion", "stm32f405", 168.0, 1.5);
        conclude(
            &format!("Cortex-M4: {m4:.0} instructions a node, by linear genes"),
            "3000",
            m4 <= 3000.0,
        );
    })
}
