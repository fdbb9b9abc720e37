//! Opening books: building them, and playing from them and from files of games.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::process::Command;

use broodmate_core::{Random, Seed};
use shakmaty::fen::Fen;
use shakmaty::san::San;
use shakmaty::uci::UciMove;
use shakmaty::zobrist::Zobrist64;
use shakmaty::{CastlingMode, EnPassantMode, Move, Position};

use crate::pgn::{games, replay, tag};
use crate::schemes::{SCHEMES, config};
use crate::support::{QUICK, Sandbox};

const GAMES: &str = "1. e4 e5 2. Nf3 *\n1. e4 e5 2. Bc4 *\n1. e4 c5 *\n1. d4 Ke3 *\n1. d4 d5 *\n";

/// A key, a move and a weight.
type Entry = (u64, u16, u16);

/// shakmaty's Zobrist hash equals Polyglot's key, given Polyglot's rule for en passant.
fn key(position: &shakmaty::Chess) -> u64 {
    position.zobrist_hash::<Zobrist64>(EnPassantMode::PseudoLegal).0
}

fn code(mv: Move) -> u16 {
    let UciMove::Normal { from, to, promotion } = mv.to_uci(CastlingMode::Chess960) else {
        panic!()
    };
    promotion.map_or(0, |role| role as u16 - 1) << 12 | u16::from(from) << 6 | u16::from(to)
}

fn entries(sandbox: &Sandbox, name: &str) -> Vec<Entry> {
    let entry = |bytes: &[u8; 16]| {
        let bits = u128::from_be_bytes(*bytes);
        ((bits >> 64) as u64, (bits >> 48) as u16, (bits >> 32) as u16)
    };
    fs::read(sandbox.path(name)).unwrap().as_chunks().0.iter().map(entry).collect()
}

/// Seeded random games, all drawn, and how often each move of their first `plies` was played.
fn random_games(count: usize, plies: usize) -> (String, BTreeMap<(u64, u16), u16>) {
    let (mut random, mut pgn, mut counts) = (Random::new(Seed(1)), String::new(), BTreeMap::new());
    let mut pinned_captures = 0;
    for _ in 0..count {
        let mut position = shakmaty::Chess::new();
        pgn += "[Result \"1/2-1/2\"]\n\n";
        for ply in 0..100 {
            let moves = position.legal_moves();
            let Some(&mv) = random.pick(&moves) else { break };
            if ply < plies {
                *counts.entry((key(&position), code(mv))).or_default() += 1;
                let is_pinned = position.legal_ep_square() != position.pseudo_legal_ep_square();
                pinned_captures += usize::from(is_pinned);
            }
            pgn += &format!("{}\n", San::from_move(&position, mv));
            position.play_unchecked(mv);
        }
        pgn += "1/2-1/2\n\n";
    }
    assert!(pinned_captures > 0, "these games do not test Polyglot's rule for en passant");
    (pgn, counts)
}

/// The engine's moves after each of `commands`, each of which ends with a `go`.
fn answers(sandbox: &Sandbox, arguments: &str, commands: &[&str]) -> Vec<String> {
    let mut engine = sandbox.start(&format!("engine {arguments}"));
    let answer = |command: &&str| {
        engine.send(command);
        engine.until("bestmove").pop().unwrap().split(' ').nth(1).unwrap().to_owned()
    };
    commands.iter().map(answer).collect()
}

#[test]
fn a_book_has_the_keys_and_moves_of_shakmaty_and_the_times_each_was_played() {
    let (sandbox, (pgn, counts)) = (Sandbox::new(), random_games(1500, 80));
    sandbox.write("games.pgn", pgn);
    sandbox.run("book games.pgn --depth 80");
    let book = entries(&sandbox, "book.bin");
    assert!(book.is_sorted_by_key(|&(key, _, weight)| (key, u16::MAX - weight)));
    assert_eq!(book.len(), counts.len());
    assert!(book.iter().all(|&(key, mv, weight)| counts.get(&(key, mv)) == Some(&weight)));

    sandbox.run("book games.pgn games.pgn --depth 80 --min-games 5 --out common.bin");
    let common = counts.values().filter(|&&count| count >= 3).count();
    assert_eq!(entries(&sandbox, "common.bin").len(), common);
}

#[test]
#[ignore = "needs polyglot on the PATH"]
fn polyglot_builds_the_same_book() {
    let sandbox = Sandbox::new();
    sandbox.write("games.pgn", random_games(1500, 80).0);
    sandbox.run("book games.pgn --depth 80");
    // Polyglot weights a move 2 for a win and 1 for a draw, so for drawn games its weights equal
    // our counts.
    let arguments = "make-book -pgn games.pgn -bin theirs.bin -max-ply 80 -min-game 1".split(' ');
    let output = Command::new("polyglot").args(arguments).current_dir(sandbox.path("")).output();
    assert!(output.unwrap().status.success());
    let [ours, theirs] =
        ["book.bin", "theirs.bin"].map(|name| BTreeSet::from_iter(entries(&sandbox, name)));
    assert!(ours.len() > 100_000 && ours == theirs, "{} and {}", ours.len(), theirs.len());
}

