//! Stack use: the bound that `flash` computes from an image, and the deepest searches in emulators.

use std::fs;

use broodmate_core::game::Record;
use broodmate_core::search::{Board, Limits, Memory, NoMonitor, Player, Request};

use super::emulated::searches;
use super::released::with_player;
use super::{board, emulate, number_after, pico_script, workshop};
use crate::support::{Sandbox, position};

const GENOMES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/bf751d9/genomes");
const REPORT: &str = "setoption name Report Stack\n";

/// Writes `player` into `pico.bin`, whatever the board, and returns `flash`'s bound on the stack.
fn install(sandbox: &Sandbox, board: &Board, player: &str) -> u64 {
    let options =
        format!("--board {} --firmware firmware.elf --book none --out pico.bin", board.name);
    let said = sandbox.run(&format!("flash '{player}' {options}"));
    assert!(number_after("stack:", &said) <= number_after("of", &said), "{said}");
    number_after("stack:", &said)
}

/// The high-water mark of the stack after `script`.
fn stack_used(sandbox: &Sandbox, board: &Board, player: &str, script: &str) -> u64 {
    let script = format!("{script}\n{REPORT}");
    let said = match board.name {
        "pico" => pico_script(sandbox, "run.mjs", &script),
        name => sandbox.run_with(&emulate(&format!("'{player}'"), name), &script),
    };
    assert!(!said.contains("error"), "{said}");
    number_after("stack:", &said)
}

/// Whether the twin of the installed player expands a node at the last ply that allows it. The
/// memory starts with two words for each ply, of which the first is that node's hash.
fn reaches_longest_line(sandbox: &Sandbox, board: &'static Board, fen: &str, nodes: u64) -> bool {
    const HEADER: &[u8] = b"BROODMAT\x01\0\0\0";
    let image = fs::read(sandbox.path("pico.bin")).unwrap();
    let start = image.windows(HEADER.len()).rposition(|bytes| bytes == HEADER).unwrap();
    let (record, mut words) = (Record::new(position(fen)), vec![0; board.memory_words]);
    let mut request = Request::new(&record, Limits::nodes(nodes));
    request.board = Some(board);
    with_player(&image[start..], |player| {
        player.choose(&request, Memory::new(&mut words), &mut NoMonitor)
    });
    words[2 * (board.plies - 2)] != 0
}

/// Blocked endings, in which a search may reach a long line in few nodes.
const ENDINGS: [&str; 6] = [
    "5bk1/4p1p1/4P1P1/8/3p1p2/p2PpPp1/P3P1P1/K4B1B w - - 0 1",
    "5bk1/4p1p1/4P1P1/8/1p3p1p/1P3PpP/2p3P1/4K3 w - - 0 1",
    "5bk1/4p1p1/p3P1P1/P7/1p5p/pPp3pP/P1P3P1/6K1 w - - 0 1",
    "5bk1/4p1p1/3pP1Pp/3P3P/1p3p2/1P2p1p1/4PPP1/4K3 w - - 0 1",
    "5bk1/4p1p1/2p1P1P1/2P5/5p2/p3pPp1/P3PKP1/5B2 w - - 0 1",
    "5bk1/4p1p1/2p1P1P1/2P5/5p2/p3pPp1/P1P1PKP1/5B2 w - - 0 1",
];

/// Drives each player to the board's longest line.
fn drive(board: &'static Board, deepening: &[&str], time_slicing: &[&str]) {
    let sandbox = workshop(board.name);
    let check = |player: &str, bound: u64, script: &str| {
        let used = stack_used(&sandbox, board, player, script);
        // Every search uses at least 420 bytes a ply, so the lower bound checks that it went deep.
        assert!((420 * board.plies as u64..=bound).contains(&used), "{player}: {used} of {bound}");
    };
    let file = |name: &str| format!("{GENOMES}/{name}.txt");
    for name in deepening {
        let player = file(name);
        let bound = install(&sandbox, board, &player);
        let mut tries = (0..9).flat_map(|doublings| ENDINGS.map(|fen| (fen, 1000 << doublings)));
        let (fen, nodes) = tries
            .find(|&(fen, nodes)| reaches_longest_line(&sandbox, board, fen, nodes))
            .expect(name);
        // Reading a long game is the other thing that needs much stack.
        let game = searches(10, 1);
        check(&player, bound, &format!("position fen {fen}\ngo nodes {nodes}\n{game}"));
    }
    for name in time_slicing {
        // With only a depth limit, such a player reaches the longest line at once.
        let bound = install(&sandbox, board, &file(name));
        check(&file(name), bound, "go depth 99\nstop");
    }
}

#[test]
#[ignore = "needs QEMU, flip-link and the ARM targets"]
fn the_longest_line_fits_the_stm32() {
    drive(board("stm32f405"), &["network", "agent", "phoenix"], &["classic", "classic-oct29"]);
}

#[test]
#[ignore = "needs QEMU, flip-link and the ARM targets"]
fn the_longest_line_fits_the_microbit() {
    drive(board("microbit"), &["hybrid"], &[]);
}

#[test]
#[ignore = "needs Node.js with rp2040js installed, flip-link and the ARM targets"]
fn the_longest_line_fits_the_pico() {
    drive(board("pico"), &["agent", "phoenix", "hybrid"], &["classic", "classic-oct29"]);
}

/// `flash` computes no bound for RISC-V, so this asks for a wide margin.
#[test]
#[ignore = "needs QEMU, flip-link and the firmware's targets"]
fn the_longest_line_leaves_a_fifth_of_the_stack_on_the_generic_machines() {
    for name in ["pico2", "esp32c3"] {
        let player = format!("'{GENOMES}/classic.txt'");
        let said = workshop(name)
            .run_with(&emulate(&player, name), &format!("go depth 99\nstop\n{REPORT}"));
        let expected = 420 * board(name).plies as u64..number_after("of", &said) * 4 / 5;
        assert!(expected.contains(&number_after("stack:", &said)), "{name}: {said}");
    }
}

#[test]
#[ignore = "needs flip-link and the ARM targets"]
fn a_firmware_with_too_little_stack_is_refused() {
    const RAM: u32 = 0x2000_0000;
    let sandbox = workshop("microbit");
    let said = sandbox.run("flash --board microbit --firmware firmware.elf --out x.bin");
    let (needed, size) = (number_after("stack:", &said) as u32, number_after("of", &said) as u32);

    // The same firmware, as if `_stack_start` had been linked a word too low.
    let mut elf = fs::read(sandbox.path("firmware.elf")).unwrap();
    let symbol = [RAM + size, 0].map(u32::to_le_bytes).concat();
    while let Some(place) = elf.windows(8).position(|bytes| bytes == symbol) {
        elf[place..][..4].copy_from_slice(&(RAM + needed - 4).to_le_bytes());
    }
    sandbox.write("firmware.elf", elf);
    let parts = ["firmware.elf", &format!("can need {needed} bytes of stack"), "`plies`"];
    sandbox.refuses("flash --board microbit --firmware firmware.elf --out y.bin", 1, &parts);
}
