//! Broodmate's protocols and files, checked by other programs.

use std::process::Command;

use crate::support::{PROGRAM, Sandbox};

#[test]
#[ignore = "needs python3 with PyPI's chess"]
fn python_chess_agrees_on_uci_cecp_pgn_epd_and_books() {
    let (sandbox, script) =
        (Sandbox::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/oracles/python_chess.py"));
    let output = Command::new("python3")
        .args([script, PROGRAM])
        .current_dir(sandbox.path(""))
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
#[ignore = "needs pgn-extract on the PATH"]
fn pgn_extract_finds_no_fault_in_our_games_and_we_none_in_its() {
    let sandbox = Sandbox::new();
    sandbox.run("evolve --games 128");
    sandbox.write("ours.pgn", sandbox.run("export run --pgn"));
    let moves = |pgn: &str| -> Vec<String> {
        let lines = pgn.lines().filter(|line| !line.starts_with('['));
        let text = lines.collect::<Vec<_>>().join(" ");
        let outside_comments = text.split(['{', '}']).step_by(2);
        outside_comments.flat_map(str::split_whitespace).map(String::from).collect()
    };
    for format in ["san", "uci"] {
        let mut command = Command::new("pgn-extract");
        let output = command
            .args(["--quiet", &format!("-W{format}"), "ours.pgn"])
            .current_dir(sandbox.path(""))
            .output()
            .unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stderr).trim(), "");
        sandbox.write("theirs.pgn", &output.stdout);
        // pgn-extract regenerates each move's SAN, so this checks ours.
        assert!(
            format != "san"
                || moves(&sandbox.read("theirs.pgn")) == moves(&sandbox.read("ours.pgn"))
        );
        assert_eq!(sandbox.json("rate theirs.pgn"), sandbox.json("rate ours.pgn"));
    }
}
