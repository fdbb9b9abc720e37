//! Every scheme with every species, the presets, and what runs offer besides a champion.

use shakmaty::Position;
use shakmaty::san::SanPlus;

use std::collections::BTreeSet;

use crate::support::{QUICK, Sandbox};

/// Each scheme, with settings that make a step of 8 to 12 games.
pub const SCHEMES: [(&str, &str); 8] = [
    ("lamarck", "pairs per step = 4"),
    ("es", "pairs per step = 4"),
    ("pool", "gene pool population = 6\nminimum game time = 0.0002\nmaximum game time = 0.0002"),
    ("ffa", "population = 6\nmatchups = 2"),
    ("rps", "population = 4\nmatchups = 1\nshare removed = 0.5"),
    ("elitist", "population = 6\ngames each = 3\ninversion chance = 0.5"),
    ("crowding", "population = 4\ngames each = 2"),
    ("eigenrank", "population = 5\nopponents = 2"),
];

/// The config of a run with very short games.
pub fn config((scheme, settings): (&str, &str), species: &str) -> String {
    let clock = if scheme == "pool" { "" } else { "game time = 0.0001\ntime per move = 0.000003" };
    format!("scheme = {scheme}\nspecies = {species}\n{settings}\n{clock}")
}

#[test]
fn every_scheme_breeds_every_species_the_same_on_any_threads_and_across_resumes() {
    for (scheme, settings) in SCHEMES {
        for species in
            ["hybrid", "classic", "classic-oct29", "agent", "phoenix", "virus", "ataxx", "othello"]
        {
            let sandbox = Sandbox::new();
            sandbox.write("c.txt", config((scheme, settings), species));
            sandbox.run("evolve c.txt --out whole --games 26 --threads 1");
            sandbox.run("evolve c.txt --out broken --games 1 --threads 2");
            let first = sandbox.run("export broken --pool");
            sandbox.run("evolve --out broken --games 14 --threads 3");
            sandbox.run("evolve --out broken --games 26 --threads 2");

            assert!(
                sandbox.history("whole") == sandbox.history("broken"),
                "{scheme} on {species} differs after a resume"
            );
            assert!(
                sandbox.run("export whole --pool") != first,
                "{scheme} bred nothing from {species}"
            );
        }
    }
}

#[test]
fn settings_that_cannot_work_are_refused_with_the_range_allowed() {
    let sandbox = Sandbox::new();
    for (settings, parts) in [
        ("ffa\nshare removed = 1", &["leaves 0", "from 0.0208 to 0.9583"][..]),
        ("ffa\nshare removed = 0.5; 0 from 9", &["leaves 48", "one must go"]),
        ("rps\npopulation = 2", &["from 3 to 10000"]),
        ("ffa\nmutation chance = 1.5", &["from 0 to 1"]),
        ("ffa\nmutation chance = 0.2; 0.6 from 9; 0.3 from 4", &["in order"]),
        ("ffa\nfixed = Exchange 0", &["did you mean `Exchanges`"]),
        ("ffa\nfixed = Pruning maybe", &["on, off"]),
        ("ffa\nbounds = Queen Value 9000 100", &["lower bound", "from 0 to 20000"]),
        ("elitist\nelite = 39", &["from 1 to 38"]),
        ("elitist\nleaders = 3", &["from 4 to 40"]),
        ("elitist\ncrossover chance = 80", &["from 0 to 1"]),
        ("crowding\npopulation = 1", &["from 2 to 1000"]),
        ("es\nperturbation = 0", &["from 0.001 to 100"]),
    ] {
        sandbox.write("c.txt", format!("species = agent\nscheme = {settings}"));
        sandbox.refuses("evolve c.txt", 1, &[parts, &["c.txt:3"]].concat());
    }
    assert!(!sandbox.path("run").exists());
}

#[test]
fn each_preset_has_its_papers_settings_and_says_how_long_it_will_take() {
    for (preset, lines) in [
        ("agent-ffa1", &["population = 102", "scoring = by length", "mutation range = 0.5"][..]),
        ("agent-rps", &["scheme = rps", "lock rock until = 40", "lock scissors until = 20"]),
        ("agent-ffa2", &["mutation chance = 0.2; 0.6 from 28; 0.8 from 45; 0.2 from 90"]),
        ("phoenix", &["species = phoenix", "leaders = 10", "stop after same best = 10"]),
        ("phoenix-crowding", &["scheme = crowding", "crossover points = 1"]),
    ] {
        let sandbox = Sandbox::new();
        let output = sandbox
            .command(&format!("evolve --preset {preset} --time 0 --threads 1"))
            .output()
            .unwrap();
        let notes = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.success() && notes.contains("will take about") && notes.contains(" days"),
            "{notes}"
        );
        let settings = sandbox.run("export run --settings");
        assert!(lines.iter().all(|line| settings.contains(&format!("{line}\n"))), "{settings}");
    }
}

#[test]
fn a_stopping_rule_ends_the_run_for_good() {
    let sandbox = Sandbox::new();
    let quick =
        "--set 'game time = 0.0002' --set 'time per move = 0' --set 'stop after generations = 2'";
    for command in [format!("evolve --preset phoenix {quick}"), "evolve --games 1000".into()] {
        let report = sandbox.run(&command);
        assert!(
            report.starts_with("80 games") && report.contains("it has had 2 generations"),
            "{report}"
        );
    }
}

