//! The command line of Genetic Chess.

use crate::pgn::{replay, tag};
use crate::support::Sandbox;

const TWO_GAMES: &str = "\
[Round \"1\"]\n[Result \"1-0\"]\n[Termination \"Time Forfeiture\"]\n\n1. d4 d5\n{ Time left: White: 1 }\n\n\
[Round \"2\"]\n[Result \"0-1\"]\n\n1. f3 e5\n2. g4 { g4 Qh4#\t0-1 } Qh4#\t0-1\n";

#[test]
fn two_players_play_each_other_and_write_no_file() {
    let sandbox = Sandbox::new();
    for (arguments, players) in [
        ("-random -turing", "Random AI (White) against Turbocomp (Black)"),
        ("-genetic -random", "Genetic AI 0 (White) against Random AI (Black)"),
        (
            "-time 0.2 -reset_moves 40 -random -increment_time 0.001 -montecarlo",
            "Random AI (White) against Monte",
        ),
    ] {
        let shown = sandbox.run(arguments);
        let result = shown.lines().last().unwrap().split(' ').next().unwrap();
        assert!(
            shown.starts_with(players) && ["1-0", "0-1", "1/2-1/2"].contains(&result),
            "{shown}"
        );
    }
    assert!(
        sandbox.run_with("-human -human", "f3\ne5\ng4\nQh4\n").ends_with("0-1 {Black mates}\n")
    );
    assert!(sandbox.files().is_empty());
}

#[test]
fn one_player_talks_cecp_and_an_id_picks_its_genome() {
    let sandbox = Sandbox::new();
    let genome = |id| format!("ID: {id}\nName: Total Force Gene\nPriority: 1\n\nEND\n\n");
    sandbox.write(
        "pool.txt",
        [genome(3), genome(5), genome(8), "Still Alive: 0 : 8 5 \n".into()].concat(),
    );
    for (arguments, name) in
        [("-genetic pool.txt", "Genetic AI 5"), ("-genetic pool.txt 3 -time 9", "Genetic AI 3")]
    {
        let said = sandbox.run_with(arguments, "xboard\nprotover 2\nnew\nsd 1\nusermove e2e4\n");
        assert!(said.starts_with(&format!("feature myname=\"{name}\"")), "{said}");
        assert!(said.lines().last().unwrap().starts_with("move "), "{said}");
    }
    sandbox.refuses("-genetic pool.txt 4", 1, &["ERROR: pool.txt", "no genome with ID 4"]);
}

#[test]
fn a_gene_pool_resumes_and_its_games_are_confirmed() {
    let sandbox = Sandbox::new();
    let config = "maximum simultaneous games = 1\ngene pool population = 4\ngene pool count = 1\n\
        draw kill probability = 0.05\npool swap interval = 100\nminimum game time = 0.001\n\
        maximum game time = 0.001\ngame time increment = 0\noscillating time = no\n\
        gene pool file = pool.txt\n";
    sandbox.write("config.txt", config);
    sandbox.run("evolve config.txt --games 4");
    assert!(sandbox.run("-confirm pool.txt_games.txt").contains(" 4 confirmed, 0 wrong"));
    let mut breeder = sandbox.start("-genepool config.txt");
    assert!(breeder.until("Games: ").pop().unwrap().starts_with("Games: 4 "));
}

#[test]
fn the_self_tests_pass() {
    let shown = Sandbox::new().run("-test");
    assert!(
        shown.contains("gene scores: ok\n") && shown.ends_with("All tests passed.\n"),
        "{shown}"
    );
}

#[test]
fn confirming_names_the_line_of_each_kind_of_fault() {
    let sandbox = Sandbox::new();
    sandbox.write("games.txt", TWO_GAMES);
    assert_eq!(sandbox.run("-confirm games.txt"), "games.txt: 2 confirmed, 0 wrong, 0 skipped\n");
    for (right, wrong, fault) in [
        ("d4 d5", "d4 d4", ":5: move 1, `d4`, is not legal"),
        ("d4 d5", "d4+ d5", ":5: `d4+` is wrongly marked as a check"),
        ("d4 d5", "d4 e5 2. de5", ":5: `de5` lacks the mark of a capture"),
        ("d4 d5", "Nxf3", ":5: `Nxf3` is wrongly marked as a capture"),
        ("} Qh4#", "} Qh4+", ":12: `Qh4+` lacks the mark of a mate"),
        ("0-1", "1-0", ":9: the game ends in checkmate, so it is not 1-0"),
        ("\"0-1", "\"1/2-1/2", ":9: the tag says 1/2-1/2, but the game ends with 0-1"),
        ("Time Forfeiture", "Stalemate", ":2: the game does not end in stalemate"),
        ("} Qh4#\t0-1", "}", ":9: the game stops with no result"),
    ] {
        sandbox.write("games.txt", TWO_GAMES.replace(right, wrong));
        let output = sandbox.command("-confirm games.txt").output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(message.starts_with(&format!("games.txt{fault}")), "{message}");
        assert_eq!(output.status.code(), Some(2));
        assert_eq!(output.stdout, b"games.txt: 1 confirmed, 1 wrong, 0 skipped\n");
    }
}

#[test]
fn a_replay_draws_each_position_and_can_be_played_on() {
    let sandbox = Sandbox::new();
    sandbox.write("games.txt", TWO_GAMES);
    let boards = |shown: String| shown.matches("a  b  c").count();
    assert_eq!(boards(sandbox.run("-replay games.txt")), 3);
    assert_eq!(boards(sandbox.run("-replay games.txt 2")), 5);
    assert_eq!(boards(sandbox.run_with("-replay games.txt 2", "\nq\n")), 2);
    assert_eq!(sandbox.files(), ["games.txt"]);

    sandbox.run_with("-replay games.txt 2", "\ny\ne6\ng4\nQh4\n");
    let pgn = sandbox.read("games.txt_continued.pgn");
    assert_eq!((replay(&pgn), tag(&pgn, "Result")), (vec!["f3", "e6", "g4", "Qh4#"], Some("0-1")));
}

#[test]
fn wrong_arguments_are_errors_with_a_mend() {
    let sandbox = Sandbox::new();
    sandbox.write("games.txt", TWO_GAMES);
    sandbox.write("empty.txt", "");
    for (arguments, part) in [
        ("-turring", "did you mean `-turing`"),
        ("-confirm", "write `-confirm FILE`"),
        ("-random -test", "write `-test`, and nothing else"),
        ("-random -random -time", "write `-time SECONDS`"),
        ("-random -random -time -1", "`-1` is not a time"),
        ("-random -random -reset_moves 1.5", "`1.5` is not a count"),
        ("-genetic pool.txt best", "`best` is not an ID"),
        ("-genetic absent.txt", "absent.txt: no such file"),
        ("-random -random -random", "there are 3 players"),
        ("-time 5", "there are 0 players"),
        ("-human", "needs an opponent"),
        ("-genepool absent.txt", "absent.txt: no such file"),
        ("-confirm absent.txt", "absent.txt: no such file"),
        ("-progress empty.txt", "no game in this file"),
        ("-progress games.txt ./games.txt", "would overwrite"),
        ("-replay games.txt 3", "no round 3"),
    ] {
        sandbox.refuses(arguments, 1, &["ERROR: ", part, "help: "]);
    }
    assert_eq!(sandbox.read("games.txt"), TWO_GAMES);
}