#[test]
#[ignore = "needs the reference data in BROODMATE_DATA"]
fn the_lasker_trap_is_played_to_its_underpromotion() {
    let data = std::env::var("BROODMATE_DATA").expect("BROODMATE_DATA names the reference data");
    let book = format!("--book '{data}/chess/lasker-trap.bin'");
    let trap = "d2d4 d7d5 c2c4 e7e5 d4e5 d5d4 e2e3 f8b4 c1d2 d4e3 d2b4 e3f2 e1e2";
    let go = format!("position startpos moves {trap}\ngo nodes 1");
    assert_eq!(answers(&Sandbox::new(), &format!("random {book}"), &[&go]), ["f2g1n"]);
}

#[test]
fn book_moves_are_read_by_polyglots_rules_for_castling_and_en_passant() {
    let (sandbox, pinned) = (Sandbox::new(), "4k3/8/8/KPp4r/8/8/8/7N w - c6 0 2");
    let fens = ["6k1/8/8/8/8/8/8/4K2R w K - 0 1", "6k1/8/8/8/8/8/1K6/4R3 w - - 0 1", pinned];
    let key_of = |fen: &str| {
        key(&fen.parse::<Fen>().unwrap().into_position(CastlingMode::Standard).unwrap())
    };
    let [e1h1, h1g3, h1f2, a1a8] = [4 << 6 | 7, 7 << 6 | 22, 7 << 6 | 13, 56];
    let mut book: Vec<Entry> = fens
        .into_iter()
        .map(key_of)
        .zip([e1h1, e1h1, h1g3])
        .map(|(key, mv)| (key, mv, 1))
        .collect();
    // A move with no weight and an illegal one are never played.
    book.extend([(key_of(pinned), h1f2, 0), (key_of(pinned), a1a8, 900)]);
    book.sort_unstable();
    let bytes = |(key, mv, weight): Entry| {
        [&key.to_be_bytes()[..], &mv.to_be_bytes(), &weight.to_be_bytes(), &[9; 4]].concat()
    };
    sandbox.write("hand.bin", book.into_iter().flat_map(bytes).collect::<Vec<u8>>());

    for (fen, san) in fens.into_iter().zip(["O-O", "Rh1", "Ng3"]) {
        let shown = sandbox.run(&format!("book --show hand.bin --fen '{fen}'"));
        assert_eq!(shown.split_whitespace().collect::<Vec<_>>(), [san, "1", "100.0%"]);
    }
    let commands = fens.map(|fen| format!("position fen {fen}\ngo depth 1"));
    let commands = commands.each_ref().map(String::as_str);
    assert_eq!(answers(&sandbox, "--book hand.bin", &commands), ["e1g1", "e1h1", "h1g3"]);
}

#[test]
fn the_engine_plays_from_its_book_until_it_is_told_not_to() {
    let sandbox = Sandbox::new();
    sandbox.write("odd.pgn", "1. a3 *\n1. a3 *\n1. a3 *\n1. h4 *");
    sandbox.run("book odd.pgn");
    let moves = answers(&sandbox, "--book book.bin", &["go nodes 500"; 400]);
    let count = |wanted| moves.iter().filter(|mv| *mv == wanted).count();
    // Six standard deviations to either side of three quarters.
    assert!((248..=352).contains(&count("a2a3")) && count("a2a3") + count("h2h4") == 400);

    let commands = [
        "go depth 4",
        "setoption name book file value book.bin\ngo depth 4",
        "go depth 4 searchmoves e2e4 d2d4",
        "setoption name OwnBook value false\ngo depth 4",
    ];
    let is_odd = |mv: String| mv == "a2a3" || mv == "h2h4";
    let from_book: Vec<bool> = answers(&sandbox, "", &commands).into_iter().map(is_odd).collect();
    assert_eq!(from_book, [false, true, false, false]);

    let mut engine = sandbox.start("engine --book book.bin");
    engine.send("xboard\nnew\nsd 4\ngo");
    assert!(is_odd(engine.until("move ").pop().unwrap()[5..].into()));
}

#[test]
fn matches_and_leagues_open_from_a_book_or_from_games() {
    let sandbox = Sandbox::new();
    sandbox.write("games.txt", GAMES);
    assert!(sandbox.run("book games.txt --depth 2").ends_with("from 4 games; 1 skipped\n"));
    for (number, (command, source)) in [
        ("match", "--book book.bin"),
        ("match", "--openings games.txt --opening-plies 2"),
        ("league", "--openings book.bin"),
    ]
    .into_iter()
    .enumerate()
    {
        sandbox.run(&format!(
            "{command} random greedy --nodes 9 --games 60 {source} --pgn {number}.pgn"
        ));
        let pgn = sandbox.read(&format!("{number}.pgn"));
        let opened = |plies| {
            games(&pgn)
                .into_iter()
                .map(|game| replay(game)[..plies].join(" "))
                .collect::<BTreeSet<_>>()
        };
        assert_eq!(Vec::from_iter(opened(2)), ["d4 d5", "e4 c5", "e4 e5"], "{source}");
        assert!(opened(3).len() > 10, "{source}");
    }
}

