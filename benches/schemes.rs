//! Whether each scheme learns, with default settings and equal processor time, over several seeds.
//! `docs/examples/schemes.txt` compares them.
//!
//! Arguments are schemes to measure, by default all, and `es-minute` and `ffa-default` for the
//! two longer targets.

use std::env;
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use broodmate::{Catalogue, Effort, Run, Settings};
use broodmate_benches::{conclude, output, program};
use serde_json::Value;
use tempfile::TempDir;

const ROWS: [[&str; 2]; 8] = [
    ["lamarck", "hybrid"],
    ["es", "hybrid"],
    ["pool", "classic"],
    ["ffa", "agent"],
    ["rps", "agent"],
    ["eigenrank", "agent"],
    ["elitist", "phoenix"],
    ["crowding", "phoenix"],
];
const SEEDS: [u64; 3] = [1, 2, 3];
/// The processor seconds in a second of two cores, less a tenth for waiting on a step's last game.
const TWO_CORES: f64 = 1.8;
/// About 700 nodes a move for `hybrid`. A slow evaluation pays for itself on this clock.
const CLOCK: &str = "--work-clock --tc 0.005+0.0001 --games 300";

/// Breeds into `run`, and leaves the champion of its first step in `first.txt`.
fn breed([scheme, species]: [&str; 2], seed: u64, seconds: f64) -> (TempDir, u64) {
    let (folder, mut settings, mut effort) =
        (TempDir::new().unwrap(), Settings::default(), Effort::default());
    settings.set("scheme", scheme);
    settings.set("species", species);
    settings.set("seed", seed);
    effort.cpu_time = Some(Duration::from_secs_f64(TWO_CORES * seconds));
    let first = folder.path().join("first.txt");
    let run = Run::open(&folder.path().join("run"), settings, &Catalogue::default()).unwrap();
    let on_step = |run: &Run| {
        if !first.exists() {
            std::fs::write(&first, run.champion().text().to_string()).unwrap();
        }
    };
    let games = run.evolve(&effort, on_step).unwrap().games();
    (folder, games)
}

/// The champion's share of the points, and the result in words.
fn play(folder: &Path, opponent: &str, limits: &str) -> (f64, String) {
    let arguments = ["match", "run", opponent, "--json"].into_iter().chain(limits.split(' '));
    let result: Value =
        serde_json::from_str(&output(program().current_dir(folder).args(arguments))).unwrap();
    let (score, [low, elo, high]) =
        (result["score"].as_f64().unwrap(), broodmate_benches::elo(&result));
    (score, format!("{:.1}%, {elo:+.0} [{low:+.0}, {high:+.0}] against {opponent}", 100.0 * score))
}

fn measure(row: [&str; 2]) {
    for seed in SEEDS {
        let (folder, games) = breed(row, seed, 40.0);
        let (_, scale) = play(folder.path(), "greedy", CLOCK);
        let (score, gain) = play(folder.path(), "first.txt", CLOCK);
        let [scheme, species] = row;
        conclude(
            &format!("{scheme} on {species}, seed {seed}: {games} games; {scale}; {gain}"),
            "55%",
            score >= 0.55,
        );
    }
}

fn main() -> ExitCode {
    broodmate_benches::main(|| {
        let named: Vec<String> =
            env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
        let wanted = |name: &str| named.is_empty() || named.iter().any(|argument| argument == name);
        ROWS.into_iter().filter(|[scheme, _]| wanted(scheme)).for_each(measure);
        if wanted("es-minute") {
            let (folder, games) = breed(["es", "hybrid"], 1, 60.0);
            let (score, words) = play(folder.path(), "greedy", "--nodes 2000 --games 400");
            conclude(&format!("a minute of es: {games} games; {words}"), "85%", score >= 0.85);
        }
        if wanted("ffa-default") {
            let (folder, games) = breed(["ffa", "agent"], 1, 120.0);
            let (score, words) = play(folder.path(), "default", &CLOCK.replace("300", "1000"));
            conclude(
                &format!("two minutes of ffa: {games} games; {words}"),
                "50% within ten",
                score >= 0.5,
            );
        }
    })
}
