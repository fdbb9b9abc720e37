//! Virus, Ataxx and Othello. Arguments choose among `strength`, `speed` and `branching`; the default
//! is all three, which takes about four minutes.

use std::env;
use std::io::Write;
use std::process::{ExitCode, Stdio};

use broodmate_benches::{champion, conclude, median, output, program};

use broodmate_core::cpu::CpuPath;
use broodmate_core::game::{Game, Record, perft};
use broodmate_core::player::{Baseline, Player, Request};
use broodmate_core::search::{Limits, Memory, Unwatched};
use broodmate_core::stones::{Ataxx, Othello, Virus};
use broodmate_core::{Random, Seed};
use serde_json::Value;
use tempfile::TempDir;

const CHESS_POSITIONS: &str = include_str!("../host/src/cli/bench.epd");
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
            let [score, low, high] =
                ["score", "elo_low", "elo_high"].map(|name| result[name].as_f64().unwrap());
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

/// Where a game stands after four random plies, and the baseline's moves up to `plies`.
fn middlegame<G: Game>(seed: u64, plies: usize) -> G {
    (seed..).step_by(100).find_map(|seed| unless_over(seed, plies)).unwrap()
}

fn unless_over<G: Game>(seed: u64, plies: usize) -> Option<G> {
    let (mut record, mut random) = (Record::new(G::start()), Random::new(Seed(seed)));
    for ply in 0..plies {
        let (request, mut words) =
            (Request::new(&record, Limits::default()), [0; Memory::MIN_WORDS]);
        let mv = match ply {
            ..4 => random.pick(&record.position().legal_moves()).copied(),
            _ => Baseline.choose(&request, Memory::new(&mut words), &mut Unwatched).best,
        };
        record.play(mv?);
    }
    record.verdict().is_none().then_some(*record.position())
}

/// The nodes and the seconds of one search by a game's champion, as its engine reports them.
fn think(game: &str, fen: &str) -> [f64; 2] {
    let mut engine = program();
    engine.arg("engine").arg(champion(game)).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut engine = engine.spawn().unwrap();
    writeln!(engine.stdin.take().unwrap(), "position fen {fen}\ngo nodes {NODES}").unwrap();
    let said = String::from_utf8(engine.wait_with_output().unwrap().stdout).unwrap();
    let last = |name| said.rsplit(name).next().unwrap().split(' ').next().unwrap().parse().unwrap();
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
    for (place, (game, _)) in suites.into_iter().enumerate() {
        let rate = median(rounds.iter().map(|rates| rates[place]).collect());
        let ratio = median(rounds.iter().map(|rates| rates[place] / rates[0]).collect());
        let figure = format!("{game}: {rate:.2} million nodes a second, {ratio:.2} times chess");
        if game == "virus" { conclude(&figure, "1", ratio >= 1.0) } else { println!("{figure}") }
    }
}

/// Alpha-beta on stone difference, which counts the leaves that it scores.
struct AlphaBeta {
    is_ordered: bool,
    leaves: u64,
}

impl AlphaBeta {
    fn score(&mut self, position: &Virus, depth: u8, mut alpha: i32, beta: i32) -> i32 {
        let lead = |position: &Virus| position.material_lead() * position.side_to_move().sign();
        if depth == 0 || position.verdict().is_some() {
            self.leaves += 1;
            return lead(position);
        }
        let mut children: Vec<_> =
            position.legal_moves().iter().map(|&mv| position.play(mv)).collect();
        if self.is_ordered {
            children.sort_by_key(lead);
        }
        for child in &children {
            alpha = alpha.max(-self.score(child, depth - 1, -beta, -alpha));
            if alpha >= beta {
                break;
            }
        }
        alpha
    }

    fn leaves(position: &Virus, depth: u8, is_ordered: bool) -> u64 {
        let mut search = Self { is_ordered, leaves: 0 };
        search.score(position, depth, -i32::MAX, i32::MAX);
        search.leaves
    }
}

/// The base of the least-squares line through the logarithms of the leaves at depths 1 to `deepest`.
fn branching_factor(deepest: u8, leaves: impl Fn(u8) -> u64) -> f64 {
    let offset = |depth: u8| f64::from(depth) - f64::from(deepest + 1) / 2.0;
    let rise: f64 = (1..=deepest).map(|depth| offset(depth) * (leaves(depth) as f64).ln()).sum();
    (rise / (1..=deepest).map(|depth| offset(depth).powi(2)).sum::<f64>()).exp()
}

fn branching() {
    type Leaves = fn(&Virus, u8) -> u64;
    let searches: [(&str, f64, u8, Leaves); 3] = [
        ("minimax", 86.6, 4, |position, depth| perft(position, depth, CpuPath::best())),
        ("alpha-beta", 14.3, 5, |position, depth| AlphaBeta::leaves(position, depth, false)),
        ("ordered alpha-beta", 8.5, 5, |position, depth| AlphaBeta::leaves(position, depth, true)),
    ];
    let positions: Vec<Virus> = (1..=11).map(|seed| middlegame(seed, 40)).collect();
    for (name, papers, deepest, leaves) in searches {
        let factor = |position| branching_factor(deepest, |depth| leaves(position, depth));
        let mut factors: Vec<_> = positions.iter().map(factor).collect();
        factors.sort_by(f64::total_cmp);
        let [least, middle, most] = [0, factors.len() / 2, factors.len() - 1].map(|at| factors[at]);
        println!("{name}: {middle:.1}, from {least:.1} to {most:.1} (the paper: {papers})");
    }
}

fn main() -> ExitCode {
    broodmate_benches::main(|| {
        let chosen: Vec<_> = env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
        for (name, part) in
            [("strength", strength as fn()), ("speed", speed), ("branching", branching)]
        {
            if chosen.is_empty() || chosen.iter().any(|word| word == name) {
                part();
            }
        }
    })
}
