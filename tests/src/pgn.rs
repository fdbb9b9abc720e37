//! PGN files: shakmaty reads Broodmate's, and Broodmate reads shakmaty's.

use shakmaty::fen::Fen;
use shakmaty::san::SanPlus;
use shakmaty::{CastlingMode, Position};

use broodmate_core::{Random, Seed};

use crate::support::{Sandbox, reference};

pub fn tag<'a>(game: &'a str, name: &str) -> Option<&'a str> {
    game.split_once(&format!("[{name} \"")).map(|(_, rest)| rest.split('"').next().unwrap())
}

/// `pgn` without what depends on the real clock: its dates, and the times in its comments.
pub fn timeless(pgn: &str) -> String {
    let lines =
        pgn.lines().filter(|line| !line.starts_with("[Date ") && !line.starts_with("[Time "));
    let words = lines.flat_map(str::split_whitespace).filter(|word| !word.ends_with("s}"));
    words.collect::<Vec<_>>().join(" ")
}

pub fn games(pgn: &str) -> Vec<&str> {
    pgn.split("[Event ").skip(1).collect()
}

/// Replays a game with shakmaty, checks its result if it ends in mate, and returns its moves.
pub fn replay(game: &str) -> Vec<&str> {
    let fen = tag(game, "FEN").map_or_else(Fen::default, |fen| fen.parse().unwrap());
    let mut position: shakmaty::Chess = fen.into_position(CastlingMode::Chess960).unwrap();
    let mut pieces =
        Vec::from_iter(game.split_once("\n\n").unwrap().1.split(['{', '}']).step_by(2));
    // The result follows the last comment.
    pieces.pop();
    let words = pieces.into_iter().flat_map(str::split_whitespace);
    let moves: Vec<&str> = words.filter(|word| !word.ends_with('.')).collect();
    for text in &moves {
        let mv = text.parse::<SanPlus>().unwrap().san.to_move(&position).unwrap();
        assert_eq!(SanPlus::from_move_and_play_unchecked(&mut position, mv).to_string(), *text);
    }
    if position.is_checkmate() {
        assert_eq!(tag(game, "Result").unwrap(), position.outcome().to_string());
    }
    assert!(game.lines().all(|line| line.len() < 80 || line.starts_with('[')));
    moves
}

#[test]
fn games_that_shakmaty_wrote_are_confirmed_and_have_its_move_counts() {
    let (mut random, mut pgn, mut table) = (Random::new(Seed(1)), String::new(), String::new());
    for _ in 0..50 {
        let (mut position, mut counts) = (shakmaty::Chess::new(), Vec::new());
        while !position.is_game_over() && position.halfmoves() < 99 {
            let moves = position.legal_moves();
            counts.push(moves.len());
            let mv = *random.pick(&moves).unwrap();
            pgn += &format!("{} ", SanPlus::from_move_and_play_unchecked(&mut position, mv));
        }
        pgn += &format!("{}\n", position.outcome());
        for (ply, count) in (1..).zip(&counts) {
            table += &format!("{ply}\t{}\t{count}\n", counts.len());
        }
    }
    let sandbox = Sandbox::new();
    sandbox.write("games.pgn", pgn);
    assert_eq!(sandbox.run("-confirm games.pgn"), "games.pgn: 50 confirmed, 0 wrong, 0 skipped\n");
    assert_eq!(sandbox.run("-progress games.pgn"), table);
    assert_eq!(sandbox.run("-progress games.pgn table.tsv"), "");
    assert_eq!(sandbox.read("table.tsv"), table);
}

#[test]
#[ignore = "needs the reference data in BROODMATE_DATA"]
fn the_games_of_a_real_run_of_genetic_chess_are_confirmed() {
    let sandbox = Sandbox::new();
    sandbox.write("games.txt", reference("genetic-chess/sample/pool.txt_games.txt"));
    assert_eq!(sandbox.run("-confirm games.txt"), "games.txt: 40 confirmed, 0 wrong, 0 skipped\n");
}
