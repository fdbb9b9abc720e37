//! `match` against CECP engines that are shell scripts.

use crate::pgn::timeless;
use crate::support::{PROGRAM, Sandbox};

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -";

/// Plays a pair from `fen` against a script that logs its input. Returns the result and the log.
fn play(
    features: &str,
    on_go: &str,
    fen: &str,
    limits: &str,
) -> (serde_json::Value, String, String) {
    let sandbox = Sandbox::new();
    let script = format!(
        "while read -r word rest; do echo $word $rest >>log; case $word in protover) {features};; \
         ping) echo pong $rest;; sd) echo \"Illegal move: sd $rest\";; go) {on_go};; quit) exit;; esac; done"
    );
    sandbox.write("fake.sh", script);
    sandbox.write("start.epd", fen);
    let result = sandbox.json(&format!(
        "match 'xboard:sh fake.sh' random {limits} --games 2 --threads 1 --openings start.epd --pgn games.pgn"
    ));
    (result, sandbox.read("log").replace('\n', "|"), sandbox.read("games.pgn").replace('\n', " "))
}

#[track_caller]
fn assert_hears(log: &str, parts: &[&str]) {
    for part in parts {
        assert!(log.contains(part), "no {part} in {log}");
    }
}

#[test]
fn features_decide_how_the_engine_is_spoken_to() {
    let features = "echo 'feature done=0 san=1 myname=\"a b=c\" usermove=1 setboard=1 memory=1 odd=1'; \
        echo 'feature option=\"Big Book -check 1\" ping=1 reuse=0 time=0 done=1'";
    let limits = "--tc 40/62+1 --option 'big book=false' --option Hash=8";
    let (_, log, _) = play(features, "echo resign", "7k/8/8/8/8/8/r7/7K w - - 0 1", limits);
    assert_hears(
        &log,
        &[
            "accepted san|accepted myname|accepted usermove|",
            "rejected odd|",
            "option Big Book=0|memory 8|new|",
            "setboard 7k/8/8/8/8/8/r7/7K w - - 0 1|ping 1|",
            "force|usermove Kg1|level 40 1:02 1|go|result 1-0 {",
        ],
    );
    // Once for the check before the match, and once for each game.
    assert_eq!(log.matches("protover 2").count(), 3);
}

#[test]
fn an_engine_of_version_1_gets_edit_bare_moves_and_depth() {
    let on_go = "echo '1. ... h8g8'";
    let (_, log, pgn) = play(":", on_go, "7k/R7/8/8/8/8/8/7K b - - 0 1", "--tc 60 --depth 3");
    assert_hears(
        &log,
        &[
            "a2a3|edit|#|Kh1|Ra7|c|Kh8|.|",
            "force|h8g8|level 0 1:00 0|time 6000|otim ",
            "depth 3|go|",
        ],
    );
    assert!(
        timeless(&pgn.replace("] ", "]\n")).contains("1... Kg8 2. ") && !log.contains("ping"),
        "{pgn}"
    );
}

#[test]
fn a_time_for_each_move_is_given_as_exactly_as_it_can_be() {
    for (limit, commands) in [
        ("--movetime 3", "|st 3|go|"),
        ("--movetime 250ms", "|level 1 0:01 0|time 25|otim 25|go|"),
        ("--tc 61.5+0.25", "|level 0 1:02 0.25|time 6150|"),
        ("--nodes 500", "|st 1|nps 500|go|"),
    ] {
        assert_hears(
            &play("echo feature ping=1 nps=1 done=1", "echo resign", START, limit).1,
            &[commands],
        );
    }
    let sandbox = Sandbox::new();
    let engine = "'xboard:sh -c \"echo feature done=1; cat\"'";
    sandbox.refuses(&format!("match random {engine} --nodes 9"), 1, &["number of nodes", "--tc"]);
    let notes = sandbox.notes("match random xboard:true --games 2");
    assert!(
        notes.contains("speaks CECP") && notes.contains("forfeits to random: it exited"),
        "{notes}"
    );
}

#[test]
fn an_engine_that_gives_up_or_misbehaves_loses_with_the_reason() {
    for (on_go, reason, games) in [
        ("echo resign", "{resignation}", 2),
        ("echo '0-1 {White resigns}'", "{resignation}", 1),
        ("echo '1/2-1/2 {bored}'", "made a false claim", 2),
        ("echo move a1a1", "illegal move `a1a1`", 2),
        ("echo 'Illegal move: h1g1'; echo resign", "refused a legal move", 1),
        ("exit", "exited before sending `move`", 2),
    ] {
        let features = "echo feature ping=1 setboard=1 done=1";
        let (result, _, pgn) = play(features, on_go, "7k/8/8/8/8/8/r7/7K w - -", "--tc 60");
        assert_eq!((&result["losses"], pgn.matches(reason).count()), (&2.into(), games), "{pgn}");
    }
}

#[test]
fn our_own_engine_scores_the_same_in_either_protocol() {
    let sandbox = Sandbox::new();
    let games = |player: &str| {
        let limits = "--depth 2 --games 4 --threads 1";
        sandbox.json(&format!("match {player} 'uci:{PROGRAM} engine greedy' {limits}"))
    };
    assert_eq!(games(&format!("xboard:{PROGRAM}")), games(&format!("uci:{PROGRAM}")));
}
