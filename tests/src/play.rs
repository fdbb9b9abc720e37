//! `play`, and the human player.

use crate::pgn::{games, replay, tag};
use crate::support::{PROGRAM, Sandbox};

const FOOLS_MATE: &str = "f3\ne7e5\ng4\nQh4\n";

#[test]
fn two_humans_play_a_game_that_is_saved() {
    let sandbox = Sandbox::new();
    let shown = sandbox.run_with("play human human --pgn games.pgn --tc 300+2", FOOLS_MATE);
    for part in [
        " 8  r  n  b  q  k  b  n  r\n 7  p  p  p  p  p  p  p  p\n",
        " 1  R  N  B  Q  K  B  N  R\n    a  b  c  d  e  f  g  h\n\nWhite 5:00.0   Black 5:00.0\n",
        " 8  r  n  b  k  q  b  n  r\n    h  g  f  e  d  c  b  a\n",
        "\n2... Qh4#\n",
    ] {
        assert!(shown.contains(part), "{shown}");
    }
    assert!(shown.ends_with("\n0-1 {Black mates}\n") && shown.is_ascii(), "{shown}");
    let pgn = sandbox.read("games.pgn");
    assert_eq!(
        (replay(&pgn), tag(&pgn, "TimeControl")),
        (vec!["f3", "e5", "g4", "Qh4#"], Some("300+2"))
    );
}

#[test]
fn a_mistake_is_explained_and_the_human_asked_again() {
    let position = "--fen '4k3/8/8/8/8/8/8/1N2KN1R w K -'";
    let typed = "Ke3\nNd2\né\n\nhelp\nmoves\nfen\no-o\nnbd2\nKD8\nH1 H2\nresign\n";
    let shown = Sandbox::new().run_with(&format!("play human human {position}"), typed);
    for part in [
        "`Ke3` is not legal",
        "`Nd2` fits several moves",
        "`é` is not written as a move",
        "list the legal moves",
        "Kd1 Kd2 Ke2 Kf2 Na3",
        "1N2KN1R w K - 0 1",
        "`o-o` is not legal",
        "\n1. Nbd2\n",
        "\n1... Kd8\n",
        "\n2. Rh2\n",
    ] {
        assert!(shown.contains(part), "no {part} in {shown}");
    }
    assert!(shown.ends_with("1-0 {Black resigns}\n"), "{shown}");
}

#[test]
fn a_promotion_without_a_piece_asks_for_one() {
    for typed in ["a8\nking\nknight\n", "a7a8\nN\n", "a8=N\n", "a7a8n\n"] {
        let shown =
            Sandbox::new().run_with("play human random --fen '4k3/P7/8/8/8/8/8/4K3 w - -'", typed);
        assert!(
            shown.contains("1. a8=N\n") && shown.ends_with("{Insufficient material}\n"),
            "{shown}"
        );
    }
}

#[test]
fn a_move_is_taken_back_and_a_hint_given_but_not_in_a_match() {
    let sandbox = Sandbox::new();
    let outside = format!("'uci:{} engine'", crate::support::PROGRAM.replace('\\', "/"));
    for opponent in ["champion", &outside] {
        let start = "--fen '6k1/5ppp/8/8/8/8/8/R5K1 w - - 0 1' --depth 2 --pgn games.pgn";
        let shown = sandbox.run_with(
            &format!("play human {opponent} {start}"),
            "undo\nRb1\nundo\nRa2\nundo\nhint\nRa8\n",
        );
        assert!(shown.contains("no move to take back") && shown.contains("Try Ra8#."), "{shown}");
        assert_eq!(replay(crate::pgn::games(&sandbox.read("games.pgn")).last().unwrap()), ["Ra8#"]);
    }
    let shown = sandbox.run_with("play human human --game othello", "d3\nc3\nb3\nundo\nfen\n");
    assert!(shown.contains("/3x4/8/8 o "), "{shown}");
    sandbox.write("typed", "hint\nquit\n");
    let typed = std::fs::File::open(sandbox.path("typed")).unwrap();
    let output = sandbox.command("match human random --games 2").stdin(typed).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("not for a contest"));
}

#[test]
fn the_end_of_input_or_quit_leaves_the_game_unfinished() {
    for typed in ["e4\n", "e4\nquit\nd4\n"] {
        let sandbox = Sandbox::new();
        let shown = sandbox.run_with("play --depth 1 --pgn games.pgn", typed);
        let pgn = sandbox.read("games.pgn");
        assert_eq!((replay(&pgn).len(), tag(&pgn, "Result")), (2, Some("*")));
        assert!(shown.starts_with("human (White) against champion (Black)"), "{shown}");
        assert!(shown.contains("\n1... ") && shown.contains("unfinished"), "{shown}");
        assert!(shown.ends_with(" 2\n") && !shown.contains("\n2. "), "{shown}");
    }
}

#[test]
fn machines_of_every_kind_play_and_a_seed_repeats_the_game() {
    let sandbox = Sandbox::new();
    for black in ["turing", "montecarlo", &format!("xboard:{PROGRAM}"), &format!("uci:{PROGRAM}")] {
        let arguments =
            format!("play random {black} --nodes 2000 --moves 'e4 e5' --seed 5 --pgn games.pgn");
        assert_eq!(sandbox.run(&arguments), sandbox.run(&arguments));
    }
    let pgn = sandbox.read("games.pgn");
    assert_eq!(games(&pgn).into_iter().filter(|game| replay(game)[..2] == ["e4", "e5"]).count(), 8);
}

#[test]
fn a_human_plays_a_match_but_cannot_be_an_engine() {
    let sandbox = Sandbox::new();
    sandbox.write("start.epd", "6k1/5ppp/8/8/8/8/8/R5K1 w - -");
    let result = sandbox.run_with("match human greedy --openings start.epd --json", "Ra8\n");
    let result: serde_json::Value = serde_json::from_str(&result).unwrap();
    assert_eq!([&result["games"], &result["wins"], &result["losses"]], [2, 1, 1]);
    sandbox.refuses("engine human", 1, &["only in `play`, `match`"]);
    sandbox.refuses("play --pgn absent/games.pgn", 1, &["absent/games.pgn", "no such file"]);
}
