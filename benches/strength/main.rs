//! Strength against breeding time, beside the last release's, and against Stockfish.
//!
//! `BROODMATE_RELEASE` names the last release's program, and `BROODMATE_DATA` the reference data,
//! for its openings. Name any of `curve`, `champion`, `stockfish` and `threads` to run only those.
//! `games=N` and `clock=3+0.03` replace the defaults, and `minutes=N` ends the curve early.
//!
//! All of it takes most of a day, during which the machine should do nothing else. Its work is kept
//! in `target/strength`, so it resumes where it was stopped; delete that to start afresh.

mod curve;
mod player;
mod plot;

use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use broodmate_benches::{Contest, argument, champion, conclude, data, is_chosen, root};
use player::{Player, Version};

type Part = fn(&Arena);

const SHIPPED: Player = Player::Shipped(Version::This);

/// Where and how matches are played.
struct Arena {
    folder: PathBuf,
    clock: String,
    games: u32,
}

impl Arena {
    /// Plays a match on two cores, and returns it and the file of its games.
    fn play(&self, players: [Player; 2], games: u32) -> (Contest, PathBuf) {
        let name = format!("{}-at-{}", players.map(Player::stem).join("-"), self.clock);
        let [first, second] = players.map(Player::command);
        let flags = format!("--threads 2 --games {games} --out {name} --pgn {name}.pgn");
        let contest = self.contest([&first, &second], &flags);
        println!("{name}: {contest}");
        (contest, self.folder.join(name + ".pgn"))
    }

    fn contest(&self, players: [&str; 2], flags: &str) -> Contest {
        let flags = format!("--tc {} --openings openings.epd {flags}", self.clock);
        Contest::play(&self.folder, players, &flags)
    }
}

fn conclude_elo(contest: &Contest, target: f64) {
    let elo = contest.elo()[1];
    conclude(&format!("  {elo:+.0} Elo"), &format!("{target:+}"), elo >= target);
}

fn against_release(arena: &Arena) {
    conclude_elo(&arena.play([SHIPPED, Player::Shipped(Version::Release)], arena.games).0, 350.0);
}

fn against_stockfish(arena: &Arena) {
    let (contest, _) = arena.play([SHIPPED, Player::Stockfish], arena.games);
    println!("  {:.1}%", 100.0 * contest.score());
}

/// The option reaches only the outside engine.
fn second_thread(arena: &Arena) {
    let flags = format!("--threads 1 --games {} --hash 16 --option Threads=2", arena.games);
    let contest = arena.contest([&SHIPPED.command(), &champion("chess")], &flags);
    println!("two threads against one: {contest}");
    conclude_elo(&contest, 50.0);
}

fn main() -> ExitCode {
    broodmate_benches::main(|| {
        let arena = Arena {
            folder: root().join("target/strength"),
            clock: argument("clock").unwrap_or_else(|| "3+0.03".into()),
            games: argument("games").unwrap_or(1000),
        };
        fs::create_dir_all(&arena.folder).unwrap();
        fs::copy(data("chess/openings-8moves.epd"), arena.folder.join("openings.epd")).unwrap();

        let parts: [(&str, Part); 4] = [
            ("curve", curve::measure),
            ("champion", against_release),
            ("stockfish", against_stockfish),
            ("threads", second_thread),
        ];
        let names = parts.map(|(name, _)| name);
        for (_, part) in parts.into_iter().filter(|(name, _)| is_chosen(name, &names)) {
            part(&arena);
        }
    })
}
