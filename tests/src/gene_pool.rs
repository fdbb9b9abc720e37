//! Pools that keep the text files of Genetic Chess.

use std::collections::BTreeSet;
use std::fs;

use broodmate_core::{Random, Seed};

use crate::support::{Sandbox, reference, wait_until};

pub const CONFIG: &str = "\
maximum simultaneous games = 4
gene pool population = 4
gene pool count = 2
draw kill probability = 0.5
pool swap interval = 6
minimum game time = 0.004 # seconds
maximum game time = 0.008
game time increment = 0.002
oscillating time = YES
gene pool file = pool.txt
";

const FILES: [&str; 3] = ["pool.txt", "pool.txt_games.txt", "pool.txt_best_genome.txt"];

fn configured() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("config.txt", CONFIG);
    sandbox
}

fn genome(id: u64, priority: u64) -> String {
    format!("ID: {id}\nName: Pawn Advancement Gene\nPriority: {priority}\n\nEND\n\n")
}

fn game(white: u64, seconds: f64) -> String {
    let tags = format!(
        "[White \"Genetic AI {white}\"]\n[Black \"Genetic AI 0\"]\n[TimeControl \"{seconds}\"]"
    );
    format!("{tags}\n[Result \"1-0\"]\n\n1. e4 {{ e4 e5 }} e5\n{{ Time left: White: 0.1 }}\n\n\n")
}

fn values<'a>(text: &'a str, start: &str) -> Vec<&'a str> {
    let rests = text.lines().filter_map(|line| line.strip_prefix(start));
    rests.map(|rest| rest.trim_matches([' ', '"', ']'])).collect()
}

/// The three text files, without the games' timestamps.
fn timeless(sandbox: &Sandbox) -> [Vec<String>; 3] {
    let kept = |line: &&str| !line.starts_with("[Date ") && !line.starts_with("[Time ");
    FILES.map(|name| sandbox.read(name).lines().filter(kept).map(String::from).collect())
}

fn length(sandbox: &Sandbox, name: &str) -> u64 {
    fs::metadata(sandbox.path(name)).map_or(0, |file| file.len())
}

#[test]
fn a_config_with_a_pool_file_breeds_classic_pools_into_that_file() {
    let sandbox = configured();
    let console = sandbox.run("evolve config.txt --games 40");
    assert_eq!(console.matches("Gene pool file name: pool.txt\n").count(), 20);
    assert_eq!(
        values(&console, "Time: ")[..5].iter().map(|time| &time[..5]).collect::<Vec<_>>(),
        ["0.004", "0.006", "0.008", "0.006", "0.004"]
    );
    assert!(console.contains("Sending ID") && sandbox.path("pool.txt.run/champion.txt").exists());

    let [pool, games, best] = FILES.map(|name| sandbox.read(name));
    let (ids, lists) = (values(&pool, "ID:"), values(&pool, "Still Alive:"));
    let listed: BTreeSet<&str> = lists.iter().flat_map(|list| list.split(' ').skip(2)).collect();
    assert!(
        lists.len() == 22 && ids.len() == listed.len() && ids.iter().all(|id| listed.contains(id))
    );
    assert!(pool.starts_with("ID: 0\nName: Piece Strength Gene\nB: ") && pool.contains(&best));
    assert_eq!(lists[20..], values(&sandbox.run("export pool.txt.run --pool"), "Still Alive:"));

    assert_eq!(
        values(&games, "[Round"),
        (1..=40).map(|round| round.to_string()).collect::<Vec<_>>()
    );
    assert!(games.contains("[White \"Genetic AI ") && games.contains(" { "));
    let movetext =
        |pgn: &str| pgn.lines().filter(|line| !line.starts_with('[')).collect::<String>();
    assert_eq!(movetext(&games), movetext(&sandbox.run("export pool.txt.run --pgn")));
}

#[test]
fn any_species_keeps_a_pool_file_and_any_pool_prints_its_table() {
    let sandbox = configured();
    sandbox.run("evolve config.txt --species hybrid --games 8");
    assert!(
        sandbox.read(FILES[2]).contains("Species: hybrid")
            && sandbox.read(FILES[1]).contains(" { ")
    );
    // The file decides the species of a run that starts from it.
    assert!(sandbox.run("evolve config.txt --out second --games 4").contains("Longest lived"));
    assert!(sandbox.read("second/champion.txt").contains("Species: hybrid"));
    assert!(sandbox.run("evolve --scheme pool --table --games 1").contains("Time: 0.003 sec\n"));
}

