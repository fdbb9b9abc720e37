//! Stores that are emptied, copied, damaged, or shared between commands and users.

use std::fs;
use std::io::Read;
use std::process::Stdio;

use broodmate::{Catalogue, Effort, Run, Settings};
use rusqlite::Connection;

use crate::evolve::committed;
use crate::fixtures::released;
use crate::support::{Sandbox, wait_until};

const LEAGUE: &str = "league random greedy --nodes 10 --games 2";
const RELEASED_LEAGUE: &str = "league runs/ffa/champion.txt greedy random --nodes 50 --games 4";

/// The name and content of every file in `folder`, except the empty lock file.
pub fn contents(sandbox: &Sandbox, folder: &str) -> Vec<(String, Vec<u8>)> {
    let files = fs::read_dir(sandbox.path(folder)).unwrap().map(|file| file.unwrap().path());
    let mut files: Vec<(String, _)> = files
        .map(|path| (path.file_name().unwrap().display().to_string(), fs::read(path).unwrap()))
        .filter(|(name, _)| !name.ends_with(".sqlite-lock"))
        .collect();
    files.sort();
    files
}

#[track_caller]
fn refuses_unchanged(sandbox: &Sandbox, folder: &str, command: &str, parts: &[&str]) {
    let before = contents(sandbox, folder);
    sandbox.refuses(command, 1, parts);
    assert!(contents(sandbox, folder) == before, "`{command}` changed {folder}");
}

#[test]
fn an_emptied_store_is_refused_and_nothing_is_touched() {
    let sandbox = released();
    for (folder, file, command) in [
        ("runs/es", "run.sqlite", "evolve --out runs/es --games 4"),
        ("runs/killed", "run.sqlite", "evolve --out runs/killed --games 4"),
        ("league", "league.sqlite", LEAGUE),
    ] {
        let path = format!("{folder}/{file}");
        sandbox.write(&path, "");
        refuses_unchanged(&sandbox, folder, command, &[file, "is empty", "help:"]);
    }
    // A database with no tables, as when they were all in a -wal file that is lost.
    let store = Connection::open(sandbox.path("runs/es/run.sqlite")).unwrap();
    store.pragma_update(None, "journal_mode", "WAL").unwrap();
    drop(store);
    refuses_unchanged(&sandbox, "runs/es", "evolve --out runs/es --games 4", &["is empty"]);
}

#[test]
fn a_store_that_is_behind_its_champion_is_refused() {
    let sandbox = released();
    fs::remove_file(sandbox.path("runs/killed/run.sqlite-wal")).unwrap();
    let resume = "evolve --out runs/killed --games 8";
    refuses_unchanged(&sandbox, "runs/killed", resume, &["champion.txt", "after game 4", "-wal"]);
    fs::remove_file(sandbox.path("runs/killed/champion.txt")).unwrap();
    assert!(sandbox.notes(resume).contains("Resuming at game 4"));
}

#[test]
fn a_refused_command_does_not_migrate_a_released_store() {
    let sandbox = released();
    refuses_unchanged(&sandbox, "runs/es", "evolve --out runs/es --seed 2", &["seed"]);
    refuses_unchanged(&sandbox, "league", LEAGUE, &["--nodes was 50"]);
}

#[test]
fn the_main_file_of_a_killed_run_is_the_whole_run() {
    let sandbox = Sandbox::new();
    let breeder = sandbox.start("evolve --time 1h --threads 1");
    wait_until(|| committed(&sandbox, "run") > 0);
    // Pause first, so that the kill does not interrupt a commit.
    sandbox.run("steer run --pause");
    wait_until(|| sandbox.run("steer run").starts_with("Paused"));
    drop(breeder);
    fs::create_dir(sandbox.path("copy")).unwrap();
    fs::copy(sandbox.path("run/run.sqlite"), sandbox.path("copy/run.sqlite")).unwrap();
    assert!(sandbox.run("export copy --champion") == sandbox.read("run/champion.txt"));
}

/// SQLite's WAL mode needs shared memory, which a network file system does not provide.
#[test]
fn no_store_that_has_been_written_is_in_wal_mode() {
    let sandbox = released();
    for (command, file) in [
        ("evolve --games 1", "run/run.sqlite"),
        ("evolve --out runs/killed --games 1", "runs/killed/run.sqlite"),
        (&format!("{LEAGUE} --out new"), "new/league.sqlite"),
        (RELEASED_LEAGUE, "league/league.sqlite"),
    ] {
        sandbox.run(command);
        assert!(!sandbox.path(&format!("{file}-wal")).exists());
        let store = Connection::open(sandbox.path(file)).unwrap();
        let mode = store.pragma_query_value(None, "journal_mode", |row| row.get::<_, String>(0));
        assert_eq!(mode.unwrap(), "delete", "{file}");
    }
}

