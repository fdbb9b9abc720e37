//! The STM32F405's twin against HoiChess on a desktop core, at 10 s a game; and what a board's own
//! champion gains. The twin's rate is the one that the `firmware` benchmark checks.
//!
//! An argument, `hoichess` or `champions`, runs only that part. The first takes about four minutes,
//! during which the machine should do nothing else. The other is the same under any load.

use std::env;
use std::process::ExitCode;

use broodmate_benches::{Contest, conclude, engine};
use tempfile::TempDir;

/// Plays a match of 10 s a game, prints its result, and returns the first player's score.
fn contest(folder: &TempDir, players: [&str; 2], games: u32) -> f64 {
    let flags = format!("--games {games} --tc 10 --work-clock --threads 2");
    let contest = Contest::play(folder.path(), players, &flags);
    println!("{}: {contest}", players.join(" against "));
    contest.score()
}

fn main() -> ExitCode {
    broodmate_benches::main(|| {
        let (folder, only) = (TempDir::new().unwrap(), |part| env::args().any(|word| word == part));
        if !only("champions") {
            let theirs = format!("xboard:'{}' -x", engine("hoichess").display());
            let score = contest(&folder, ["champion@stm32f405", &theirs], 50);
            conclude(&format!("{:.1}% against HoiChess", 100.0 * score), "50%", score >= 0.5);
        }
        if !only("hoichess") {
            // The Pico's champion is the desktop's, less its network.
            for (board, games) in [("stm32f405", 300), ("microbit", 1000)] {
                contest(
                    &folder,
                    [&format!("champion@{board}"), &format!("pico-champion@{board}")],
                    games,
                );
            }
        }
    })
}
