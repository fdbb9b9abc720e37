//! A league refuses to mix two players under one name.

use crate::support::{PROGRAM, Sandbox, champion};

const TERMS: &str = "random --nodes 20 --hash 1";

fn blank() -> String {
    let (id, species) = (champion().id, champion().species());
    broodmate::Individual::new(id, species, species.blank()).text().to_string()
}

/// Checks that a league of `player` is refused while `file` holds `changed`, and only then.
#[track_caller]
fn notices_a_change(sandbox: &Sandbox, player: &str, file: &str, changed: &str) {
    let (league, before) = (format!("league {player} {TERMS}"), sandbox.read(file));
    let played = sandbox.json(&format!("{league} --games 2"));
    sandbox.write(file, changed);
    sandbox.refuses(&format!("{league} --games 4"), 1, &["has changed since it played"]);
    assert_eq!(sandbox.json("league")["games"], played["games"]);
    sandbox.write(file, before);
    assert_eq!(sandbox.json(&format!("{league} --games 4"))["games"], 4);
    std::fs::remove_dir_all(sandbox.path("league")).unwrap();
}

#[test]
fn a_twin_or_our_own_engine_is_known_by_its_genome() {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("r")).unwrap();
    sandbox.write("r/champion.txt", champion().text().to_string());
    for player in [
        "r@microbit".into(),
        format!("'uci:{PROGRAM} engine r'"),
        format!("xboard:{PROGRAM} --option 'Genome File=r/champion.txt'"),
    ] {
        notices_a_change(&sandbox, &player, "r/champion.txt", &blank());
    }
}

#[cfg(unix)]
#[test]
fn an_engine_is_known_by_its_program_its_name_and_its_files_but_not_by_its_log() {
    use std::os::unix::fs::PermissionsExt;

    let sandbox = Sandbox::new();
    let script = "#!/bin/sh\nwhile read -r word _; do echo $word >> out.txt; case $word in \
        uci) echo id name Fake $(cat version); echo option name EvalFile type string default net; \
        echo option name Log File type string default out.txt; echo uciok;; \
        isready) echo readyok;; go) echo bestmove none;; quit) exit;; esac; done\n";
    // `cp` writes it: a handle of ours could leak into another test's fork, and a file that is open
    // for writing cannot be executed.
    sandbox.write("source", script);
    let mut copy = std::process::Command::new("cp");
    assert!(copy.args([sandbox.path("source"), sandbox.path("fake")]).status().unwrap().success());
    std::fs::set_permissions(sandbox.path("fake"), PermissionsExt::from_mode(0o755)).unwrap();
    for file in ["version", "net", "weights"] {
        sandbox.write(file, "1");
    }
    for file in ["version", "net", "weights"] {
        notices_a_change(&sandbox, "'uci:./fake --weights=weights'", file, "2");
    }
    notices_a_change(&sandbox, "'uci:sh source'", "source", &format!("{script}# new\n"));

    let league = format!("league uci:./fake {TERMS} --games 2");
    sandbox.run(&league);
    let mut upgrade = std::process::Command::new("sh");
    upgrade.args(["-c", "echo '# new' >> fake"]).current_dir(sandbox.path(""));
    assert!(upgrade.status().unwrap().success());
    sandbox.refuses(&league, 1, &["`uci:./fake` has changed"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_board_is_known_by_how_it_searches() {
    use crate::firmware::serial::Wired;

    let sandbox = Sandbox::new();
    sandbox.write("blank.txt", blank());
    let flash = |player: &str| {
        let board = Wired::start(&sandbox, &format!("engine {player} --board microbit"));
        let _ = std::fs::remove_file(sandbox.path("port"));
        std::os::unix::fs::symlink(&board.player["serial:".len()..], sandbox.path("port")).unwrap();
        board
    };
    let league = |games| format!("league serial:./port {TERMS} --games {games}");
    let _board = flash("champion");
    sandbox.run(&league(2));
    sandbox.run(&league(4));
    let _board = flash("blank.txt");
    sandbox.refuses(&league(6), 1, &["`serial:./port` has changed"]);
    let _board = flash("champion");
    assert_eq!(sandbox.json(&league(6))["games"], 6);
}

#[test]
fn a_league_that_stored_no_identity_goes_on_and_keeps_one_from_then() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.txt", champion().text().to_string());
    let league = |games| format!("league mine.txt@microbit {TERMS} --games {games}");
    sandbox.run(&league(2));
    let database = rusqlite::Connection::open(sandbox.path("league/league.sqlite")).unwrap();
    database.execute_batch("UPDATE players SET digest = NULL").unwrap();
    drop(database);

    assert!(sandbox.notes(&league(4)).contains("taken to be what it is now"));
    sandbox.write("mine.txt", blank());
    sandbox.refuses(&league(6), 1, &["has changed"]);
}
