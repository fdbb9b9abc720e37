//! Every command, for each game.

use serde_json::Value;

use crate::support::{PROGRAM, Sandbox};

/// Each game, its perft count at depth 3, and a first move.
const GAMES: [(&str, &str, &str); 3] =
    [("virus", "6464", "b7"), ("ataxx", "6460", "b6"), ("othello", "56", "c4")];

fn rows(table: &Value) -> Vec<(String, f64)> {
    let row =
        |row: &Value| (row["name"].as_str().unwrap().into(), row["eigenrank"].as_f64().unwrap());
    table["players"].as_array().unwrap().iter().map(row).collect()
}

#[test]
fn a_genome_takes_its_game_through_every_command() {
    for (game, leaves, first) in GAMES {
        let sandbox = Sandbox::new();
        assert_eq!(
            sandbox.run(&format!("perft --game {game} --depth 3")).lines().last(),
            Some(leaves)
        );
        sandbox.run(&format!("evolve --game {game} --games 128"));
        let result = sandbox.json("match run random --nodes 200 --games 10");
        assert!(result["wins"].as_u64() >= Some(8), "{game}: {result}");

        let result =
            sandbox.json(&format!("match champion baseline --game {game} --nodes 3000 --games 2"));
        assert_eq!(result["losses"], 0, "{game}: {result}");

        let genes = &sandbox.json(&format!("eval run --moves {first}"))["genes"];
        assert!(genes["Material Gene"]["black"].is_f64() && genes["Square Gene"]["white"].is_f64());

        let shown =
            sandbox.run_with("play human run --nodes 100", &format!("zz\n{first}\nresign\n"));
        for part in
            ["human (Black)", "to pass", &format!("1. {first}\n1... "), "0-1 {Black resigns}"]
        {
            assert!(shown.contains(part), "no `{part}` in {shown}");
        }

        sandbox.write("run.pgn", sandbox.run("export run --pgn"));
        assert_eq!(sandbox.json("rate run.pgn")["games"], 128);
        let books = ["run", "run.pgn"].map(|source| {
            sandbox.run(&format!("book {source} --winners"));
            std::fs::read(sandbox.path("book.bin")).unwrap()
        });
        assert_eq!(books[0], books[1]);
        assert!(sandbox.run(&format!("book --show book.bin --game {game}")).contains(first));
    }
}

#[test]
fn a_league_and_its_pgn_agree_on_margins_and_give_a_book() {
    let sandbox = Sandbox::new();
    let league = "league random baseline greedy --game othello --nodes 1000 --games 8 --pgn a.pgn";
    let ranks = rows(&sandbox.json(league));
    assert_eq!(ranks[0].0, "greedy");
    // Players who tie may come in either order.
    let from_file = rows(&sandbox.json("rate a.pgn"));
    for (name, rank) in &ranks {
        let agrees = |own: &(String, f64)| own.0 == *name && (own.1 - rank).abs() < 1e-9;
        assert!(from_file.iter().any(agrees), "{ranks:?}, {from_file:?}");
    }

    assert!(sandbox.run("book league --depth 1").contains("in 1 positions, from 24 games"));
    sandbox.run("match random random --game othello --book book.bin --games 2");
    let mut engine = sandbox.start("engine greedy --game othello --book book.bin");
    engine.send("position startpos\ngo nodes 100");
    assert_eq!(engine.until("bestmove").len(), 1, "a book move takes no search");
}

#[test]
fn the_engine_speaks_uai_and_reads_the_first_sides_clock_from_btime() {
    let mut engine = Sandbox::new().start("engine greedy --game ataxx");
    engine.send("uci\nuai");
    let greeting = engine.until("uaiok").join("\n");
    assert!(greeting.contains("expected `uai`") && !greeting.contains("Chess960"), "{greeting}");

    engine.send("uainewgame\nposition startpos\ngo btime 0 wtime 100000000");
    engine.until("bestmove");
    engine.send("position fen 7/7/7/7/ooooooo/ooooooo/xxxxxxx x 0 1\ngo depth 2");
    assert!(engine.until("bestmove").last().unwrap().starts_with("bestmove 0000"));
    engine.send("position startpos moves a7a4");
    assert!(engine.until("info string error")[0].contains("a jump is two steps"));
}

#[test]
fn a_hosted_engine_plays_whole_games_from_a_file_of_openings() {
    let sandbox = Sandbox::new();
    sandbox.write("starts.txt", "# blocked\nx5o/7/2-1-2/7/2-1-2/7/o5x o 0 2\n");
    let engine = format!("'uai:{PROGRAM} engine greedy --game ataxx'");
    let result =
        sandbox.json(&format!("match {engine} random --nodes 300 --games 4 --openings starts.txt"));
    assert!(result["wins"] == 4 && result["forfeits"][1] == 0, "{result}");
}

#[test]
fn bad_input_is_told_its_cause() {
    let sandbox = Sandbox::new();
    sandbox.write("virus.txt", "ID: 1\nSpecies: virus\nEND\n");
    sandbox.write("ataxx.txt", "ID: 1\nSpecies: ataxx\nEND\n");
    for (arguments, status, parts) in [
        ("perft --game viris --depth 1", 2, &["--game", "virus"][..]),
        ("eval virus.txt --fen 'x5o/7/7/7/7/7/o5x x'", 1, &["8 ranks of 8", "a FEN of virus"]),
        ("eval virus.txt --fen 'x5-o/8/8/8/8/8/8/o6x x'", 1, &["no blocked squares"]),
        ("eval ataxx.txt --fen 'x5o/7/7/7/7/7/o5x w'", 1, &["must be x or o"]),
        ("eval ataxx.txt --fen 'x5k/7/7/7/7/7/o5x x'", 1, &["`k` is not a stone"]),
        ("eval ataxx.txt --fen 'x5o/7/7/7/7/7/o5x x -1'", 1, &["whole numbers"]),
        ("eval virus.txt --moves 'b7 d4'", 1, &["move 2, `d4`", "must be adjacent"]),
        ("eval virus.txt --game othello", 1, &["virus.txt", "plays virus, not othello"]),
        ("match virus.txt ataxx.txt", 1, &["ataxx.txt", "plays ataxx, not virus"]),
        ("match virus.txt turing", 1, &["turing", "only chess"]),
        ("match virus.txt uci:engine", 1, &["not played over UCI", "uai:COMMAND"]),
        ("match random uai:engine --game chess", 1, &["not played over UAI"]),
        ("book .", 1, &["no run and no league"]),
    ] {
        sandbox.refuses(arguments, status, parts);
    }
}
