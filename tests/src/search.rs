//! Iterative deepening search, through the core's public interface.

use std::time::Duration;

use broodmate_core::cpu::CpuPath;
use broodmate_core::game::chess::Chess;
use broodmate_core::game::{Game, Notation, Record};
use broodmate_core::search::{Clock, Limits, Memory, NoMonitor, Request, Score, TickRate};

use crate::support::{champion, position, random_game, search};

#[test]
fn mates_are_found_at_their_distance() {
    let player = champion().player().unwrap();
    for (fen, best, distance) in [
        ("6k1/5ppp/8/8/8/8/8/R5K1 w - - 99 80", "Ra8#", 1),
        ("6rk/6pp/7N/8/8/8/8/6K1 w - -", "Nf7#", 1),
        // Morphy's problem: the first move sacrifices a rook, and leaves Black in zugzwang.
        ("kbK5/pp6/1P6/8/8/8/8/R7 w - -", "Ra6", 2),
        ("5r1k/6pp/7N/3Q4/8/8/8/6K1 w - -", "Qg8+", 2),
        ("5rQk/6pp/7N/8/8/8/8/6K1 b - -", "Rxg8", -1),
    ] {
        let choice = search(&player, position(fen), Limits::nodes(100_000));
        assert_eq!(
            position(fen).show_move(choice.best.unwrap(), Notation::Standard).to_string(),
            best
        );
        assert_eq!(choice.score.unwrap().mate_in(), Some(distance), "{fen}");
    }
}

#[test]
fn a_losing_side_takes_a_perpetual_check() {
    let fen = "6k1/6p1/8/7Q/8/8/rq4PP/7K w - -";
    let choice = search(&champion().player().unwrap(), position(fen), Limits::depth(12));
    assert_eq!(choice.score, Some(Score::DRAW));
}

#[test]
fn dead_draws_score_level() {
    let player = champion().player().unwrap();
    let pawn = champion().summary()[0].1;
    for fen in [
        "4k3/8/8/8/8/8/8/1N2K1N1 w - -",
        "1k6/8/8/P7/8/2B5/8/4K3 w - -",
        "4k3/8/3b4/7p/7p/8/5K2/8 w - -",
        "4k3/4b3/8/8/8/8/8/R3K3 w - -",
        "8/8/4k3/8/4P3/4K3/8/8 w - -",
        "4k3/p7/8/8/8/8/8/4KB2 w - -",
    ] {
        let score = search(&player, position(fen), Limits::nodes(30_000)).score.unwrap();
        assert!(f32::from(score.to_bits().abs()) < 0.5 * pawn, "{fen}: {score:?}");
    }
}

#[test]
fn the_only_winning_move_is_found_in_endings_that_mislead() {
    let player = champion().player().unwrap();
    for (fen, best, nodes) in [
        // Taking the pawn leaves a rook's pawn and the wrong bishop.
        ("1k6/8/8/p7/1P6/2B5/8/4K3 w - -", "b5", 30_000),
        // Zugzwang.
        ("8/8/p1p5/1p5p/1P5p/8/PPP2K1p/4R1rk w - -", "Rf1", 2_000_000),
        ("1q1k4/2Rr4/8/2Q3K1/8/8/8/8 w - -", "Kh6", 1_000_000),
    ] {
        let choice = search(&player, position(fen), Limits::nodes(nodes));
        assert_eq!(choice.best, position(fen).parse_move(best).ok(), "{fen}");
    }
}

#[test]
fn every_cpu_path_searches_the_same_tree_in_any_size_of_memory() {
    let player = champion().player().unwrap();
    for (number, position) in (0..4).flat_map(|seed| random_game(seed).step_by(15)).enumerate() {
        let record = Record::new(position);
        let words = [Memory::MIN_WORDS, 777, 5000, 1 << 18][number % 4];
        let think = |cpu| {
            let mut request = Request::new(&record, Limits::nodes(5000));
            request.cpu = cpu;
            player.choose(&request, Memory::new(&mut vec![0; words]), &mut NoMonitor)
        };
        let portable = think(CpuPath::PORTABLE);
        assert!(position.is_legal(portable.best.unwrap()));
        assert!(CpuPath::available().all(|cpu| think(cpu) == portable), "{position}");
    }
}

#[test]
fn long_searches_fill_the_smallest_memory_safely() {
    let player = champion().player().unwrap();
    for position in (0..4).flat_map(|seed| random_game(seed).step_by(10).take(5)) {
        let (record, mut words) = (Record::new(position), [0; Memory::MIN_WORDS]);
        let request = Request::new(&record, Limits::nodes(150_000));
        let choice = player.choose(&request, Memory::new(&mut words), &mut NoMonitor);
        assert!(position.is_legal(choice.best.unwrap()));
    }
}

#[test]
fn limits_are_kept_exactly() {
    let player = champion().player().unwrap();
    for nodes in [0, 1, 200, 12_345] {
        let choice = search(&player, Chess::start(), Limits::nodes(nodes));
        assert_eq!(choice.nodes, nodes);
        assert!(Chess::start().is_legal(choice.best.unwrap()));
    }
    assert_eq!(search(&player, Chess::start(), Limits::depth(5)).depth, 5);

    let (mut limits, time) = (Limits::default(), Duration::from_micros(300));
    limits.move_time = Some(time);
    let spent = TickRate::DESKTOP.time(search(&player, Chess::start(), limits).ticks);
    assert!(spent >= time && spent < time + Duration::from_micros(3), "{spent:?}");

    limits.move_time = None;
    limits.clock = Some(Clock::new(time, Duration::from_secs(1)));
    assert!(TickRate::DESKTOP.time(search(&player, Chess::start(), limits).ticks) < time);
}

#[test]
fn the_deepest_search_fits_a_small_stack_and_the_widest_a_small_memory() {
    let work = || {
        let player = champion().player().unwrap();
        let locked = position("4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/4K3 w - -");
        assert!(search(&player, locked, Limits::nodes(3_000_000)).depth > 40);

        let record = Record::new(position("R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - -"));
        let (request, mut words) =
            (Request::new(&record, Limits::depth(4)), [0; Memory::MIN_WORDS]);
        let choice = player.choose(&request, Memory::new(&mut words), &mut NoMonitor);
        assert_eq!(choice.score.unwrap().mate_in(), Some(1));
    };
    std::thread::Builder::new().stack_size(1 << 20).spawn(work).unwrap().join().unwrap();
}

#[test]
fn the_champion_mates_a_bare_king_with_a_queen_a_rook_or_two_minor_pieces() {
    let sandbox = crate::support::Sandbox::new();
    let boards = [
        "8/8/8/4k3/8/8/8/K6Q b",
        "q6k/8/8/8/3K4/8/8/8 w",
        "8/8/8/4k3/8/8/8/K6R b",
        "7k/8/8/8/3K4/8/8/r7 w",
        "8/8/8/4k3/8/8/8/KBB5 b",
        "2b2b1k/8/8/8/3K4/8/8/8 w",
        "8/8/8/4k3/8/8/8/KBN5 b",
    ];
    sandbox.write("endings.epd", boards.map(|board| format!("{board} - -\n")).concat());
    sandbox.run(
        "match champion champion --openings endings.epd --nodes 30000 --games 14 --pgn games.pgn",
    );
    let pgn = sandbox.read("games.pgn");
    assert_eq!(pgn.matches('#').count(), 14, "{pgn}");
}