#[test]
fn an_inherited_pool_is_cut_or_filled_and_its_text_is_only_added_to() {
    let sandbox = configured();
    let genomes = [3, 5, 8, 9, 20, 21, 70].map(|id| genome(id, id)).concat();
    let pool =
        genomes + "Still Alive: 0 : 3 \nStill Alive: 1 : 8 8 70\r\nStill Alive: 0 : 3 5 9 20 21";
    let games = [0.004, 0.008, 0.006, 0.006].map(|seconds| game(3, seconds)).concat();
    sandbox.write(FILES[0], &pool);
    sandbox.write(FILES[1], &games);
    sandbox.run("evolve config.txt --games 60");

    let new_pool = sandbox.read(FILES[0]).strip_prefix(&pool).unwrap().to_owned();
    assert_eq!(values(&new_pool, "Still Alive:")[..2], ["0 : 3 5 9 20", "1 : 8 70 71 72"]);
    assert_eq!(values(&new_pool, "ID:")[0], "71");
    let new_games = sandbox.read(FILES[1]).strip_prefix(&games).unwrap().to_owned();
    assert_eq!(values(&new_games, "[Round")[0], "5");
    assert_eq!(values(&new_games, "[TimeControl")[..4], ["0.006", "0.006", "0.004", "0.004"]);
    assert_eq!(
        sandbox.run("eval pool.txt.run#21 --moves e4"),
        sandbox.run("eval pool.txt#21 --moves e4")
    );
}

#[test]
fn after_kills_and_torn_writes_the_text_files_are_those_of_an_unbroken_run() {
    let (broken, mut random) = (configured(), Random::new(Seed(1)));
    for _ in 0..3 {
        let before = length(&broken, FILES[1]);
        let breeder = broken.start("evolve config.txt --time 1h --threads 1");
        wait_until(|| length(&broken, FILES[1]) > before);
        drop(breeder);
        broken.run("evolve config.txt --games 1");
        let whole = FILES.map(|name| broken.read(name));
        for (name, text) in FILES.iter().zip(&whole) {
            broken.write(name, &text[..random.below(text.len())]);
        }
        broken.run("evolve --out pool.txt.run --games 1");
        assert!(FILES.map(|name| broken.read(name)) == whole);
    }
    let games = values(&broken.read(FILES[1]), "[Round").len() + 20;
    let unbroken = configured();
    for sandbox in [&broken, &unbroken] {
        sandbox.run(&format!("evolve config.txt --games {games}"));
    }
    assert!(timeless(&broken) == timeless(&unbroken));
}

#[test]
fn text_or_settings_that_have_changed_need_a_new_run_which_loses_nothing() {
    let sandbox = configured();
    sandbox.run("evolve config.txt --games 8");
    let pool = sandbox.read(FILES[0]);
    for changed in [pool.clone() + &genome(99, 1), pool.replacen("Priority: ", "Priority:", 1)] {
        sandbox.write(FILES[0], &changed);
        sandbox.refuses("evolve config.txt", 1, &["pool.txt:", "move pool.txt.run away"]);
        assert_eq!(sandbox.read(FILES[0]), changed);
    }
    sandbox.write(FILES[0], &pool);
    sandbox.write("config.txt", CONFIG.replace("games = 4", "games = 1"));
    sandbox.run("evolve config.txt --games 12");
    sandbox.write("config.txt", CONFIG.replace("population = 4", "population = 6"));
    sandbox.refuses("evolve config.txt", 1, &["config.txt:2", "4, not 6", "folder away"]);

    fs::rename(sandbox.path("pool.txt.run"), sandbox.path("earlier")).unwrap();
    sandbox.run("evolve config.txt --games 6");
    assert!(sandbox.read(FILES[0]).starts_with(&pool));
    assert_eq!(values(&sandbox.read(FILES[1]), "[Round").last(), Some(&"18"));
}

