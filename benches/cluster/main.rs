//! What a cluster costs, with its server, its coordinator and its workers all on this machine.
//!
//! Name any of `workers`, `intake` and `scaling` to run only those. The last two first record real
//! runs, which takes minutes; `BROODMATE_RECORDINGS` may name a folder to keep them in, and `record`
//! only fills it. `long-run` runs only if it is named, and needs `BROODMATE_RUN` to name the folder of
//! a default chess run of 250,000 games or more. Processor times are read from `/proc`, so this needs Linux.

mod long_run;
#[expect(dead_code, reason = "the tests use the rest")]
mod nats;
mod replay;
mod scaling;

use std::env;
use std::process::{Child, ExitCode, Stdio};
use std::time::Instant;

use broodmate_benches::{conclude, median, program};
use tempfile::TempDir;

use nats::{Peer, Server};
use replay::{ES, FFA, Replay};

const ROUNDS: usize = 5;
const TIMED_GAMES: u64 = 640;
/// A whole number of steps of most schemes.
const ONE_THREAD_GAMES: u64 = 288;

/// A real worker on one thread, which is killed on drop.
struct Worker(Child);

impl Worker {
    fn start(server: &Server) -> Self {
        let (mut spy, mut command) = (Peer::listening(server, &["broodmate.hello"]), program());
        let name = format!("{:?}", Instant::now()).replace(|c: char| !c.is_ascii_digit(), "");
        command.args(["worker", "--threads", "1", "--name", &name, "--nats", &server.url()]);
        let worker = Self(command.stderr(Stdio::null()).spawn().unwrap());
        while !String::from_utf8_lossy(&spy.receive().payload).contains(&name) {}
        worker
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// The games a second of a whole `evolve` command with default settings.
fn rate(scheme: &str, games: u64, arguments: [&str; 2]) -> f64 {
    let (folder, mut command, started) = (TempDir::new().unwrap(), program(), Instant::now());
    command.args(["evolve", "--scheme", scheme, "--games", &games.to_string()]).args(arguments);
    let output = command.current_dir(folder.path()).output().unwrap();
    let (seconds, summary) =
        (started.elapsed().as_secs_f64(), String::from_utf8(output.stdout).unwrap());
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    summary.split(' ').next().and_then(|games| games.parse::<f64>().ok()).unwrap() / seconds
}

fn one_thread_rate(scheme: &str) -> f64 {
    rate(scheme, ONE_THREAD_GAMES, ["--threads", "1"])
}

/// The medians of two interleaved measurements, and of the second's ratio to the first.
fn compare(mut round: impl FnMut() -> [f64; 2]) -> [f64; 3] {
    let rounds = Vec::from_iter((0..ROUNDS).map(|_| round()).map(|[a, b]| [a, b, b / a]));
    [0, 1, 2].map(|index| median(rounds.iter().map(|round| round[index]).collect()))
}

fn workers() {
    let server = Server::start("");
    let (_workers, url) = ([Worker::start(&server), Worker::start(&server)], server.url());
    for scheme in ["lamarck", "pool"] {
        let executors = [["--threads", "2"], ["--nats", &url]];
        let [local, remote, ratio] =
            compare(|| executors.map(|executor| rate(scheme, TIMED_GAMES, executor)));
        println!("{scheme}: {local:.0} games a second on two threads, {remote:.0} on two workers");
        conclude(&format!("  {:.0}%", 100.0 * ratio), "85%", ratio >= 0.85);
    }
}

fn intake() {
    for case in [ES, FFA] {
        let replay = Replay::of(case);
        let [one, intake, ratio] = compare(|| [one_thread_rate(case.scheme), replay.run().rate]);
        println!(
            "{}: one thread plays {one:.0} games a second; a coordinator takes in {intake:.0} from \
             stand-in workers, which replay a recorded true run",
            case.scheme
        );
        conclude(&format!("  {ratio:.0} times as many"), "100", ratio >= 100.0);
    }
}

fn main() -> ExitCode {
    broodmate_benches::main(|| {
        let named = Vec::from_iter(env::args().skip(1).filter(|word| !word.starts_with('-')));
        let parts: [(&str, fn()); 3] =
            [("workers", workers), ("intake", intake), ("scaling", scaling::print)];
        for (name, part) in parts {
            if named.is_empty() || named.iter().any(|word| word == name) {
                part();
            }
        }
        if named.iter().any(|word| word == "long-run") {
            long_run::print();
        }
        if named.iter().any(|word| word == "record") {
            replay::CASES.iter().for_each(|&case| drop(Replay::of(case)));
        }
    })
}
