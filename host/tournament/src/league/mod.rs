//! Games among named players, stored so that they survive a kill. A match is a league of two.
//!
//! A [`Format`] says who meets whom, a [`League`] plays what its [`LeagueStore`] lacks of that, and
//! [`Tables`] are read from the store. None of them knows of the command line.

mod continuous;
mod format;
mod history;
mod pgn_log;
mod tables;
mod terms;

use std::cell::RefCell;
use std::collections::{BTreeMap, HashSet};
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use broodmate_base::{Error, Result};
use broodmate_formats::pgn::GameFile;
use broodmate_play::{Credit, PlayedGame};
use broodmate_store::{LeagueStore, PlayerId, Registration, RemovedPair};

pub use continuous::{ContinuousLeague, LeagueRules};
pub use format::Format;
pub use tables::Tables;
pub use terms::identity;

use crate::contest::{Contest, Pairing};
use history::History;
use pgn_log::PgnLog;

/// Sets the openings of any two players far from those of any other two.
const OPENING_STRIDE: u64 = 1_000_003;

fn opening_of([low, high]: [PlayerId; 2], round: u64) -> u64 {
    round + OPENING_STRIDE * (high.0 * (high.0 - 1) / 2 + low.0)
}

/// A contest together with its store.
pub struct League {
    contest: Arc<Contest>,
    store: LeagueStore,
    /// The ID of each player of the lineup.
    ids: Vec<PlayerId>,
    pgn_log: Option<PgnLog>,
}

/// Some rounds of the same meetings. In each round, each two players have a pair of games.
pub struct LeagueSchedule {
    /// The players that meet, by lineup index.
    pub meetings: Vec<[usize; 2]>,
    /// The pairs that each meeting gets.
    pub rounds: u64,
}

/// What [`League::play`] reports.
pub enum LeagueEvent<'a> {
    /// A pair of games has been stored.
    Pair(&'a [PlayedGame; 2]),
    /// A cluster worker was caught, so earlier results may have changed. Forget them: every stored
    /// pair of the schedule is reported again.
    Recount,
}

impl League {
    /// Checks the contest against the store in `folder`, and registers its new players. With no
    /// folder, the store is in memory. No two players may have the same name.
    pub fn open(contest: Contest, folder: Option<&Path>) -> Result<Self> {
        contest.check()?;
        let mut players = Vec::new();
        for player in &contest.lineup.players {
            // An engine's identity takes reading its files, and only a later command compares it.
            let identity = if folder.is_some() { player.identity()? } else { None };
            let is_genome = player.genome_digest().is_some();
            players.push(Registration { name: &player.name, identity, is_genome });
        }
        let mut store = folder.map_or_else(LeagueStore::in_memory, LeagueStore::open)?;
        let ids = store.enter(&terms::of(&contest), &players)?;
        contest.credits().set(store.banned_workers()?);
        Ok(Self { contest: contest.into(), store, ids, pgn_log: None })
    }

    /// The players, and the conditions that they meet under.
    pub fn contest(&self) -> &Contest {
        &self.contest
    }

    /// Keeps every game in a PGN file too, and adds those that it lacks.
    pub fn log_to_pgn(&mut self, file: GameFile, event: &'static str) -> Result<()> {
        let mut pgn_log = PgnLog::new(file, event, self.contest.shared_control().clock);
        pgn_log.catch_up(self.contest.game, &self.store)?;
        self.pgn_log = Some(pgn_log);
        Ok(())
    }

    /// The meetings of `format`. Except in a gauntlet, they do not depend on the order of the
    /// lineup.
    pub fn meetings(&self, format: Format) -> Vec<[usize; 2]> {
        let mut indices: Vec<usize> = (0..self.ids.len()).collect();
        if !matches!(format, Format::Gauntlet(_)) {
            indices.sort_by_key(|&index| self.ids[index]);
        }
        let meetings = format.meetings(indices.len(), self.contest.seed).into_iter();
        meetings.map(|players| players.map(|player| indices[player])).collect()
    }

    /// Visits the stored pairs of `schedule`, in the store's order.
    pub fn each_stored_pair(
        &self,
        schedule: &LeagueSchedule,
        mut visit: impl FnMut([PlayedGame; 2]) -> ControlFlow<()>,
    ) -> Result<()> {
        let wanted: HashSet<_> =
            schedule.meetings.iter().flat_map(|&[a, b]| [[a, b], [b, a]]).collect();
        let (mut first, mut flow) = (None, ControlFlow::Continue(()));
        self.store.each_game(|game| {
            if let [Some(a), Some(b)] = game.players.map(|id| self.index_of(id))
                && flow.is_continue()
                && game.round < schedule.rounds
                && wanted.contains(&[a, b])
            {
                let (start, round) = (self.store.start_of(self.contest.game, &game)?, game.round);
                let played = PlayedGame {
                    players: [a, b],
                    round,
                    start,
                    outcome: game.outcome,
                    clocks: self.contest.controls([a, b]).map(|control| control.clock),
                    unchecked_worker: None,
                };
                match first.take() {
                    None => first = Some(played),
                    Some(first) => flow = visit([first, played]),
                }
            }
            Ok(())
        })
    }

