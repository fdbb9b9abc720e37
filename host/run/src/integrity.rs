//! Checks that a run's store is not missing, or older than the champion beside it.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use broodmate_base::{Error, Result};
use broodmate_store::{RunStore, champion_in};

/// Refuses to start a run over the champion of another.
pub(super) fn check_no_champion(folder: &Path) -> Result<()> {
    let champion = champion_in(folder);
    if !champion.exists() {
        return Ok(());
    }
    let error = Error::new("a new run would overwrite this champion, whose run.sqlite is gone");
    Err(error.at(champion.display()).help("move it, or choose another --out"))
}

/// Refuses to resume from a store that is older than the champion beside it.
pub(super) fn check_not_behind(folder: &Path, store: &RunStore) -> Result<()> {
    let (champion, stored) = (champion_in(folder), store.champion_text()?);
    let header =
        File::open(&champion).ok().and_then(|file| BufReader::new(file).lines().next()?.ok());
    let (Some((command, games)), Some((stored_command, stored_games))) =
        (header.as_deref().and_then(parse_header), stored.lines().next().and_then(parse_header))
    else {
        return Ok(());
    };
    // Each change of a setting is appended to the command, so compare only the start.
    if !command.starts_with(stored_command)
        || games <= stored_games.max(store.games_before_rewinds()?)
    {
        return Ok(());
    }
    let error = Error::new(format!(
        "this champion is of game {games}, but run.sqlite has lost all after game {stored_games}"
    ));
    Err(error.at(champion.display()).help(format!(
        "put back the later run.sqlite, with any -wal file that it had; or move the champion away to go on from game {stored_games}"
    )))
}

/// The command and the number of games in a champion's first line.
fn parse_header(header: &str) -> Option<(&str, u64)> {
    let (command, games) = header.rsplit_once(" --games ")?;
    Some((command, games.trim().parse().ok()?))
}
