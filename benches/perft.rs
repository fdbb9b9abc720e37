//! Perft beside shakmaty and cozy-chess, all by one method: one thread, no cache, and the last ply
//! counted without being played.

use std::hint::black_box;
use std::time::Instant;

use broodmate_benches::{conclude, median};
use broodmate_core::cpu::CpuPath;
use broodmate_core::game::chess::Chess;
use broodmate_core::game::perft;

const ROUNDS: usize = 5;

/// Positions 1 to 6 of the Chess Programming Wiki's perft results, with depths and counts.
const POSITIONS: [(&str, u8, u64); 6] = [
    ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", 6, 119_060_324),
    ("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1", 5, 193_690_690),
    ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1", 7, 178_633_661),
    ("r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1", 5, 15_833_292),
    ("rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8", 5, 89_941_194),
    ("r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 w - - 0 10", 5, 164_075_551),
];

type Counter = Box<dyn Fn(&str, u8) -> u64>;

fn ours(path: CpuPath) -> (String, Counter) {
    let count = move |fen: &str, depth| perft(&fen.parse::<Chess>().unwrap(), depth, path);
    (format!("broodmate, {path}"), Box::new(count))
}

fn shakmaty(fen: &str, depth: u8) -> u64 {
    let fen: shakmaty::fen::Fen = fen.parse().unwrap();
    let position: shakmaty::Chess = fen.into_position(shakmaty::CastlingMode::Standard).unwrap();
    shakmaty::perft(&position, depth.into())
}

fn cozy_chess(board: &cozy_chess::Board, depth: u8) -> u64 {
    let mut leaves = 0;
    if depth == 1 {
        board.generate_moves(|moves| {
            leaves += moves.len() as u64;
            false
        });
        return leaves;
    }
    board.generate_moves(|moves| {
        for mv in moves {
            let mut next = board.clone();
            next.play_unchecked(mv);
            leaves += cozy_chess(&next, depth - 1);
        }
        false
    });
    leaves
}

/// Millions of leaves a second, over all the positions.
fn speed(count: &Counter) -> f64 {
    let started = Instant::now();
    for (fen, depth, leaves) in POSITIONS {
        assert_eq!(count(black_box(fen), depth), leaves, "{fen}");
    }
    let leaves: u64 = POSITIONS.iter().map(|&(_, _, leaves)| leaves).sum();
    leaves as f64 / started.elapsed().as_secs_f64() / 1e6
}

fn main() {
    let mut counters: Vec<(String, Counter)> = vec![
        ("shakmaty".into(), Box::new(shakmaty)),
        ("cozy-chess".into(), Box::new(|fen, depth| cozy_chess(&fen.parse().unwrap(), depth))),
    ];
    counters.extend(CpuPath::available().map(ours));

    // Interleaving spreads the machine's noise evenly over all of them.
    let rounds: Vec<Vec<f64>> =
        (0..ROUNDS).map(|_| counters.iter().map(|(_, count)| speed(count)).collect()).collect();
    for (index, (name, _)) in counters.iter().enumerate() {
        let speed = median(rounds.iter().map(|round| round[index]).collect());
        println!("{name:<22}{speed:>6.0} million leaves a second");
    }
    let ratio = median(
        rounds.iter().map(|round| round[round.len() - 1] / round[0].max(round[1])).collect(),
    );
    conclude(&format!("{ratio:.2} times the faster peer"), "1.5", ratio >= 1.5);
}
