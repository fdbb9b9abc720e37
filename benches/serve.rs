//! What an open dashboard takes from breeding, and how fast a league plays and answers. Give
//! `dashboard` or `league` to run only that. It needs Linux, and `chromium` on the `PATH`.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
#[cfg(unix)]
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::{Child, Command, ExitCode, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};
use std::{env, fs};

use broodmate_benches::{conclude, engine, median, output, program};
use rusqlite::Connection;
use tempfile::TempDir;

const SETTLING: Duration = Duration::from_secs(15);
const WATCHING: Duration = Duration::from_secs(45);
const PLAYERS: u64 = 45;
const PAPERS_GAMES: u64 = 600_000;

/// A child process, which is killed on drop.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

impl Process {
    fn start(command: &mut Command) -> Self {
        Self(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap())
    }

    /// The processor time of it and of all its descendants, in the kernel's ticks.
    fn ticks(&self) -> f64 {
        let read = |entry: std::io::Result<fs::DirEntry>| {
            let stat = fs::read_to_string(entry.ok()?.path().join("stat")).ok()?;
            let fields: Vec<&str> = stat.rsplit(") ").next()?.split(' ').collect();
            let ticks: f64 = fields[11..15].iter().map(|field| field.parse::<f64>().unwrap()).sum();
            Some((stat.split(' ').next()?.parse().ok()?, (fields[1].parse().ok()?, ticks)))
        };
        let all: BTreeMap<u32, (u32, f64)> =
            fs::read_dir("/proc").unwrap().filter_map(read).collect();
        let line = |id| std::iter::successors(Some(id), |id| all.get(id).map(|process| process.0));
        all.iter()
            .filter(|&(&id, _)| line(id).any(|ancestor| ancestor == self.0.id()))
            .map(|(_, process)| process.1)
            .sum()
    }
}

fn broodmate(folder: &Path, arguments: &str) -> Command {
    let mut command = program();
    command.current_dir(folder).args(arguments.split(' '));
    command
}

/// A server, and its link.
fn serve(folder: &Path, arguments: &str) -> (Process, String) {
    let mut server =
        Process::start(&mut broodmate(folder, &format!("serve --port 0 --threads 2 {arguments}")));
    let link = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
    (server, link)
}

fn get(url: &str) -> String {
    let reply = minreq::get(url).send().unwrap();
    assert_eq!(reply.status_code, 200, "{url}");
    reply.as_str().unwrap().into()
}

/// On two busy cores, what the server and the browser use is what breeding loses. That can be
/// measured far more finely than the difference between two speeds.
fn dashboard(folder: &Path) {
    output(&mut broodmate(folder, "evolve --games 1"));
    let breeder = Process::start(&mut broodmate(folder, "evolve --threads 2 --time 10m"));
    let (server, link) = serve(folder, "run");
    let mut chromium = Command::new(engine("chromium"));
    let flags = "headless disable-gpu disable-quic no-first-run disable-background-networking \
                 disable-component-update disable-sync window-size=1280,900 remote-debugging-port=0";
    chromium.args(flags.split(' ').map(|flag| format!("--{flag}")));
    #[cfg(unix)]
    chromium.args((folder.metadata().unwrap().uid() == 0).then_some("--no-sandbox"));
    let browser = Process::start(
        chromium.arg(format!("--user-data-dir={}/profile", folder.display())).arg(link),
    );

    let [before, after] = [SETTLING, WATCHING].map(|time| {
        sleep(time);
        [&breeder, &server, &browser].map(Process::ticks)
    });
    let used = [0, 1, 2].map(|index| after[index] - before[index]);
    assert!(used[1] > 0.0, "the page is not asking for anything");
    let [_, server, browser] = used.map(|ticks| 100.0 * ticks / used.iter().sum::<f64>());
    let figure = format!(
        "An open dashboard takes {:.1}% of the processor time: the server {server:.1}%, Chromium {browser:.1}%",
        server + browser
    );
    conclude(&figure, "under 5%", server + browser < 5.0);
}

fn league(folder: &Path) {
    // The players are the parents of a run's steps, from blank to strong.
    output(&mut broodmate(folder, &format!("evolve --game virus --games {}", 32 * PLAYERS)));
    let (server, link) = serve(folder, "--league league --game virus --depth 3 --tc 10 --rate 100");
    let run = Connection::open(folder.join("run/run.sqlite")).unwrap();
    for step in 0..PLAYERS {
        let id: u64 = run
            .query_row("SELECT first FROM games WHERE game = ?", [32 * step], |row| row.get(0))
            .unwrap();
        output(&mut broodmate(folder, &format!("submit run#{id} --name step-{step} --to {link}")));
    }
    let games = || {
        let tables: serde_json::Value =
            serde_json::from_str(&get(&format!("{link}api/league"))).unwrap();
        tables["games"].as_f64().unwrap()
    };
    let (before, started) = (games(), Instant::now());
    sleep(WATCHING);
    let speed = (games() - before) / started.elapsed().as_secs_f64();
    let hours = PAPERS_GAMES as f64 / speed / 3600.0;
    conclude(
        &format!("A league plays {speed:.1} games a second: {PAPERS_GAMES} in {hours:.1} hours"),
        "12",
        hours <= 12.0,
    );
    drop(server);

    fill(&Connection::open(folder.join("league/league.sqlite")).unwrap());
    let started = Instant::now();
    let (_server, link) = serve(folder, "--league league");
    println!(
        "With those games repeated to {PAPERS_GAMES}, it starts in {:.1} s; and as it plays:",
        started.elapsed().as_secs_f64()
    );
    for path in [
        "league",
        "league/cross-table",
        "league/games",
        "league/games?player=7",
        "league/games?player=7&opponent=9",
        "api/league/games/300000",
    ] {
        let time = |_| {
            let started = Instant::now();
            get(&format!("{link}{path}"));
            1e3 * started.elapsed().as_secs_f64()
        };
        let millis = median((0..9).map(time).collect());
        conclude(&format!("  /{path} answers in {millis:.0} ms"), "under 200", millis < 200.0);
    }
}

/// Simulates the paper's league by copying the real games to every pair of players in turn.
fn fill(store: &Connection) {
    let script = format!(
        "CREATE TEMP TABLE real AS SELECT * FROM games;
         CREATE TEMP TABLE seats AS SELECT a.player AS a, b.player AS b FROM players a, players b WHERE a.player != b.player;
         CREATE INDEX by_game ON real (game);
         DELETE FROM games;
         WITH RECURSIVE numbers (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM numbers LIMIT {PAPERS_GAMES})
         INSERT INTO games SELECT n, a, b, n / {pairs}, start, moves, winner, margin, reason, flagged, remark, nodes, finished
         FROM numbers CROSS JOIN seats ON seats.rowid = 1 + n % {pairs} CROSS JOIN real ON game = n % (SELECT count(*) FROM real);",
        pairs = PLAYERS * (PLAYERS - 1)
    );
    store.execute_batch(&script).unwrap();
}

fn main() -> ExitCode {
    broodmate_benches::main(|| {
        let wanted: Vec<String> = env::args().skip(1).filter(|word| word != "--bench").collect();
        for (name, benchmark) in [("dashboard", dashboard as fn(&Path)), ("league", league)] {
            if wanted.is_empty() || wanted.iter().any(|argument| argument == name) {
                benchmark(TempDir::new().unwrap().path());
            }
        }
    })
}
