use std::path::Path;

use broodmate_base::{Lines, Result};
use broodmate_core::Side;
use broodmate_core::game::Notation;
use broodmate_model::AnyGame;

use super::raw_game::{End, GameResult, RawGame};
use super::read::Reader;
use super::replay::Replayed;

fn reader(text: &str) -> Reader {
    Reader::new(Lines::from_text("a.pgn", text))
}

fn raw_games(text: &str) -> Vec<RawGame> {
    reader(text).map(Result::unwrap).collect()
}

/// The moves of a game in SAN, or the warning that it was skipped with.
fn moves(raw_game: &RawGame) -> Result<String> {
    let replay = match raw_game.replay(AnyGame::chess())? {
        Replayed::Game(replay) => replay,
        Replayed::Skipped(warning) => return Ok(warning),
    };
    let moves = replay.positions().into_iter().zip(replay.moves).map(|(position, mv)| {
        mv.map_or("--".into(), |mv| position.show_move(mv, Notation::Standard))
    });
    Ok(moves.collect::<Vec<_>>().join(" "))
}

fn games(text: &str) -> Result<Vec<String>> {
    reader(text).map(|raw_game| moves(&raw_game?)).collect()
}

#[test]
fn only_the_main_line_is_read() {
    for text in [
        "1.e4 e5 2.Nf3*",
        "1 e4 1... e5 2. ... Nf3 *",
        "1. e4$1 $14 e5!? +/- 2. Nf3 ± 1-0",
        "{a (b} 1. e4 {1-0\n\n[%clk 0:01:00] ; } 1…e5 2. Nf3 ½–½",
        "1. e4(1. d4 {)} (1. c4 *) d5) e5 ; 2. Nc3 {\n% 2. f4\n2. Nf3 0-1",
        "e2e4 e7-e5 Ng1f3",
    ] {
        assert_eq!(games(text).unwrap(), ["e4 e5 Nf3"], "{text}");
    }
}

#[test]
fn zeros_castle_and_null_moves_pass() {
    let castles = "[FEN \"r3k3/8/8/8/8/8/8/4K2R w Kq - 0 4\"] 4. 0-0 0-0-0 0-1";
    assert_eq!(games(castles).unwrap(), ["O-O O-O-O"]);
    assert_eq!(raw_games(castles)[0].result(), GameResult::Win(Side::Second));
    assert_eq!(games("1. d4 Z0 2. c4 -- *").unwrap(), ["d4 -- c4 --"]);
    assert_eq!(games("1. e4 a6 2. e5 d5 3. exd6 e.p. *").unwrap(), ["e4 a6 e5 d5 exd6"]);
}

#[test]
fn a_game_of_other_rules_is_skipped_alone() {
    let text = "[Variant \"Crazyhouse\"]\n1. P@e4 *\n1. e4 f6 2. Qh5+ -- *\n\
        [Variant \"Chess 960\"] [FEN \"4k3/8/8/8/8/8/8/4K1R1 w K - 0 1\"] 1. O-O *";
    let null = "a.pgn:3: skipped a game with a null move that cannot be played";
    assert_eq!(games(text).unwrap(), ["a.pgn:1: skipped a game of Crazyhouse", null, "O-O"]);
}

