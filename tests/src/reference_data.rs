//! Public test suites, which are not part of this repository.

use broodmate_core::cpu::CpuPath;
use broodmate_core::game::chess::{Chess, FenError};
use broodmate_core::game::{Game, Notation, perft};
use broodmate_core::search::Limits;

use crate::support::{champion, position, reference, search};

/// Deeper counts would add minutes and find nothing new.
const MAX_LEAVES: u64 = 30_000_000;

fn check_count(position: &Chess, depth: &str, count: &str) {
    let (depth, count): (u8, u64) = (depth.parse().unwrap(), count.parse().unwrap());
    if count <= MAX_LEAVES {
        assert_eq!(perft(position, depth, CpuPath::best()), count, "{position} to depth {depth}");
    }
}

/// Checks a file of `FEN ;D1 20 ;D2 400` lines, and counts them.
fn check_suite(name: &str) -> usize {
    let text = reference(name);
    for line in text.lines() {
        let mut fields = line.split(";D");
        let position = position(fields.next().unwrap());
        for (depth, count) in fields.map(|field| field.trim().split_once(' ').unwrap()) {
            check_count(&position, depth, count);
        }
    }
    text.lines().count()
}

#[test]
#[ignore = "needs the reference data in BROODMATE_DATA"]
fn the_standard_perft_suite_passes() {
    assert_eq!(check_suite("chess/perft-standard.epd"), 126);
}

#[test]
#[ignore = "needs the reference data in BROODMATE_DATA"]
fn the_chess960_perft_suite_passes() {
    assert_eq!(check_suite("chess/perft-chess960.epd"), 960);
}

#[test]
#[ignore = "needs the reference data in BROODMATE_DATA"]
fn the_tricky_perft_suite_passes() {
    let (mut current, mut checked) = (None, 0);
    for line in reference("chess/perft-tricky.perft").lines() {
        if let Some(fen) = line.strip_prefix("epd ") {
            // A few positions have more pieces than any game can reach.
            let read = Chess::parse_position(fen, Notation::Chess960);
            assert!(matches!(read, Ok(_) | Err(FenError::SurplusPieces)), "{fen}: {read:?}");
            current = read.ok();
        } else if let Some(position) = &current
            && let Some((depth, count)) =
                line.strip_prefix("perft ").and_then(|rest| rest.split_once(' '))
        {
            check_count(position, depth, count);
            checked += 1;
        }
    }
    assert!(checked > 50, "only {checked} counts were found");
}

/// Whether the side to move can force mate within `moves`, by trying everything.
fn can_mate(position: &Chess, moves: i32) -> bool {
    moves > 0 && position.legal_moves().iter().any(|&mv| is_mated(&position.play(mv), moves - 1))
}

fn is_mated(position: &Chess, moves: i32) -> bool {
    let replies = position.legal_moves();
    if replies.is_empty() {
        position.in_check()
    } else {
        replies.iter().all(|&mv| can_mate(&position.play(mv), moves))
    }
}

#[test]
#[ignore = "needs the reference data in BROODMATE_DATA"]
fn the_search_finds_every_mate_in_one_and_two() {
    let (player, mut solved) = (champion().player().unwrap(), 0);
    for line in reference("chess/mate-in-1-to-5.epd").lines() {
        let (fen, rest) = line.split_once(" bm #").unwrap();
        let moves: i32 = rest.split(';').next().unwrap().parse().unwrap();
        if moves <= 2 {
            let mut exhaustive = Limits::default();
            exhaustive.mate = Some(moves as u8);
            for limits in [exhaustive, Limits::depth(3), Limits::depth(6), Limits::nodes(100_000)] {
                let choice = search(&player, position(fen), limits);
                assert_eq!(choice.score.unwrap().mate_in(), Some(moves), "{fen}");
                assert!(is_mated(&position(fen).play(choice.best.unwrap()), moves - 1), "{fen}");
            }
            solved += 1;
        }
    }
    assert_eq!(solved, 4 + 17);
}
