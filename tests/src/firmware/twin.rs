//! A board's twin, as an engine, as a player in matches, and in breeding.

use std::time::{Duration, Instant};

use super::number_after;
use crate::support::Sandbox;

/// The node count of the last report of a search.
fn nodes(arguments: &str, go: &str) -> u64 {
    number_after("nodes", &Sandbox::new().run_with(arguments, &format!("{go}\n")))
}

#[test]
fn a_twin_has_its_boards_memory_whichever_way_it_is_named() {
    let twin = nodes("engine --board microbit", "go depth 8");
    assert_eq!(twin, nodes("engine champion@microbit", "go depth 8"));
    assert_ne!(twin, nodes("engine", "go depth 8"));
    let options = "setoption name Genome File value champion\nsetoption name Hash value 1";
    assert_eq!(twin, nodes("engine --board microbit", &format!("{options}\ngo depth 8")));
}

#[test]
fn a_twin_is_as_slow_as_its_board() {
    let started = Instant::now();
    let small = nodes("engine --board microbit", "go movetime 400");
    assert!(started.elapsed() >= Duration::from_millis(350));
    assert_eq!(small, nodes("engine --board microbit", "go movetime 400"));
    assert!(10 * small < nodes("engine --board stm32f405", "go movetime 400"));
}

#[test]
fn the_faster_board_wins_on_the_same_clock_and_neither_flags() {
    let players = "champion@stm32f405 champion@microbit";
    let result = Sandbox::new().json(&format!("match {players} --tc 3 --work-clock --games 10"));
    assert!(result["elo_low"].as_f64().unwrap() > 0.0, "{result}");
    assert_eq!(result["time_losses"], serde_json::json!([0, 0]));
}

#[test]
fn breeding_for_a_board_is_repeatable_and_differs_from_breeding_for_none() {
    let sandbox = Sandbox::new();
    let breed = |out: &str, options: &str| {
        sandbox.run(&format!("evolve --games 64 --out {out} {options}"));
        let champion = sandbox.read(&format!("{out}/champion.txt"));
        champion.lines().filter(|line| !line.starts_with('#')).collect::<String>()
    };
    let bred = breed("one", "--board microbit --threads 1");
    assert!(bred == breed("two", "--board microbit --threads 2"));
    assert!(bred != breed("plain", ""));
}

#[test]
fn what_cannot_go_onto_a_board_is_refused_with_the_mend() {
    let sandbox = Sandbox::new();
    sandbox.write("notes.elf", "not a program");
    for (arguments, status, mend) in [
        ("engine --board micorbit", 2, "did you mean `microbit`"),
        ("engine turing --board pico", 1, "only a bred player"),
        ("match random@pico champion", 1, "only a bred player"),
        ("flash random --board pico", 1, "only a bred player"),
        ("flash --board pico --out x.zip", 2, ".elf, .hex, .bin or .uf2"),
        ("flash --board stm32f405 --out x.uf2", 2, "write a .hex file"),
        ("flash --board microbit --out x.uf2", 2, "write a .hex file"),
        ("flash --board esp32c3 --out x.bin", 2, "write an .elf file"),
        ("flash --board pico --book notes.elf", 1, "notes.elf"),
        ("flash --board pico --emulate", 1, "engine --board pico"),
        ("flash --board pico --firmware notes.elf", 1, "notes.elf: this is not an ELF file"),
        ("flash --board pico --firmware .", 1, "holds no firmware"),
    ] {
        sandbox.refuses(arguments, status, &[mend]);
    }
}

#[test]
fn a_missing_tool_is_named_with_the_command_that_installs_it() {
    let sandbox = Sandbox::new();
    for (options, mend) in [("--emulate", "qemu"), ("--out x.hex", "rustup")] {
        let mut command = sandbox.command(&format!("flash --board microbit {options}"));
        let output = command.env("PATH", sandbox.path("")).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(message.contains("is not installed") && message.contains(mend), "{message}");
    }
}

#[test]
fn each_board_has_a_champion_of_its_own_which_it_takes_whole() {
    let searched = ["stm32f405", "pico", "microbit"].map(|board| {
        let engine = format!("engine --board {board}");
        assert!(!Sandbox::new().notes(&engine).contains("warning"), "{board}");
        let named = format!("engine {board}-champion");
        assert_eq!(nodes(&engine, "go depth 6"), nodes(&format!("{named}@{board}"), "go depth 6"));
        nodes(&named, "go depth 6")
    });
    assert!(searched[0] != searched[1] && searched[1] != searched[2], "{searched:?}");
}
