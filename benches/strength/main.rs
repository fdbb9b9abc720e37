//! Strength against breeding time: one run from blank on two threads, stopped along the way to play
//! Debian's engines at 3 s a game, and then the shipped champion. It draws `docs/strength.svg`.
//!
//! It takes most of an hour, during which the machine should do nothing else. Its work is kept in
//! `target/strength`, so it resumes where it was stopped; delete that to start afresh. Arguments are
//! `breed`, to stop before the matches, and a number of games in place of 200.

mod plot;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

use broodmate_benches::{Contest, champion, conclude, engine, output, program, root};
use plot::{Level, Point};
use serde_json::Value;

/// What the shipped champion took, on the machine of `docs/strength.md`.
const SHIPPED_SECONDS: u32 = 1800;

#[derive(Clone, Copy)]
enum Player {
    /// The run's champion after so many seconds.
    Bred(u32),
    Shipped,
    Engine {
        name: &'static str,
        protocol: &'static str,
        program: &'static str,
        arguments: &'static str,
    },
}

use Player::{Bred, Engine, Shipped};

const HOICHESS: Player =
    Engine { name: "HoiChess 0.22", protocol: "xboard", program: "hoichess", arguments: "-x" };
const GNU_CHESS: Player =
    Engine { name: "GNU Chess 6.2.7", protocol: "uci", program: "gnuchess", arguments: "--uci" };
const GLAURUNG: Player =
    Engine { name: "Glaurung 2.2", protocol: "uci", program: "glaurung", arguments: "" };
const ETHEREAL: Player =
    Engine { name: "Ethereal 12", protocol: "uci", program: "ethereal-chess", arguments: "" };

/// Each stage, its opponent, and the score to reach.
const TARGETS: [([Player; 2], f64); 4] = [
    ([Bred(10), HOICHESS], 0.9),
    ([Bred(60), GNU_CHESS], 0.6),
    ([Bred(600), GLAURUNG], 0.5),
    ([Shipped, ETHEREAL], 0.4),
];

/// Matches of a fifth as many games, which put everyone on one scale.
const LINKS: [[Player; 2]; 6] = [
    [Bred(10), GLAURUNG],
    [Bred(60), ETHEREAL],
    [ETHEREAL, GLAURUNG],
    [Bred(60), Bred(10)],
    [Bred(600), Bred(60)],
    [Shipped, Bred(600)],
];

impl Player {
    /// The player's name in file names.
    fn stem(self) -> String {
        match self {
            Bred(seconds) => format!("{seconds}s"),
            Shipped => "shipped".into(),
            Engine { program, .. } => program.into(),
        }
    }

    /// The player's name in a match. Broodmate also runs over UCI, so that all have the same
    /// overhead.
    fn command(self) -> String {
        let genome = match self {
            Bred(_) => format!("{}.txt", self.stem()),
            Shipped => champion("chess"),
            Engine { protocol, program, arguments, .. } => {
                return format!("{protocol}:'{}' {arguments}", engine(program).display())
                    .trim_end()
                    .into();
            }
        };
        format!("uci:'{}' engine '{genome}'", env::current_exe().unwrap().display())
    }
}

/// Breeds up to each stage, and keeps its champion.
fn breed(folder: &Path) {
    let mut so_far = 0;
    for ([stage, _], _) in TARGETS {
        let (Bred(seconds), file) = (stage, folder.join(stage.stem() + ".txt")) else { continue };
        if !file.exists() {
            let arguments = format!("evolve --threads 2 --time {}s", seconds - so_far);
            output(program().current_dir(folder).args(arguments.split(' ')));
            fs::copy(folder.join("run/champion.txt"), &file).unwrap();
        }
        println!("{seconds} s: {}", fs::read_to_string(&file).unwrap().lines().next().unwrap());
        so_far = seconds;
    }
}

/// Plays a match, and returns the first player's score and the file of its games.
fn play(folder: &Path, players: [Player; 2], games: u32) -> (f64, PathBuf) {
    let (name, [first, second]) =
        (players.map(Player::stem).join("-"), players.map(Player::command));
    let flags = format!("--tc 3 --threads 2 --games {games} --out {name} --pgn {name}.pgn");
    let contest = Contest::play(folder, [&first, &second], &flags);
    println!("{name}: {contest}");
    (contest.score(), folder.join(name + ".pgn"))
}

/// Rates all the games together, and draws them around Glaurung.
fn draw(files: &[PathBuf]) {
    let table: Value =
        serde_json::from_str(&output(program().args(["rate", "--json"]).args(files))).unwrap();
    let rating = |player: Player| {
        let row =
            table["players"].as_array().unwrap().iter().find(|row| row["name"] == player.command());
        broodmate_benches::elo(row.expect("everyone played"))
    };
    let (mut points, mut levels) = (Vec::new(), Vec::new());
    for player in TARGETS.into_iter().flat_map(|(players, _)| players) {
        let elo = rating(player).map(|elo| elo - rating(GLAURUNG)[1]);
        println!("{}: {elo:.0?} Elo over Glaurung", player.stem());
        match player {
            Bred(seconds) => points.push(Point { seconds: seconds.into(), elo }),
            Shipped => points.push(Point { seconds: SHIPPED_SECONDS.into(), elo }),
            Engine { name, .. } => levels.push(Level { name, elo: elo[1] }),
        }
    }
    plot::draw(&root().join("docs/strength.svg"), &points, &levels).unwrap();
}

fn main() -> ExitCode {
    broodmate_benches::main(|| {
        let folder = root().join("target/strength");
        fs::create_dir_all(&folder).unwrap();
        breed(&folder);
        if env::args().any(|word| word == "breed") {
            return;
        }

        let games = env::args().find_map(|word| word.parse().ok()).unwrap_or(200);
        let mut files = Vec::new();
        for (players, target) in TARGETS {
            let (score, file) = play(&folder, players, games);
            conclude(
                &format!("  {:.1}%", 100.0 * score),
                &format!("{}%", 100.0 * target),
                score >= target,
            );
            files.push(file);
        }
        files.extend(LINKS.map(|players| play(&folder, players, games / 5).1));
        draw(&files);
    })
}
