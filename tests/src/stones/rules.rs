//! The rules, against published counts and known answers.

use std::collections::HashMap;

use broodmate_core::Side;
use broodmate_core::cpu::CpuPath;
use broodmate_core::game::stones::{Ataxx, Othello, Virus};
use broodmate_core::game::{Game, Move, Notation, Reason, Record, Verdict, perft};

use super::{position, random_game};
use crate::support::reference;

/// Deeper counts would add minutes and find nothing new.
const MAX_LEAVES: u64 = 250_000_000;

#[test]
fn the_starts_have_their_published_counts_on_every_path() {
    for path in CpuPath::available() {
        assert_eq!(perft(&Virus::start(), 4, path), 161_008);
        assert_eq!(perft(&Ataxx::start(), 4, path), 155_888);
        assert_eq!(perft(&Othello::start(), 8, path), 390_216);
    }
}

/// Checks a file of `FEN ;D1 16 ;D2 256` lines, and counts them.
fn check_suite<G: Game>(name: &str) -> usize {
    let text = reference(name);
    let lines = text.lines().filter(|line| !line.starts_with('#'));
    for line in lines.clone() {
        let mut fields = line.split(";D");
        let position: G = position(fields.next().unwrap());
        for (depth, count) in fields.map(|field| field.trim().split_once(' ').unwrap()) {
            let (depth, count): (u8, u64) = (depth.parse().unwrap(), count.parse().unwrap());
            if count <= MAX_LEAVES {
                assert_eq!(perft(&position, depth, CpuPath::best()), count, "{position}, {depth}");
            }
        }
    }
    lines.count()
}

#[test]
#[ignore = "needs the reference data in BROODMATE_DATA"]
fn the_virus_and_ataxx_suites_pass() {
    assert_eq!(check_suite::<Virus>("virus/virus-perft.epd"), 30);
    assert_eq!(check_suite::<Ataxx>("virus/ataxx-perft.txt"), 21);
}

#[test]
#[ignore = "needs the reference data in BROODMATE_DATA"]
fn the_othello_table_passes() {
    let text = reference("virus/othello-perft.txt");
    let rows = text.lines().filter(|line| !line.starts_with('#')).take(11);
    let counts = rows.map(|row| row.split_whitespace().map(|number| number.parse().unwrap()));
    let mut deepest = 0;
    for row in counts.map(Vec::<u64>::from_iter) {
        // The table lets a finished game pass once, and then counts it as a leaf of its own.
        let ended = if row[0] >= 10 { games_over_within(&Othello::start(), row[0] - 1) } else { 0 };
        assert_eq!(perft(&Othello::start(), row[0] as u8, CpuPath::best()) + ended, row[1]);
        deepest = row[0];
    }
    assert_eq!(deepest, 11);
}

fn games_over_within(position: &Othello, plies: u64) -> u64 {
    if plies == 0 {
        return position.verdict().is_some().into();
    }
    let moves = position.legal_moves();
    let below = moves.iter().map(|&mv| games_over_within(&position.play(mv), plies - 1));
    below.sum::<u64>() + u64::from(moves.is_empty())
}

fn is_consistent<G: Game + PartialEq + std::fmt::Debug>() {
    let mut seen = HashMap::new();
    for (count, now) in (0..20).flat_map(random_game::<G>).enumerate() {
        let (fen, moves) = (now.to_string(), now.legal_moves());
        let read: G = position(&fen);
        assert_eq!((read.to_string(), read.hash()), (fen.clone(), now.hash()));
        assert_eq!(moves.is_empty(), now.verdict().is_some(), "{fen}");
        for &mv in &moves {
            assert_eq!(now.parse_move(&now.show_move(mv, Notation::Standard).to_string()), Ok(mv));
        }
        if count % 50 == 0 {
            let legal = (0..=u16::MAX).map(Move::from_bits).filter(|&mv| now.is_legal(mv));
            assert!(legal.clone().all(|mv| moves.contains(&mv)) && legal.count() == moves.len());
        }
        let board = fen.rsplitn(3, ' ').last().unwrap().to_owned();
        assert_eq!(*seen.entry(now.hash()).or_insert(board.clone()), board);
    }
}

#[test]
fn text_hashes_and_legality_agree_through_random_games() {
    is_consistent::<Virus>();
    is_consistent::<Ataxx>();
    is_consistent::<Othello>();
}

#[test]
fn games_end_by_count_by_elimination_or_by_the_counter() {
    let win = |side, reason, margin| Some(Verdict::win(side, reason).by(margin));
    for (fen, verdict) in [
        ("7/7/7/7/7/7/oo5 x 0 1", win(Side::Second, Reason::Elimination, 2)),
        ("x5o/7/7/7/7/7/oo4x x 100 1", Some(Verdict::draw(Reason::MoveLimit))),
        ("7/7/7/7/-------/-------/xxxxooo o 100 1", win(Side::First, Reason::Count, 1)),
        ("7/7/7/7/-------/-------/xxx-ooo x", Some(Verdict::draw(Reason::Count))),
        ("7/7/7/7/-------/-------/xxxooo1 x", None),
    ] {
        assert_eq!(position::<Ataxx>(fen).verdict(), verdict, "{fen}");
    }
    let stuck: Othello = position("xx6/8/8/8/8/8/8/7o o");
    assert_eq!(stuck.verdict(), win(Side::First, Reason::Count, 1 + 61));
}

#[test]
fn repetition_draws_nothing() {
    let mut record = Record::new(Virus::start());
    for text in ["a8c8", "a1c1", "c8a8", "c1a1"].repeat(25) {
        assert_eq!(record.verdict(), None);
        record.play(record.position().parse_move(text).unwrap());
    }
    assert_eq!(record.verdict(), Some(Verdict::draw(Reason::MoveLimit)));
}

#[test]
fn an_illegal_move_is_told_its_cause() {
    let walled: Virus = position("xo6/oo6/8/8/8/8/8/7x x");
    for (text, cause) in [
        ("a8c6", "by way of an empty square"),
        ("d4", "must be adjacent"),
        ("b8", "not empty"),
        ("b8d8", "no stone on the first square"),
        ("0000", "only a side with no move"),
        ("h1é", "not written as a move"),
    ] {
        let message = walled.parse_move(text).unwrap_err().to_string();
        assert!(message.contains(cause), "{text}: {message}");
    }
    assert_eq!(walled.parse_move("h1g2"), walled.parse_move("g2"));
    assert!(Ataxx::start().parse_move("h1").unwrap_err().to_string().contains("off the board"));
    assert!(Othello::start().parse_move("a1").unwrap_err().to_string().contains("close a line"));
}
