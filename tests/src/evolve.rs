//! Breeding: what it learns, and that a run depends on its settings alone.

use std::fs;

use broodmate::{Catalogue, Effort, Run, Settings};

use crate::support::{QUICK, Sandbox, single_quoted, wait_until};

/// The number of games that a run has committed; 0 if it has not begun.
pub fn committed(sandbox: &Sandbox, run: &str) -> u64 {
    let Ok(text) = fs::read_to_string(sandbox.path(run).join("champion.txt")) else { return 0 };
    assert!(text.ends_with("\nEND\n\n"), "champion.txt is torn");
    text.lines().next().unwrap().rsplit(' ').next().unwrap().parse().unwrap()
}

fn is_the_same_however_it_is_run(settings: &str) {
    let sandbox = Sandbox::new();
    for _ in 0..3 {
        let before = committed(&sandbox, "killed");
        let _killed_on_drop =
            sandbox.start(&format!("evolve {settings} --out killed --time 1h --threads 1"));
        wait_until(|| committed(&sandbox, "killed") > before);
    }
    let games = committed(&sandbox, "killed") + 100;
    sandbox.run(&format!("evolve --out killed --games {games} --threads 3"));
    sandbox.run(&format!("evolve {settings} --out one --games {games} --threads 1"));
    sandbox.run(&format!("evolve {settings} --out two --games {games} --threads 2"));
    sandbox.run(&format!("evolve {settings} --out other --games 48 --seed 9"));

    let expected = sandbox.history("one");
    assert!(expected.iter().filter(|line| line.starts_with("[Result")).count() as u64 >= games);
    assert!(sandbox.history("two") == expected, "two threads differ from one");
    assert!(sandbox.history("killed") == expected, "a resumed run differs from an unbroken one");
    assert!(sandbox.history("other")[..100] != expected[..100], "the seed changes nothing");
}

#[test]
fn lamarck_is_the_same_on_any_threads_and_after_kills() {
    is_the_same_however_it_is_run(&format!("--scheme lamarck {QUICK}"));
}

#[test]
fn pool_is_the_same_on_any_threads_and_after_kills() {
    is_the_same_however_it_is_run(
        "--scheme pool --set 'pool swap interval=20' --set 'draw kill probability=0.5' \
         --set 'minimum game time=0.0003' --set 'maximum game time=0.0004' \
         --set 'game time increment=0.00003'",
    );
}

#[test]
fn lamarck_learns_from_nothing_to_beat_greedy_in_under_a_kilobyte_a_game() {
    let sandbox = Sandbox::new();
    let report = sandbox.run("evolve --games 960");
    assert!(report.contains("champion.txt") && report.contains("against greedy"), "{report}");

    let csv = sandbox.run("export run --csv");
    let last: Vec<f64> =
        csv.lines().last().unwrap().rsplit(',').take(5).map(|x| x.parse().unwrap()).collect();
    let [queen, rook, bishop, knight, pawn] = last[..] else { panic!("{csv}") };
    assert!(
        0.0 < pawn && 2.0 * pawn < knight.min(bishop) && knight.max(bishop) < rook && rook < queen,
        "{last:?}"
    );

    assert!(
        sandbox.json("match run greedy --nodes 500 --games 60")["elo_low"].as_f64().unwrap()
            > 150.0
    );
    assert!(fs::metadata(sandbox.path("run/run.sqlite")).unwrap().len() < 960 * 1000);
}

#[test]
fn pool_improves_on_its_founders_and_can_rebuild_them() {
    let sandbox = Sandbox::new();
    sandbox.run(
        "evolve --scheme pool --set 'gene pool count=1' --set 'minimum game time=0.001' \
        --set 'maximum game time=0.001' --games 2000",
    );
    assert!(
        sandbox.json("match run run#0 --nodes 200 --games 100")["elo_low"].as_f64().unwrap() > 0.0
    );
    assert!(fs::metadata(sandbox.path("run/run.sqlite")).unwrap().len() < 2000 * 1000);
}

#[test]
fn exported_settings_and_the_champions_own_command_breed_the_run_again() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("evolve --seed 5 --set 'opening plies = 4' {QUICK} --games 100"));
    let champion = sandbox.read("run/champion.txt");
    let command = champion.lines().next().unwrap().strip_prefix("# Bred by: broodmate ").unwrap();
    sandbox.run(&format!("{} --out again", single_quoted(command)));
    assert_eq!(sandbox.read("again/champion.txt"), champion);

    sandbox.write("run.cfg", sandbox.run("export run --settings"));
    sandbox.run("evolve run.cfg --games 100 --out configured");
    assert_eq!(sandbox.read("configured/champion.txt"), champion);
}

#[test]
fn a_breeding_run_can_be_read_but_not_bred_twice() {
    let sandbox = Sandbox::new();
    let _breeder = sandbox.start("evolve --time 1h --threads 1");
    wait_until(|| committed(&sandbox, "run") > 0);
    sandbox.refuses("evolve", 1, &["another `evolve`", "--out"]);
    assert!(sandbox.run("export run --pgn").starts_with("[Event "));
}

#[cfg(unix)]
#[test]
fn an_interrupt_stops_even_slow_games_and_saves() {
    let sandbox = Sandbox::new();
    let mut breeder = sandbox.start("evolve --time 1h --threads 2 --set 'game time=10000'");
    wait_until(|| sandbox.path("run/champion.txt").exists());
    let pid = breeder.child.id().to_string();
    assert!(
        std::process::Command::new("sh")
            .args(["-c", "kill -INT $0", &pid])
            .status()
            .unwrap()
            .success()
    );
    breeder.until("The champion is in");
    assert!(breeder.succeeds());
    assert_eq!(sandbox.run("export run --champion"), sandbox.read("run/champion.txt"));
}

