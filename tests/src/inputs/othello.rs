//! Othello as its players record it: in capitals, without passes, and with disc counts for results.

use crate::support::{Sandbox, reference};

#[test]
fn a_transcript_is_its_moves() {
    let sandbox = Sandbox::new();
    let eval = |moves: &str| sandbox.json(&format!("eval othello-champion --moves '{moves}'"));
    for moves in ["f5d6c3d3", "F5D6C3D3", "1. F5 D6 2. C3 D3"] {
        assert_eq!(eval(moves), eval("f5 d6 c3 d3"), "{moves}");
    }
    // Black has no move after c1.
    assert_eq!(eval("d3c3b3b2f5a3a1c1e3"), eval("d3 c3 b3 b2 f5 a3 a1 c1 pass e3"));
}

#[test]
fn a_record_needs_no_variant_tag_and_its_result_may_count_discs() {
    let sandbox = Sandbox::new();
    let game = |result: &str, moves: &str| {
        format!("[Black \"A\"]\n[White \"B\"]\n[Result \"{result}\"]\n{moves}\n\n")
    };
    sandbox.write("games.pgn", game("21-43", "1. F5 D6") + &game("30-34", "1. F5 F6"));
    let table = sandbox.json("rate games.pgn");
    assert_eq!((&table["players"][0]["name"], &table["games"]), (&"B".into(), &2.into()));
}

#[test]
#[ignore = "needs the reference data in BROODMATE_DATA"]
fn all_tournament_games_and_problems_are_read() {
    let sandbox = Sandbox::new();
    sandbox.write("games.pgn", reference("othello/wthor-1980.pgn"));
    assert_eq!(sandbox.run("analyse games.pgn greedy --depth 1").matches("[Event ").count(), 160);
    // In six of them, both players are called `???`.
    assert_eq!(sandbox.json("rate games.pgn")["games"], 154);
    let problems = reference("othello/fforum-1-19.obf") + &reference("othello/fforum-40-59.obf");
    sandbox.write("all.obf", problems);
    assert_eq!(sandbox.json("suite all.obf --depth 1")["problems"], 39);
}

#[test]
#[ignore = "needs the reference data in BROODMATE_DATA"]
fn the_solver_finds_the_published_moves_and_scores() {
    let sandbox = Sandbox::new();
    let problems = reference("othello/fforum-1-19.obf");
    sandbox.write(
        "all.obf",
        problems.clone() + &problems.lines().next().unwrap().replace("+18", "+16"),
    );
    let found = sandbox.json("suite all.obf --depth 16");
    assert_eq!((&found["solved"], &found["problems"]), (&19.into(), &20.into()));
}
