//! What breeding costs, for each scheme: games a second on one thread and on two, bytes stored for
//! each game, and the most memory used. Memory is read from `/proc`, so this needs Linux.

use std::fs;
use std::num::NonZeroUsize;
use std::time::Instant;

use broodmate::{Catalogue, Effort, Run, Settings};
use broodmate_benches::{conclude, median, own_peak_megabytes};
use tempfile::TempDir;

const ROUNDS: usize = 5;
const TIMED_GAMES: u64 = 1000;
/// Enough to fill the buffer of `lamarck`, after which a run's memory stops growing.
const LONG_GAMES: u64 = 20_000;

/// Breeds a new run, and returns its games a second and its bytes a game.
fn breed(scheme: &str, threads: usize, games: u64) -> (f64, f64) {
    let (folder, mut settings, mut effort) =
        (TempDir::new().unwrap(), Settings::default(), Effort::default());
    settings.set("scheme", scheme);
    (effort.games, effort.threads) = (Some(games), NonZeroUsize::new(threads).unwrap());
    let run = Run::open(folder.path(), settings, &Catalogue::default()).unwrap();
    let started = Instant::now();
    let games = run.evolve(&effort, |_| {}).unwrap().games() as f64;
    let speed = games / started.elapsed().as_secs_f64();
    let files = fs::read_dir(folder.path()).unwrap();
    let bytes: u64 = files.map(|file| file.unwrap().metadata().unwrap().len()).sum();
    (speed, bytes as f64 / games)
}

fn main() {
    // The peak is the process's own, so the leaner scheme goes first.
    for scheme in ["pool", "lamarck"] {
        let round = |_| [1, 2].map(|threads| breed(scheme, threads, TIMED_GAMES).0);
        let rounds: Vec<[f64; 2]> = (0..ROUNDS).map(round).collect();
        let [one, two] =
            [0, 1].map(|index| median(rounds.iter().map(|round| round[index]).collect()));
        let ratio = median(rounds.iter().map(|[one, two]| two / one).collect());
        println!("{scheme}: {one:.0} games a second on one thread, {two:.0} on two");
        conclude(&format!("  {ratio:.2} times as many"), "1.8", ratio >= 1.8);

        let ((_, bytes), peak) = (breed(scheme, 2, LONG_GAMES), own_peak_megabytes());
        conclude(&format!("  {bytes:.0} bytes a game"), "under 1000", bytes < 1000.0);
        conclude(&format!("  {peak:.0} MB of memory"), "under 300", peak < 300.0);
    }
}
