//! Runs, matches and leagues on a cluster. Each test starts a `nats-server` of its own on loopback.

mod access;
mod faults;
#[path = "../../../benches/cluster/nats/mod.rs"]
mod nats;
mod serving;
mod trust;

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::OnceLock;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::support::{Sandbox, wait_until};
use nats::{Peer, Recording, Server, StandIn};

/// The standard run: six steps of `lamarck`, two of which are in play at a time.
const RUN: &str = "--games 96 --set 'pairs per step = 8'";
/// One game that is still going when its test ends.
const ENDLESS: &str = "match champion champion --nodes 1000000000 --games 2 --hash 1";

/// A server, and a folder to run programs in.
struct Site {
    server: Server,
    sandbox: Sandbox,
}

impl Site {
    fn new() -> Self {
        Self::around(Server::start(""))
    }

    fn around(server: Server) -> Self {
        Self { server, sandbox: Sandbox::new() }
    }

    fn command(&self, arguments: &str) -> Command {
        self.sandbox.command(&format!("{arguments} --nats {}", self.server.url()))
    }

    fn start(&self, arguments: &str) -> Process {
        Process::start(self.command(arguments))
    }

    fn worker(&self, name: &str) -> Process {
        self.start(&format!("worker --threads 1 --name {name}"))
    }

    /// Starts the standard run, [`RUN`].
    fn evolve(&self, more: &str) -> Process {
        self.start(&format!("evolve {RUN} {more}"))
    }

    /// A simulated worker that has joined the standard run.
    fn stand_in(&self, name: &str) -> StandIn<'static> {
        let mut stand_in = StandIn::new(&self.server, &truth().recording, name, 1);
        stand_in.join().unwrap();
        stand_in
    }

    /// Waits for the standard run, and checks that it equals a local run and leaves no NATS stream.
    #[track_caller]
    fn ends_truly(&self, run: &mut Process) {
        run.succeeds();
        assert!(contents(&self.sandbox, "run") == truth().contents, "{}", run.log());
        assert_eq!(self.streams(), 0);
    }

    fn streams(&self) -> u64 {
        let mut peer = Peer::listening(&self.server, &["inbox"]);
        peer.send("$JS.API.STREAM.NAMES", "inbox", b"");
        serde_json::from_slice::<Value>(&peer.receive().payload).unwrap()["total"].as_u64().unwrap()
    }

    /// Each worker of the standard run: its name, its games and whether it is banned.
    fn credits(&self) -> Vec<(String, u64, bool)> {
        let store = rusqlite::Connection::open(self.sandbox.path("run/run.sqlite")).unwrap();
        let mut query =
            store.prepare("SELECT name, games, caught NOTNULL FROM workers ORDER BY name").unwrap();
        query.query_map([], |row| row.try_into()).unwrap().map(Result::unwrap).collect()
    }
}

/// The standard run's store when bred on one machine, and a recording of an honest worker's
/// reports.
struct Truth {
    contents: Vec<String>,
    recording: Recording,
}

fn truth() -> &'static Truth {
    static TRUTH: OnceLock<Truth> = OnceLock::new();
    TRUTH.get_or_init(|| {
        let site = Site::new();
        site.sandbox.run(&format!("evolve {RUN} --out local"));
        let (recording, _) = Recording::of(&site.server, || (site.worker("true"), site.evolve("")));
        Truth { contents: contents(&site.sandbox, "local"), recording }
    })
}

/// Everything in a run's store except times and workers.
fn contents(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    let store = rusqlite::Connection::open(sandbox.path(folder).join("run.sqlite")).unwrap();
    let steps = "(SELECT step, games, champion, summary, gauge FROM steps)";
    let mut rows = Vec::new();
    for table in ["settings", "checkpoint", "living", steps, "games", "recipes", "copies"] {
        let mut query = store.prepare(&format!("SELECT * FROM {table}")).unwrap();
        let columns = query.column_count();
        let text = |row: &rusqlite::Row<'_>| {
            Ok(format!("{:?}", Vec::from_iter((0..columns).map(|column| row.get_ref(column)))))
        };
        rows.extend(query.query_map([], text).unwrap().map(Result::unwrap));
    }
    rows
}

/// A program in the background, with all that it writes. It is killed when this is dropped.
struct Process {
    child: Child,
    log: PathBuf,
    _folder: Sandbox,
}

impl Process {
    fn start(mut command: Command) -> Self {
        let _folder = Sandbox::new();
        let log = _folder.path("log");
        let file = File::create(&log).unwrap();
        command.stdin(Stdio::null()).stdout(file.try_clone().unwrap()).stderr(file);
        Self { child: command.spawn().unwrap(), log, _folder }
    }

    fn log(&self) -> String {
        fs::read_to_string(&self.log).unwrap()
    }

    /// Waits until its output contains `words`.
    #[track_caller]
    fn says(&self, words: &str) {
        wait_until(|| self.log().contains(words));
    }

    fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    fn is_over(&mut self) -> bool {
        self.child.try_wait().unwrap().is_some()
    }

    #[track_caller]
    fn succeeds(&mut self) {
        wait_until(|| self.is_over());
        assert!(self.child.wait().unwrap().success(), "{}", self.log());
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
        if std::thread::panicking() {
            eprintln!("--- a process wrote:\n{}", self.log());
        }
    }
}

/// Has a simulated worker report honest results until the run is over.
fn serve(stand_in: &mut StandIn<'_>, run: &mut Process) {
    wait_until(|| {
        while let Some(batch) = stand_in.pull() {
            stand_in.report(&batch);
        }
        run.is_over()
    });
}
