//! Virus, Ataxx and Othello. Name any of `speed`, `bred` and `shipped`, and any of the games, to run
//! only those. `games=N` and `clock=3+0.03` replace the defaults.
//!
//! `bred` and `shipped` play the champions of the last release, whose program `BROODMATE_RELEASE`
//! names. They take some hours, during which the machine should do nothing else. Their work is kept
//! in `target/stones`, so they resume; delete that to start afresh.

use std::collections::BTreeSet;
use std::io::Write;
use std::process::{ExitCode, Stdio};
use std::{env, fs};

use broodmate::{Catalogue, Individual};
use broodmate_benches::{
    Contest, argument, champion, conclude, is_chosen, linear_genes, median, middlegame, output,
    program, release, root,
};
use broodmate_core::game::stones::{Ataxx, Othello, Virus};
use broodmate_core::game::{Game, Record};
use broodmate_core::search::{Limits, Memory, NoMonitor, Request};
use broodmate_core::{Random, Seed};
use tempfile::NamedTempFile;

const CHESS_POSITIONS: &str = include_str!("../host/cli/src/bench.epd");
const ROUNDS: usize = 5;
const NODES: u64 = 200_000;

const PARTS: [&str; 3] = ["speed", "bred", "shipped"];
const GAMES: [&str; 3] = [Virus::NAME, Ataxx::NAME, Othello::NAME];
const OPENINGS: usize = 500;
/// The largest score of a balanced opening: an expected result of 58%.
const BALANCE: i16 = 150;

/// Positions after eight random plies that the shipped champion finds level, at 5,000 nodes.
fn balanced_openings<G: Game>() -> String {
    let judge = Individual::load(&champion(G::NAME), &Catalogue::default()).unwrap();
    let (judge, mut random) = (judge.player::<G>().unwrap(), Random::new(Seed(1)));
    let mut candidate = || {
        let mut record = Record::new(G::start());
        for _ in 0..8 {
            record.play(*random.pick(&record.position().legal_moves())?);
        }
        let request = Request::new(&record, Limits::nodes(5000));
        let score = judge.choose(&request, Memory::new(&mut [0; 4096]), &mut NoMonitor).score?;
        (score.to_bits().abs() <= BALANCE).then(|| format!("{}\n", record.position()))
    };
    let mut seen = BTreeSet::new();
    let openings = std::iter::repeat_with(&mut candidate).flatten();
    openings.filter(|opening| seen.insert(opening.clone())).take(OPENINGS).collect()
}

/// Plays ten minutes of breeding from blank, and then the shipped champion, against the release's.
fn strength<G: Game>(targets: [f64; 2]) {
    let (game, folder) = (G::NAME, root().join("target/stones").join(G::NAME));
    let clock = argument("clock").unwrap_or_else(|| String::from("3+0.03"));
    for (part, target) in PARTS[1..].iter().zip(targets) {
        if !is_chosen(part, &PARTS) || !is_chosen(game, &GAMES) {
            continue;
        }
        fs::create_dir_all(&folder).unwrap();
        if !folder.join("openings.epd").exists() {
            fs::write(folder.join("openings.epd"), balanced_openings::<G>()).unwrap();
        }
        if *part == "bred" && !folder.join("bred.txt").exists() {
            let arguments = format!("evolve --game {game} --seed 22 --threads 2 --time 10m");
            output(program().current_dir(&folder).args(arguments.split(' ')));
            fs::copy(folder.join("run/champion.txt"), folder.join("bred.txt")).unwrap();
        }
        let genome = if *part == "bred" { "bred.txt".into() } else { champion(game) };
        let players = [
            format!("uai:'{}' engine '{genome}'", env::current_exe().unwrap().display()),
            format!("uai:'{}' engine --game {game}", release().display()),
        ];
        let flags = format!(
            "--game {game} --tc {clock} --games {} --openings openings.epd --threads 2 --out {part}-at-{clock}",
            argument("games").unwrap_or(600)
        );
        let contest = Contest::play(&folder, [&players[0], &players[1]], &flags);
        let figure = format!("{game}, {part}: {contest}");
        conclude(&figure, &format!("{target:+}"), contest.elo()[1] >= target);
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
        if is_chosen("speed", &PARTS) {
            speed();
        }
        strength::<Virus>([100.0, 200.0]);
        strength::<Ataxx>([200.0, 400.0]);
        strength::<Othello>([200.0, 350.0]);
    })
}
