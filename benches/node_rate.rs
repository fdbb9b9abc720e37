//! Nodes a second beside Stockfish and Glaurung. All are asked over UCI to think about each position of
//! `broodmate bench` for the same time, on one thread, with the same size of table.
//!
//! The example genome of Genetic Chess is read from the folder that `BROODMATE_DATA` names.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};

use broodmate_benches::{conclude, data, engine, linear_genes, median, program};
use tempfile::NamedTempFile;

const POSITIONS: &str = include_str!("../host/cli/src/bench.epd");
const ROUNDS: usize = 5;
const MOVE_MILLIS: u32 = 250;
const ENGINES: [&str; 5] = ["linear genes", "classic", "champion", "Glaurung", "Stockfish"];
/// An engine, its peer, and the ratio to reach.
const TARGETS: [(usize, usize, f64); 3] = [(0, 3, 2.0), (1, 3, 1.0), (2, 4, 2.0)];

/// The nodes and the milliseconds of the last line in which the engine reported both.
fn think(mut command: Command, fen: &str) -> [f64; 2] {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, output) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    let options = ["Hash value 16", "Threads value 1", "OwnBook value false"];
    let options = options.map(|option| format!("setoption name {option}\n")).concat();
    writeln!(input, "uci\n{options}isready\nposition fen {fen}\ngo movetime {MOVE_MILLIS}")
        .unwrap();

    let field =
        |line: &str, name| line.split(' ').skip_while(|&word| word != name).nth(1)?.parse().ok();
    let lines = BufReader::new(output).lines().map(Result::unwrap);
    let reports = lines.take_while(|line| !line.starts_with("bestmove"));
    let last =
        reports.filter_map(|line| Some([field(&line, "nodes")?, field(&line, "time")?])).last();
    child.kill().unwrap();
    child.wait().unwrap();
    last.expect("the engine reports its nodes")
}

/// Millions of nodes a second for each engine. They take turns, position by position.
fn round(genomes: [&Path; 2]) -> [f64; 5] {
    let mut totals = [[0.0; 2]; 5];
    for fen in POSITIONS.lines().filter(|line| !line.starts_with('#')) {
        let [glaurung, stockfish] =
            ["glaurung", "stockfish"].map(|name| Command::new(engine(name)));
        let mut commands = [program(), program(), program(), glaurung, stockfish];
        for (command, genome) in commands.iter_mut().zip(genomes) {
            command.arg("engine").arg(genome);
        }
        for (total, command) in totals.iter_mut().zip(commands) {
            let [nodes, millis] = think(command, fen);
            *total = [total[0] + nodes, total[1] + millis];
        }
    }
    totals.map(|[nodes, millis]| nodes / millis / 1000.0)
}

fn main() -> ExitCode {
    broodmate_benches::main(|| {
        let classic = data("genetic-chess/genome-2018-10-31.txt");
        let mut linear = NamedTempFile::new().unwrap();
        linear.write_all(linear_genes("chess").as_bytes()).unwrap();
        let rounds: Vec<[f64; 5]> = (0..ROUNDS).map(|_| round([linear.path(), &classic])).collect();
        for (index, name) in ENGINES.iter().enumerate() {
            let rate = median(rounds.iter().map(|rates| rates[index]).collect());
            println!("{name}: {rate:.2} million nodes a second");
        }
        for (index, peer, target) in TARGETS {
            let ratio = median(rounds.iter().map(|rates| rates[index] / rates[peer]).collect());
            let figure = format!("{}: {ratio:.2} times {}", ENGINES[index], ENGINES[peer]);
            conclude(&figure, &target.to_string(), ratio >= target);
        }
    })
}
