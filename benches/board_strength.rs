//! The boards' twins: against the last release's, and the STM32F405's against HoiChess on a desktop
//! core. A twin's rate is the one that the `firmware` benchmark checks.
//!
//! An argument, `hoichess` or `release`, runs only that part. The first takes about four minutes,
//! during which the machine should do nothing else. The other is the same under any load. It needs
//! `BROODMATE_RELEASE_SOURCE` to name a checkout of the release, whose champions play in this
//! program: a board's search has not changed since.

use std::env;
use std::process::ExitCode;

use broodmate_benches::{Contest, conclude, engine};
use tempfile::TempDir;

fn contest(folder: &TempDir, players: [&str; 2], clock: &str, games: u32) -> Contest {
    let flags = format!("--games {games} --tc {clock} --work-clock --threads 2");
    let contest = Contest::play(folder.path(), players, &flags);
    println!("{} at {clock}: {contest}", players.join(" against "));
    contest
}

fn main() -> ExitCode {
    broodmate_benches::main(|| {
        let (folder, only) = (TempDir::new().unwrap(), |part| env::args().any(|word| word == part));
        if !only("release") {
            let theirs = format!("xboard:'{}' -x", engine("hoichess").display());
            let score = contest(&folder, ["champion@stm32f405", &theirs], "10", 50).score();
            conclude(&format!("{:.1}% against HoiChess", 100.0 * score), "50%", score >= 0.5);
        }
        if !only("hoichess") {
            let source =
                env::var("BROODMATE_RELEASE_SOURCE").expect("it names the release's checkout");
            for (board, games, target) in [("stm32f405", 1000, 100.0), ("microbit", 2000, 50.0)] {
                let players = [
                    format!("champion@{board}"),
                    format!("{source}/host/champions/{board}.txt@{board}"),
                ];
                let elo = contest(&folder, [&players[0], &players[1]], "10+0.1", games).elo()[1];
                conclude(&format!("  {elo:+.0} Elo"), &format!("{target:+}"), elo >= target);
            }
        }
    })
}
