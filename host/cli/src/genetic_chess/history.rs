//! Builds a report's data from a Genetic Chess pool file and its games file.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::Path;

use broodmate_base::{Error, Lines, Result};
use broodmate_core::game::Reason;
use broodmate_core::genome::GenomeId;
use broodmate_formats::genomes::{self, Entry, Scanner, games_file};
use broodmate_formats::pgn::{GameResult, LegalGames};
use broodmate_model::Individual;
use broodmate_report::{RunHistory, Snapshot, Snapshots};
use broodmate_store::GameSummary;

use super::pool_file::SCHEME;
use crate::catalogue::Catalogue;

pub(crate) fn read(
    path: &Path,
    catalogue: &Catalogue,
    warn: &dyn Fn(String),
) -> Result<RunHistory> {
    let mut run = RunHistory::new(path, genomes::from_file(path, None, catalogue)?, Vec::new());
    run.scheme = SCHEME.into();
    read_pools(path, catalogue, &mut run)?;
    let games = games_file(path);
    if games.metadata().is_ok_and(|file| file.len() > 0) {
        read_games(&games, &mut run, warn)?;
    } else {
        warn(format!("{}: there are no games, so only genes are shown", games.display()));
    }
    Ok(run)
}

/// Holds only the genomes of recent rounds, so that a file of any length fits in memory.
fn read_pools(path: &Path, catalogue: &Catalogue, run: &mut RunHistory) -> Result<()> {
    let file = path.to_string_lossy();
    let (mut genomes, mut pools) = (BTreeMap::new(), BTreeMap::<usize, Vec<Individual>>::new());
    let (mut recent, mut rounds, mut games) = (VecDeque::<Vec<GenomeId>>::new(), 0, 0);
    let snapshot = |pools: &BTreeMap<_, Vec<Individual>>, games| {
        Snapshot::of(&pools.values().flatten().cloned().collect::<Vec<_>>(), games)
    };
    for entry in Scanner::new(Lines::open(path)?)? {
        let list = match entry? {
            Entry::Alive(list) => list,
            Entry::CutOff(warning) => {
                warning.warn();
                continue;
            }
            Entry::Genome(block) => {
                let genome = block.parse_as(Some(run.species), &file, catalogue)?;
                if genome.species().blueprint().name != run.species.blueprint().name {
                    let error = Error::new(format!("genome {} is not {:?}", block.id, run.species));
                    let error = error.at(format_args!("{file}:{}", block.start));
                    return Err(error.help("keep each species in a pool file of its own"));
                }
                genomes.entry(block.id).or_insert(genome);
                continue;
            }
        };
        let member = |id| genomes.get(id).cloned().ok_or_else(|| list.missing_member(*id, &file));
        let members = list.members.iter().map(member).collect::<Result<_>>()?;
        if pools.contains_key(&list.pool) {
            // The state before this round: by now, every pool has been founded.
            run.snapshots.thin_out(rounds + 1);
            if rounds.is_multiple_of(Snapshots::stride(rounds + 1)) {
                run.snapshots.add(rounds, snapshot(&pools, games));
            }
            (rounds, games) = (rounds + 1, games + list.members.len() as u64 / 2);
        }
        pools.insert(list.pool, members);

        // Keep recent members too: one that is swapped leaves its old pool before its new one lists
        // it.
        recent.push_back(list.members);
        if recent.len() >= 16 * pools.len() {
            let old: BTreeSet<_> = recent.drain(..8 * pools.len()).flatten().collect();
            let living = pools.values().flatten().map(|member| member.id);
            let kept: BTreeSet<_> = recent.iter().flatten().copied().chain(living).collect();
            old.difference(&kept).for_each(|id| drop(genomes.remove(id)));
        }
    }
    if pools.is_empty() {
        let error = Error::new("this file has no `Still Alive` line, so it is not a pool").at(file);
        return Err(error.help("name a run's folder, or a pool file"));
    }
    run.snapshots.add(rounds, snapshot(&pools, games));
    run.pools = pools.into_values().collect();
    Ok(())
}

fn read_games(path: &Path, run: &mut RunHistory, warn: &dyn Fn(String)) -> Result<()> {
    let mut games = LegalGames::open(path, warn)?;
    while let Some((raw_game, replay)) = games.next_game(run.species.game())? {
        let winner = match raw_game.result() {
            GameResult::Win(side) => Some(side),
            GameResult::Draw => None,
            GameResult::Unknown => continue,
        };
        let on_the_board = replay.end.verdict();
        let termination = raw_game.tag("Termination").unwrap_or_default().to_lowercase();
        let reason = match (on_the_board, winner) {
            (Some(verdict), _) => verdict.reason,
            _ if termination.contains("time") => Reason::Time,
            (_, None) => Reason::Repetition,
            (_, Some(_)) => Reason::Forfeit,
        };
        let moves = replay.real_moves();
        run.game_stats.add(GameSummary {
            start: raw_game.tag("FEN"),
            is_restart: false,
            moves: &moves,
            winner,
            reason,
        });
    }
    Ok(())
}
