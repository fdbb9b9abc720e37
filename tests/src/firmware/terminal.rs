//! A person at a board's serial terminal.

use std::fs;

use broodmate_core::terminal;
use broodmate_core::uci::Console;

use super::released::{Script, with_player};
use super::{board, number_after, workshop};
use crate::support::Sandbox;

#[test]
fn a_terminal_echoes_what_is_typed_and_answers_each_command() {
    let sandbox = Sandbox::new();
    sandbox.run("export champion --board microbit --book none --embed player.bin");
    // The script's clock stands still, so only a level can end a search.
    let typed = "level 99\rLevel 2\re5\x7F4\r\nke2 \x08\x08\x083\rwhat\rundo\rswitch\ruci\r";
    let (mut link, board) = (Script(typed.bytes(), Vec::new()), board("microbit"));
    with_player(&fs::read(sandbox.path("player.bin")).unwrap(), |player| {
        let console = &mut Console::new(&mut link);
        terminal::play(player, board, &mut vec![0; board.memory_words], console);
        assert_eq!(console.peek(), "uci");
    });
    let said = String::from_utf8(link.1).unwrap();
    assert!(!said.replace("\r\n", "").contains('\n'));
    let mut rest = &*said;
    for part in [
        "level 99\r\nNo: a level is a number from 1 to",
        "1  R N B Q K B N R\r\n   a b c d e f g h\r\nLevel 2. White to move:\r\n",
        "e5\x08 \x084\r\nI play ",
        "That is not written as a move",
        "undo\r\n8  r n b q k b n r\r\n7  p p p p p p p p\r\n",
        "switch\r\nI play ",
        "   h g f e d c b a\r\nLevel 2. Black to move:",
    ] {
        rest = rest.split_once(part).unwrap_or_else(|| panic!("no {part:?} in {said}")).1;
    }
}

#[test]
#[ignore = "needs QEMU, flip-link and the ARM targets"]
fn a_person_and_then_a_gui_play_the_microbit_within_its_stack() {
    let (sandbox, flash) = (workshop("microbit"), "flash --board microbit --firmware firmware.elf");
    let bound = number_after("stack:", &sandbox.run(&format!("{flash} --book none --out x.bin")));
    let script =
        "help\nlevel 3\ne4\nh4\nhint\nundo\nuci\ngo depth 1\nsetoption name Report Stack\n";
    let said = sandbox.run_with(&format!("{flash} --emulate"), script);
    assert_eq!(said.matches("I play ").count(), 2, "{said}");
    assert!(
        ["Type a move", "Level 3. White", "Try ", "uciok", "bestmove"]
            .iter()
            .all(|part| said.contains(part)),
        "{said}"
    );
    assert!(number_after("stack:", &said) <= bound, "{said}");
}