#[test]
fn an_edited_champion_or_collection_is_kept_under_another_name() {
    let sandbox = Sandbox::new();
    let evolve = "evolve --scheme crowding --set 'population = 4' --set 'games each = 2' --games";
    sandbox.run(&format!("{evolve} 8"));
    for (round, games) in [(1, 24), (2, 24)] {
        let edits = ["champion", "collection"].map(|name| {
            let edited = sandbox.read(&format!("run/{name}.txt")) + "# My note\n";
            sandbox.write(&format!("run/{name}.txt"), &edited);
            (format!("{name}.kept-{round}.txt"), edited)
        });
        let notes = sandbox.notes(&format!("{evolve} {games}"));
        for (kept, edited) in edits {
            assert!(notes.contains(&kept), "{notes}");
            assert_eq!(sandbox.read(&format!("run/{kept}")), edited);
        }
        assert_eq!(sandbox.run("export run --champion"), sandbox.read("run/champion.txt"));
    }
    assert!(!sandbox.notes(&format!("{evolve} 48")).contains("kept"));
}

#[test]
fn a_champion_edited_while_the_run_is_open_is_kept() {
    let sandbox = Sandbox::new();
    let run = Run::open(&sandbox.path("run"), Settings::default(), &Catalogue::default()).unwrap();
    let effort = Effort { games: Some(32), ..Effort::default() };
    run.evolve(&effort, |_| sandbox.write("run/champion.txt", "mine")).unwrap();
    assert_eq!(sandbox.read("run/champion.kept-1.txt"), "mine");
    assert_eq!(committed(&sandbox, "run"), 32);
}

#[test]
fn a_run_of_the_last_release_tells_its_own_files_from_edited_ones() {
    let stored = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/bf751d9/runs/crowding");
    let read = |name: &str| fs::read(format!("{stored}/{name}")).unwrap();
    for edit in ["", "# My note\n"] {
        let sandbox = Sandbox::new();
        let edited = |name| [&read(&format!("{name}.txt")), edit.as_bytes()].concat();
        sandbox.write("run.sqlite", read("run.sqlite"));
        sandbox.write("champion.txt", edited("champion"));
        sandbox.write("collection.txt", edited("collection"));
        let games = sandbox.run("export . --pgn").matches("[Result").count();
        sandbox.run(&format!("evolve --out . --games {}", games + 1));
        for name in ["champion", "collection"] {
            let kept = fs::read(sandbox.path(&format!("{name}.kept-1.txt"))).ok();
            assert!(kept == Some(edited(name)).filter(|_| !edit.is_empty()), "{name}");
        }
    }
}

#[test]
fn a_new_run_leaves_the_files_of_its_folder_alone() {
    let sandbox = Sandbox::new();
    let names = ["champion.draft", "collection.draft", "collection.txt"];
    names.iter().for_each(|name| sandbox.write(name, "mine"));
    sandbox.refuses("evolve --out . --scheme crowding", 1, &["collection.txt", "would overwrite"]);
    assert_eq!(sandbox.files().len(), names.len());
    assert!(!sandbox.run("evolve --out . --games 1").contains("#any"));
    assert!(names.iter().all(|name| sandbox.read(name) == "mine"));
}

#[test]
fn the_last_lines_give_the_strength_of_the_champion_itself() {
    let sandbox = Sandbox::new();
    let report = sandbox.run(&format!("evolve {QUICK} --games 640"));
    let line = report.lines().find(|line| line.contains("against greedy")).unwrap();
    assert!(line.ends_with("in 40 games of the champion"), "{line}");

    // The reported strength is the final champion's, so earlier champions' results must not affect
    // it.
    let store = rusqlite::Connection::open(sandbox.path("run/run.sqlite")).unwrap();
    store.execute("UPDATE steps SET gauge = 0, checksum = NULL", []).unwrap();
    drop(store);
    assert!(sandbox.run("evolve --games 640").contains(line));
}

#[test]
fn a_run_keeps_its_openings_wherever_it_is_resumed_and_whatever_their_file_is_called() {
    let sandbox = Sandbox::new();
    let (book, start) = ("a #1.epd", "evolve --openings 'a #1.epd'");
    sandbox.write(book, "4k3/pppp4/8/8/8/8/4PPPP/4K3 w - -\n4k3/p7/8/8/8/8/7P/R3K3 b - -\n");
    sandbox.run(&format!("{start} --out whole --games 96"));
    sandbox.run(&format!("{start} --out parts --games 32"));
    let breed_again = |run: &str| {
        sandbox.write("again.txt", sandbox.run("export whole --settings"));
        sandbox.run(&format!("evolve again.txt --out {run} --games 96"));
        assert_eq!(sandbox.run(&format!("export {run} --csv")), sandbox.run("export whole --csv"));
    };
    breed_again("with-the-file");

    let elsewhere = Sandbox::new();
    elsewhere.run(&format!("evolve --out '{}' --games 64", sandbox.path("parts").display()));
    sandbox.write(book, "4k3/8/8/8/8/8/7P/R3K3 b - -\n");
    sandbox.run(&format!("{start} --out parts --games 96"));
    assert!(sandbox.history("parts") == sandbox.history("whole"));
    breed_again("with-the-copy");

    fs::copy(sandbox.path(book), sandbox.path("other.epd")).unwrap();
    sandbox.refuses("evolve --out parts --openings other.epd", 1, &["other.epd: these are not"]);
}
