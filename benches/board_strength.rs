//! The STM32F405's twin against HoiChess on a desktop core, at 10 s a game; and what breeding for
//! that board gains. The twin's rate is the one that the `firmware` benchmark checks.
//!
//! Arguments are `hoichess` or `breeding`, to run only that part, and the seeds of the openings, by
//! default 1. Each seed takes about four minutes against HoiChess, during which the machine should
//! do nothing else. The rest is on the work clock, and the same under any load.

use std::env;
use std::path::Path;
use std::process::ExitCode;

use broodmate_benches::{Contest, conclude, engine, output, program};

use tempfile::TempDir;

const BOARD: &str = "stm32f405";
const BRED_GAMES: &str = "4000";

/// Plays a match of 10 s a game, prints its result, and returns the first player's score.
fn contest(folder: &Path, players: [&str; 2], games: &str, seed: &str) -> f64 {
    let terms = format!("--games {games} --seed {seed} --tc 10 --work-clock --threads 2");
    let contest = Contest::play(folder, players, &terms);
    println!("{}: {contest}", players.join(" against "));
    contest.score()
}

fn against_hoichess(folder: &Path, seeds: &[String]) {
    let theirs = format!("xboard:'{}' -x", engine("hoichess").display());
    let play = |seed: &String| contest(folder, [&format!("champion@{BOARD}"), &theirs], "50", seed);
    let score = seeds.iter().map(play).sum::<f64>() / seeds.len() as f64;
    conclude(&format!("{:.1}% against HoiChess", 100.0 * score), "50%", score >= 0.5);
}

fn breeding_gain(folder: &Path, seeds: &[String]) {
    for seed in seeds {
        let [bred, plain] = [BOARD, "none"].map(|board| {
            let out = format!("{board}-{seed}");
            let mut command = program();
            command.current_dir(folder).args(["evolve", "--games", BRED_GAMES, "--seed", seed]);
            output(command.args(["--set", &format!("board = {board}"), "--out", &out]));
            format!("{out}@{BOARD}")
        });
        contest(folder, [&bred, &plain], "200", seed);
    }
}

fn main() -> ExitCode {
    broodmate_benches::main(|| {
        let mut seeds: Vec<_> = env::args().filter(|word| word.parse::<u64>().is_ok()).collect();
        if seeds.is_empty() {
            seeds.push("1".into());
        }
        let (folder, only) = (TempDir::new().unwrap(), |part| env::args().any(|word| word == part));
        if !only("breeding") {
            against_hoichess(folder.path(), &seeds);
        }
        if !only("hoichess") {
            breeding_gain(folder.path(), &seeds);
        }
    })
}
