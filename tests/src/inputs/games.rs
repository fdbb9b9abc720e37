//! Games of chess as people, web pages and electronic boards write them.

use crate::pgn::timeless;
use crate::support::Sandbox;

const PLAYERS: &str = "[White \"A\"]\n[Black \"B\"]\n";

/// The moves and the result that are read from a game, in the usual form. Nothing may be skipped.
#[track_caller]
fn read(tags: &str, moves: &str) -> String {
    let sandbox = Sandbox::new();
    sandbox.write("game.pgn", format!("{PLAYERS}{tags}\n{moves}\n"));
    assert!(!sandbox.notes("rate game.pgn").contains("skip"), "{tags}{moves}");
    let written = timeless(&sandbox.run("analyse game.pgn greedy --depth 1"));
    written.rsplit("\"] ").next().unwrap().into()
}

#[test]
fn moves_are_read_however_they_are_spelled() {
    let en_passant = "1. e4 a6 2. e5 d5 3. exd6 a5 1-0";
    let promotion = "1. e4 d5 2. exd5 c6 3. dxc6 a6 4. cxb7 a5 5. bxa8=Q a4 1-0";
    let castling = "1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. O-O a6 1-0";
    let forms: [(&str, &str, &[&str]); 8] = [
        (en_passant, "exd6", &["exd6ep", "exd6 e.p.", "exd6e.p.", "ed", "ed6", "e5xd6", "e×d6"]),
        (promotion, "bxa8=Q", &["bxa8(Q)", "bxa8/Q", "bxa8Q", "bxa8=♕", "ba8Q"]),
        (castling, "O-O", &["o-o", "0-0", "OO", "O–O"]),
        (castling, "Nf3 Nc6", &["♘f3 ♞c6", "♘f3\u{200b}♞c6", "Nf3\u{a0}Nc6", "Ng1-f3 nc6"]),
        (castling, "Bc5", &["Bc5 ⩲", "Bc5±", "Bc5 ∞", "Bc5 N", "Bc5N", "Bc5!? +/-", "Bc5 =+"]),
        (castling, "1. e4 e5 2. Nf3", &["1.e4 e52.Nf3", "1.e4 1...e5 2.Nf3", "1. e4 1… e5 2 Nf3"]),
        (castling, "Bc4", &["Bc4 {a {nested} comment}", "Bc4 {as in\n[Event \"Paris\"]\nof old}"]),
        ("1. e4 e5 1/2-1/2", "1/2-1/2", &["1/2", "½-½", "½–½", "0.5-0.5"]),
    ];
    for (clean, usual, spellings) in forms {
        let expected = read("", clean);
        for spelling in spellings {
            assert_eq!(read("", &clean.replace(usual, spelling)), expected, "{spelling}");
        }
    }
}

#[test]
fn tags_are_read_however_they_are_spelled() {
    let expected = read("", "1. e4 e5 1-0");
    let variants = ["wild/fr", "Freestyle", "Classical", "Odds Chess", "Fischer Random"];
    let variants = variants.map(|name| format!("[Variant \"{name}\"]\n"));
    for tag in ["[Round 3]\n", "[FEN \"\"]\n"].into_iter().chain(variants.iter().map(|tag| &**tag))
    {
        assert_eq!(read(tag, "1. e4 e5 1-0"), expected, "{tag}");
    }
}

#[test]
fn the_kings_that_signal_a_result_to_an_electronic_board_are_no_move() {
    for signal in ["2. Ke4", "2. Ke4 Kd5"] {
        assert_eq!(read("", &format!("1. d4 e5 {signal} 1-0")), read("", "1. d4 e5 1-0"));
    }
}

#[test]
fn a_game_that_cannot_be_read_or_was_not_played_costs_only_itself() {
    let sandbox = Sandbox::new();
    let good = format!("{PLAYERS}\n1. e4 e5 1-0\n\n{PLAYERS}\n1. d4 d5 0-1\n\n");
    sandbox.write("good.pgn", &good);
    let ratings = |file| sandbox.json(&format!("rate {file}"))["players"].clone();
    assert!(ratings("good.pgn").is_array());
    for (bad, cause) in [
        (format!("{PLAYERS}\n1. e4 e5 2. Sf3 Sc6 3. Lb5 1-0"), "another language, such as German"),
        (format!("{PLAYERS}\n1. e4 e5 2. Ke4 Nc6 3. d3 1-0"), "Ke4"),
        (
            format!(
                "{PLAYERS}\n1. e4 d5 2. e5 f5 3. d4 a6 4. c4 b5 5. c5 b4 6. Nc3 a5 7. a4 ba 8. xx 1-0"
            ),
            "xx",
        ),
        (format!("{PLAYERS}[Termination \"Unplayed\"]\n\n1-0"), "not played"),
        (format!("{PLAYERS}[Result \"+/-\"]\n\n+/-"), "not played"),
        ("[White \"A\"]\n[Black \"BYE\"]\n\n1-0".into(), "not played"),
    ] {
        sandbox.write("mixed.pgn", format!("{bad}\n\n{good}"));
        let notes = sandbox.notes("rate mixed.pgn");
        assert!(notes.contains("mixed.pgn:") && notes.contains(cause), "{notes}");
        assert_eq!(ratings("mixed.pgn"), ratings("good.pgn"), "{bad}");
    }
}
