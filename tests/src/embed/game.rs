//! The game object.

use broodmate_core::chess::Piece;
use broodmate_core::embed::{ChessGame, DamagedSave, GameState};
use broodmate_core::game::stones::Othello;
use broodmate_core::game::{Move, MoveError, Reason};
use broodmate_core::{Random, Seed, Square};

use super::game;

#[test]
fn of_all_bit_patterns_only_the_legal_moves_are_played() {
    let start = game("r3k2r/pPppqpb1/bn2pnp1/4N3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1", "a4");
    let played = (0..=u16::MAX).map(Move::from_bits).filter(|&mv| {
        let mut game = start.clone();
        let is_played = game.play(mv).is_ok();
        assert!(
            is_played == start.san(mv).is_ok()
                && is_played != (game.position() == start.position())
        );
        is_played
    });
    let mut legal = start.legal_moves();
    legal.sort_by_key(|mv| mv.bits());
    assert_eq!(Vec::from_iter(played), *legal);
}

#[test]
fn a_repetition_ends_the_game_until_it_is_taken_back() {
    let mut game = game("", "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8");
    assert_eq!(game.verdict().unwrap().reason, Reason::Repetition);
    assert!(game.legal_moves().is_empty());
    assert_eq!(
        game.play(game.parse_move("e4").unwrap()),
        Err(MoveError::Forbidden("the game is over"))
    );
    let last = game.take_back().unwrap();
    assert_eq!(game.verdict(), None);
    game.play(last).unwrap();
    assert_eq!(ChessGame::restore(&game.save()).unwrap().verdict(), game.verdict());
}

#[test]
fn squares_name_castling_and_promotions() {
    let game = game("4k3/P7/8/8/8/8/8/4K2R w K - 0 1", "");
    let san = |from, to| {
        let mv = game.find_move(
            Square::parse(from).unwrap(),
            Square::parse(to).unwrap(),
            Piece::Knight,
        )?;
        Some(game.san(mv).unwrap().to_string())
    };
    let found = [san("e1", "g1"), san("e1", "h1"), san("a7", "a8"), san("e1", "e3")];
    assert_eq!(
        found.each_ref().map(Option::as_deref),
        [Some("O-O"), Some("O-O"), Some("a8=N"), None]
    );
}

#[test]
fn long_games_are_saved_and_taken_back_as_far_as_their_last_256_plies() {
    let mut longest = 0;
    for seed in 0..12 {
        let (mut random, mut game) = (
            Random::new(Seed(seed)),
            game(["", "rk2r3/pp6/8/8/8/8/6PP/1R2K1R1 w GBea - 0 1"][seed as usize % 2], ""),
        );
        let mut fens = vec![game.position().to_string()];
        while let Some(&mv) = random.pick(&game.legal_moves()) {
            game.play(mv).unwrap();
            fens.push(game.position().to_string());
        }
        longest = longest.max(fens.len());
        let mut restored = ChessGame::restore(&[&game.save()[..], &[0xFF; 9]].concat()).unwrap();
        assert_eq!(restored.verdict(), game.verdict());
        for fen in fens.iter().rev().take(257) {
            assert_eq!(&restored.position().to_string(), fen);
            restored.take_back();
        }
        assert_eq!(restored.take_back(), None);
    }
    assert!(longest > 300);
}

#[test]
fn a_saved_game_has_its_documented_form_and_any_damage_is_refused() {
    let mut saved = game("7k/8/8/8/8/8/8/KR6 w - - 0 1", "Ka2").save();
    // The rook's 13 moves have a lower tag than the king's. The CRC-32 is zlib's.
    assert_eq!(saved[..saved.len() - 4], *b"\x01\x1C7k/8/8/8/8/8/8/KR6 w - - 0 1\x01\x00\x0D");
    assert_eq!(saved[saved.len() - 4..], 0x08A9_3EE0_u32.to_le_bytes());
    assert_eq!(GameState::<Othello>::restore(&saved).err(), Some(DamagedSave));
    for index in 0..saved.len() {
        assert!(ChessGame::restore(&saved[..index]).is_err());
        saved[index] ^= 1;
        assert!(ChessGame::restore(&saved).is_err());
        saved[index] ^= 1;
    }
}
