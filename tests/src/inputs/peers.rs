//! The habits of real GUIs and engines.

use crate::support::{PROGRAM, Sandbox};

#[test]
fn the_engine_understands_what_guis_send() {
    let sandbox = Sandbox::new();
    for (commands, answer) in [
        ("xboard\nuci", "uciok"),
        ("uai\nposition startpos\ngo perft 1", "16"),
        ("uci\nposition fen 6k1/5ppp/8/8/8/8/8/R5K1 w - - 0 1;\ngo depth 3", "bestmove a1a8"),
        ("uci\nposition fen 6k1/5ppp/8/8/8/8/8/R5K1 b - - moves 0000\ngo depth 3", "bestmove a1a8"),
        ("uci\nposition fen 6k1/5ppp/8/8/8/8/8/R5K1 w - -\ngo wtime 600.0", "bestmove a1a8"),
        ("uci\nposition fen R5k1/5ppp/8/8/8/8/8/6K1 b - -\ngo", "depth 0 score mate 0\nbestmove"),
    ] {
        let output = sandbox.run_with("", &format!("{commands}\n"));
        assert!(output.contains(answer), "{commands}: {output}");
    }
}

/// Plays against our own engine inside a shell script, which must lose no game by a fault.
fn plays_through(protocol: &str, script: &str) {
    let sandbox = Sandbox::new();
    sandbox.write("engine.sh", script.replace("ENGINE", &format!("'{PROGRAM}' engine")));
    let opponent = format!("'{protocol}:sh engine.sh'");
    let result = sandbox.json(&format!("match {opponent} random --depth 2 --games 2 --threads 2"));
    assert_eq!((&result["wins"], &result["forfeits"]), (&2.into(), &[0, 0].into()), "{script}");
}

#[test]
fn a_nul_or_a_second_bestmove_does_no_harm() {
    let filtered = |cases: &str| {
        format!("ENGINE | while read -r line; do case $line in {cases} esac; echo \"$line\"; done")
    };
    plays_through("uci", &filtered("bestmove*) echo \"$line\";;"));
    plays_through("uci", &filtered("*) printf '\\000';;"));
}

#[test]
#[ignore = "waits for 20 s"]
fn an_engine_that_loads_for_twenty_seconds_is_waited_for() {
    let once = "[ -e loaded ] || sleep 20; touch loaded; exec ENGINE";
    std::thread::scope(|scope| {
        scope.spawn(|| plays_through("uci", once));
        plays_through("xboard", &format!("echo 'feature done=0'; {once}"));
    });
}
