//! Whole games of Ataxx and both ends of UAI, against PyPI's `ataxx`.

use std::process::Command;

use crate::support::{PROGRAM, Sandbox, reference};

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/stones/oracle.py");

/// The results that the script prints.
fn oracle(arguments: &[&str]) -> Vec<String> {
    let output = Command::new("python3").arg(SCRIPT).args(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().lines().map(String::from).collect()
}

#[test]
#[ignore = "needs Python with `ataxx`, and the reference data in BROODMATE_DATA"]
fn the_oracle_agrees_with_every_move_and_result_of_hosted_games() {
    let sandbox = Sandbox::new();
    sandbox.write("public.txt", reference("virus/ataxx-openings.txt"));
    sandbox
        .write("blocked.txt", "x5o/7/2-1-2/3-3/2-1-2/7/o5x x\n7/7/7/7/-------/-------/x5o o 90 1");
    for (ours, openings) in [("champion", "public.txt"), ("random", "blocked.txt")] {
        let terms = format!("--nodes 200 --games 12 --openings {openings} --pgn games.pgn");
        let result = sandbox.json(&format!("match {ours} 'uai:python3 {SCRIPT} engine' {terms}"));
        assert_eq!(result["forfeits"], serde_json::json!([0, 0]));
    }
    let results = oracle(&["judge", sandbox.path("games.pgn").to_str().unwrap()]);
    assert!(results.len() == 24 && sandbox.read("games.pgn").contains(" 0000"), "{results:?}");
}

#[test]
#[ignore = "needs Python with `ataxx`"]
fn the_oracle_hosts_the_engine_and_loses_to_it() {
    assert_eq!(oracle(&["host", PROGRAM, "engine", "--game", "ataxx"]), ["1-0", "1-0"]);
}
