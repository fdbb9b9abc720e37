//! `perft`, `bench`, `eval`, and naming players.

use broodmate_core::cpu::CpuPath;

use crate::support::Sandbox;

#[test]
fn perft_ends_with_the_count() {
    let sandbox = Sandbox::new();
    for (arguments, count) in [
        ("--depth 0", "1"),
        ("--game chess --depth 4", "197281"),
        ("--fen '4k3/8/8/3pP3/8/8/8/4K3 w - d6' --depth 1", "7"),
        ("--moves 'f3 e5 g4 Qh4#' --depth 2", "0"),
    ] {
        assert_eq!(sandbox.run(&format!("perft {arguments}")).lines().last(), Some(count));
    }
}

#[test]
fn every_cpu_path_gives_the_same_bench_signature() {
    let sandbox = Sandbox::new();
    let signature = |arguments: &str| -> u64 {
        let output = sandbox.run(&format!("bench --depth 10 {arguments}"));
        output.lines().last().unwrap().split(' ').next().unwrap().parse().unwrap()
    };
    let usual = signature("");
    assert!(CpuPath::available().all(|path| signature(&format!("--cpu {path}")) == usual));
    assert_ne!(signature("greedy"), usual);
}

/// Firmware and workers detect a different search by its revision. If the boards' counts change,
/// raise `SEARCH_REVISION`; if only the others do, `DESKTOP_SEARCH_REVISION`.
#[test]
fn the_search_is_that_of_its_revision() {
    let nodes = |player| -> u64 {
        let output = Sandbox::new().run(&format!("bench {player} --depth 7"));
        output.lines().last().unwrap().split(' ').next().unwrap().parse().unwrap()
    };
    assert_eq!(["pico-champion@pico", "stm32f405-champion@stm32f405"].map(nodes), [66791, 57468]);
    assert_eq!(["default", "pico-champion"].map(nodes), [70453, 48488]);
}

fn pawn_genome(id: u32, value: &str) -> String {
    format!("ID: {id}\nName: Material Gene\nValue Pawn Endgame: {value}\n\nEND\n\n")
}

/// The evaluation by `player` of three pawns against one.
fn lead(sandbox: &Sandbox, player: &str) -> f64 {
    sandbox.json(&format!("eval {player} --fen '4k3/p7/8/8/8/8/PPP5/4K3 b - -'"))["total"]
        .as_f64()
        .unwrap()
}

#[test]
fn eval_gives_each_sides_share_of_each_gene() {
    let sandbox = Sandbox::new();
    sandbox.write("pawns.txt", pawn_genome(1, "50"));
    let scores = sandbox.json("eval pawns.txt --fen '4k3/p7/1P6/8/8/8/PP6/4K3 b - -' --moves a7b6");
    let material = &scores["genes"]["Material Gene"];
    assert_eq!([&material["white"], &material["black"], &scores["total"]], [100.0, 50.0, 50.0]);
}

#[test]
fn a_pool_file_gives_the_genome_asked_for_or_else_the_oldest_alive_or_else_the_last() {
    let sandbox = Sandbox::new();
    let genomes = [1, 2, 3].map(|id| pawn_genome(id, &id.to_string())).concat();
    sandbox.write("list.txt", &genomes);
    sandbox.write("pool.txt", genomes + "Still Alive: 0 : 1 2 \n\nStill Alive: 0 : 2 3 \n");
    assert_eq!(
        ["pool.txt#1", "pool.txt", "list.txt"].map(|name| lead(&sandbox, name)),
        [2.0, 4.0, 6.0]
    );
}

#[test]
fn a_genome_reads_alike_however_it_was_saved() {
    let sandbox = Sandbox::new();
    let clean = format!("# café\n{}", pawn_genome(1, "-1.5"));
    let utf16 = |order: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{clean}").encode_utf16().flat_map(order).collect()
    };
    let saved: [Vec<u8>; 7] = [
        format!("\u{feff}{clean}").into(),
        clean.replace('\n', "\r\n").into(),
        clean.replace('\n', "\r").to_uppercase().into(),
        clean.replace("-1.5", "\t−1,5 ").into(),
        clean.chars().map(|letter| letter as u8).collect(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    for (number, bytes) in saved.into_iter().enumerate() {
        sandbox.write("génome 1.txt", bytes);
        assert_eq!(lead(&sandbox, "'génome 1.txt'"), -3.0, "form {number}");
    }
}