#[test]
fn each_mistake_is_placed_before_anything_is_written() {
    let good = genome(1, 1) + &genome(2, 2);
    let utf16: Vec<u8> = good.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let october_29 = "ID: 3\nName: Look Ahead Gene\nCan Capture Speculation Constant: 1\nEND";
    for ((from, to), pool, parts) in [
        (
            ("gene pool count = 2\n", ""),
            good.clone().into_bytes(),
            &["config.txt", "`gene pool count = 3`"][..],
        ),
        (("swap interval", "swop interval"), vec![], &["config.txt:5", "`pool swop interval`"]),
        (("population = 4", "population = 5"), vec![], &["config.txt:2", "even"]),
        (("games = 4", "games = 0"), vec![], &["config.txt:1", "from 1 up"]),
        (("0.008", "0.008 s"), vec![], &["config.txt:7", "give a number"]),
        (
            ("", ""),
            good.replace("Pawn Adv", "Porn Adv").into(),
            &["pool.txt:2", "`Pawn Advancement Gene`"],
        ),
        (("", ""), good.replace("Priority: 2", "Priorty: 2").into(), &["pool.txt:9", "`Priority`"]),
        (
            ("", ""),
            good.replace("Priority: 2", "Priority: 2x").into(),
            &["pool.txt:9", "must be a number"],
        ),
        (("", ""), good.replacen("END", "", 1).into(), &["pool.txt:1", "no `END`"]),
        (("", ""), format!("{good}Still Alive: 0 : 1 7").into(), &["pool.txt:13", "ID 7"]),
        (("", ""), format!("{good}Still Alive: 2 : 1").into(), &["config.txt:3", "at least 3"]),
        (("", ""), format!("{good}{october_29}").into(), &["pool.txt:13", "classic-oct29"]),
        (("", ""), genome(u64::MAX, 1).into(), &["pool.txt:1", "lower"]),
        (
            ("YES", "yes\nspecies = hybrid"),
            good.clone().into(),
            &["config.txt:10", "holds classic"],
        ),
        (("", ""), utf16, &["pool.txt", "UTF-8"]),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("config.txt", CONFIG.replace(from, to));
        sandbox.write(FILES[0], &pool);
        sandbox.refuses("evolve config.txt", 1, parts);
        assert_eq!(fs::read_dir(sandbox.path("")).unwrap().count(), 2, "{parts:?}");
        assert_eq!(fs::read(sandbox.path(FILES[0])).unwrap(), pool);
    }
}

#[test]
fn a_file_that_lists_nobody_as_alive_is_refused_unchanged() {
    let sandbox = Sandbox::new();
    sandbox.run("evolve --games 32");
    let champion = sandbox.read("run/champion.txt");
    let evolve = "evolve --species hybrid --games 0 --set 'gene pool file = mine.txt'";
    for (text, mend) in [(&*champion, "Still Alive: 0 :"), ("My notes\n", "name a new file")] {
        sandbox.write("mine.txt", text);
        sandbox.refuses(evolve, 1, &["mine.txt: this is not a pool file", mend]);
        assert!(sandbox.read("mine.txt") == text && sandbox.files().len() == 2);
    }
    sandbox.refuses(
        "evolve --out new --set 'gene pool file = new/champion.txt'",
        1,
        &["own files"],
    );

    let id = values(&champion, "ID:")[0];
    sandbox.write("mine.txt", format!("{champion}Still Alive: 0 : {id}\n"));
    sandbox.run(evolve);
    let founders = sandbox.run("export mine.txt.run --pool");
    assert!(founders.contains(champion.split_once('\n').unwrap().1));
}

#[test]
fn an_edited_best_genome_is_kept() {
    let sandbox = configured();
    sandbox.run("evolve config.txt --games 4");
    sandbox.write(FILES[2], "mine");
    assert!(sandbox.notes("evolve config.txt --games 8").contains("_best_genome.kept-1.txt"));
    assert_eq!(sandbox.read("pool.txt_best_genome.kept-1.txt"), "mine");
}

#[test]
fn a_run_finds_its_pool_file_from_any_folder() {
    let (sandbox, elsewhere) = (configured(), Sandbox::new());
    let rounds = || values(&sandbox.read(FILES[1]), "[Round").len();
    sandbox.run("evolve config.txt --out r --games 4");
    elsewhere.run(&format!("evolve --out '{}' --games 8", sandbox.path("r").display()));
    assert!(rounds() == 8 && elsewhere.files().is_empty());

    fs::rename(sandbox.path("r"), elsewhere.path("moved")).unwrap();
    elsewhere.run("evolve --out moved --games 12");
    assert!(rounds() == 12 && elsewhere.files() == ["moved"]);
}

#[test]
fn exported_settings_start_from_the_pool_file_as_the_run_found_it() {
    for inherited in [String::new(), genome(3, 3) + "Still Alive: 0 : 3\n"] {
        let sandbox = configured();
        sandbox.write(FILES[0], inherited);
        sandbox.run("evolve config.txt --games 12");
        let files = FILES.map(|name| sandbox.read(name));
        sandbox.write("again.txt", sandbox.run("export pool.txt.run --settings"));
        sandbox.run("evolve again.txt --out again --games 4");
        sandbox.run("evolve again.txt --out again --games 12");
        assert!(sandbox.history("again") == sandbox.history("pool.txt.run"));
        assert!(FILES.map(|name| sandbox.read(name)) == files);
        assert_eq!(sandbox.read("again/pool.txt"), files[0]);
    }
}

#[test]
fn the_game_time_stays_within_its_bounds() {
    let sandbox = Sandbox::new();
    sandbox.write("config.txt", CONFIG.replace("increment = 0.002", "increment = 0.003"));
    sandbox.run("evolve config.txt --games 12");
    let games = sandbox.read(FILES[1]);
    let times: Vec<_> = values(&games, "[TimeControl").into_iter().step_by(2).collect();
    assert_eq!(times, ["0.004", "0.007", "0.008", "0.005", "0.004", "0.007"]);
}