    /// Plays the missing pairs of `schedule`, until `on_event` breaks after a pair. Two players stop
    /// early if they only repeat their games. Returns the number of pairs skipped for that reason.
    pub fn play(
        &mut self,
        schedule: &LeagueSchedule,
        mut on_event: impl FnMut(LeagueEvent<'_>) -> ControlFlow<()>,
    ) -> Result<u64> {
        let mut history = self.play_missing(schedule, &mut on_event)?;
        while self.replay_suspect_pairs()? {
            let mut flow = on_event(LeagueEvent::Recount);
            self.each_stored_pair(schedule, |pair| {
                flow = on_event(LeagueEvent::Pair(&pair));
                flow
            })?;
            history = if flow.is_break() || self.contest.lineup.stop.is_raised() {
                History::of(&self.store)?
            } else {
                self.play_missing(schedule, &mut on_event)?
            };
        }
        if let Some(pgn_log) = &mut self.pgn_log {
            pgn_log.flush(self.contest.game, &self.store)?;
        }
        let meetings = schedule.meetings.iter().map(|players| players.map(|index| self.ids[index]));
        Ok(meetings.map(|ids| history.skipped(in_order(ids), schedule.rounds)).sum())
    }

    /// Plays a round at a time, so that newcomers catch up first. Ends early if a worker is caught.
    fn play_missing(
        &mut self,
        schedule: &LeagueSchedule,
        on_event: &mut dyn FnMut(LeagueEvent<'_>) -> ControlFlow<()>,
    ) -> Result<History> {
        let Self { contest, store, ids, pgn_log } = self;
        let (done, ids) = (store.pairs()?, &*ids);
        let meeting = |players: [usize; 2]| in_order(players.map(|index| ids[index]));
        let shared_history = RefCell::new(History::of(store)?);
        let history = || shared_history.borrow_mut();
        let is_open = |players| !history().is_exhausted(meeting(players));

        let rounds =
            (0..schedule.rounds).take_while(|_| schedule.meetings.iter().copied().any(is_open));
        let all =
            rounds.flat_map(|round| schedule.meetings.iter().map(move |&players| (players, round)));
        let mut missing = all.filter_map(|(players, round)| {
            let opening = opening_of(meeting(players), round);
            let is_missing = !done.contains(&(meeting(players), round)) && is_open(players);
            is_missing.then_some(Pairing { players, round, opening })
        });
        contest.play(&mut missing, &mut |pair| {
            // Threads play ahead, so drop a pair that finished after its meeting was exhausted.
            if !is_open(pair[0].players) {
                return Ok(ControlFlow::Continue(()));
            }
            let games = store.add_pair(store.game_count()?, &pair, ids)?;
            games.iter().for_each(|game| history().add(game));
            if let Some(pgn_log) = pgn_log {
                pgn_log.add(&games, &pair, store)?;
            }
            Ok(on_event(LeagueEvent::Pair(&pair)))
        })?;
        Ok(shared_history.into_inner())
    }

    /// Bans each newly caught worker, and has the pairs with its unchecked games played again under
    /// the same numbers. Returns whether any worker was newly caught.
    fn replay_suspect_pairs(&mut self) -> Result<bool> {
        let (mut suspects, mut has_caught) = (BTreeMap::new(), false);
        while self.ban_caught_workers(&mut suspects)? {
            has_caught = true;
            let Self { contest, store, ids, pgn_log } = self;
            if suspects.is_empty() || contest.lineup.stop.is_raised() {
                break;
            }
            let pairings: Vec<Pairing> = suspects.values().copied().collect();
            contest.play(&mut pairings.into_iter(), &mut |pair| {
                let (number, _) = suspects.pop_first().expect("pairs arrive in the order given");
                let games = store.add_pair(number, &pair, ids)?;
                if let Some(pgn_log) = pgn_log {
                    pgn_log.add(&games, &pair, store)?;
                }
                Ok(ControlFlow::Continue(()))
            })?;
        }
        Ok(has_caught)
    }

    /// Removes the suspect pairs of each newly caught worker from the store, and adds them to
    /// `suspects` by number if both players are in the lineup. Returns whether it banned anyone.
    fn ban_caught_workers(&mut self, suspects: &mut BTreeMap<u64, Pairing>) -> Result<bool> {
        let (banned, mut has_banned) = (self.store.banned_workers()?, false);
        for Credit { name, caught, .. } in self.contest.credits().get() {
            let is_new = banned.iter().all(|worker| worker.name != name);
            let Some(reason) = caught.filter(|_| is_new) else { continue };
            has_banned = true;
            let pairs = self.store.ban(&name, &reason)?;
            let (games, mut logged_games) = (2 * pairs.len(), 0);
            for RemovedPair { number, players, round } in pairs {
                if self.pgn_log.as_mut().is_some_and(|file| !file.withdraw(number)) {
                    logged_games += 2;
                }
                if let [Some(a), Some(b)] = players.map(|id| self.index_of(id)) {
                    let opening = opening_of(in_order(players), round);
                    suspects.insert(number, Pairing { players: [a, b], round, opening });
                }
            }
            if games > 0 {
                let cause =
                    format!("worker {name} was caught, so {games} games must be played again");
                Error::new(cause).warn();
            }
            if logged_games > 0 {
                let cause =
                    format!("the PGN file has {logged_games} of them from an earlier command");
                Error::new(cause)
                    .help("name a new --pgn file to get only the games that count")
                    .warn();
            }
        }
        Ok(has_banned)
    }

    /// A player's index in the lineup, if it is there.
    fn index_of(&self, player: PlayerId) -> Option<usize> {
        self.ids.iter().position(|&id| id == player)
    }

    /// The results of all games among the lineup, whatever schedule they were played for.
    pub fn tables(&self, mean: f64) -> Result<Tables> {
        Tables::read(&self.store, Some(&self.ids), mean)
    }
}

fn in_order([a, b]: [PlayerId; 2]) -> [PlayerId; 2] {
    [a.min(b), a.max(b)]
}
