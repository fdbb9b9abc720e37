//! Training data in and out, safetensors, and `prune`.

use broodmate_core::SquareSet;
use broodmate_core::game::Game;
use broodmate_core::game::stones::Othello;
use serde_json::Value;

use super::genes;
use crate::support::{QUICK, Sandbox, position};

#[test]
fn a_run_learns_from_exported_positions_or_games() {
    let sandbox = Sandbox::new();
    sandbox.run("evolve --from microbit-champion --out teacher --games 384");
    let lines = sandbox.run("export teacher --training");
    let (mut count, mut agreeing) = (0, 0);
    for line in lines.lines() {
        let [fen, score, result] = line.split(" | ").collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        assert!(!position(fen).in_check() && ["0.0", "0.5", "1.0"].contains(&result));
        let score: i32 = score.parse().unwrap();
        count += u32::from(score.abs() > 300);
        agreeing += u32::from(score.abs() > 300 && result != if score > 0 { "0.0" } else { "1.0" });
    }
    assert!(count > 500 && 10 * agreeing > 9 * count, "{agreeing} of {count}");

    sandbox.write("data.txt", &lines);
    sandbox.write("games.pgn", sandbox.run("export teacher --pgn"));
    sandbox.run("evolve --out blank --games 0");
    for file in ["data.txt", "games.pgn"] {
        sandbox.run(&format!("evolve --data {file} --out {file}.run --games 0"));
        assert!(
            sandbox
                .read(&format!("{file}.run/champion.txt"))
                .contains(&format!("# From: Learned from {file}, "))
        );
        let result = sandbox.json(&format!("match {file}.run blank --nodes 200 --games 20"));
        assert!(result["score"].as_f64().unwrap() > 0.8, "{file}: {result}");
    }

    sandbox.write(
        "saved.txt",
        format!("Title\n\n{}nonsense\n", lines.replace(" | ", "\t").replace('\n', "\r\n")),
    );
    assert!(
        sandbox.notes("evolve --data saved.txt --out saved --games 0").contains("skipped a line")
    );
    assert_eq!(
        genes(&sandbox.read("saved/champion.txt")),
        genes(&sandbox.read("data.txt.run/champion.txt"))
    );
    std::fs::remove_file(sandbox.path("saved.txt")).unwrap();
    sandbox.run("evolve --out saved --games 32");
}

/// A player's network, exported and then read as the specification of safetensors says.
struct Tensors {
    header: Value,
    data: Vec<u8>,
}

impl Tensors {
    fn export(sandbox: &Sandbox, player: &str) -> Self {
        sandbox.run(&format!("export {player} --safetensors net.safetensors"));
        let bytes = std::fs::read(sandbox.path("net.safetensors")).unwrap();
        let (header, data) =
            bytes[8..].split_at(u64::from_le_bytes(bytes[..8].try_into().unwrap()) as usize);
        Self { header: serde_json::from_slice(header).unwrap(), data: data.into() }
    }

    fn get(&self, name: &str) -> Vec<i32> {
        let entry = &self.header[name];
        let [start, end] = [0, 1].map(|end| entry["data_offsets"][end].as_u64().unwrap() as usize);
        let number = |&pair| match entry["dtype"] == "U16" {
            true => i32::from(u16::from_le_bytes(pair)),
            false => i16::from_le_bytes(pair).into(),
        };
        self.data[start..end].as_chunks().0.iter().map(number).collect()
    }
}

#[test]
fn the_documented_layout_gives_the_score_of_a_network_of_patterns() {
    let tensors = Tensors::export(&Sandbox::new(), "othello-champion");
    let [bias, hidden, output, first, power, row] = [
        "hidden.bias",
        "hidden.weight",
        "output.weight",
        "patterns.first",
        "patterns.power",
        "patterns.row",
    ]
    .map(|name| tensors.get(name));
    let player =
        broodmate::Individual::load("othello-champion", &broodmate::Catalogue::default()).unwrap();
    for position in crate::stones::random_game::<Othello>(1).step_by(3) {
        let view = position.view(position.side_to_move());
        let mut sums = bias.clone();
        for place in 0..first.len() {
            let powers = |squares: SquareSet| -> i32 {
                squares.into_iter().map(|square| power[square.index() * first.len() + place]).sum()
            };
            let row = row[(first[place] + powers(view.own) + 2 * powers(view.enemy)) as usize];
            sums.iter_mut().zip(&hidden[32 * row as usize..]).for_each(|(sum, own)| *sum += own);
        }
        let outputs = &output[32 * ((64 - view.empty.len()) / 8).min(7)..];
        let terms =
            sums.iter().zip(outputs).map(|(&sum, weight)| sum.clamp(0, 256).pow(2) * weight);
        let score = player.network().unwrap().score(&position.input_features());
        assert_eq!(terms.sum::<i32>() >> 14, score, "{position}");
    }
}

