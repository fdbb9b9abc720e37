//! Virus, Ataxx and Othello. An argument chooses `strength` or `speed`; the default is both, which
//! takes about four minutes.

use std::env;
use std::io::Write;
use std::process::{ExitCode, Stdio};

use broodmate_benches::{conclude, linear_genes, median, middlegame, output, program};
use broodmate_core::game::Game;
use broodmate_core::game::stones::{Ataxx, Othello, Virus};
use serde_json::Value;
use tempfile::{NamedTempFile, TempDir};

const CHESS_POSITIONS: &str = include_str!("../host/cli/src/bench.epd");
const ROUNDS: usize = 5;
const NODES: u64 = 200_000;

/// A minute of breeding from blank on two threads, and then matches.
fn strength() {
    for game in ["virus", "ataxx", "othello"] {
        let folder = TempDir::new().unwrap();
        let run = |arguments: &str| {
            let arguments = arguments.split(' ').chain(["--threads", "2", "--game", game]);
            output(program().current_dir(folder.path()).args(arguments))
        };
        println!("{game}: {}", run("evolve --seed 1 --time 60s").lines().next().unwrap());
        for (players, games) in [("run greedy", 200), ("run baseline", 100)] {
            let played = run(&format!("match {players} --nodes 1000 --games {games} --json"));
            let result: Value = serde_json::from_str(&played).unwrap();
            let (score, [low, _, high]) =
                (result["score"].as_f64().unwrap(), broodmate_benches::elo(&result));
            let [wins, draws, losses] = ["wins", "draws", "losses"].map(|name| &result[name]);
            let figure = format!(
                "  {players}: +{wins} ={draws} -{losses}, {:.1}%, Elo [{low:+.0}, {high:+.0}]",
                100.0 * score
            );
            match (game, players) {
                ("virus", "run greedy") => conclude(&figure, "90%", score >= 0.9),
                _ => println!("{figure}"),
            }
        }
    }
}

/// The nodes and the seconds of one search by the linear genes of a game's champion, as its engine
/// reports them.
fn think(game: &str, fen: &str) -> [f64; 2] {
    let mut genome = NamedTempFile::new().unwrap();
    genome.write_all(linear_genes(game).as_bytes()).unwrap();
    let mut engine = program();
    engine.arg("engine").arg(genome.path()).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut engine = engine.spawn().unwrap();
    writeln!(engine.stdin.take().unwrap(), "position fen {fen}\ngo nodes {NODES}").unwrap();
    let stdout = String::from_utf8(engine.wait_with_output().unwrap().stdout).unwrap();
    let last =
        |name| stdout.rsplit(name).next().unwrap().split(' ').next().unwrap().parse().unwrap();
    let [nodes, rate]: [f64; 2] = [" nodes ", " nps "].map(last);
    [nodes, nodes / rate]
}

fn middlegames<G: Game>() -> (&'static str, Vec<String>) {
    let fen = |number| middlegame::<G>(number, 3 * number as usize + 4).to_string();
    (G::NAME, (1..=12).map(fen).collect())
}

fn speed() {
    let fens = CHESS_POSITIONS.lines().filter(|line| !line.starts_with('#'));
    let chess = ("chess", fens.map(String::from).collect());
    let suites = [chess, middlegames::<Virus>(), middlegames::<Ataxx>(), middlegames::<Othello>()];
    let millions = |(game, fens): &(&str, Vec<String>)| {
        let searches = fens.iter().map(|fen| think(game, fen));
        let [nodes, seconds] =
            searches.fold([0.0; 2], |sum, one| [sum[0] + one[0], sum[1] + one[1]]);
        nodes / seconds / 1e6
    };
    let rounds: Vec<_> = (0..ROUNDS).map(|_| suites.each_ref().map(millions)).collect();
    for (index, (game, _)) in suites.into_iter().enumerate() {
        let rate = median(rounds.iter().map(|rates| rates[index]).collect());
        let ratio = median(rounds.iter().map(|rates| rates[index] / rates[0]).collect());
        let figure = format!("{game}: {rate:.2} million nodes a second, {ratio:.2} times chess");
        if game == "virus" { conclude(&figure, "1", ratio >= 1.0) } else { println!("{figure}") }
    }
}

fn main() -> ExitCode {
    broodmate_benches::main(|| {
        let chosen: Vec<_> = env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
        for (name, part) in [("strength", strength as fn()), ("speed", speed)] {
            if chosen.is_empty() || chosen.iter().any(|word| word == name) {
                part();
            }
        }
    })
}
