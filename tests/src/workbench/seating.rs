//! `--engine`, adjudication, comments in PGN, the engine log, the SPRT's keys and anchors.

use super::outside;
use crate::support::Sandbox;

#[test]
fn each_player_has_its_own_name_options_and_limits() {
    let sandbox = Sandbox::new();
    let (weak, strong) = (
        outside("name=weak option.level=1 option.Move Overhead=0 nodes=300"),
        outside("name=strong depth=3"),
    );
    let flags = "--games 4 --threads 1 --pgn g.pgn --log talk.log";
    let result = sandbox.run(&format!("match --engine {weak} --engine {strong} {flags}"));
    assert!(result.starts_with("weak against strong\n4 games: 0 won, 0 drawn, 4 lost"), "{result}");
    let log = sandbox.read("talk.log");
    let has =
        |name: &str, text: &str| log.lines().any(|line| line.contains(name) && line.contains(text));
    assert!(
        has(" weak(", "> setoption name Level value 1")
            && !has(" strong(", "> setoption name Level")
    );
    assert!(
        has(" weak(", "> go nodes 300")
            && has(" strong(", "> go depth 3")
            && has(" strong(", "< bestmove")
    );
    let games = sandbox.read("g.pgn");
    assert!(games.contains("/3 0.") && games.contains("{+M1/"), "{games}");

    sandbox.refuses(
        &format!("match greedy --engine {}", outside("option.Levle=1")),
        1,
        &["did you mean `Level`"],
    );
    sandbox.refuses("match greedy --engine 'cmd=x nodse=1'", 2, &["did you mean `nodes`"]);
    sandbox.refuses(
        "match greedy --engine 'player=random option.Hash=1'",
        1,
        &["only for a program"],
    );
    sandbox.refuses("match greedy", 2, &["takes 2 players"]);
    sandbox.refuses("match greedy random --tc inf", 2, &["nothing ends its search"]);
}

#[test]
fn time_odds_work_between_our_own_players_and_are_part_of_who_they_are() {
    let sandbox = Sandbox::new();
    let command = |clock: &str| {
        let players = format!(
            "--engine 'player=greedy name=slow tc={clock}' 'cmd=greedy name=fast tc=0.0005'"
        );
        format!("match {players} --work-clock --games 20 --out m --pgn g.pgn")
    };
    assert!(sandbox.json(&command("0.02"))["score"].as_f64().unwrap() > 0.7);
    assert!(
        sandbox
            .read("g.pgn")
            .contains("[WhiteTimeControl \"0.02\"]\n[BlackTimeControl \"0.0005\"]")
    );
    sandbox.refuses(&command("0.03"), 1, &["`slow` has changed"]);
}

#[cfg(unix)]
#[test]
fn a_program_runs_in_its_folder() {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("there")).unwrap();
    std::os::unix::fs::symlink(crate::support::PROGRAM, sandbox.path("there/prog")).unwrap();
    sandbox.run("evolve --out there/mine --games 0");
    let result = sandbox.json(
        "match random --engine 'cmd=./prog dir=there args=\"engine mine\"' --nodes 9 --games 2",
    );
    assert_eq!(result["forfeits"], serde_json::json!([0, 0]));
}

#[test]
fn games_are_adjudicated_as_asked() {
    let sandbox = Sandbox::new();
    let play = |players: &str, rule: &str, file: &str| {
        let result =
            sandbox.json(&format!("match {players} --nodes 300 --games 6 --pgn {file} {rule}"));
        assert_eq!(
            sandbox.read(file).matches("[Termination \"adjudication\"]").count(),
            6,
            "{rule}"
        );
        ["wins", "draws"].map(|count| result[count].as_u64().unwrap())
    };
    assert_eq!(
        play(
            "microbit-champion 'player=greedy depth=1'",
            "--resign 'movecount=1 score=100'",
            "a.pgn"
        ),
        [6, 0]
    );
    assert_eq!(
        play("greedy greedy", "--draw movenumber=5,movecount=1,score=3000", "b.pgn"),
        [0, 6]
    );
    assert_eq!(play("greedy greedy", "--maxmoves 6", "c.pgn"), [0, 6]);
    assert!(sandbox.read("c.pgn").contains("6. ") && !sandbox.read("c.pgn").contains("7. "));
}

#[test]
fn the_sprt_takes_its_error_rates_and_its_model() {
    let sandbox = Sandbox::new();
    let test = |keys: &str| sandbox.json(&format!("match greedy random --nodes 100 --sprt={keys}"));
    let (loose, strict) = (test("0,100,alpha=0.2"), test("elo0=0,elo1=100,alpha=0.001"));
    assert!(loose["games"].as_u64() < strict["games"].as_u64());
    let normalised = &test("0,100,model=normalized")["sprt"];
    assert_eq!([&normalised["model"], &normalised["accepted"]], ["normalized", "H1"]);
    sandbox.refuses("match greedy random --sprt=0,5,model=bayes", 2, &["logistic"]);
}

#[test]
fn an_anchor_fixes_the_scale() {
    let sandbox = Sandbox::new();
    let game = |result| format!("[White \"A=1\"]\n[Black \"B\"]\n{result}\n\n");
    sandbox.write("g.pgn", ["1-0", "1-0", "1-0", "0-1"].map(game).concat());
    let table = sandbox.json("rate g.pgn --anchor a=1=2000");
    let ratings = [0, 1].map(|row| table["players"][row]["elo"].as_f64().unwrap().round());
    assert_eq!(ratings, [2000.0, 1809.0]);
    assert!(sandbox.run("rate g.pgn --anchor B=0").contains("B is set to 0."));
    sandbox.refuses("rate g.pgn --anchor C=0", 1, &["--anchor", "`C`"]);
}