/// Computes the output as docs/data.md does.
#[test]
fn the_documented_layout_gives_the_networks_score() {
    let sandbox = Sandbox::new();
    sandbox.run("export stm32f405-champion --safetensors net.safetensors");
    let tensors = Tensors::export(&sandbox, "stm32f405-champion");
    assert_eq!(tensors.header["hidden.weight"]["shape"], serde_json::json!([768, 32]));
    let [bias, hidden, output] =
        ["hidden.bias", "hidden.weight", "output.weight"].map(|name| tensors.get(name));

    // Each piece's side, type and square. White's king is on e1 and Black's on b8.
    let (fen, pieces) = (
        "1k6/8/2n5/8/8/8/P2R4/4K3 w - - 0 1",
        [(0, 5, 4), (0, 0, 8), (0, 3, 11), (1, 1, 42), (1, 5, 57)],
    );
    let mut total = 0;
    for (perspective, flip) in [(0, 0), (1, 56 ^ 7)] {
        for unit in 0..32 {
            let input = |(side, piece, square): (usize, usize, usize)| {
                64 * (2 * piece + (side ^ perspective)) + (square ^ flip)
            };
            let sum = bias[unit]
                + pieces.map(|piece| hidden[32 * input(piece) + unit]).iter().sum::<i32>();
            total += sum.clamp(0, 256).pow(2)
                * output[32 * (2 * ((pieces.len() - 1) / 4) + perspective) + unit];
        }
    }
    let player =
        broodmate::Individual::load("stm32f405-champion", &broodmate::Catalogue::default())
            .unwrap();
    assert_eq!(total >> 15, player.network().unwrap().score(&position(fen).input_features()));
    sandbox.refuses("export microbit-champion --safetensors x", 1, &["no network"]);
}

#[test]
fn a_pruned_run_is_smaller_and_goes_on_as_it_would_have() {
    let sandbox = Sandbox::new();
    let network = "--set 'network start = 64' --set 'network interval = 64' --set 'network buffer = 128' --set 'buffer steps = 2'";
    // `lamarck` keeps the games that it may still restart.
    for (name, flags, kept) in [
        ("lamarck", format!("{QUICK} {network}"), 512..513),
        ("pool", "--scheme pool --species agent".into(), 10..300),
    ] {
        sandbox.run(&format!("evolve --out whole-{name} --games 768 {flags}"));
        sandbox.run(&format!("evolve --out {name} --games 576 {flags}"));
        let early = sandbox.run(&format!("eval {name}@8"));
        let pruned = sandbox.json(&format!("prune {name} --keep 10"));
        let number = |key: &str| pruned[key].as_u64().unwrap();
        assert!(
            kept.contains(&number("kept")) && number("bytes") < number("bytes_before"),
            "{pruned}"
        );
        assert_eq!(
            sandbox.run(&format!("export {name} --pgn")).matches("[Event").count() as u64,
            number("kept")
        );
        assert_eq!(sandbox.run(&format!("eval {name}@8")), early);
        sandbox.run(&format!("evolve --out {name} --games 768"));
        assert_eq!(
            sandbox.read(&format!("{name}/champion.txt")),
            sandbox.read(&format!("whole-{name}/champion.txt"))
        );
        sandbox.run(&format!("report {name} --out {name}.html"));
        sandbox.run(&format!("trial {name} greedy --generations 2 --games 2"));
        assert!(
            sandbox.run(&format!("export {name} --csv")).lines().nth(1).unwrap().contains(",,,,,,")
        );
    }
    sandbox.refuses("prune nothing", 1, &["no run"]);
}
