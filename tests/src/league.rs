//! `league`, and the resuming that it shares with `match`.

use std::collections::BTreeMap;
use std::fs;

use crate::pgn::{games, replay, tag};
use crate::support::{PROGRAM, Sandbox, champion};

/// How many games each player had as White against each other.
fn meetings(pgn: &str) -> BTreeMap<[&str; 2], usize> {
    let mut counts = BTreeMap::new();
    for game in games(pgn) {
        *counts.entry(["White", "Black"].map(|side| tag(game, side).unwrap())).or_default() += 1;
    }
    counts
}

#[cfg(unix)]
/// Kills `command` once `games.pgn` has at least `count` games, and returns how many it has then.
#[cfg(unix)]
fn kill_after(sandbox: &Sandbox, command: &str, count: usize) -> usize {
    let written =
        || fs::read_to_string(sandbox.path("games.pgn")).map_or(0, |pgn| games(&pgn).len());
    let running = sandbox.start(command);
    crate::support::wait_until(|| written() >= count);
    drop(running);
    written()
}

/// Writes an engine that is Broodmate until its tenth game, and then hangs while a file called
/// `stall` exists. This ensures that some games are unplayed at the kill.
#[cfg(unix)]
fn stalling_engine(sandbox: &Sandbox) -> &'static str {
    let gate =
        "[ \"$line\" = ucinewgame ] && echo >> begun && [ $(wc -l < begun) -ge 10 ] && stalls=1";
    let relay = "[ \"$stalls\" ] && [ -e stall ] || echo \"$line\"";
    sandbox
        .write("engine.sh", format!("while read -r line; do {gate}; {relay}; done | '{PROGRAM}'"));
    "'uci:sh engine.sh'"
}

#[test]
fn a_round_robin_agrees_with_its_pgn_and_takes_newcomers() {
    let sandbox = Sandbox::new();
    let terms = "--nodes 200 --games 4 --pgn games.pgn";
    let table = sandbox.json(&format!("league random champion greedy {terms}"));
    let pgn = sandbox.read("games.pgn");
    assert_eq!(meetings(&pgn).into_values().collect::<Vec<_>>(), [2; 6]);
    assert!(games(&pgn).into_iter().all(|game| replay(game).len() > 8));
    let rated = sandbox.json("rate games.pgn");
    for (place, name) in ["champion", "greedy", "random"].into_iter().enumerate() {
        let [own, other] = [&table, &rated].map(|table| &table["players"][place]);
        assert_eq!([&own["name"], &other["name"]], [name; 2]);
        for figure in ["elo", "elo_low", "elo_high", "eigenrank"] {
            let [own, other] = [own, other].map(|row| row[figure].as_f64());
            assert!(own == other || (own.unwrap() - other.unwrap()).abs() < 1e-3);
        }
    }
    assert_eq!(table["meetings"][1]["players"], serde_json::json!(["champion", "random"]));
    assert_eq!(table["meetings"][1]["wins"], 4);

    let newcomer = format!("uci:{PROGRAM}");
    let grown = sandbox.json(&format!("league greedy '{newcomer}' champion random {terms}"));
    let longer = sandbox.read("games.pgn");
    assert!(longer.starts_with(&pgn));
    assert_eq!(meetings(&longer).into_values().collect::<Vec<_>>(), [2; 12]);
    assert_eq!([&grown["games"], &sandbox.json("league")["games"]], [24; 2]);
    let text = sandbox.run("league");
    assert!(text.contains("4/4") && text.contains("Eigenrank"), "{text}");
}

#[test]
fn a_gauntlet_and_a_sparse_league_play_only_their_share() {
    let sandbox = Sandbox::new();
    let terms = format!("{} --nodes 1 --games 2 --hash 1", "random ".repeat(11));
    sandbox.run(&format!("league greedy {terms} --gauntlet --out g --pgn g.pgn"));
    let pgn = sandbox.read("g.pgn");
    assert_eq!(meetings(&pgn).len(), 22);
    assert!(meetings(&pgn).keys().all(|players| players.contains(&"greedy")));

    let table = sandbox.json(&format!("league {terms} --share 40% --out s"));
    let rows = table["players"].as_array().unwrap();
    assert_eq!((&table["games"], rows.len()), (&44.into(), 11));
    assert!(rows.iter().all(|row| row["games"] == 8 && row["group"] == 1));
}

#[cfg(unix)]
#[test]
fn a_killed_match_or_league_resumes_as_if_unbroken() {
    for (command, count) in
        [("match greedy ENGINE --games 40", 40), ("league greedy random ENGINE", 30)]
    {
        let [unbroken, broken] = [Sandbox::new(), Sandbox::new()];
        let engine = [&unbroken, &broken].map(stalling_engine)[0];
        let command = format!("{} --nodes 100 --pgn games.pgn", command.replace("ENGINE", engine));
        let expected = unbroken.json(&format!("{command} --threads 1"));

        broken.write("stall", "");
        // With more threads, a game that must be written before the kill might be the one to stall.
        let survivors = kill_after(&broken, &format!("{command} --threads 1"), 4);
        assert!(survivors < count, "{survivors}");
        fs::remove_file(broken.path("stall")).unwrap();
        // As if the power had failed while the last game was being written.
        let pgn = broken.read("games.pgn");
        broken.write("games.pgn", &pgn[..pgn.len() - 50]);

        let resumed = broken.json(&format!("{command} --threads 4"));
        assert_eq!((&resumed["games"], &resumed), (&count.into(), &expected));
        let pgn = broken.read("games.pgn");
        assert_eq!(games(&pgn).len(), count);
        assert_eq!(crate::pgn::timeless(&pgn), crate::pgn::timeless(&unbroken.read("games.pgn")));
        assert!(broken.files().iter().all(|name| !name.ends_with(".resume")));
    }
}

