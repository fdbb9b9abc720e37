//! The `agent` species.

use std::time::Duration;

use broodmate::{Catalogue, Individual};
use broodmate_core::game::Game;
use broodmate_core::game::chess::Chess;
use broodmate_core::search::{Choice, Clock, Limits};

use crate::support::{Sandbox, position, search};

const MIDDLEGAME: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0";

/// The default profile, with one line of one gene changed.
fn profile(gene: &str, line: &str) -> Individual {
    let sandbox = Sandbox::new();
    sandbox.write("p.txt", format!("ID: 0\nName: {gene} Gene\n{line}\nEND"));
    Individual::load(sandbox.path("p.txt").to_str().unwrap(), &Catalogue::default()).unwrap()
}

fn raw(profile: &Individual, gene: &str, position: Chess) -> [f32; 2] {
    let readings = profile.explain(&position.into()).unwrap();
    readings.iter().find(|reading| reading.gene == format!("{gene} Gene")).unwrap().raw
}

fn think(line: &str, number: u32, limits: Limits) -> Choice {
    search(
        &profile("Thinking", line).player().unwrap(),
        position(&format!("{MIDDLEGAME} {number}")),
        limits,
    )
}

#[test]
fn the_papers_knights_are_worth_3501_and_3081() {
    let sides = |fen: &str| {
        let scores = Sandbox::new().json(&format!("eval default --fen '{fen}'"));
        let genes = scores["genes"].as_object().unwrap().values();
        ["white", "black"]
            .map(|side| genes.clone().map(|gene| gene[side].as_f64().unwrap()).sum::<f64>())
    };
    let [with, without] =
        ["6k1/7p/4N3/n2P4/8/8/8/6K1 w - -", "6k1/7p/8/3P4/8/8/8/6K1 w - -"].map(sides);
    assert_eq!([with[0] - without[0], with[1] - without[1]], [3501.0, 3081.0]);
}

#[test]
fn each_term_applies_where_it_should() {
    let default = Individual::load("default", &Catalogue::default()).unwrap();
    let locked = "rnbqkb1r/pp4pp/2p1pn2/2PpPp2/3P1P2/8/PP4PP/RNBQKBNR w KQ -";
    let ending = "4k3/p7/8/4K3/1R6/2P5/1B6/8 w - -";
    for (gene, fen, expected) in [
        // Nine men and four locks make 22 of 24; each side has two knights and two bishops.
        ("Metagame", locked, [480.0, 480.0]),
        ("Castling", locked, [0.0, -350.0]),
        ("King Center", locked, [0.0, 0.0]),
        ("King Center", ending, [117.0, 27.0]),
        ("Castling", ending, [0.0, 0.0]),
        ("Metagame", ending, [240.0, 0.0]),
        ("Bishop Principals", ending, [210.0, 0.0]),
        ("Open File", ending, [53.0, 0.0]),
        ("Exchanges", ending, [14.0 * 54.0, 0.0]),
        // The a-pawn can still drive the rook away.
        ("Outpost", ending, [0.0, 0.0]),
        ("Outpost", &ending.replace("p7", "7p"), [72.0, 0.0]),
    ] {
        assert_eq!(raw(&default, gene, position(fen)), expected, "{gene} in {fen}");
    }
    let before = position(&format!("{MIDDLEGAME} 1"));
    assert_eq!(
        raw(&default, "Castling", before.play(before.parse_move("O-O").unwrap())),
        [700.0, 0.0]
    );
    let quadratic = profile("Knight Center", "Knight Growth: quadratic");
    let knights = position("6k1/8/8/n3N3/8/8/8/6K1 w - -");
    assert_eq!(
        raw(&quadratic, "Knight Center", knights),
        [9.0 * 39.0, (9.0_f32 * 81.0 / 39.0).round()]
    );
}

#[test]
fn the_capture_threshold_decides_what_quiescence_sees() {
    let nodes = |threshold: &str| {
        let player =
            profile("Capture", &format!("Capture Threshold: {threshold}")).player().unwrap();
        search(&player, position(&format!("{MIDDLEGAME} 1")), Limits::depth(2)).nodes
    };
    let [wide, usual, narrow] = ["-3000", "0", "3000"].map(nodes);
    assert!(wide > usual && usual > narrow, "{wide} {usual} {narrow}");
}

#[test]
fn time_follows_the_curve_and_the_minimum_depth_overrides_it() {
    let mut limits = Limits::default();
    limits.clock = Some(Clock::new(Duration::from_millis(400), Duration::ZERO));
    let [early, peak, late] =
        [1, 15, 70].map(|number| think("Time Factor: 45", number, limits).ticks.0);
    // The time allowed peaks at 4.5% of the clock, and no iteration starts after it.
    assert!(peak >= 18_000_000 && early < peak && late < peak, "{early} {peak} {late}");

    assert!(think("Time Factor: 1", 1, limits).depth < 5);
    assert_eq!(think("Time Factor: 1\nMinimum Depth: 5", 1, limits).depth, 5);
    assert!(think("Minimum Depth: 20", 1, limits).ticks.0 < 400_000_000);
}

#[test]
fn each_switch_makes_the_search_work_harder() {
    let nodes = |lines: &str| {
        let player = profile("Thinking", lines).player().unwrap();
        search(&player, Chess::start(), Limits::depth(6)).nodes
    };
    let unpruned = nodes("Pruning: off");
    assert!(unpruned > nodes("Pruning: on"));
    for switch in ["Transposition Table", "Killer Moves"] {
        assert!(nodes(&format!("Pruning: off\n{switch}: off")) > unpruned, "{switch}");
    }
}

#[test]
fn the_shipped_profiles_are_the_published_ones_and_the_default_beats_greedy() {
    for (name, values) in [
        ("default", [3000.0, 3200.0, 5000.0, 9000.0]),
        ("agent-ffa1", [3194.0, 3204.0, 5738.0, 10714.0]),
        ("agent-ffa2", [3578.0, 4015.0, 6617.0, 18197.0]),
    ] {
        assert_eq!(
            Individual::load(name, &Catalogue::default()).unwrap().genome().values()[..4],
            values
        );
    }
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json("eval agent-greedy --moves 'e4 d5 exd5 Nf6 Bb5+'")["total"], 1000.0);
    assert!(
        sandbox.json("match default agent-greedy --nodes 500 --games 100")["elo_low"]
            .as_f64()
            .unwrap()
            > 50.0
    );
}
