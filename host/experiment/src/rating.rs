//! Rating all the champions of an experiment in one league.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;
use std::path::Path;

use broodmate_base::{Error, Result};
use broodmate_core::search::Timer;
use broodmate_model::AnyGame;
use broodmate_play::{Entrant, PlayerSpec};
use broodmate_rating::Anchor;
use broodmate_run::{Effort, RunCatalogue};
use broodmate_store::find_entrant;
use broodmate_tournament::{
    ClusterPlay, Contest, League, LeagueEvent, LeagueSchedule, Lineup, Participant,
};

use crate::file::Experiment;
use crate::findings::Row;
use crate::runs::{Champion, Stage};

/// A champion meets those of this many later variants.
const RIVALS: usize = 3;

impl Experiment {
    /// A contest that has only the anchor so far, and is known to work.
    pub(crate) fn find_anchor(
        &self,
        game: AnyGame,
        effort: &Effort,
        catalogue: &RunCatalogue,
    ) -> Result<Contest> {
        let contest = || {
            let mut lineup = Lineup::new(game, [find_entrant(game, &self.anchor, catalogue)?])?;
            (lineup.limits, lineup.stop) = (self.match_limits, effort.stop.clone());
            let mut contest = Contest::new(game, lineup);
            (contest.control.timer, contest.threads) = (Timer::default(), effort.threads);
            contest.check().map(|()| contest)
        };
        contest().map_err(|error| error.at("the experiment's `anchor`"))
    }

    /// A row for each of `champions`, which are by [run](Self::runs) and then by checkpoint. Returns
    /// `None` if it was stopped.
    pub(crate) fn rate(
        &self,
        folder: &Path,
        mut contest: Contest,
        champions: &[Vec<Champion>],
        effort: &Effort,
        catalogue: &RunCatalogue,
        on_progress: &mut dyn FnMut(Stage<'_>),
    ) -> Result<Option<Vec<Row>>> {
        // Checkpoints that fall in one step share a player.
        let (mut indices, mut seats) = (BTreeMap::new(), Vec::new());
        for ((seed, variant), own) in self.runs().zip(champions) {
            let mut seat = |champion: &Champion| {
                let name = format!("{}, seed {seed}, step {}", variant.name, champion.step);
                if !indices.contains_key(&name) {
                    indices.insert(name.clone(), contest.lineup.players.len());
                    let entrant = Entrant::new(&name, PlayerSpec::Genome(champion.genome.clone()));
                    contest.lineup.players.push(Participant::new(contest.game, entrant)?);
                }
                Ok(indices[&name])
            };
            seats.push(own.iter().map(&mut seat).collect::<Result<Vec<usize>>>()?);
        }
        if let Some(cluster) = effort.cluster.clone() {
            let usual = catalogue.default_species(contest.game.name())?;
            contest.remote = Some(ClusterPlay::new(cluster, &contest.lineup, usual)?);
        }

        let schedule = LeagueSchedule {
            meetings: self.meetings(&seats),
            rounds: self.match_games.div_ceil(2),
        };
        let (names, total) =
            (contest.lineup.names(), 2 * schedule.rounds * schedule.meetings.len() as u64);
        let (mut league, mut played) = (League::open(contest, Some(&folder.join("league")))?, 0);
        league.each_stored_pair(&schedule, |_| {
            played += 2;
            ControlFlow::Continue(())
        })?;
        let skipped = league.play(&schedule, |event| {
            played = if let LeagueEvent::Pair(_) = event { played + 2 } else { 0 };
            on_progress(Stage::Rating { played, total });
            ControlFlow::Continue(())
        })?;
        if played + 2 * skipped < total {
            return Ok(None);
        }

        let mut table = league.tables(0.0)?.ratings;
        table.set_anchor(&Anchor { name: names[0].clone(), elo: 0.0 });
        let (by_name, mut rows) =
            (BTreeMap::from_iter(table.players.iter().map(|row| (&row.name, row))), Vec::new());
        for (((seed, variant), own), seats) in self.runs().zip(champions).zip(&seats) {
            for ((checkpoint, champion), &seat) in (1..).zip(own).zip(seats) {
                let rated = by_name
                    .get(&names[seat])
                    .ok_or_else(|| Error::new("a champion has no rating"))?;
                rows.push(Row {
                    variant: variant.name.clone(),
                    seed,
                    checkpoint,
                    step: champion.step.0,
                    games: champion.games,
                    cpu_seconds: champion.cpu_seconds,
                    elo: rated.elo,
                    elo_low: rated.elo_low,
                    elo_high: rated.elo_high,
                    rated_games: rated.games,
                });
            }
        }
        Ok(Some(rows))
    }

    /// Each champion meets the anchor, the one before it in its run, and those of its checkpoint in
    /// the next seed and the next few variants. `seats` has the lineup index of each.
    fn meetings(&self, seats: &[Vec<usize>]) -> Vec<[usize; 2]> {
        let (variants, mut meetings) = (self.variants.len(), BTreeSet::new());
        for (run, own) in seats.iter().enumerate() {
            let rivals = (1..=RIVALS).map(|ahead| run - run % variants + (run + ahead) % variants);
            let others = rivals.chain([run + variants]).filter_map(|other| seats.get(other));
            for (checkpoint, &seat) in own.iter().enumerate() {
                let earlier = own[checkpoint.saturating_sub(1)];
                let opponents = others.clone().map(|other| other[checkpoint]).chain([0, earlier]);
                let opponents = opponents.filter(|&other| other != seat);
                meetings.extend(opponents.map(|other| [seat.min(other), seat.max(other)]));
            }
        }
        meetings.into_iter().collect()
    }
}
