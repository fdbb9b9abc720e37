//! What the tests share: running the program, and making positions and players.

use std::io::{BufRead, BufReader, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use broodmate::{Catalogue, Individual, SharedPlayer};
use broodmate_core::game::chess::Chess;
use broodmate_core::game::{Game, Record};
use broodmate_core::search::{Choice, Limits, Memory, NoMonitor, Request};
use broodmate_core::{Random, Seed};
use tempfile::TempDir;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_broodmate-under-test");

/// Settings for very short games, where their quality does not matter.
pub const QUICK: &str = "--set 'game time = 0.0001' --set 'time per move = 0.000003'";

/// A timeout that only a hung program reaches; no test measures speed.
const PATIENCE: Duration = Duration::from_secs(60);

/// An empty folder to run the program in.
pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The program with `arguments`, which are split at spaces outside single quotes.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(PROGRAM);
        for (place, part) in arguments.split('\'').enumerate() {
            match place % 2 {
                0 => command.args(part.split_whitespace()),
                _ => command.arg(part),
            };
        }
        command.current_dir(self.0.path());
        command
    }

    /// Runs a command that must succeed, and returns its standard output.
    pub fn run(&self, arguments: &str) -> String {
        self.run_with(arguments, "")
    }

    /// Runs a command that must succeed with `input` on standard input, and returns its standard
    /// output.
    pub fn run_with(&self, arguments: &str, input: &str) -> String {
        let mut typed = tempfile::tempfile().unwrap();
        typed.write_all(input.as_bytes()).and_then(|()| typed.rewind()).unwrap();
        let output = self.command(arguments).stdin(typed).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "{arguments}: {message}");
        String::from_utf8(output.stdout).unwrap()
    }

    /// Runs a command that must succeed, and returns its standard error.
    pub fn notes(&self, arguments: &str) -> String {
        let output = self.command(arguments).output().unwrap();
        let notes = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success(), "{arguments}: {notes}");
        notes
    }

    /// Everything that can be exported from a run, without timestamps.
    pub fn history(&self, run: &str) -> Vec<String> {
        let parts = ["pgn", "csv", "pool", "champion"]
            .map(|part| self.run(&format!("export {run} --{part}")));
        assert_eq!(parts[3], self.read(&format!("{run}/champion.txt")));
        let timeless = |line: &&str| !line.starts_with("[Date ") && !line.starts_with("[Time ");
        parts.iter().flat_map(|part| part.lines().filter(timeless).map(String::from)).collect()
    }

    /// The names of the files in the folder.
    pub fn files(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
    }

    pub fn json(&self, arguments: &str) -> serde_json::Value {
        serde_json::from_str(&self.run(&format!("{arguments} --json"))).unwrap()
    }

    /// Runs a command that must exit with `status`, with each of `parts` in its message.
    #[track_caller]
    pub fn refuses(&self, arguments: &str, status: i32, parts: &[&str]) {
        let output = self.command(arguments).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(status), "{arguments}: {message}");
        assert!(parts.iter().all(|part| message.contains(part)), "{arguments}: {message}");
        assert!(output.stdout.is_empty(), "{arguments} wrote a result");
    }

    /// Starts a command in the background.
    pub fn start(&self, arguments: &str) -> Running {
        let mut command = self.command(arguments);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().unwrap();
        let (output, (sender, lines)) = (BufReader::new(child.stdout.take().unwrap()), channel());
        thread::spawn(move || {
            output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Running { child, lines }
    }
}

/// A program in the background, which is killed when this is dropped.
pub struct Running {
    pub child: Child,
    lines: Receiver<String>,
}

impl Running {
    pub fn send(&mut self, lines: impl AsRef<[u8]>) {
        self.child.stdin.as_mut().unwrap().write_all(&[lines.as_ref(), b"\n"].concat()).unwrap();
    }

    /// The lines up to and including the first that starts with `start`.
    pub fn until(&mut self, start: &str) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        while !lines.last().is_some_and(|line| line.starts_with(start)) {
            let line = self.lines.recv_timeout(PATIENCE);
            lines
                .push(line.unwrap_or_else(|error| panic!("no `{start}` after {lines:?}: {error}")));
        }
        lines
    }

    /// Waits for the program to end by itself, and says whether it succeeded.
    pub fn succeeds(mut self) -> bool {
        wait_until(|| self.child.try_wait().unwrap().is_some());
        self.child.wait().unwrap().success()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[track_caller]
pub fn wait_until(mut condition: impl FnMut() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < PATIENCE, "waited in vain");
        thread::sleep(Duration::from_millis(10));
    }
}

/// `text` with the commands in it quoted as on Unix. On Windows the program writes double quotes.
pub fn single_quoted(text: &str) -> String {
    if cfg!(windows) { text.replace('"', "'") } else { text.into() }
}

/// The content of a file of reference data.
pub fn reference(name: &str) -> String {
    let folder = env::var_os("BROODMATE_DATA").expect("BROODMATE_DATA names the reference data");
    let path = Path::new(&folder).join(name);
    fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

pub fn champion() -> Individual {
    Individual::load("champion", &Catalogue::default()).unwrap()
}

pub fn position(fen: &str) -> Chess {
    fen.parse().unwrap_or_else(|error| panic!("{fen}: {error}"))
}

/// Searches a position with 1 MiB of cleared memory.
pub fn search(player: &SharedPlayer<Chess>, position: Chess, limits: Limits) -> Choice {
    let record = Record::new(position);
    player.choose(
        &Request::new(&record, limits),
        Memory::new(&mut vec![0; 1 << 17]),
        &mut NoMonitor,
    )
}

/// The positions of a random game, except one in which the game is over.
pub fn random_game(seed: u64) -> impl Iterator<Item = Chess> {
    let mut random = Random::new(Seed(seed));
    let next =
        move |position: &Chess| random.pick(&position.legal_moves()).map(|&mv| position.play(mv));
    std::iter::successors(Some(Chess::start()), next)
        .take_while(|position| position.verdict().is_none())
}