#[test]
fn a_match_in_a_folder_grows_and_shares_its_pgn_with_other_games() {
    let sandbox = Sandbox::new();
    let play = |more| sandbox.json(&format!("match greedy greedy --nodes 100 {more}"));
    let short = play("--games 4 --out kept --pgn games.pgn");
    sandbox.run("match random greedy --nodes 100 --games 2 --pgn games.pgn");
    assert_eq!(play("--games 10 --out kept --pgn games.pgn"), play("--games 10"));
    assert_eq!(play("--games 4 --out kept --pgn games.pgn"), short);
    let pgn = sandbox.read("games.pgn");
    assert_eq!((games(&pgn).len(), meetings(&pgn)[&["greedy", "greedy (2)"]]), (12, 5));
}

#[test]
fn games_that_would_not_belong_in_the_table_are_refused() {
    let sandbox = Sandbox::new();
    let start = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR";
    sandbox.write("mine.txt", champion().text().to_string());
    sandbox.write("starts.epd", format!("{start} w - -"));
    let league = "league mine.txt random --games 2 --openings starts.epd";
    let table = sandbox.run(&format!("{league} --nodes 50"));
    sandbox.refuses(&format!("{league} --nodes 60"), 1, &["--nodes was 50, but now it is 60"]);

    sandbox.write("starts.epd", format!("{start} b - -"));
    sandbox.refuses(&format!("{league} --nodes 50"), 1, &["--openings was", "another folder"]);
    sandbox.write("starts.epd", format!("# the same\r\n{start} w - - 0 1\r\n"));
    assert_eq!(sandbox.run(&format!("{league} --nodes 50")), table);

    let (id, species) = (champion().id, champion().species());
    let blank = broodmate::Individual::new(id, species, species.blank());
    sandbox.write("mine.txt", blank.text().to_string());
    sandbox.refuses(&format!("{league} --nodes 50"), 1, &["`mine.txt` has changed"]);
    assert_eq!(sandbox.run("league"), table);
}

#[test]
fn a_league_that_cannot_be_played_or_read_says_why() {
    let sandbox = Sandbox::new();
    sandbox.refuses("league", 1, &["there is no league"]);
    sandbox.refuses("league random", 2, &["at least 2 players"]);
    sandbox.refuses("league random greedy --gauntlet=2", 2, &["at least 3 players"]);
    sandbox.refuses("league random greedy --share 10", 2, &["like 0.1 or 10%"]);
    sandbox.refuses("league random nobody", 1, &["nobody: no such file"]);
    assert!(sandbox.files().is_empty());

    let league = "league random greedy --nodes 10 --games 2";
    sandbox.run(league);
    let lock = fs::File::create(sandbox.path("league/league.sqlite-lock")).unwrap();
    lock.lock().unwrap();
    sandbox.refuses(league, 1, &["another command is playing"]);
    assert_eq!(sandbox.json("league")["games"], 2);
    // Wine unlocks the file, and yet reports an error.
    assert!(lock.unlock().is_ok() || cfg!(windows));

    for (damage, message) in [
        ("UPDATE games SET moves = x'ffff'", "game 1 is not legal"),
        ("UPDATE games SET reason = 'boredom'", "a game has a strange `reason`"),
        ("PRAGMA user_version = 99", "is in format 99"),
    ] {
        let database = rusqlite::Connection::open(sandbox.path("league/league.sqlite")).unwrap();
        database.execute_batch(damage).unwrap();
        sandbox.refuses(league, 1, &["league.sqlite", message]);
    }
    sandbox.write("league/league.sqlite", "not a database at all");
    sandbox.refuses(league, 1, &["this store is damaged"]);
}

#[test]
fn players_who_only_repeat_their_games_stop_and_the_rest_play_on() {
    let sandbox = Sandbox::new();
    // An outside engine gets no seed, so two of them repeat their games.
    let engines = format!("'uci:{PROGRAM} engine' 'uci:{PROGRAM} engine greedy'");
    let league =
        &format!("league {engines} random --depth 1 --opening-plies 0 --games 40 --hash 1");
    let notes = sandbox.notes(&format!("{league} --threads 3"));
    assert!(notes.contains("18 games are not played") && !notes.contains("stopped"), "{notes}");
    let table = sandbox.json(league);
    assert_eq!([&table["games"], &table["repeated"]], [82, 20]);
    assert!(sandbox.run("league").contains("Not counted: 20 games"));
}

#[test]
fn a_numbered_name_never_clashes_with_a_player_of_that_name() {
    let sandbox = Sandbox::new();
    sandbox.write("a", champion().text().to_string());
    sandbox.write("a (2)", champion().text().to_string());
    let table = sandbox.json("league a a 'a (2)' --nodes 20 --games 2");
    let rows = table["players"].as_array().unwrap();
    let mut names: Vec<_> = rows.iter().map(|row| row["name"].as_str().unwrap()).collect();
    names.sort_unstable();
    assert_eq!((names, &table["games"]), (vec!["a", "a (2)", "a (3)"], &6.into()));
}
