//! The files that `flash` writes, and what it refuses to write.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use super::{number_after, workshop};
use crate::support::Sandbox;

const KIB: u64 = 1024;

#[test]
fn flash_refuses_to_overwrite_other_files_before_it_builds() {
    let sandbox = Sandbox::new();
    sandbox.run("evolve --games 16");
    for source in ["run/champion.txt", "run/run.sqlite"] {
        let content = fs::read(sandbox.path(source)).unwrap();
        for name in ["mine.elf", "mine.hex", "mine.bin", "mine.uf2"] {
            sandbox.write(name, &content);
            // With no compiler on the path, the message shows that the check comes before the
            // build.
            let mut flash = sandbox.command(&format!("flash run --board pico --out {name}"));
            let output = flash.env("PATH", sandbox.path("")).output().unwrap();
            let message = String::from_utf8_lossy(&output.stderr);
            assert!(!output.status.success(), "{source} as {name}");
            assert!(message.contains(name) && message.contains("would overwrite"), "{message}");
            assert!(fs::read(sandbox.path(name)).unwrap() == content);
        }
        sandbox.refuses(&format!("flash run --board pico --out {source}"), 2, &[source]);
    }
}

#[test]
#[ignore = "needs flip-link and the ARM targets"]
fn flash_replaces_its_own_files_but_not_its_input() {
    let sandbox = workshop("pico");
    let flash =
        |file: &str| format!("flash --board pico --firmware firmware.elf --book none --out {file}");
    for file in ["x.elf", "x.hex", "x.bin", "x.uf2"] {
        sandbox.run(&flash(file));
        let first = fs::read(sandbox.path(file)).unwrap();
        sandbox.run(&format!("{} microbit-champion", flash(file)));
        assert!(fs::read(sandbox.path(file)).unwrap() != first, "{file}");
    }
    sandbox.refuses(&flash("firmware.elf"), 1, &["would overwrite this input"]);
}

#[test]
#[ignore = "needs flip-link and the ARM targets"]
fn each_image_fits_its_board_with_room_for_the_stack() {
    for (board, flash, ram, stack) in
        [("microbit", 96, 16, 11), ("stm32f405", 384, 128, 31), ("pico", 384, 264, 54)]
    {
        let sandbox = workshop(board);
        let said =
            sandbox.run(&format!("flash --board {board} --firmware firmware.elf --out x.bin"));
        let bytes = fs::metadata(sandbox.path("x.bin")).unwrap().len();
        assert_eq!(number_after("flash:", &said), bytes);
        assert!(bytes <= flash * KIB, "{said}");
        assert!((4 * KIB..=(ram - stack) * KIB).contains(&number_after("RAM:", &said)), "{said}");
    }
}

#[test]
#[ignore = "needs flip-link and the ARM targets"]
fn a_new_player_changes_nothing_but_its_section_in_every_format() {
    let sandbox = workshop("pico");
    sandbox.run("evolve --games 32");
    let write = |player: &str, file: &str| {
        sandbox.run(&format!(
            "flash {player} --board pico --firmware firmware.elf --book none --out {file}"
        ));
        fs::read(sandbox.path(file)).unwrap()
    };
    let (old, new) = (write("champion", "old.bin"), write("run", "new.bin"));
    let changed: Vec<_> = (0..old.len()).filter(|&place| old[place] != new[place]).collect();
    assert!(changed.len() > 100 && changed[changed.len() - 1] - changed[0] < 4096);

    let uf2 = write("run", "new.uf2");
    let pages = uf2.chunks(512).flat_map(|block| &block[32..288]);
    assert!(pages.take(new.len()).eq(&new));

    let hex = String::from_utf8(write("run", "new.hex")).unwrap();
    let rows = hex.lines().filter(|row| &row[7..9] == "00").map(|row| &row[9..row.len() - 2]);
    let digits: String = new.iter().map(|byte| format!("{byte:02X}")).collect();
    assert!(rows.collect::<String>() == digits);
}

