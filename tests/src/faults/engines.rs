//! Scripted engines that misbehave. Each writes its process IDs to `pids`.

use std::fs;

use crate::support::{Sandbox, wait_until};

const GREETING: &str = "uci) echo uciok;; isready) echo readyok;;";

/// A sandbox whose `fake.sh` runs `script`.
fn with_engine(script: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("fake.sh", format!("echo $$ >> pids\n{script}"));
    sandbox
}

fn answering(cases: &str) -> String {
    format!("while read -r word rest; do case $word in {cases} esac; done")
}

fn leaves_no_process(sandbox: &Sandbox) {
    let is_gone = |pid: &str| {
        !fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| !stat.contains(") Z "))
    };
    wait_until(|| sandbox.read("pids").lines().all(is_gone));
}

fn loses_every_game(script: &str, counter: &str, reason: &str) {
    let sandbox = with_engine(&format!("sleep 1000 >/dev/null & echo $! >> pids\n{script}"));
    let result = sandbox.json(
        "match random 'uci:sh fake.sh' --tc 0.3 --work-clock --games 4 --threads 2 --pgn games.pgn",
    );
    assert_eq!((&result["games"], &result[counter]), (&4.into(), &[0, 4].into()), "{script}");
    assert_eq!(sandbox.read("games.pgn").replace('\n', " ").matches(reason).count(), 4, "{script}");
    leaves_no_process(&sandbox);
}

#[test]
fn an_engine_that_crashes_or_never_starts_forfeits_each_game() {
    loses_every_game("exit 3", "forfeits", "exited before sending `uciok`");
    loses_every_game(
        &answering("uci) echo uciok;; isready) kill -SEGV $$;;"),
        "forfeits",
        "exited before sending `readyok`",
    );
    loses_every_game(
        &answering(&format!("{GREETING} go) kill -KILL $$;;")),
        "forfeits",
        "exited before sending `bestmove`",
    );
}

#[test]
fn an_engine_that_is_silent_from_the_start_is_not_waited_for_in_every_game() {
    let sandbox = with_engine("exec sleep 1000");
    let result =
        sandbox.json("match random 'uci:sh fake.sh' --games 100 --threads 1 --start-timeout 1");
    assert_eq!(result["forfeits"], serde_json::json!([0, 100]));
    assert_eq!(sandbox.read("pids").lines().count(), 2);
    leaves_no_process(&sandbox);
}

#[test]
fn an_engine_that_hangs_or_floods_loses_on_time() {
    for on_go in ["trap '' TERM INT; sleep 1000", "yes info string flood", "yes | tr -d '\\n'"] {
        loses_every_game(
            &answering(&format!("{GREETING} go) {on_go};;")),
            "time_losses",
            "{time forfeit}",
        );
    }
}

#[test]
fn an_engine_that_never_reads_cannot_block_the_match() {
    let sandbox = with_engine("yes 'uciok\nreadyok\nbestmove a1a1'");
    // That is several times what a pipe holds.
    let result =
        sandbox.json("match random 'uci:sh fake.sh' --nodes 1 --games 1000 --threads 1 --hash 1");
    assert_eq!(result["forfeits"], serde_json::json!([0, 1000]));
    leaves_no_process(&sandbox);
}

#[test]
fn a_hung_engine_does_not_outlive_a_match_that_is_killed() {
    let sandbox =
        with_engine(&answering(&format!("{GREETING} go) touch thinking; exec sleep 1000;;")));
    let host = sandbox.start("match random 'uci:sh fake.sh' --tc 1000");
    wait_until(|| sandbox.path("thinking").exists());
    drop(host);
    leaves_no_process(&sandbox);
}
