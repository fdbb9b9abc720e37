//! `book` and `rate` on 180,000 games, beside `pgn-extract` reading the same file. Each uses one
//! thread. Processor time and memory are read from `/proc`, so this needs Linux.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::{Command, ExitCode};

use broodmate_benches::{conclude, engine, median, output, program};
use broodmate_core::{Random, Seed};
use shakmaty::Position;
use shakmaty::san::SanPlus;
use tempfile::TempDir;

const GAMES: usize = 180_000;
const PLAYERS: usize = 5000;
const ROUNDS: usize = 3;
/// Names the file in which the program leaves its `/proc` status as it ends.
const STATUS_FILE: &str = "BROODMATE_BENCH_STATUS";

/// Random games of 40 to 120 plies. They diverge at once, which makes the largest possible book.
fn write_games(path: &Path) -> std::io::Result<()> {
    let (mut out, mut random) = (BufWriter::new(File::create(path)?), Random::new(Seed(1)));
    for round in 1..=GAMES {
        let (mut position, mut text) = (shakmaty::Chess::new(), String::new());
        for ply in 0..40 + random.below(81) {
            let Some(&mv) = random.pick(&position.legal_moves()) else { break };
            if ply % 2 == 0 {
                text += &format!("{}{}. ", if ply % 10 == 0 { "\n" } else { "" }, ply / 2 + 1);
            }
            text += &format!("{} ", SanPlus::from_move_and_play_unchecked(&mut position, mv));
        }
        let result = match position.is_game_over() {
            true => position.outcome().to_string(),
            false => ["1-0", "1/2-1/2", "0-1"][random.below(3)].into(),
        };
        let white = random.below(PLAYERS);
        let black = (white + 1 + random.below(PLAYERS - 1)) % PLAYERS;
        writeln!(out, "[Event \"Benchmark\"]\n[Site \"?\"]\n[Date \"2000.01.01\"]")?;
        writeln!(out, "[Round \"{round}\"]\n[White \"P{white}\"]\n[Black \"P{black}\"]")?;
        writeln!(out, "[Result \"{result}\"]\n{text}{result}\n")?;
    }
    out.flush()
}

/// The processor seconds of all finished children: fields 16 and 17 of `stat`, in hundredths.
fn seconds_of_children() -> f64 {
    let stat = fs::read_to_string("/proc/self/stat").unwrap();
    let from_the_third = stat.rsplit_once(')').unwrap().1.split_whitespace();
    from_the_third.skip(13).take(2).map(|ticks| ticks.parse::<f64>().unwrap() / 100.0).sum()
}

/// The processor seconds that a command takes, and its output.
fn timed(command: &mut Command, folder: &Path) -> (f64, String) {
    let before = seconds_of_children();
    let text = output(command.current_dir(folder));
    (seconds_of_children() - before, text)
}

/// The seconds and the peak megabytes of one of our commands, whose output must have `proof`.
fn measure(arguments: &str, proof: &str, folder: &Path) -> [f64; 2] {
    let status = folder.join("status");
    let (seconds, text) =
        timed(program().args(arguments.split(' ')).env(STATUS_FILE, &status), folder);
    assert!(text.contains(proof), "`{arguments}` did not count every game");
    let status = fs::read_to_string(status).unwrap();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
    [seconds, peak.trim().trim_end_matches(" kB").parse::<f64>().unwrap() * 1024.0 / 1e6]
}

fn benchmark() {
    let (peer, scratch) = (engine("pgn-extract"), TempDir::new().unwrap());
    let (folder, games) = (scratch.path(), scratch.path().join("games.pgn"));
    write_games(&games).unwrap();
    println!("{GAMES} games, {} MB", fs::metadata(&games).unwrap().len() / 1_000_000);

    let round = |_| {
        // With -r it checks every move and writes nothing, which is the least work it can do.
        let (peer, _) =
            timed(Command::new(&peer).args(["-r", "-s", "--quiet", "games.pgn"]), folder);
        let book = measure("book games.pgn", &format!("from {GAMES} games"), folder);
        (peer, [book, measure("rate games.pgn", &format!("{GAMES} games;"), folder)])
    };
    let rounds: Vec<(f64, [[f64; 2]; 2])> = (0..ROUNDS).map(round).collect();
    println!("pgn-extract: {:.1} s", median(rounds.iter().map(|round| round.0).collect()));
    for (index, name) in ["book", "rate"].into_iter().enumerate() {
        let [seconds, peak] = [0, 1]
            .map(|figure| median(rounds.iter().map(|round| round.1[index][figure]).collect()));
        conclude(&format!("{name}: {seconds:.1} s, {peak:.0} MB"), "under 300 MB", peak < 300.0);
    }
    let ratio = median(rounds.iter().map(|(peer, [book, _])| peer / book[0]).collect());
    conclude(&format!("book is {ratio:.2} times as fast as pgn-extract"), "over 1", ratio > 1.0);

    let [seconds, peak] =
        measure("book games.pgn --depth 200", &format!("from {GAMES} games"), folder);
    conclude(
        &format!("a book of every ply: {seconds:.1} s, {peak:.0} MB"),
        "under 300 MB",
        peak < 300.0,
    );
}

fn main() -> ExitCode {
    let status = broodmate_benches::main(benchmark);
    if let Some(path) = std::env::var_os(STATUS_FILE) {
        fs::write(path, fs::read("/proc/self/status").unwrap()).unwrap();
    }
    status
}
