//! The PGN file beside a pool file. Its results pick the default genome of a pool that lists no
//! living member.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use broodmate_base::{Error, Result, with_suffix};
use broodmate_core::Side;
use broodmate_core::genome::GenomeId;

use crate::pgn::{End, GameResult, RawGame, Reader};

/// What comes before the ID in a player's name.
pub const PLAYER_PREFIX: &str = "Genetic AI";

/// The games file of `pool_file`.
pub fn games_file(pool_file: &Path) -> PathBuf {
    with_suffix(pool_file, "_games.txt")
}

/// The genomes that have won at least three games.
pub(crate) fn with_three_wins(games_file: &Path) -> Result<BTreeSet<GenomeId>> {
    let mut wins = BTreeMap::<GenomeId, u32>::new();
    each_game(games_file, |game| {
        if let GameResult::Win(side) = game.result()
            && let Some(name) = game.tag(if side == Side::First { "White" } else { "Black" })
            && let Some(Ok(id)) = name.strip_prefix(PLAYER_PREFIX).map(|id| id.trim().parse())
        {
            *wins.entry(GenomeId(id)).or_default() += 1;
        }
    })?;
    Ok(wins.into_iter().filter(|&(_, wins)| wins >= 3).map(|(id, _)| id).collect())
}

/// Visits each complete game, without its moves. A missing file has no games.
pub fn each_game(games_file: &Path, mut visit: impl FnMut(&RawGame)) -> Result<()> {
    if !games_file.exists() {
        return Ok(());
    }
    let mut games = Reader::open(games_file)?.tags_only();
    while let Some(game) = games.next_game()? {
        match game {
            Ok(game) if game.end == End::CutOff => {
                Error::new("this game is cut off, and is left out")
                    .at(game.location(game.line))
                    .warn()
            }
            Ok(game) => visit(&game),
            Err(error) => error.warn(),
        }
    }
    Ok(())
}