#[test]
fn tags_keep_their_quotes_and_backslashes() {
    let text = r#"[A "a \"] \\ b"][ B  "the "Tiger" [1]" ] [C "C:\games\"]"#;
    let values: Vec<String> =
        raw_games(text).remove(0).tags.into_iter().map(|tag| tag.value).collect();
    assert_eq!(values, [r#"a "] \ b"#, r#"the "Tiger" [1]"#, r"C:\games\"]);
}

#[test]
fn games_of_genetic_chess_end_with_or_without_a_result() {
    let clocks = "{ Time left: White: 1 }\n{            Black: -1 }\n\n\n";
    let mate = "[Result \"0-1\"]\n\n1. f3 e5\n2. g4 { g4 Qh4#\t0-1 } Qh4#\t0-1\n";
    let forfeit = "[Result \"1-0\"]\n\n1. e4\n";
    let text = [forfeit, clocks, mate, clocks, forfeit, clocks].concat();
    assert_eq!(games(&text).unwrap(), ["e4", "f3 e5 g4 Qh4#", "e4"]);

    let [white, black] = Side::BOTH.map(GameResult::Win);
    let outline =
        |raw_game: RawGame| (raw_game.line, raw_game.end, raw_game.result(), raw_game.moves.len());
    assert_eq!(
        reader(&text).tags_only().map(|raw_game| outline(raw_game.unwrap())).collect::<Vec<_>>(),
        [
            (1, End::Unmarked, white, 0),
            (8, End::Marked(black), black, 0),
            (16, End::Unmarked, white, 0)
        ]
    );
}

#[test]
fn a_file_cut_anywhere_gives_the_moves_before_the_cut() {
    let text = "[White \"é\"]\n[Black \"b\"]\n\n1. e4 (1. d4 d5) d5 2. exd5 {so} Nf6 1/2-1/2";
    for (cut, _) in text.char_indices().skip(1) {
        let [raw_game] = &raw_games(&text[..cut])[..] else { panic!("not one game at {cut}") };
        assert!("e4 d5 exd5 Nf6".starts_with(&moves(raw_game).unwrap()), "{cut}");
        let is_whole = ["}", "1/2"].iter().any(|end| text[..cut].trim_end().ends_with(end));
        assert_eq!(raw_game.end == End::CutOff, !is_whole, "{cut}");
    }
}

#[test]
fn errors_give_a_line_and_advice() {
    for (text, start) in [
        ("\n1. e4 e5\n2. Ke3", "a.pgn:3: move 2, `Ke3`, is not legal"),
        ("1. e4 hello *", "a.pgn:1: move 1, `hello`, is not written as a move"),
        ("[A \"a\"]\n[FEN \"8 w - -\"] *", "a.pgn:2: the board must be"),
        ("[White]", "a.pgn:1: this tag cannot be read"),
        ("[White \"Tal\n1. e4 *", "a.pgn:1: this tag cannot be read"),
        ("1. e4\n{ oh\n\n[A \"a\"] { } *", "a.pgn:2: this comment runs into"),
        ("1. e4 (1. d4\n*\n[A \"a\"] *", "a.pgn:1: this variation runs into"),
        ("1. e4 ) *", "a.pgn:1: this `)` closes no"),
    ] {
        let message = games(text).unwrap_err().to_string();
        assert!(message.starts_with(start) && message.contains("help:"), "{message}");
    }
}

#[test]
fn a_game_that_cannot_be_read_costs_no_other() {
    let game = |name: &str, moves: &str| format!("[Event \"{name}\"]\n[Site \"?\"]\n\n{moves}\n");
    for bad in [
        game("bad", "1. e4 ) e5 ) 1-0"),
        game("bad", "1. e4 (1. d4 1-0"),
        game("bad", "1. e4 { oh 1-0"),
        game("bad", "1. e4 [so] e5 1-0"),
        game("bad", "1. e4 1-0").replace("\"?\"", ""),
        game("bad", "1. e4 1-0").replace("bad\"]", "bad"),
    ] {
        for ending in ["*", "*\n", ""] {
            let good = |name| game(name, &format!("1. d4 {{fine}} {ending}"));
            let text = [good("before"), bad.clone(), good("after")].concat();
            let event = |raw_game: RawGame| raw_game.tag("Event").unwrap().to_owned();
            let read: Vec<_> = reader(&text).map(|raw_game| raw_game.ok().map(event)).collect();
            assert_eq!(read, [Some("before".into()), None, Some("after".into())], "{text}");
        }
    }
}

#[test]
#[ignore = "needs the reference data in BROODMATE_DATA"]
fn public_files_have_the_plies_that_python_chess_counts() {
    let data = std::env::var_os("BROODMATE_DATA").expect("BROODMATE_DATA names the reference data");
    for (name, plies) in [
        ("anastasian-lewis", &[84][..]),
        ("antichess-programfox", &[62, 64]),
        ("chessbase-empty-line", &[134]),
        ("cutechess-fischerrandom", &[120, 99, 70, 107]),
        ("dfrc-tags-only", &[0; 4]),
        ("kasparov-deep-blue-1997", &[89, 89, 95, 111, 98, 37]),
        ("lichess-2025-05", &[42, 68, 39, 67, 41]),
        ("openings-crlf", &[16; 10]),
        ("stockfish-learning", &[154]),
        ("uci-moves", &[113]),
        ("utf8-bom", &[0, 0]),
    ] {
        let count = |raw_game: RawGame| match raw_game.replay(AnyGame::chess()).unwrap() {
            Replayed::Game(replay) => replay.moves.len(),
            Replayed::Skipped(warning) => {
                assert!(warning.ends_with("Antichess"), "{warning}");
                raw_game.moves.len()
            }
        };
        let reader = Reader::open(&Path::new(&data).join(format!("chess/pgn/{name}.pgn")));
        let counted: Vec<usize> =
            reader.unwrap().map(|raw_game| count(raw_game.unwrap())).collect();
        assert_eq!(counted, plies, "{name}");
    }
}