#[test]
fn every_scheme_breeds_from_a_book() {
    let sandbox = Sandbox::new();
    sandbox.write("games.pgn", GAMES);
    sandbox.run("book games.pgn --depth 2");
    for scheme in ["lamarck", "pool", "ffa"] {
        let settings = SCHEMES.into_iter().find(|&(name, _)| name == scheme).unwrap();
        sandbox.write("c.txt", config(settings, "hybrid"));
        sandbox.run(&format!("evolve c.txt --out {scheme} --book book.bin --games 60"));
        let pgn = sandbox.run(&format!("export {scheme} --pgn"));
        let opened: BTreeSet<_> =
            games(&pgn).iter().map(|game| replay(game)[..2].join(" ")).collect();
        assert_eq!(Vec::from_iter(opened), ["d4 d5", "e4 c5", "e4 e5"], "{scheme}");
    }
}

#[test]
fn a_run_from_positions_resumes_exactly_even_if_its_file_moves_or_changes() {
    let sandbox = Sandbox::new();
    let fens = [
        "r1bqkbnr/pppp1ppp/2n5/1B2p3/4P3/5N2/PPPP1PPP/RNBQK2R b KQkq - 3 3",
        "4k3/pppp4/8/8/8/8/4PPPP/4K3 w - - 0 1",
    ];
    sandbox.write("starts.epd", fens.join("\n"));
    sandbox
        .run(&format!("evolve {QUICK} --out whole --openings starts.epd --games 192 --threads 1"));
    sandbox.run(&format!("evolve {QUICK} --out parts --openings starts.epd --games 96"));
    sandbox.write("again.txt", sandbox.run("export parts --settings"));

    fs::rename(sandbox.path("starts.epd"), sandbox.path("moved.epd")).unwrap();
    let resume = "evolve --out parts --games 192";
    sandbox.run("evolve --out parts --games 128");
    sandbox.write("starts.epd", fens[0]);
    assert!(
        sandbox.notes("evolve --out parts --games 160").contains("starts.epd is not the run's")
    );
    sandbox.refuses(
        "evolve again.txt --out again",
        1,
        &["leave out the setting `openings digest`"],
    );
    sandbox.run(&format!("{resume} --openings moved.epd"));
    assert_eq!(sandbox.read("parts/champion.txt"), sandbox.read("whole/champion.txt"));

    let pgn = sandbox.run("export parts --pgn");
    assert!(games(&pgn).iter().all(|game| !replay(game).is_empty()));
    let starts: BTreeSet<_> = games(&pgn).iter().map(|game| tag(game, "FEN").unwrap()).collect();
    assert_eq!(starts, fens.into());
    let from_run = sandbox.run("book parts --out a.bin");
    sandbox.write("parts.pgn", pgn);
    sandbox.run("book parts.pgn --out b.bin");
    assert_eq!(entries(&sandbox, "a.bin"), entries(&sandbox, "b.bin"), "{from_run}");
}

#[test]
fn bad_books_and_bad_places_for_them_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("games.txt", GAMES);
    sandbox.refuses("book games.txt --out games.txt", 1, &["would overwrite this input"]);
    sandbox.refuses("book games.txt --out no/book.bin", 1, &["no/book.bin: no such"]);
    sandbox.refuses("book games.txt --min-games 9", 1, &["games.txt:4", "would be empty"]);
    assert_eq!((sandbox.files().len(), &*sandbox.read("games.txt")), (1, GAMES));

    let unsorted = [[2; 16], [1; 16]].concat();
    for (bytes, fault) in
        [(&[][..], "it is empty"), (&[0; 17], "multiple of 16"), (&unsorted, "out of order")]
    {
        sandbox.write("bad.bin", bytes);
        sandbox.refuses(
            "engine --book bad.bin",
            1,
            &["bad.bin: this is not a Polyglot book", fault],
        );
    }
    sandbox.write("other.bin", [1; 16]);
    sandbox.refuses("match random random --book other.bin", 1, &["no first move of chess"]);
}

#[test]
fn a_cecp_engine_lists_its_books_moves() {
    let sandbox = Sandbox::new();
    sandbox.write("games.pgn", "1. e4 *\n1. e4 *\n1. Nf3 *");
    sandbox.run("book games.pgn");
    let listed = sandbox.run_with("engine --book book.bin", "xboard\nforce\nbk\ne2e4\nbk\n");
    assert_eq!(listed, " e4 2\n Nf3 1\n\n No book moves\n\n");
}
