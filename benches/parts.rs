//! An ablation study: the Elo that each part of the desktop search gains, on the work clock.
//!
//! In each match the shipped champion plays itself, and each part is given to one side only. Which
//! side follows a Hadamard matrix, so that the other parts cancel out of any one's mean. Every game
//! thus measures every part, which takes a sixth of the games that a match for each would.

use std::fs;
use std::process::ExitCode;

use broodmate_benches::{champion, output, program};
use serde_json::Value;
use tempfile::TempDir;

/// The order of the matrix: a power of two, and no less than the number of parts.
const MATCHES: usize = 8;
const GAMES_A_MATCH: usize = 900;
const CLOCK: &str = "0.2";

/// Each part, with the lines of a genome that take it out.
const PARTS: &[(&str, &[&str])] = &[
    ("Continuation history", &["Reply History Percent: 0", "Follow Up History Percent: 0"]),
    ("Correction history", &["Correction Percent: 0"]),
    ("Singular extension", &["Singular Depth: 128"]),
    ("Reduction at cut nodes", &["Cut Node Reduction: 0"]),
    ("Less time for an obvious move", &["Focus Percent: 0"]),
    ("A reserve of time for longer games", &["Reserve Percent: 0"]),
];

/// Whether the first side has a part in a match, by Sylvester's construction.
fn first_has(part: usize, number: usize) -> bool {
    (part & number).count_ones().is_multiple_of(2)
}

/// The champion's text, with only the parts that it is to `keep`.
fn genome(keep: impl Fn(usize) -> bool) -> String {
    let mut text = fs::read_to_string(champion("chess")).unwrap();
    for line in (0..PARTS.len()).filter(|&part| !keep(part)).flat_map(|part| PARTS[part].1) {
        let key = line.split_inclusive(':').next().unwrap();
        let old = text.lines().find(|old| old.starts_with(key)).expect("the champion has each key");
        text = text.replace(old, line);
    }
    text
}

/// The first side's lead in Elo, and half its 95% interval.
fn play(number: usize) -> [f64; 2] {
    let folder = TempDir::new().unwrap();
    for (file, is_first) in [("first.txt", true), ("second.txt", false)] {
        let text = genome(|part| first_has(part, number) == is_first);
        fs::write(folder.path().join(file), text).unwrap();
    }
    let arguments = format!(
        "match first.txt second.txt --work-clock --tc {CLOCK} --games {GAMES_A_MATCH} --seed {number} --json"
    );
    let played = output(program().current_dir(folder.path()).args(arguments.split(' ')));
    let result: Value = serde_json::from_str(&played).unwrap();
    let [elo, low, high] = ["elo", "elo_low", "elo_high"].map(|key| result[key].as_f64().unwrap());
    println!("match {number}: {elo:+.1} Elo [{low:+.1}, {high:+.1}]");
    [elo, (high - low) / 2.0]
}

fn main() -> ExitCode {
    broodmate_benches::main(|| {
        let results: [_; MATCHES] = std::array::from_fn(play);
        let margin = results.iter().map(|[_, half]| half * half).sum::<f64>().sqrt();
        for (part, (name, _)) in PARTS.iter().enumerate() {
            let leads = results.iter().enumerate();
            let lead: f64 = leads
                .map(|(number, &[elo, _])| if first_has(part, number) { elo } else { -elo })
                .sum();
            println!("{name}: {:+.1} ± {:.1} Elo", lead / MATCHES as f64, margin / MATCHES as f64);
        }
    })
}
