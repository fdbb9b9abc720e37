//! `broodmate report`.

use std::collections::BTreeMap;

use crate::support::{Sandbox, reference};

/// Writes a report, runs the checks common to all reports, and returns it.
fn report(sandbox: &Sandbox, runs: &str) -> String {
    sandbox.run(&format!("report {runs} --out page.html"));
    let page = sandbox.read("page.html");
    for outside in ["<script", "src=", "url(", "href=\"h", "NaN"] {
        assert!(!page.contains(outside), "{runs} has {outside}");
    }
    assert_eq!(page.matches("<figure>").count(), page.matches("<figcaption>").count());
    page
}

#[track_caller]
fn has_figures(page: &str, titles: &[&str]) {
    for title in titles {
        assert!(page.contains(&format!("<h3>{title}</h3>")), "no figure `{title}`");
    }
}

/// The labels in the legend of a figure.
fn legend<'a>(page: &'a str, title: &str) -> Vec<&'a str> {
    let figure = page.split(&format!("<h3>{title}</h3>")).nth(1).unwrap();
    let items = figure.split("</ul>").next().unwrap().split("<li ").skip(1);
    items.map(|item| item.split(['>', '<']).nth(1).unwrap()).collect()
}

/// Checks the page's counts against those of a PGN file, taken from its text alone.
fn agrees_with(page: &str, pgn: &str) {
    // Skip PGN comments: they hold expected moves, which were not played.
    let pgn: String = pgn.split(['{', '}']).step_by(2).collect();
    let games = pgn.matches("[Result ").count() as f64;
    let rate = |text: &str| format!("{:.1}", 100.0 * pgn.matches(text).count() as f64 / games);
    let results = [("White wins", "1-0"), ("Black wins", "0-1"), ("Draw", "1/2-1/2")];
    let results = results.map(|(label, tag)| format!("{label} {}%", rate(&format!("\"{tag}\""))));
    assert_eq!(legend(page, "Results"), results);
    assert!(legend(page, "Promotions").contains(&&*format!("Queen {}", rate("=Q"))));
    assert!(legend(page, "How games end").contains(&&*format!("checkmate {}%", rate("#"))));
}

#[test]
fn the_default_run_has_every_figure_and_the_counts_of_its_games() {
    let sandbox = Sandbox::new();
    sandbox.run("evolve --games 192");
    let store = rusqlite::Connection::open(sandbox.path("run/run.sqlite")).unwrap();
    store
        .execute("INSERT INTO trials VALUES ('random', 0, 1, 2, 1), ('random', 5, 0, 0, 4)", [])
        .unwrap();
    let page = report(&sandbox, "run");
    has_figures(
        &page,
        &["Strength over games", "Strength over CPU time", "Piece values", "Openings"],
    );
    has_figures(&page, &["Lengths of games", "Knight endgame", "Bishop Pair"]);
    assert_eq!(legend(&page, "Reference players"), ["random"]);
    agrees_with(&page, &sandbox.run("export run --pgn"));
    for line in sandbox.read("run/champion.txt").lines() {
        assert!(line.strip_prefix("Name: ").is_none_or(|gene| page.contains(gene)), "{line}");
    }
}

#[test]
fn every_game_species_and_scheme_is_shown_and_compared() {
    // Windows allows no angle brackets in a name.
    let (markup, escaped) = if cfg!(windows) { ("g&g", "g&amp;g") } else { ("<g>", "&lt;g&gt;") };
    let small = "--set 'population = 6'";
    let runs: BTreeMap<&str, (String, &[&str])> = BTreeMap::from([
        (
            "a",
            (
                "--species classic --scheme pool --set 'gene pool population = 2' --set 'draw kill probability = 1'".into(),
                &["Pools", "Map of the population", "The champion's lineage"][..],
            ),
        ),
        (
            "b",
            (
                format!("--species phoenix --scheme crowding {small} --set 'games each = 2'"),
                &["Niches", "King End Game"],
            ),
        ),
        (
            "c",
            (
                format!("--species agent --scheme ffa {small} --set 'matchups = 2'"),
                &["Piece values"],
            ),
        ),
        ("d", (format!("--species agent --scheme rps {small} --set 'matchups = 1'"), &["Pools"])),
        ("e", ("--game othello --scheme es".into(), &["Stones moving early", "Main weights"])),
        ("f", (format!("--game virus --scheme eigenrank {small}"), &["Diversity"])),
        (markup, (format!("--game ataxx --scheme ffa {small}"), &["Results"])),
    ]);
    let sandbox = Sandbox::new();
    for (run, (flags, titles)) in &runs {
        sandbox.run(&format!("evolve {flags} --games 40 --out {run}"));
        has_figures(&report(&sandbox, run), titles);
    }
    let page = report(&sandbox, &format!("a e {markup}"));
    assert_eq!(legend(&page, "Draws"), ["a", "e", escaped]);
    assert!(!page.contains(markup));
}

#[test]
fn a_run_with_no_games_has_a_report_and_anything_else_an_error() {
    let sandbox = Sandbox::new();
    sandbox.run("evolve --games 0");
    assert!(!report(&sandbox, "run").contains("Results"));
    sandbox.refuses("report nowhere", 1, &["nowhere", "no run"]);
    sandbox.refuses("report run/champion.txt", 1, &["not a pool"]);
    sandbox.refuses("report run --out run/champion.txt", 1, &["overwrite"]);
}

#[test]
fn a_long_pool_file_gives_the_counts_of_its_store() {
    let sandbox = Sandbox::new();
    let settings = "--set 'gene pool file = pool.txt' --set 'gene pool population = 4' --set 'pool swap interval = 2'";
    sandbox.run(&format!("evolve {settings} --games 240"));
    let [text, store] = ["pool.txt", "pool.txt.run"].map(|run| report(&sandbox, run));
    for title in ["Results", "How games end", "Promotions", "Openings", "Lengths of games"] {
        assert_eq!(legend(&text, title), legend(&store, title));
    }
}

#[test]
#[ignore = "needs BROODMATE_DATA"]
fn a_pool_of_the_original_program_is_shown() {
    let sandbox = Sandbox::new();
    for file in ["pool.txt", "pool.txt_games.txt"] {
        sandbox.write(file, reference(&format!("genetic-chess/sample/{file}")));
    }
    let page = report(&sandbox, "pool.txt");
    has_figures(&page, &["Piece values", "Pools", "Mean Game Length", "Diversity"]);
    agrees_with(&page, &sandbox.read("pool.txt_games.txt"));
}
