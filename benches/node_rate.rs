//! Nodes a second beside Glaurung. Both are asked over UCI to think about each position of
//! `broodmate bench` for the same time, on one thread, with the same size of table.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, ExitCode, Stdio};

use broodmate_benches::{conclude, engine, median, program};

const POSITIONS: &str = include_str!("../host/src/cli/bench.epd");
const ROUNDS: usize = 7;
const MOVE_MILLIS: u32 = 250;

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

/// Millions of nodes a second, ours and Glaurung's. They take turns, position by position.
fn round() -> [f64; 2] {
    let mut totals = [[0.0; 2]; 2];
    for fen in POSITIONS.lines().filter(|line| !line.starts_with('#')) {
        for (total, command) in totals.iter_mut().zip([program(), Command::new(engine("glaurung"))])
        {
            let [nodes, millis] = think(command, fen);
            *total = [total[0] + nodes, total[1] + millis];
        }
    }
    totals.map(|[nodes, millis]| nodes / millis / 1000.0)
}

fn main() -> ExitCode {
    broodmate_benches::main(|| {
        let rounds: Vec<[f64; 2]> = (0..ROUNDS).map(|_| round()).collect();
        for [ours, theirs] in &rounds {
            println!("broodmate {ours:.2}, glaurung {theirs:.2} million nodes a second");
        }
        let ratio = median(rounds.iter().map(|[ours, theirs]| ours / theirs).collect());
        conclude(&format!("{ratio:.2} times Glaurung"), "2", ratio >= 2.0);
    })
}
