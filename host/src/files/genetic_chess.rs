//! The files that Genetic Chess keeps beside a pool file, and what can be learned from them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use broodmate_core::Side;
use broodmate_core::genome::GenomeId;

use super::pgn::{GameResult, Reader, Sheet};
use crate::{Result, TimeControl};

/// What a player's name in the games file has before its ID.
pub const PLAYER: &str = "Genetic AI";

pub fn games_file(pool_file: &Path) -> PathBuf {
    with_ending(pool_file, "_games.txt")
}

pub fn best_genome_file(pool_file: &Path) -> PathBuf {
    with_ending(pool_file, "_best_genome.txt")
}

pub fn run_folder(pool_file: &Path) -> PathBuf {
    with_ending(pool_file, ".run")
}

fn with_ending(path: &Path, ending: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(ending);
    name.into()
}

/// What a games file says of a run that is to go on.
#[derive(Default)]
pub struct History {
    pub games: u64,
    /// The last game time, and the different one before it.
    pub times: [Option<Duration>; 2],
}

impl History {
    pub fn read(games_file: &Path) -> Result<Self> {
        let mut history = Self::default();
        each_game(games_file, |game| {
            history.games += 1;
            let clock = game.tag("TimeControl").and_then(|tag| tag.parse::<TimeControl>().ok());
            if let Some(clock) = clock.filter(|clock| Some(clock.time) != history.times[0]) {
                history.times = [Some(clock.time), history.times[0]];
            }
        })?;
        Ok(history)
    }
}

/// The genomes that have won at least three games.
pub fn proven_winners(games_file: &Path) -> Result<BTreeSet<GenomeId>> {
    let mut wins = BTreeMap::<GenomeId, u32>::new();
    each_game(games_file, |game| {
        if let GameResult::Win(side) = game.result()
            && let Some(name) = game.tag(if side == Side::First { "White" } else { "Black" })
            && let Some(Ok(id)) = name.strip_prefix(PLAYER).map(|id| id.trim().parse())
        {
            *wins.entry(GenomeId(id)).or_default() += 1;
        }
    })?;
    Ok(wins.into_iter().filter(|&(_, wins)| wins >= 3).map(|(id, _)| id).collect())
}

/// Visits the tags of each game, if there is such a file.
fn each_game(games_file: &Path, mut visit: impl FnMut(&Sheet)) -> Result<()> {
    if !games_file.exists() {
        return Ok(());
    }
    Reader::open(games_file)?.tags_only().try_for_each(|game| game.map(|game| visit(&game)))
}
