//! The rules of chess, against published counts and against shakmaty.

use std::collections::{BTreeSet, HashMap};

use broodmate_core::cpu::{CpuPath, Portable};
use broodmate_core::game::chess::{BLACK, Chess, WHITE, Wing};
use broodmate_core::game::{Game, Move, Notation, Reason, Record, Selection, Verdict, perft};
use broodmate_core::{Random, Seed};
use shakmaty::fen::Fen;
use shakmaty::san::SanPlus;
use shakmaty::{CastlingMode, Color, EnPassantMode, Position};

use crate::support::{position, random_game};

/// Counts from the Chess Programming Wiki's perft results.
#[test]
fn perft_gives_the_published_counts_on_every_path() {
    for (fen, depth, count) in [
        ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -", 5, 4_865_609),
        ("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -", 4, 4_085_603),
        ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -", 6, 11_030_083),
        ("r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq -", 4, 422_333),
        ("rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ -", 4, 2_103_487),
    ] {
        for path in CpuPath::available() {
            assert_eq!(perft(&position(fen), depth, path), count, "{fen} on {path}");
        }
    }
}

/// A shuffled start. With only kings, rooks and queens behind the pawns, castling comes up often.
fn shuffled_start(random: &mut Random) -> String {
    let mut rank = *random.pick(&[*b"rkrbbnnq", *b"rkr1111q"]).unwrap();
    random.shuffle(&mut rank);
    let mut in_order = b"rkr".iter();
    for piece in rank.iter_mut().filter(|piece| b"rk".contains(piece)) {
        *piece = *in_order.next().unwrap();
    }
    let files =
        b"abcdefgh".map(char::from).into_iter().zip(rank).filter(|&(_, piece)| piece == b'r');
    let rights: String = files.map(|(file, _)| file).rev().collect();
    let rank = String::from_utf8(rank.into()).unwrap();
    let [white, white_rights] = [&rank, &rights].map(|text| text.to_uppercase());
    format!("{rank}/pppppppp/8/8/8/8/PPPPPPPP/{white} w {white_rights}{rights} - 0 1")
}

fn oracle(fen: &str) -> shakmaty::Chess {
    // A shuffled start may have both bishops on one colour.
    match fen.parse::<Fen>().unwrap().into_position(CastlingMode::Chess960) {
        Ok(position) => position,
        Err(error) => error.ignore_too_much_material().unwrap(),
    }
}

fn oracle_fen(position: &shakmaty::Chess) -> String {
    Fen::from_position(position, EnPassantMode::Legal).to_string()
}

fn oracle_verdict(position: &shakmaty::Chess, occurrences: usize) -> Option<Verdict> {
    let mover = if position.turn() == Color::White { BLACK } else { WHITE };
    [
        (position.is_checkmate(), Verdict::win(mover, Reason::Checkmate)),
        (position.is_stalemate(), Verdict::draw(Reason::Stalemate)),
        (position.is_insufficient_material(), Verdict::draw(Reason::InsufficientMaterial)),
        (position.halfmoves() >= 100, Verdict::draw(Reason::MoveLimit)),
        (occurrences >= 3, Verdict::draw(Reason::Repetition)),
    ]
    .into_iter()
    .find_map(|(applies, verdict)| applies.then_some(verdict))
}

fn compare(ours: &Chess, theirs: &shakmaty::Chess) {
    assert_eq!(oracle_fen(&oracle(&ours.to_string())), oracle_fen(theirs));
    assert_eq!(ours.can_win(WHITE), !theirs.has_insufficient_material(Color::White), "{ours}");
    assert_eq!(ours.can_win(BLACK), !theirs.has_insufficient_material(Color::Black), "{ours}");

    let name = |&mv: &Move| {
        [Notation::Chess960, Notation::Standard].map(|way| ours.show_move(mv, way).to_string())
    };
    let their_name = |&mv: &shakmaty::Move| {
        [
            mv.to_uci(CastlingMode::Chess960).to_string(),
            SanPlus::from_move(theirs.clone(), mv).to_string(),
        ]
    };
    let moves = ours.legal_moves();
    assert_eq!(moves.len(), theirs.legal_moves().len(), "{ours}");
    let expected: BTreeSet<_> = theirs.legal_moves().iter().map(their_name).collect();
    assert_eq!(moves.iter().map(name).collect::<BTreeSet<_>>(), expected, "{ours}");
    for mv in moves {
        for notation in [Notation::Standard, Notation::Coordinates, Notation::Chess960] {
            assert_eq!(
                ours.parse_move(&ours.show_move(mv, notation).to_string()),
                Ok(mv),
                "{ours}"
            );
        }
    }
}

