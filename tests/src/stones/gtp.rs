//! Othello over GTP, as an engine and as a host.

use crate::support::{PROGRAM, Sandbox};

/// Black must pass after this.
const OPENING: &str = "d3c3b3b2f5a3a1c1";

#[test]
fn the_engine_answers_as_the_specification_says() {
    // The shortest game there is: 13 discs to none, and the 51 empty squares.
    let squares = ["E6", "F4", "E3", "F6", "G5", "D6", "E7", "F5", "C5"];
    let moves =
        squares.iter().zip(["b", "w"].iter().cycle()).map(|(to, by)| format!("play {by} {to}\n"));
    let commands = format!(
        "# hello\n1 protocol_version\nboardsize 9\nundo\nfrobnicate\nplay b\n{}final_score\nundo\n\
         time_settings 0 1 1\n2 genmove black\nquit\nname\n",
        String::from_iter(moves)
    );
    let expected = format!(
        "=1 2\n\n? unacceptable size\n\n? cannot undo\n\n? unknown command\n\n? syntax error\n\n\
         {}= B+64\n\n=\n\n=\n\n=2 C5\n\n=\n\n",
        "=\n\n".repeat(9)
    );
    for command in ["engine --game othello", "engine"] {
        assert_eq!(Sandbox::new().run_with(command, &commands), expected);
    }
}

/// Plays whole games, with passes, and returns the log of what the engine was told.
fn plays(engine: &str, clock: &str) -> String {
    let sandbox = Sandbox::new();
    sandbox.write("start.txt", OPENING);
    let players =
        format!("--engine 'player=random nodes=1' --engine 'cmd={engine} proto=gtp tc={clock}'");
    let result = sandbox
        .json(&format!("match {players} --openings start.txt --games 4 --log log --pgn games.pgn"));
    assert_eq!((&result["games"], &result["forfeits"]), (&4.into(), &[0, 0].into()));
    assert!(!sandbox.notes("rate games.pgn").contains("skip"));
    sandbox.read("log")
}

#[test]
fn it_hosts_itself() {
    let log = plays(&PROGRAM.replace('\\', "/"), "1+0.05");
    assert!(log.contains("play black pass") && log.contains("genmove white"), "{log}");
    let engine = format!("'gtp:{} engine'", PROGRAM.replace('\\', "/"));
    Sandbox::new().refuses(&format!("match random {engine} --depth 2"), 1, &["GTP carries only"]);
}

#[test]
#[ignore = "needs gtp-rhino on the PATH"]
fn it_hosts_rhino() {
    assert!(plays("gtp-rhino", "600").contains("GRhino"));
}
