//! `rate`.

use serde_json::{Value, json};

use crate::support::Sandbox;

/// Games of six lines each, in which `white` has these wins, draws and losses.
fn games(white: &str, black: &str, counts: [usize; 3]) -> String {
    let game = |result| {
        let players = format!("[White \"{white}\"]\n[Black \"{black}\"]\n");
        format!("{players}[Result \"{result}\"]\n\n1. e4 e5 {result}\n\n")
    };
    ["1-0", "1/2-1/2", "0-1"].into_iter().zip(counts).map(|(own, n)| game(own).repeat(n)).collect()
}

fn sandbox_with(games: &[String]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("games.pgn", games.concat());
    sandbox
}

fn column(table: &Value, name: &str) -> Value {
    table["players"].as_array().unwrap().iter().map(|row| row[name].clone()).collect()
}

#[test]
fn the_match_of_the_phoenix_thesis_gives_its_table() {
    let halves =
        [games("Cuckoo", "Phoenix", [164, 125, 211]), games("Phoenix", "Cuckoo", [211, 125, 164])];
    let table = sandbox_with(&halves).run("rate games.pgn --mean 2530");
    let row = |line| table.lines().nth(line).unwrap().split_whitespace().collect::<Vec<_>>();
    assert_eq!(row(1)[..9], ["1", "Phoenix", "2546", "19", "19", "1000", "54.7%", "2514", "25.0%"]);
    assert_eq!(row(2)[..9], ["2", "Cuckoo", "2514", "19", "19", "1000", "45.3%", "2546", "25.0%"]);
}

#[test]
fn perfect_scores_and_groups_that_never_met_are_named() {
    let sandbox = sandbox_with(&[
        games("far", "away", [2, 0, 1]),
        games("ace", "b", [4, 0, 0]),
        games("b", "c", [3, 2, 1]),
        games("c", "dud", [4, 0, 0]),
    ]);
    let table = sandbox.json("rate games.pgn --mean -100");
    assert_eq!(column(&table, "name"), json!(["ace", "b", "c", "dud", "far", "away"]));
    assert_eq!(column(&table, "group"), json!([1, 1, 1, 1, 2, 2]));
    let figures = |name| serde_json::from_value::<Vec<f64>>(column(&table, name)).unwrap();
    let ends = |name| serde_json::from_value::<Vec<Option<f64>>>(column(&table, name)).unwrap();
    let ([elo, eigenrank], [low, high]) =
        (["elo", "eigenrank"].map(figures), ["elo_low", "elo_high"].map(ends));
    for row in 0..6 {
        assert_eq!([high[row].is_none(), low[row].is_none()], [row == 0, row == 3]);
        assert!(low[row].is_none_or(|low| low < elo[row]));
        assert!(high[row].is_none_or(|high| high > elo[row]));
    }
    assert!(eigenrank[..4].is_sorted_by(|a, b| a > b), "{eigenrank:?}");
    // A score of 2/3 is 120.4 Elo, whoever else is in the file.
    assert!((elo[4] + 39.8).abs() < 0.1 && (elo[1] - elo[2] - 120.4).abs() < 0.1, "{elo:?}");

    let text = sandbox.run("rate games.pgn");
    for part in ["2 groups never met", "Group 2", "ace won every game", "dud lost every game"] {
        assert!(text.contains(part), "{text}");
    }
    assert_eq!(text.matches("Perfect score").count(), 2);
    assert_eq!(text.matches(" open ").count(), 2, "{text}");
}

#[test]
fn players_who_together_beat_the_rest_have_open_ends() {
    let sandbox = sandbox_with(&[
        games("a", "b", [2, 0, 1]),
        games("b", "c", [4, 0, 0]),
        games("c", "d", [2, 0, 1]),
    ]);
    let table = sandbox.json("rate games.pgn");
    let open = |name| [0, 1, 2, 3].map(|row| table["players"][row][name].is_null());
    assert_eq!(open("elo_high"), [true, true, false, false]);
    assert_eq!(open("elo_low"), [false, false, true, true]);
}

#[test]
fn ratings_are_differences_from_the_average_by_default() {
    let sandbox = sandbox_with(&[games("a", "b", [2, 0, 1])]);
    let text = sandbox.run("rate games.pgn");
    assert!(["Elo diff", " +60 ", " -60 "].iter().all(|part| text.contains(part)), "{text}");
    let table = sandbox.json("league greedy random --nodes 50 --games 2");
    let sum: f64 = [0, 1].map(|row| table["players"][row]["elo"].as_f64().unwrap()).iter().sum();
    assert!(table["mean"] == 0.0 && sum.abs() < 1e-6, "{table}");
}

#[test]
fn a_bad_game_is_skipped_with_its_line_and_the_rest_count() {
    let good = games("a", "b", [1, 0, 0]);
    for (from, to, warning) in [
        ("e5", "Ke2", "games.pgn:11: skipped a game: move 1, `Ke2`, is not legal"),
        ("e5", "{ e5", "games.pgn:11: skipped a game: this comment runs into"),
        ("e5", "( e5", "games.pgn:11: skipped a game: this variation runs into"),
        ("\"b\"]", "\"b", "games.pgn:8: skipped a game: this tag cannot be read"),
        ("e5 1-0", "e5 0-1", "games.pgn:7: skipped a game: its tag says 1-0"),
        ("1-0", "*", "games.pgn:7: skipped a game: it has no result"),
        ("\"b\"", "\"?\"", "games.pgn:7: skipped a game: Black has no name"),
        ("\"b\"", "\"a\"", "games.pgn:7: skipped a game: both players are called `a`"),
        ("[Result", "[Variant \"Atomic\"] [Result", "games.pgn:7: skipped a game of Atomic"),
    ] {
        let sandbox =
            sandbox_with(&[good.clone(), good.replace(from, to), games("a", "b", [0, 1, 1])]);
        let output = sandbox.command("rate games.pgn --json").output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() && message.contains(warning), "{message}");
        let table: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!([&table["games"], &table["skipped"]], [3, 1], "{warning}");
        assert_eq!(column(&table, "score"), json!([0.5, 0.5]));
    }
}

#[test]
fn a_file_with_nothing_to_rate_is_refused() {
    let sandbox = sandbox_with(&[]);
    sandbox.write("binary.pgn", [7, 7, 0, 7]);
    sandbox.refuses("rate games.pgn", 1, &["games.pgn: there is no usable game", "help:"]);
    sandbox.write("one.pgn", games("a", "b", [1, 0, 0]));
    assert_eq!(sandbox.json("rate games.pgn one.pgn")["games"], 1);
    sandbox.refuses("rate binary.pgn", 1, &["binary.pgn: this is not a text file"]);
    sandbox.refuses("rate missing.pgn", 1, &["missing.pgn: no such file"]);
    sandbox.refuses("rate games.pgn --mean nan", 2, &["like 2530"]);
}