#[test]
fn random_games_agree_with_shakmaty_move_by_move() {
    let (mut endings, mut castlings) = (BTreeSet::new(), 0);
    for seed in 0..200 {
        let mut random = Random::new(Seed(seed));
        let fen =
            if seed % 3 == 0 { Chess::start().to_string() } else { shuffled_start(&mut random) };
        let (mut record, mut theirs) = (Record::new(position(&fen)), oracle(&fen));
        let mut seen = HashMap::new();
        let verdict = loop {
            let ours = *record.position();
            // Every ply of the first games, and a sample of the rest.
            if seed < 12 || (ours.ply() + seed as usize).is_multiple_of(11) {
                compare(&ours, &theirs);
            }
            let key: Vec<String> =
                oracle_fen(&theirs).split(' ').take(4).map(String::from).collect();
            let occurrences = *seen.entry(key).and_modify(|count| *count += 1).or_insert(1);
            assert_eq!(record.verdict(), oracle_verdict(&theirs, occurrences), "{ours}");
            if let Some(verdict) = record.verdict() {
                break verdict;
            }
            let mv = *random.pick(&theirs.legal_moves()).unwrap();
            castlings += usize::from(mv.is_castle());
            theirs.play_unchecked(mv);
            record.play(ours.parse_move(&mv.to_uci(CastlingMode::Chess960).to_string()).unwrap());
        };
        endings.insert(verdict.reason.name());
    }
    assert_eq!(endings.len(), 5, "the games should end in every way: {endings:?}");
    assert!(castlings >= 20, "only {castlings} castlings were compared");
}

#[test]
fn of_all_bit_patterns_exactly_the_generated_moves_are_legal() {
    let special = [
        "r3k2r/1P6/8/3pP3/8/8/6p1/R3K2R w KQkq d6",
        "8/8/8/K2pP2r/8/8/8/7k w - d6",
        "1r2k1r1/1P6/8/8/8/8/6p1/1R2K1R1 b GBgb -",
    ];
    for position in special
        .map(position)
        .into_iter()
        .chain((0..8).flat_map(|seed| random_game(seed).step_by(9)))
    {
        let accepted = (0..=u16::MAX).filter(|&bits| position.is_legal(Move::from_bits(bits)));
        let generated: BTreeSet<u16> = position.legal_moves().iter().map(|mv| mv.bits()).collect();
        assert_eq!(accepted.collect::<BTreeSet<_>>(), generated, "{position}");
    }
}

#[test]
fn noisy_and_quiet_moves_divide_the_legal_ones() {
    for position in (0..30).flat_map(random_game) {
        for (selection, noisy) in [(Selection::Noisy, true), (Selection::Quiet, false)] {
            let mut generated = Vec::new();
            position.generate(Portable, selection, &mut |mv: Move| generated.push(mv.bits()));
            generated.sort_unstable();
            let legal = position.legal_moves().into_iter();
            let mut expected: Vec<u16> = legal
                .filter(|&mv| position.capture_order(mv).is_some() == noisy)
                .map(Move::bits)
                .collect();
            expected.sort_unstable();
            assert_eq!(generated, expected, "{position}");
        }
    }
}

#[test]
fn a_hash_depends_on_the_position_and_on_who_castled_but_not_on_the_path() {
    let mut hashes = HashMap::new();
    for played in (0..30).flat_map(random_game) {
        let fen = played.to_string();
        if [WHITE, BLACK].iter().all(|&side| played.castled(side).is_none()) {
            assert_eq!(played.hash(), position(&fen).hash(), "{fen}");
        }
        let key = fen.rsplitn(3, ' ').last().unwrap().to_owned();
        assert_eq!(*hashes.entry(played.hash()).or_insert(key.clone()), key);
    }

    let before = position("4k3/8/8/8/8/8/8/4K2R w K -");
    let castled = before.play(before.parse_move("O-O").unwrap());
    assert_eq!(castled.castled(WHITE), Some(Wing::King));
    assert_ne!(castled.hash(), position(&castled.to_string()).hash());
}