/// SQL for `column` with its first byte changed.
fn flipped(column: &str) -> String {
    let first = format!("iif(substr({column}, 1, 1) = x'00', '01', '00')");
    format!("{column} = unhex({first} || hex(substr({column}, 2)))")
}

#[test]
fn damage_that_leaves_a_legal_value_is_named() {
    let sandbox = Sandbox::new();
    sandbox.run(
        "evolve --game othello --set 'pairs per step = 2' --set 'network width = 32' \
         --set 'network start = 8' --set 'network interval = 4' --games 16",
    );
    let whole = fs::read(sandbox.path("run/run.sqlite")).unwrap();
    let [vector, state, scheme, packed] = ["vector", "state", "scheme", "packed"].map(flipped);
    let (resume, pool) = ("evolve --games 16", "export run --pool");
    for (change, command, part) in [
        ("UPDATE games SET nodes = nodes + 1 WHERE game = 0", "export run --pgn", "game 1 "),
        ("UPDATE games SET margin = margin + 1 WHERE game = 2", "report run", "game 3 "),
        ("DELETE FROM games WHERE game = 1", "export run --pgn", "game 2 "),
        ("UPDATE steps SET champion = 0 WHERE step = 0", "export run --csv", "step 0 "),
        ("UPDATE recipes SET seed = seed + 1", "eval run#1", "genome 1 "),
        (&format!("UPDATE copies SET {vector}"), pool, "genome "),
        ("DELETE FROM wirings", pool, "genome "),
        (&format!("UPDATE networks SET {packed}"), pool, "the network of genome "),
        (&format!("UPDATE course SET {state}"), resume, "its network's trainer"),
        (&format!("UPDATE checkpoint SET {scheme}"), resume, "its checkpoint"),
        ("UPDATE checkpoint SET champion_text = champion_text || ' '", pool, "its checkpoint"),
    ] {
        sandbox.write("run/run.sqlite", &whole);
        Connection::open(sandbox.path("run/run.sqlite")).unwrap().execute_batch(change).unwrap();
        let output = sandbox.command(command).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        let is_named = ["run.sqlite", "is damaged", part].iter().all(|own| message.contains(own));
        assert!(output.status.code() == Some(1) && is_named, "{change}: {message}");
    }
}

#[test]
fn a_large_number_is_not_called_damage() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("evolve --games {} --time 10ms", u64::MAX));
    let change = format!("evolve --out other --set 'from step {}: lambda = 1'", u64::MAX);
    let output = sandbox.command(&format!("{change} --games 1")).output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(!output.status.success() && !message.contains("damaged"), "{message}");
}

#[test]
fn a_breeder_can_be_steered_while_it_has_uncommitted_steps() {
    let sandbox = Sandbox::new();
    let (mut settings, mut effort) = (Settings::default(), Effort::default());
    settings.set("pairs per step", 1);
    effort.games = Some(2);
    let run = Run::open(&sandbox.path("run"), settings, &Catalogue::default()).unwrap();
    // The run is blocked during this callback, as it is during a long step.
    run.evolve(&effort, |_| drop(sandbox.run("steer run --set 'lambda = 0.5'"))).unwrap();
    assert!(sandbox.run("steer run").contains("# lambda = 0.5"));
}

#[test]
fn an_export_that_nobody_reads_holds_nothing_back_and_shows_one_commit() {
    let sandbox = Sandbox::new();
    sandbox.run("evolve --games 256");
    let games = sandbox.run("export run --pgn");
    assert!(games.len() > 1 << 17, "a pipe would hold it all");
    let mut export = sandbox.command("export run --pgn").stdout(Stdio::piped()).spawn().unwrap();
    let (mut pipe, mut read) = (export.stdout.take().unwrap(), vec![0]);
    pipe.read_exact(&mut read).unwrap();

    assert!(sandbox.start("evolve --games 320").succeeds());
    let names: Vec<String> = contents(&sandbox, "run").into_iter().map(|file| file.0).collect();
    assert_eq!(names, ["champion.txt", "run.sqlite"]);
    pipe.read_to_end(&mut read).unwrap();
    assert!(export.wait().unwrap().success() && read == games.as_bytes());
}

#[test]
fn files_that_are_named_like_locks_are_left_alone() {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("mine")).unwrap();
    let names = ["mine/lock", "mine/league.lock"];
    names.iter().for_each(|name| sandbox.write(name, "mine"));
    sandbox.run("evolve --out mine --games 1");
    sandbox.run(&format!("{LEAGUE} --out mine"));
    assert_eq!(names.map(|name| sandbox.read(name)), ["mine"; 2]);
}
