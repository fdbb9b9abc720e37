//! `match`, among our own players, with scripted engines, and with real ones.

use std::collections::BTreeSet;

use crate::pgn::{games, replay, tag};
use crate::support::{PROGRAM, Sandbox};

#[test]
fn pairs_share_an_opening_and_swap_sides_and_the_pgn_agrees_with_the_score() {
    let sandbox = Sandbox::new();
    let result = sandbox.json("match champion greedy --nodes 300 --games 19 --pgn games.pgn");
    let pgn = sandbox.read("games.pgn");
    let (games, mut openings) = (games(&pgn), BTreeSet::new());
    for [first, second] in games.as_chunks().0 {
        assert_eq!([tag(first, "White"), tag(second, "Black")], [Some("champion"); 2]);
        assert_eq!(replay(first)[..8], replay(second)[..8]);
        openings.insert(replay(first)[..8].join(" "));
    }
    assert_eq!((games.len(), openings.len()), (20, 10));
    let won =
        |(number, game): &(usize, &&str)| tag(game, "Result") == Some(["1-0", "0-1"][number % 2]);
    assert_eq!(result["wins"], games.iter().enumerate().filter(won).count());
    assert!(result["elo_low"].as_f64().unwrap() > 0.0);
}

#[test]
fn a_sequential_test_stops_early_and_at_the_same_game_on_any_threads() {
    let sandbox = Sandbox::new();
    let play = |threads| {
        sandbox.json(&format!(
            "match random greedy --sprt=0,50 --tc 0.01 --work-clock --threads {threads}"
        ))
    };
    let result = play(1);
    assert_eq!(result, play(3));
    assert_eq!(result["sprt"]["accepted"], "H0");
    assert!(
        result["games"].as_u64().unwrap() < 100 && result["elo_high"].as_f64().unwrap() < -200.0
    );
}

#[cfg(unix)]
#[test]
fn a_perfect_score_has_an_open_end_and_passes_the_exact_sprt_after_104_pairs() {
    let sandbox = Sandbox::new();
    let cases = "uci) echo uciok;; isready) echo readyok;; go) echo bestmove none;; quit) exit;;";
    sandbox.write("fake.sh", format!("while read -r word _; do case $word in {cases} esac; done"));
    let result = sandbox.json("match random 'uci:sh fake.sh' --tc 100 --sprt=0,10 --hash 1");
    assert_eq!((&result["games"], &result["sprt"]["accepted"]), (&208.into(), &"H1".into()));
    assert!(result["elo"].is_null() && result["elo_high"].is_null(), "{result}");
    assert!(result["elo_low"].as_f64().unwrap() > 400.0, "{result}");
}

#[test]
fn repeated_games_are_no_evidence_and_a_match_of_nothing_else_ends() {
    let sandbox = Sandbox::new();
    sandbox.write("one.epd", "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq -");
    let players = format!("uci:{PROGRAM} 'uci:{PROGRAM} engine greedy'");
    let command = format!("match {players} --depth 2 --sprt=0,10 --openings one.epd --out kept");
    let result = sandbox.json(&format!("{command} --threads 2 --pgn games.pgn"));
    assert_eq!([&result["games"], &result["repeated"]], [2, 20]);
    assert!(result["sprt"]["accepted"].is_null(), "{result}");
    assert!(result["elo_low"].as_f64().is_none_or(|low| low < 0.0), "{result}");

    let notes = sandbox.notes(&command);
    assert!(
        notes.contains("only repeat earlier games") && !notes.contains("unfinished"),
        "{notes}"
    );
    for table in [sandbox.json("league --out kept"), sandbox.json("rate games.pgn")] {
        assert_eq!([&table["games"], &table["repeated"]], [2, 20]);
    }
}

#[test]
fn an_outside_engine_plays_from_a_file_of_openings_chess960_included() {
    ["uci", "xboard"].into_iter().for_each(play_from_a_file_of_openings);
}

fn play_from_a_file_of_openings(protocol: &str) {
    let sandbox = Sandbox::new();
    sandbox.write("starts.epd", "# two starts\nrkr5/pppppppp/8/8/8/8/PPPPPPPP/RKR5 w CAca - id \"a; b\";\n\n4k3/8/8/8/8/8/8/R3K3 b Q - 3 9\n");
    let options = "--depth 3 --games 4 --openings starts.epd --pgn games.pgn --option hash=1";
    let result = sandbox.json(&format!("match greedy '{protocol}:{PROGRAM}' {options}"));
    assert_eq!((&result["games"], &result["forfeits"]), (&4.into(), &[0, 0].into()));
    let pgn = sandbox.read("games.pgn");
    assert!(games(&pgn).into_iter().all(|game| !replay(game).is_empty()));
    assert_eq!(
        (pgn.matches("[Variant \"Chess960\"]").count(), pgn.matches("\n9... K").count()),
        (2, 2)
    );
}

#[cfg(unix)]
#[test]
fn a_misbehaving_engine_forfeits_with_the_reason_and_the_match_goes_on() {
    for (on_go, counter, reason) in [
        ("exit", "forfeits", "exited before sending `bestmove`"),
        ("echo bestmove a1a1", "forfeits", "illegal move `a1a1`"),
        ("echo 'bestmove (none)'", "forfeits", "illegal move `(none)`"),
        (":", "time_losses", "{time forfeit}"),
        ("sleep 0.7; echo bestmove $reply", "time_losses", "{time forfeit}"),
    ] {
        let sandbox = Sandbox::new();
        let script = format!(
            "while read -r word rest; do case $word in uci) echo uciok;; isready) echo readyok;; \
             position) case $rest in *moves*) reply=e7e5;; *) reply=e2e4;; esac;; go) {on_go};; esac; done"
        );
        sandbox.write("fake.sh", script);
        sandbox.write("start.epd", "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -");
        let result = sandbox.json("match random 'uci:sh fake.sh' --tc 0.5 --work-clock --games 2 --threads 1 --openings start.epd --pgn games.pgn");
        assert_eq!((&result["wins"], &result[counter]), (&2.into(), &[0, 2].into()), "{on_go}");
        assert_eq!(
            sandbox.read("games.pgn").replace('\n', " ").matches(reason).count(),
            2,
            "{on_go}"
        );
    }
}

#[test]
#[ignore = "needs gnuchess and glaurung on the PATH"]
fn real_engines_play_whole_games() {
    let sandbox = Sandbox::new();
    let result =
        sandbox.json("match 'uci:gnuchess --uci' uci:glaurung --depth 3 --games 4 --pgn games.pgn");
    assert_eq!((&result["games"], &result["forfeits"]), (&4.into(), &[0, 0].into()));
    assert!(games(&sandbox.read("games.pgn")).into_iter().all(|game| replay(game).len() > 20));
}
