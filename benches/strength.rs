//! A minute of breeding from blank on two threads, then 200 games against GNU Chess at 3 s a side.
//!
//! Arguments are the seeds to try, by default 1. Each takes about eleven minutes, during which the
//! machine should do nothing else.

use std::env;
use std::process::ExitCode;

use broodmate_benches::{conclude, engine, output, program};
use serde_json::Value;
use tempfile::TempDir;

fn trial(seed: u64) {
    let (folder, seed) = (TempDir::new().unwrap(), seed.to_string());
    // Both play through UCI, so both pay for the pipes.
    let ours = format!("uci:'{}' engine run", env::current_exe().unwrap().display());
    let theirs = format!("uci:'{}' --uci", engine("gnuchess").display());
    let run = |arguments: &str, players: &[&str]| {
        let arguments = arguments.split(' ').chain(["--threads", "2", "--seed", &seed]);
        output(program().current_dir(folder.path()).args(arguments).args(players))
    };
    let bred = run("evolve --time 60s", &[]);
    let played = run("match --tc 3 --games 200 --json", &[&ours, &theirs]);

    let result: Value = serde_json::from_str(&played).unwrap();
    let number = |name: &str| result[name].as_f64().unwrap();
    println!("seed {seed}: {}", bred.lines().next().unwrap());
    println!(
        "+{} ={} -{} against GNU Chess, {:+.0} Elo [{:+.0}, {:+.0}]; flags {}, forfeits {}",
        result["wins"],
        result["draws"],
        result["losses"],
        number("elo"),
        number("elo_low"),
        number("elo_high"),
        result["time_losses"],
        result["forfeits"],
    );
    let met = number("score") >= 0.6 && result["time_losses"][0] == 0;
    conclude(&format!("{:.1}%", 100.0 * number("score")), "60%, and never out of time", met);
}

fn main() -> ExitCode {
    broodmate_benches::main(|| {
        let seeds: Vec<u64> = env::args().filter_map(|argument| argument.parse().ok()).collect();
        if seeds.is_empty() { trial(1) } else { seeds.into_iter().for_each(trial) }
    })
}
