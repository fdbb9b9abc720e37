//! Measures a real coordinator with mock workers, which answer faster than this machine could play.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;
use std::{env, fs, thread};

use broodmate::{Catalogue, Cluster, Effort, Run, Settings};
use tempfile::TempDir;

use crate::Worker;
use crate::nats::{Recording, Server, StandIn};

/// Together the mock workers claim 1,024 cores.
const STAND_INS: usize = 16;
const THREADS_EACH: usize = 64;
/// What `docs/cluster.md` advises for a cluster of that size.
const REPLAY_SHARE: f64 = 0.001;

/// A run with steps that are large enough for many cores.
#[derive(Clone, Copy)]
pub struct Case {
    pub name: &'static str,
    pub scheme: &'static str,
    settings: &'static [(&'static str, u32)],
    games: u64,
    /// Whether a step plays while the last is bred.
    pub has_lag: bool,
}

const fn case(scheme: &'static str, settings: &'static [(&'static str, u32)], games: u64) -> Case {
    Case { name: scheme, scheme, settings, games, has_lag: false }
}

const PAIRS: (&str, u32) = ("pairs per step", 1024);
const LAMARCK: Case = Case { has_lag: true, ..case("lamarck", &[PAIRS], 4096) };
pub const ES: Case = Case { has_lag: true, ..case("es", &[PAIRS], 12_288) };
pub const FFA: Case = case("ffa", &[("population", 256), ("matchups", 16)], 8192);
pub const CASES: &[Case] = &[
    LAMARCK,
    Case { name: "lamarck, reuse 1", settings: &[PAIRS, ("position reuse", 1)], ..LAMARCK },
    ES,
    FFA,
    case("rps", &[("population", 85), ("matchups", 16)], 4080),
    case("elitist", &[("population", 256), ("games each", 32)], 4096),
    case("crowding", &[("population", 128), ("games each", 32)], 4096),
    case("pool", &[("gene pool population", 1000), ("gene pool count", 4)], 4000),
    case("eigenrank", &[("population", 256), ("opponents", 16)], 4096),
];

/// What a run cost its coordinator.
pub struct Costs {
    /// Games a second, from connecting to the last commit.
    pub rate: f64,
    pub step_games: f64,
    /// Processor seconds for each game, on the thread that breeds and stores.
    pub breeding: f64,
    /// Processor seconds for each game, on the thread that sends jobs and checks results.
    pub dispatching: f64,
    champion: String,
}

/// A real run's results, and the champion that they bred.
pub struct Replay {
    case: Case,
    pub recording: Recording,
    champion: String,
}

impl Replay {
    pub fn of(case: Case) -> Self {
        let file =
            env::var_os("BROODMATE_RECORDINGS").map(|folder| PathBuf::from(folder).join(case.name));
        let kept = file.as_ref().and_then(|file| postcard::from_bytes(&fs::read(file).ok()?).ok());
        let (recording, champion) = kept.unwrap_or_else(|| {
            let recorded = record(case);
            file.inspect(|file| fs::write(file, postcard::to_stdvec(&recorded).unwrap()).unwrap());
            recorded
        });
        Self { case, recording, champion }
    }

    /// Breeds the run again, with stand-ins for its workers.
    pub fn run(&self) -> Costs {
        let (server, is_over) = (Server::start(""), AtomicBool::new(false));
        let costs = thread::scope(|scope| {
            for number in 0..STAND_INS {
                let (name, is_over) = (format!("stand-in {number}"), &is_over);
                let mut stand_in = StandIn::new(&server, &self.recording, &name, THREADS_EACH);
                scope.spawn(move || {
                    stand_in.join().unwrap();
                    while !is_over.load(Ordering::Relaxed) {
                        stand_in.pull().inspect(|batch| stand_in.report(batch));
                    }
                });
            }
            let costs = breed(self.case, &server);
            is_over.store(true, Ordering::Relaxed);
            costs
        });
        assert!(costs.champion == self.champion, "the replay bred another champion");
        costs
    }
}

fn record(case: Case) -> (Recording, String) {
    let server = Server::start("");
    let _workers = [Worker::start(&server), Worker::start(&server)];
    thread::scope(|scope| {
        let (recording, run) = Recording::of(&server, || scope.spawn(|| breed(case, &server)));
        (recording, run.join().unwrap().champion)
    })
}

fn breed(case: Case, server: &Server) -> Costs {
    let (folder, mut settings) = (TempDir::new().unwrap(), Settings::default());
    settings.set("scheme", case.scheme);
    for (name, value) in case.settings {
        settings.set(name, value);
    }
    let (mut cluster, mut effort) = (Cluster::at(&server.url()).unwrap(), Effort::default());
    cluster.replay_share = REPLAY_SHARE;
    cluster.log_to(|line| assert!(!line.contains("banned"), "is the recording stale? {line}"));
    (effort.games, effort.cluster) = (Some(case.games), Some(cluster));
    let run = Run::open(folder.path(), settings, &Catalogue::default()).unwrap();

    let own_time = || thread_seconds("/proc/thread-self".as_ref());
    let (started, before, mut steps, mut dispatching) = (Instant::now(), own_time(), 0.0, 0.0);
    let run = run
        .evolve(&effort, |_| (steps, dispatching) = (steps + 1.0, dispatcher_seconds()))
        .unwrap();
    let games = run.games() as f64;
    Costs {
        rate: games / started.elapsed().as_secs_f64(),
        step_games: games / steps,
        breeding: (own_time() - before) / games,
        dispatching: dispatching / games,
        champion: run.champion().text().to_string(),
    }
}

fn dispatcher_seconds() -> f64 {
    let mut threads = fs::read_dir("/proc/self/task").unwrap().map(|entry| entry.unwrap().path());
    let is_it = |path: &PathBuf| {
        fs::read_to_string(path.join("comm")).is_ok_and(|name| name == "dispatcher\n")
    };
    thread_seconds(&threads.find(is_it).expect("the coordinator names its thread"))
}

fn thread_seconds(thread: &Path) -> f64 {
    let times = fs::read_to_string(thread.join("schedstat")).expect("this is Linux");
    times.split(' ').next().and_then(|nanos| nanos.parse::<f64>().ok()).unwrap() / 1e9
}
