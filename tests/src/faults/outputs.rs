//! No output overwrites or corrupts a user's file.

use std::fs;

use crate::support::Sandbox;

const GAME: &str = "[Event \"Old\"]\n[Result \"1-0\"]\n\n1. e4 e5 1-0";
const MATCH: &str = "match random random --games 2 --nodes 1 --pgn";

/// Every file under the sandbox, with its content.
fn snapshot(sandbox: &Sandbox) -> Vec<(String, Vec<u8>)> {
    let in_run = fs::read_dir(sandbox.path("r")).into_iter().flatten();
    let in_run = in_run.map(|entry| format!("r/{}", entry.unwrap().file_name().display()));
    let mut names: Vec<_> = sandbox.files().into_iter().chain(in_run).collect();
    names.sort();
    let read = |name: &String| fs::read(sandbox.path(name)).unwrap_or_default();
    names.iter().map(|name| (name.clone(), read(name))).collect()
}

#[test]
fn an_output_replaces_only_a_file_of_its_own_kind() {
    let sandbox = Sandbox::new();
    sandbox.run("evolve --out r --games 2 --set 'pairs per step = 1'");
    sandbox.write("games.pgn", GAME);
    sandbox.write("other.pgn", GAME);
    sandbox.write("index.html", "<!DOCTYPE html><title>Mine</title>");
    sandbox.write("note.bin", "sixteen letters\n");
    let commands = ["book games.pgn --out", "-progress games.pgn", "report r --out"];
    let own = ["own.bin", "own.txt", "own.html"];
    for (command, own) in commands.into_iter().zip(own) {
        sandbox.run(&format!("{command} {own}"));
        sandbox.run(&format!("{command} {own}"));
    }
    let before = snapshot(&sandbox);
    let theirs = ["r/run.sqlite", "r/run.sqlite-wal", "r/champion.txt", "games.pgn", "other.pgn"];
    for (place, command) in commands.into_iter().enumerate() {
        for file in theirs.into_iter().chain(["index.html", "note.bin", own[(place + 1) % 3]]) {
            sandbox.refuses(&format!("{command} {file}"), 1, &[file, "name another file"]);
        }
    }
    assert!(snapshot(&sandbox) == before);
}

#[test]
#[cfg(unix)]
fn an_output_is_written_through_a_link_and_an_input_is_known_through_one() {
    let sandbox = Sandbox::new();
    sandbox.write("games.pgn", GAME);
    sandbox.write("table.txt", "");
    std::os::unix::fs::symlink("table.txt", sandbox.path("link")).unwrap();
    sandbox.run("-progress games.pgn link");
    assert_eq!(sandbox.read("table.txt"), "1\t2\t20\n2\t2\t20\n");

    fs::hard_link(sandbox.path("games.pgn"), sandbox.path("same.pgn")).unwrap();
    sandbox.refuses(&format!("{MATCH} same.pgn --openings games.pgn"), 1, &["this input"]);
}

#[test]
fn games_are_not_added_to_a_file_that_they_would_spoil() {
    let utf16: Vec<u8> =
        format!("\u{feff}{GAME}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (content, cause) in [
        (
            &b"ID: 1\nName: Knight Table Gene\nSquare h3 Middlegame: 900\nEND\n"[..],
            "not a file of games",
        ),
        (b"my notes\n", "not a file of games"),
        (b"{\"elo\": 3}\n", "not a file of games"),
        (&utf16, "UTF-16"),
        (b"[Event \"Old\"]\n\n1. e4 {the best", "cut off"),
        (b"[Event \"Old\"]\n\n1. e4 e5\n", "cut off"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("file", content);
        let before = snapshot(&sandbox);
        for command in [MATCH, "league random greedy --nodes 1 --pgn", "play random random --pgn"] {
            sandbox.refuses(&format!("{command} file"), 1, &["file: ", cause]);
        }
        assert_eq!(snapshot(&sandbox), before);
    }
}

/// A sandbox in which a match has appended two games to a file that held `GAME` and then `ending`.
fn appended_after(ending: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("games.pgn", format!("{GAME}{ending}"));
    sandbox.run(&format!("{MATCH} games.pgn"));
    sandbox
}

const ENDINGS: [&str; 4] = ["", "\n", "\r\n", " ; a comment"];

#[test]
fn a_blank_line_separates_new_games_from_old() {
    for ending in ENDINGS {
        let sandbox = appended_after(ending);
        assert!(sandbox.read("games.pgn").replace('\r', "").contains("\n\n[Event \"Broodmate"));
        assert!(sandbox.run("book games.pgn").contains("from 3 games; 0 skipped"), "{ending:?}");
    }
}

#[test]
#[ignore = "needs pgn-extract"]
fn pgn_extract_reads_old_and_new_games() {
    for ending in &ENDINGS[..3] {
        let sandbox = appended_after(ending);
        let mut extract = std::process::Command::new("pgn-extract");
        let output = extract.arg("-s").arg(sandbox.path("games.pgn")).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stdout).matches("[Event ").count(), 3);
    }
}