#[test]
fn an_archetype_is_a_player_between_the_extremes_of_its_generation() {
    let sandbox = Sandbox::new();
    sandbox
        .run("evolve --species agent --scheme rps --set population=5 --set matchups=1 --games 30");
    let queens = |text: String| -> Vec<f32> {
        text.lines().filter_map(|line| line.strip_prefix("Queen Value: ")?.parse().ok()).collect()
    };
    let median = |values: &[f32]| {
        let mut values = values.to_vec();
        values.sort_by(f32::total_cmp);
        vec![values[values.len() / 2]]
    };
    let living = queens(sandbox.run("export run --pool"));
    assert_eq!(queens(sandbox.run("export run --archetype")), median(&living));
    assert_eq!(queens(sandbox.run("export run --archetype --of-pool 2")), median(&living[10..]));
    sandbox.run("evolve --species agent --scheme rps --set population=5 --set matchups=1 --games 0 --out new");
    let founders = queens(sandbox.run("export new --pool"));
    assert_eq!(queens(sandbox.run("export run --archetype --of-step 0")), median(&founders));
    sandbox.refuses("export run --archetype --of-step 2", 1, &["steps 0 to 1"]);
    sandbox.refuses("export run --archetype --of-pool 3", 1, &["pools 0 to 2"]);
}

#[test]
fn a_crowding_run_leaves_a_collection_that_an_engine_draws_from() {
    let sandbox = Sandbox::new();
    sandbox.run("evolve --species phoenix --scheme crowding --set population=8 --set 'games each=2' --set niches=3 --games 30");
    let collection = sandbox.read("run/collection.txt");
    let ids: Vec<&str> = collection.lines().filter_map(|line| line.strip_prefix("ID: ")).collect();
    let score = |player: &str| sandbox.run(&format!("eval {player} --moves e4"));
    let members: BTreeSet<String> =
        ids.iter().map(|id| score(&format!("run/collection.txt#{id}"))).collect();
    assert!(members.len() == 3 && members.contains(&score("run")));
    let drawn: BTreeSet<String> = (0..60).map(|_| score("run#any")).collect();
    assert_eq!(drawn, members);
}

#[test]
fn a_trial_scores_players_against_each_generation_and_is_kept_even_while_the_run_breeds() {
    let sandbox = Sandbox::new();
    sandbox.run("evolve --games 0");
    sandbox.refuses("trial run", 1, &["breed it first"]);
    sandbox.run("evolve --games 640");
    let _breeder = sandbox.start("evolve --time 1h --threads 1");
    let kept = || {
        let store = rusqlite::Connection::open(sandbox.path("run/run.sqlite")).unwrap();
        let mut query = store.prepare("SELECT player, step, 2 * wins + draws, wins + draws + losses FROM trials ORDER BY 1, 2").unwrap();
        let rows = query.query_map([], |row| row.try_into()).unwrap();
        rows.map(Result::unwrap).collect::<Vec<(String, u64, u64, u64)>>()
    };

    let table = sandbox.run("trial run --generations 3 --games 2");
    assert_eq!(
        table.split_whitespace().take(5).collect::<Vec<_>>(),
        ["step", "archetype", "default", "greedy", "scrambled"]
    );
    assert_eq!((table.lines().count(), kept().len()), (4, 12));

    // The first generation is blank, and loses to a material-only player. The last has learned to
    // beat it.
    let table = sandbox.run("trial run greedy --generations 2 --games 40");
    let greedy: Vec<_> = kept().into_iter().filter(|row| row.0 == "greedy").collect();
    let [(_, 0, first, 40), (_, 19.., last, 40)] = greedy[..] else { panic!("{greedy:?}") };
    assert!(first > 60 && last < 50 && kept().len() == 11, "{greedy:?}");
    assert!(table.contains(&format!("{:.1}%", first as f64 / 0.8)), "{table}");
}

#[test]
fn a_decisive_game_is_restarted_512_games_later_on_any_threads_and_across_resumes() {
    let sandbox = Sandbox::new();
    // A run from the champion is old enough for restarts from its first game.
    let settings = format!("{QUICK} --from champion --freeze network --set 'pairs per step = 64'");
    sandbox.run(&format!("evolve {settings} --out whole --games 768 --threads 1"));
    for games in [256, 640, 768] {
        sandbox.run(&format!("evolve {settings} --out parts --games {games} --threads 3"));
    }
    assert!(sandbox.history("whole") == sandbox.history("parts"));

    let pgn = sandbox.run("export whole --pgn");
    let games = crate::pgn::games(&pgn);
    let starts = Vec::from_iter(games.iter().map(|game| crate::pgn::tag(game, "FEN")));
    assert!(starts[..512].iter().all(Option::is_none));
    for (earlier, start) in games.iter().zip(&starts[512..]) {
        let Some(start) = start else { continue };
        assert_ne!(crate::pgn::tag(earlier, "Result"), Some("1/2-1/2"));
        let mut position = shakmaty::Chess::default();
        assert!(crate::pgn::replay(earlier).into_iter().any(|san| {
            position
                .play_unchecked(san.parse::<SanPlus>().unwrap().san.to_move(&position).unwrap());
            start.starts_with(&position.board().to_string())
        }));
    }
    let restarts = starts.iter().flatten().count();
    assert!((128..256).contains(&restarts), "{restarts}");
    assert!(sandbox.run("book whole --out book.bin").contains(&format!("; {restarts} skipped")));
}