#[test]
#[ignore = "needs flip-link and the ARM targets"]
fn a_player_or_a_firmware_for_another_board_is_refused() {
    let sandbox = workshop("microbit");
    sandbox.run("evolve --species classic --scheme pool --games 24");
    let flash = |rest: &str| format!("flash --firmware firmware.elf {rest}");
    sandbox.refuses(&flash("run --board microbit --out x.hex"), 1, &["classic", "hybrid"]);
    sandbox.refuses(&flash("--board pico --out x.hex"), 1, &["is for microbit, not pico"]);

    // The same firmware, as if it had been linked with a section of 1 KiB.
    let mut elf = fs::read(sandbox.path("firmware.elf")).unwrap();
    let header = [player_section(&elf) as u32, 4096].map(u32::to_le_bytes).concat();
    let size = elf.windows(8).rposition(|bytes| bytes == header).unwrap() + 4;
    elf[size..][..4].copy_from_slice(&1024u32.to_le_bytes());
    sandbox.write("firmware.elf", elf);
    let sizes = ["player takes 3", "has room for 1024"];
    sandbox.refuses(&flash("--board microbit --out x.hex"), 1, &sizes);
    assert!(!sandbox.path("x.hex").exists());
}

#[test]
#[ignore = "needs flip-link and the firmware's targets"]
fn the_boards_that_no_emulator_models_get_images_that_their_boot_roms_know() {
    let sandbox = Sandbox::new();
    // The RP2350's block of a secure Arm image must be in the first 4 KiB.
    sandbox.run("flash --board pico2 --book none --out x.uf2");
    let uf2 = fs::read(sandbox.path("x.uf2")).unwrap();
    assert_eq!(uf2[28..32], 0xE48B_FF59_u32.to_le_bytes());
    let start = Vec::from_iter(uf2.chunks(512).take(16).flat_map(|block| &block[32..288]).copied());
    let block = [0xFFFF_DED3_u32, 0x1021_0142].map(u32::to_le_bytes).concat();
    assert!(start.windows(8).any(|bytes| bytes == block));

    // Espressif's boot loader needs the magic word of an application's description.
    sandbox.run("flash --board esp32c3 --book none --out x.elf");
    let elf = fs::read(sandbox.path("x.elf")).unwrap();
    let description = elf.windows(4).position(|bytes| bytes == 0xABCD_5432_u32.to_le_bytes());
    assert!(description.unwrap() < player_section(&elf));
    sandbox.refuses("flash --board esp32c3 --firmware x.elf --emulate", 1, &["not esp32c3@qemu"]);
}

/// Where a hybrid player's section starts in a file.
fn player_section(file: &[u8]) -> usize {
    const START: &[u8] = b"BROODMAT\x01\0\0\0hybrid";
    file.windows(START.len()).position(|bytes| bytes == START).unwrap()
}

#[test]
#[ignore = "needs QEMU, flip-link and the ARM targets"]
fn firmware_with_a_damaged_player_says_so_and_does_not_play() {
    for (board, machine) in [("stm32f405", "netduinoplus2"), ("microbit", "microbit")] {
        let sandbox = workshop(board);
        let mut elf = fs::read(sandbox.path("firmware.elf")).unwrap();
        let weight = player_section(&elf) + 1000;
        elf[weight] ^= 1;
        sandbox.write("damaged.elf", elf);

        // Run QEMU directly, because `flash --emulate` would replace the damaged player.
        let mut qemu = Command::new("qemu-system-arm");
        qemu.args(["-M", machine, "-display", "none", "-monitor", "none", "-serial", "stdio"]);
        qemu.arg("-no-reboot").arg("-kernel").arg(sandbox.path("damaged.elf"));
        let mut qemu = qemu.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(qemu.stdout.take().unwrap()).lines().map(Result::unwrap);
        let greeting = lines.next();
        let asked = qemu.stdin.as_mut().unwrap().write_all(b"go depth 1\n");
        let said: Vec<_> =
            lines.take_while(|line| !line.starts_with("info depth")).take(3).collect();
        qemu.kill().and(qemu.wait()).and(asked).unwrap();

        assert!(greeting.unwrap().contains(board));
        assert!(said.len() == 3 && said[..2].iter().all(|line| line.contains("is damaged")));
        assert_eq!(said[2], "bestmove 0000");
    }
}
