//! `suite`, `analyse`, and what the engine reports of a search.

use super::outside;
use crate::support::Sandbox;

const SUITE: &str = "6k1/5ppp/8/8/8/8/8/R5K1 w - - bm Ra8#; id \"back; rank\";
r5k1/8/8/8/8/8/5PPP/6K1 b - - 0 1 bm #1;
6k1/5ppp/8/8/8/8/8/R5K1 w - - am Ra8;
kbK5/pp6/1P6/8/8/8/8/R7 w - - dm 2;
kbK5/pp6/1P6/8/8/8/8/R7 w - - dm 1;
6k1/5ppp/8/8/8/8/8/R5K1 w - - bm Qa8;
";

#[test]
fn a_suite_is_scored_for_our_player_and_for_an_outside_one() {
    let sandbox = Sandbox::new();
    sandbox.write("s.epd", SUITE);
    for player in ["champion".into(), format!("--engine {}", outside(""))] {
        let result = sandbox.json(&format!("suite s.epd {player} --depth 6"));
        let solved = Vec::from_iter(
            result["results"].as_array().unwrap().iter().map(|own| own["solved"] == true),
        );
        assert_eq!(solved, [true, true, false, true, false], "{result}");
        assert!(result["skipped"] == 1 && result["results"][0]["id"] == "back; rank");
    }
    let text = sandbox.run("suite s.epd --depth 6");
    assert!(
        text.contains("line 3: played Ra8#; wanted not Ra8#") && text.contains("Solved 3 of 5"),
        "{text}"
    );
}

#[test]
fn a_blunder_is_marked_with_a_better_move_and_the_game_reads_back() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "g.pgn",
        "[White \"A\"]\n[Black \"B\"]\n\n1. e4 e5 2. Bc4 -- 3. Qh5 Nf6 4. Qxf7# 1-0\n",
    );
    let text = sandbox.run("analyse g.pgn --nodes 5000").replace('\n', " ");
    assert!(
        text.contains("3... Nf6 $4 { [%eval #1] } ( 3... ") && text.contains("4. Qxf7# 1-0"),
        "{text}"
    );
    let moves = &sandbox.json("analyse g.pgn --nodes 5000")["moves"];
    assert!(
        moves[5]["mistake"] == "blunder"
            && moves[0]["mistake"].is_null()
            && moves[6]["best"] == "Qxf7#"
    );
    sandbox.write("h.pgn", text);
    assert_eq!(&sandbox.json("analyse h.pgn --nodes 5000")["moves"], moves);
}

#[test]
fn the_engine_reports_its_selective_depth_its_hash_and_its_odds() {
    let sandbox = Sandbox::new();
    let mut engine = sandbox.start("engine");
    engine.send("uci\nsetoption name Hash value 1\nsetoption name UCI_ShowWDL value true\nposition startpos moves e2e4 e7e5 d1h5 g8f6 a2a3\ngo nodes 30000\n");
    let lines = engine.until("bestmove");
    let words = Vec::from_iter(lines[lines.len() - 2].split(' '));
    let after = |key: &str, offset: usize| -> u32 {
        words[words.iter().position(|&word| word == key).unwrap() + offset].parse().unwrap()
    };
    assert!(
        after("seldepth", 1) > after("depth", 1) && (20..1000).contains(&after("hashfull", 1)),
        "{words:?}"
    );
    assert!(
        after("wdl", 1) > 900 && (1..=3).map(|offset| after("wdl", offset)).sum::<u32>() == 1000
    );
}