#[test]
fn with_no_living_listed_the_last_genome_with_three_wins_is_the_player() {
    let sandbox = Sandbox::new();
    sandbox.write(FILES[0], [1, 2, 3, 4].map(|id| genome(id, 100 * id)).concat());
    let total = |player| sandbox.json(&format!("eval {player} --moves e4"))["total"].clone();
    assert_eq!(total("pool.txt"), total("pool.txt#4"));
    sandbox.write(FILES[1], [1, 1, 1, 2, 2, 2, 3, 3].map(|winner| game(winner, 1.0)).concat());
    assert_eq!(total("pool.txt"), total("pool.txt#2"));
    assert_ne!(total("pool.txt#2"), total("pool.txt#4"));
}

#[test]
fn a_short_call_drops_a_step_that_no_machine_could_finish() {
    let slow = "--set 'minimum game time = 10000' --set 'maximum game time = 10000'";
    let call = format!("evolve --preset genetic-chess {slow} --time 1s --threads 1");
    assert!(Sandbox::new().run(&call).contains("0 games"));
}

#[test]
fn the_preset_has_the_settings_of_the_manual() {
    let sandbox = Sandbox::new();
    sandbox.run("evolve --preset genetic-chess --time 0");
    let settings = sandbox.run("export run --settings");
    for line in ["species = classic", "scheme = pool", "minimum game time = 30", "increment = 0.01"]
    {
        assert!(settings.contains(&format!("{line}\n")), "{settings}");
    }
}

#[cfg(unix)]
#[test]
fn ctrl_z_pauses_with_everything_saved_and_ctrl_c_quits() {
    let sandbox = configured();
    let mut command = sandbox.command("evolve config.txt --time 1h --threads 1");
    let [tables, notes] =
        ["tables", "notes"].map(|name| fs::File::create(sandbox.path(name)).unwrap());
    let mut breeder = command.stdout(tables).stderr(notes).spawn().unwrap();
    let id = breeder.id();
    let press = |signal: &str| {
        let kill = format!("kill -s {signal} {id}");
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    };
    let rounds = || sandbox.read("tables").matches("Longest lived").count();
    let saved = || values(&sandbox.read(FILES[1]), "[Round").len();

    wait_until(|| rounds() > 0);
    press("TSTP");
    wait_until(|| sandbox.read("notes").contains("Paused"));
    let paused_at = rounds();
    assert_eq!(saved(), 2 * paused_at);
    press("TSTP");
    wait_until(|| rounds() > paused_at);
    press("INT");
    assert!(breeder.wait().unwrap().success());
    assert_eq!(saved(), 2 * rounds());
}

#[test]
#[ignore = "needs the reference data in BROODMATE_DATA"]
fn a_real_run_of_2018_goes_on() {
    let sandbox = Sandbox::new();
    let old = FILES.map(|name| reference(&format!("genetic-chess/sample/{name}")));
    FILES.iter().zip(&old).for_each(|(name, text)| sandbox.write(name, text));
    sandbox.write("config.txt", reference("genetic-chess/sample/config.txt"));
    assert_eq!(sandbox.run("eval pool.txt --moves e4"), sandbox.run("eval pool.txt#10 --moves e4"));

    let console = sandbox.run("evolve config.txt --games 8");
    assert_eq!(
        values(&console, "Time: ").iter().map(|time| &time[..4]).collect::<Vec<_>>(),
        ["0.15", "0.1 "]
    );
    let [pool, games] =
        [0, 1].map(|file| sandbox.read(FILES[file]).strip_prefix(&old[file]).unwrap().to_owned());
    assert_eq!(
        values(&pool, "Still Alive:")[..2],
        ["0 : 10 18 27 48 54 55 56 57", "1 : 30 41 45 50 51 59 60 61"]
    );
    assert_eq!((values(&pool, "ID:")[0], values(&games, "[Round")[0]), ("62", "41"));
}

#[test]
#[ignore = "needs the reference data in BROODMATE_DATA"]
fn the_preset_is_the_published_config() {
    let sandbox = Sandbox::new();
    sandbox.write("config.txt", reference("genetic-chess/pool-config.txt"));
    sandbox.run("evolve config.txt --games 0");
    sandbox.run("evolve --preset genetic-chess --games 0");
    let [published, preset] =
        ["pool.txt.run", "run"].map(|run| sandbox.run(&format!("export {run} --settings")));
    assert_eq!(published, preset + "gene pool file = pool.txt\ngene pool start = 0 0\n");
}
