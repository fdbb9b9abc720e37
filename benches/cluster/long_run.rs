//! How many cores a long `lamarck` run keeps busy, with its default settings.
//!
//! A copy of the run goes on three times: locally, on real workers that are recorded, and on
//! simulated workers that wait for as long as each recorded game took. All must breed the same.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use broodmate::{Catalogue, Cluster, Effort, Run, Settings};
use broodmate_benches::conclude;
use tempfile::TempDir;

use crate::Worker;
use crate::nats::{Recording, Server, StandIn};

const CORES: usize = 128;
const GAMES: u64 = 3072;
/// The first and the last games are not timed, as fewer are then in play.
const UNTIMED_GAMES: u64 = 512;
/// How many times longer than the recorded games the simulated ones take.
const SLOWDOWNS: [u32; 2] = [1, 16];

/// Breeds on from a copy of `folder`. Returns the champion and the games a second.
fn breed(folder: &Path, server: Option<&Server>) -> (String, f64) {
    let copy = TempDir::new().unwrap();
    fs::copy(folder.join("run.sqlite"), copy.path().join("run.sqlite")).unwrap();
    let run = Run::open(copy.path(), Settings::default(), &Catalogue::default()).unwrap();
    let (first, mut effort) = (run.games(), Effort::default());
    effort.games = Some(first + GAMES);
    effort.cluster = server.map(|server| {
        let mut cluster = Cluster::at(&server.url()).unwrap();
        cluster.replay_share = 1.0 / CORES as f64;
        cluster
    });
    let mut times = Vec::new();
    let timed = first + UNTIMED_GAMES..=first + GAMES - UNTIMED_GAMES;
    let on_step = |run: &Run| times.extend(timed.contains(&run.games()).then(Instant::now));
    let champion = run.evolve(&effort, on_step).unwrap().champion();
    let seconds = (times[times.len() - 1] - times[0]).as_secs_f64();
    (champion.text().to_string(), (GAMES - 2 * UNTIMED_GAMES) as f64 / seconds)
}

fn simulate(folder: &Path, recording: &Recording, slowdown: u32) -> (String, f64) {
    let (server, is_over) = (Server::start(""), AtomicBool::new(false));
    thread::scope(|scope| {
        for number in 0..CORES {
            let mut stand_in =
                StandIn::new(&server, recording, &format!("rack {}", number / 16), 1);
            let is_over = &is_over;
            scope.spawn(move || {
                stand_in.join().unwrap();
                while !is_over.load(Ordering::Relaxed) {
                    let Some(batch) = stand_in.pull() else { continue };
                    let took = batch.numbers.iter().map(|number| recording.games[number].0);
                    thread::sleep(slowdown * took.sum::<Duration>());
                    stand_in.report(&batch);
                }
            });
        }
        let bred = breed(folder, Some(&server));
        is_over.store(true, Ordering::Relaxed);
        bred
    })
}

pub fn print() {
    let folder = env::var_os("BROODMATE_RUN").expect("BROODMATE_RUN names a run's folder");
    let folder = Path::new(&folder);
    let (local, _) = breed(folder, None);
    let recording = {
        let server = Server::start("");
        let _worker = Worker::start(&server);
        thread::scope(|scope| {
            Recording::of(&server, || scope.spawn(|| breed(folder, Some(&server)))).0
        })
    };
    let playing: Duration = recording.games.values().map(|&(took, _)| took).sum();
    for slowdown in SLOWDOWNS {
        let (champion, rate) = simulate(folder, &recording, slowdown);
        assert!(champion == local, "the cluster bred another champion");
        let game = (slowdown * playing).as_secs_f64() / recording.games.len() as f64;
        let (millis, busy) = (1000.0 * game, rate * game);
        let figure =
            format!("games of {millis:.0} ms: {rate:.0} a second, {busy:.0} of {CORES} cores busy");
        conclude(&figure, "100", busy >= 100.0);
    }
}
