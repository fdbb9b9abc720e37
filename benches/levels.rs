//! The rating of each level, on the scale of Stockfish's `UCI_Elo`.
//!
//! Each level plays the next, and some play Stockfish. All games are rated together, and the scale
//! is shifted so that Stockfish's two lowest settings are right on average. Its higher ones are much
//! further apart than their numbers say. It takes about two minutes.

use std::process::ExitCode;

use broodmate_benches::{Contest, conclude, elo, engine, output, program};
use broodmate_core::search::Level;
use serde_json::Value;
use tempfile::TempDir;

const PLAYER: &str = "stm32f405-champion";
const LADDER_GAMES: u32 = 200;
const STOCKFISH_GAMES: u32 = 60;
/// Each `UCI_Elo`, and the milliseconds a move in which Stockfish reaches the depth that it picks at.
const ANCHORS: [(u16, u32); 4] = [(1350, 10), (1650, 10), (1950, 20), (2250, 40)];

fn name(level: Level) -> String {
    format!("level-{level}")
}

fn ours(level: Level) -> String {
    format!("player={PLAYER} level={level} name={}", name(level))
}

fn stockfish(elo: u16) -> String {
    format!("cmd='{}' option.UCI_Elo={elo} name={elo}", engine("stockfish").display())
}

fn main() -> ExitCode {
    broodmate_benches::main(|| {
        let folder = TempDir::new().unwrap();
        let play = |first: String, second: String, games: u32, millis: u32| {
            let flags = format!("--games {games} --movetime {millis}ms --threads 2 --pgn all.pgn");
            Contest::play(folder.path(), [&first, &second], &flags)
        };
        let levels = Vec::from_iter((1..Level::FULL.number()).filter_map(Level::new));
        for &[lower, higher] in levels.array_windows() {
            println!(
                "level {higher} against {lower}: {}",
                play(ours(higher), ours(lower), LADDER_GAMES, 1000)
            );
        }
        for (setting, millis) in ANCHORS {
            let level = Level::nearest(setting);
            let contest = play(ours(level), stockfish(setting), STOCKFISH_GAMES, millis);
            println!("level {level} against Stockfish at {setting}: {contest}");
        }
        let (setting, millis) = ANCHORS[0];
        let score =
            100.0 * play(ours(Level::LOWEST), stockfish(setting), STOCKFISH_GAMES, millis).score();
        conclude(
            &format!("level 1 against Stockfish at {setting}: {score:.1}%"),
            "under 10%",
            score < 10.0,
        );

        let rated =
            output(program().current_dir(folder.path()).args(["rate", "--json", "all.pgn"]));
        let table: Value = serde_json::from_str(&rated).unwrap();
        let rating = |name: String| {
            let mut rows = table["players"].as_array().unwrap().iter();
            elo(rows.find(|row| row["name"] == name).expect("everyone has played"))
        };
        let offsets =
            ANCHORS.map(|(setting, _)| f64::from(setting) - rating(setting.to_string())[1]);
        let shift = offsets[0].midpoint(offsets[1]);
        println!(
            "Stockfish's settings are off the common scale by {:.0?}",
            offsets.map(|own| own - shift)
        );
        for level in levels {
            let [low, elo, high] = rating(name(level)).map(|elo| elo + shift);
            println!(
                "level {level}: {elo:.0} [{low:.0}, {high:.0}]; listed as {}",
                level.elo().unwrap()
            );
        }
    })
}
