//! Strength against breeding time: one run from blank on two threads, stopped along the way to play
//! Debian's engines at 3 s a game, and then the shipped champion. It draws `docs/strength.svg`.
//!
//! It takes an hour, during which the machine should do nothing else. Its work is kept in
//! `target/strength`, so it goes on where it was stopped; delete that to start afresh. Arguments are
//! `breed`, to stop before the matches, and a number of games in place of 200.

mod plot;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

use broodmate_benches::{Contest, champion, conclude, engine, output, program};
use plot::{Level, Point};

/// An engine, and the arguments that make it speak its protocol.
#[derive(Clone, Copy, PartialEq)]
struct Opponent {
    name: &'static str,
    protocol: &'static str,
    program: &'static str,
    arguments: &'static str,
}

const fn uci(name: &'static str, program: &'static str, arguments: &'static str) -> Opponent {
    Opponent { name, protocol: "uci", program, arguments }
}

/// Every stage also plays this engine, which puts them all on one scale.
const ANCHOR: Opponent = uci("Glaurung 2.2", "glaurung", "");

/// The seconds of breeding, the opponent, and the score to reach. The last is the shipped champion.
const STAGES: [(u32, Opponent, f64); 4] = [
    (10, Opponent { protocol: "xboard", ..uci("HoiChess 0.22", "hoichess", "-x") }, 0.9),
    (60, uci("GNU Chess 6.2.7", "gnuchess", "--uci"), 0.6),
    (600, ANCHOR, 0.5),
    (600, uci("Ethereal 12", "ethereal-chess", ""), 0.4),
];

/// Breeds up to each stage, and returns the file of its champion.
fn breed(folder: &Path) -> Vec<PathBuf> {
    let (mut files, mut so_far) = (Vec::new(), 0);
    for &(seconds, ..) in &STAGES[..STAGES.len() - 1] {
        let file = folder.join(format!("{seconds}s.txt"));
        if !file.exists() {
            let time = format!("{}s", seconds - so_far);
            output(program().current_dir(folder).args([
                "evolve",
                "--threads",
                "2",
                "--time",
                &time,
            ]));
            fs::copy(folder.join("run/champion.txt"), &file).unwrap();
        }
        println!("{seconds} s: {}", fs::read_to_string(&file).unwrap().lines().next().unwrap());
        files.push(file);
        so_far = seconds;
    }
    files.push(champion("chess").into());
    files
}

/// Both play through pipes, so both pay for them.
fn play(folder: &Path, genome: &Path, opponent: Opponent, games: u32) -> Contest {
    let Opponent { protocol, arguments, .. } = opponent;
    let ours =
        format!("uci:'{}' engine '{}'", env::current_exe().unwrap().display(), genome.display());
    let theirs = format!("{protocol}:'{}' {arguments}", engine(opponent.program).display());
    let name = format!("{}-{}", genome.file_stem().unwrap().display(), opponent.program);
    let terms = format!("--tc 3 --threads 2 --games {games} --out {name}");
    let contest = Contest::play(folder, [&ours, &theirs], &terms);
    println!("{name}: {contest}");
    contest
}

fn main() -> ExitCode {
    broodmate_benches::main(|| {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
        let folder = root.join("target/strength");
        fs::create_dir_all(&folder).unwrap();
        let genomes = breed(&folder);
        if env::args().any(|word| word == "breed") {
            return;
        }

        let games = env::args().find_map(|word| word.parse().ok()).unwrap_or(200);
        let (mut points, mut levels) = (Vec::<Point>::new(), Vec::new());
        for ((seconds, opponent, target), genome) in STAGES.into_iter().zip(&genomes) {
            let own = play(&folder, genome, opponent, games);
            let figure =
                format!("{seconds} s: {:.1}% against {}", 100.0 * own.score(), opponent.name);
            conclude(&figure, &format!("{}%", 100.0 * target), own.score() >= target);
            if points.last().is_none_or(|last| last.seconds < seconds.into()) {
                let anchored = if opponent == ANCHOR {
                    &own
                } else {
                    &play(&folder, genome, ANCHOR, games / 3)
                };
                points.push(Point { seconds: seconds.into(), elo: anchored.elo() });
            }
            levels.push(Level {
                name: opponent.name,
                elo: points[points.len() - 1].elo[1] - own.elo()[1],
            });
        }
        plot::draw(&root.join("docs/strength.svg"), &points, &levels).unwrap();
    })
}
