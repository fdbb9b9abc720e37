//! Reading a whole run quickly, for plots.

use std::collections::BTreeMap;

use broodmate_base::{Digest, Result};
use broodmate_core::Side;
use broodmate_core::game::{Move, Reason, Verdict};
use broodmate_core::genome::GenomeId;
use broodmate_formats::blobs;
use broodmate_model::Step;
use broodmate_rating::Wdl;
use rusqlite::OptionalExtension;

use super::archive::damaged_game;
use super::{ReferenceResult, RunStore};
use crate::columns;

/// Games are fetched this many at a time, and the file is unlocked in between.
const GAMES_PER_QUERY: u64 = 512;

/// What a step played, and what that cost.
pub struct StepCost {
    /// The number of its first game.
    pub first_game: u64,
    /// How many games it had.
    pub games: u64,
    /// The time that it took, summed over threads.
    pub thread_seconds: f64,
    /// The champion's pair of games against a fixed opponent, if it played one.
    pub reference: Option<ReferenceResult>,
}

/// As much of a game as plots need.
pub struct GameSummary<'a> {
    /// A FEN, unless it is the usual start.
    pub start: Option<&'a str>,
    /// Whether that is a position of an earlier game of the run.
    pub is_restart: bool,
    /// The moves, which are not checked for legality.
    pub moves: &'a [Move],
    /// The winner, or `None` for a draw.
    pub winner: Option<Side>,
    /// Why the game ended.
    pub reason: Reason,
}

impl RunStore {
    /// The cost of each step from `first` on.
    pub fn step_costs_from(&self, first: Step) -> Result<Vec<StepCost>> {
        let query = format!(
            "SELECT first_game, games, thread_seconds, gauge
             FROM steps WHERE step >= {first} ORDER BY step"
        );
        self.rows(&query, |row| {
            let (first_game, games, thread_seconds, gauge) = row.try_into()?;
            Ok(StepCost {
                first_game,
                games,
                thread_seconds,
                reference: ReferenceResult::from_code(gauge),
            })
        })
    }

    /// The number of games played before `step`, which may be still to come.
    pub fn games_before(&self, step: Step) -> Result<u64> {
        let query =
            "SELECT first_game + games, step FROM steps WHERE step < ? ORDER BY step DESC LIMIT 1";
        let games = self.database().prepare_cached(query)?.query_row([step.0], |row| row.get(0));
        Ok(games.optional()?.unwrap_or(0))
    }

    /// A digest of when `step` ended and how long it took, which tells it from that of another run.
    pub fn mark(&self, step: Step) -> Result<Option<Digest>> {
        let record = (step < self.progress()?.next_step).then(|| self.step(step)).transpose()?;
        let times = record.map(|own| format!("{} {:?}", own.finished.seconds(), own.thread_time));
        Ok(times.map(|times| Digest::default().with(times)))
    }

    /// The step that played the game of this number.
    pub fn step_of_game(&self, game: u64) -> Result<Step> {
        let query = "SELECT max(step) FROM steps WHERE first_game <= ?";
        Ok(Step(self.database().query_row(query, [game], |row| row.get(0))?))
    }

    /// Visits each game from number `first` on. Nothing checks that its moves are legal.
    pub fn scan_games(&self, first: u64, mut visit: impl FnMut(GameSummary<'_>)) -> Result<()> {
        let (end, has_openings) = (self.progress()?.games, self.has_openings()?);
        for first in (first..end).step_by(GAMES_PER_QUERY as usize) {
            let games = self.archive.game_rows(first..end.min(first + GAMES_PER_QUERY), |row| {
                let number = row.get("game")?;
                let verdict = columns::verdict_in(row)?.ok_or_else(|| damaged_game(number))?;
                let start: Option<String> = row.get("start")?;
                Ok((start, blobs::to_moves(&row.get::<_, Vec<u8>>("moves")?), verdict))
            })?;
            for (start, moves, Verdict { winner, reason, .. }) in games {
                let (start, is_restart) = (start.as_deref(), start.is_some() && !has_openings);
                visit(GameSummary { start, is_restart, moves: &moves, winner, reason });
            }
        }
        Ok(())
    }

    /// The recorded parents of a genome: none, one or two.
    pub fn parents(&self, child: GenomeId) -> Result<Vec<GenomeId>> {
        let query = "SELECT mother, father FROM recipes WHERE genome = ?";
        let mut query = self.database().prepare_cached(query)?;
        let parents =
            query.query_row([child.0], |row| Ok([row.get(0)?, row.get(1)?])).optional()?;
        Ok(parents.into_iter().flatten().filter_map(|id: Option<u64>| id.map(GenomeId)).collect())
    }

    /// For each trial player, its results by the number of games that the run had played.
    pub fn trials_by_games(&self) -> Result<BTreeMap<String, Vec<(u64, Wdl)>>> {
        let query =
            "SELECT player, first_game, wins, draws, losses FROM trials JOIN steps USING (step)
                     ORDER BY step";
        let mut trials = BTreeMap::<_, Vec<_>>::new();
        for (player, games, wins, draws, losses) in self.rows(query, |row| row.try_into())? {
            trials
                .entry(player)
                .or_default()
                .push((games, Wdl { wins, draws, losses, ..Wdl::default() }));
        }
        Ok(trials)
    }
}
