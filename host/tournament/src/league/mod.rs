//! Games among named players that outlast a kill. A match is a league of two.
//!
//! A [`Format`] says who meets whom, a [`League`] plays what its [`LeagueStore`] lacks of that, and
//! [`Tables`] are read from the store. None of them knows of the command line.

mod continuous;
mod format;
mod tables;
mod terms;
mod transcript;

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use broodmate_base::Result;
use broodmate_formats::pgn::GameFile;
use broodmate_play::{Novelty, PlayedGame, SeenGames};
use broodmate_store::{LeagueStore, PlayerId, Registration, StoredGame};

pub use continuous::{ContinuousLeague, LeagueRules};
pub use format::Format;
pub use tables::Tables;
pub use terms::identity;

use crate::contest::{Contest, Pairing};
use transcript::Transcript;

/// Sets the openings of any two players far from those of any other two.
const OPENING_STRIDE: u64 = 1_000_003;

fn opening_of([low, high]: [PlayerId; 2], round: u64) -> u64 {
    round + OPENING_STRIDE * (high.0 * (high.0 - 1) / 2 + low.0)
}

pub struct League {
    contest: Arc<Contest>,
    store: LeagueStore,
    /// For each place in the lineup.
    ids: Vec<PlayerId>,
    transcript: Option<Transcript>,
}

/// Some rounds of the same meetings. In each round, each two players have a pair of games.
pub struct LeagueSchedule {
    pub meetings: Vec<[usize; 2]>,
    pub rounds: u64,
}

impl League {
    /// Checks the contest against the store in `folder`, and enrols its newcomers. With no folder,
    /// the store is in memory. No two of its players may have the same name.
    pub fn open(contest: Contest, folder: Option<&Path>) -> Result<Self> {
        let mut players = Vec::new();
        for player in &contest.lineup.players {
            // An engine's identity takes reading its files, and only a later command compares it.
            let identity = if folder.is_some() { player.identity()? } else { None };
            let is_genome = player.genome_digest().is_some();
            players.push(Registration { name: &player.name, identity, is_genome });
        }
        let mut store = folder.map_or_else(LeagueStore::in_memory, LeagueStore::open)?;
        let ids = store.enter(&terms::of(&contest), &players)?;
        Ok(Self { contest: contest.into(), store, ids, transcript: None })
    }

    /// Keeps every game in a PGN file too, and adds those that it lacks.
    pub fn log_to_pgn(&mut self, file: GameFile, event: &'static str) -> Result<()> {
        let mut transcript = Transcript::new(file, event, self.contest.control.clock);
        transcript.catch_up(self.contest.game, &self.store)?;
        self.transcript = Some(transcript);
        Ok(())
    }

    /// The meetings of `format`. Unless it tells players apart, their order in the lineup is of no
    /// account.
    pub fn meetings(&self, format: Format) -> Vec<[usize; 2]> {
        let mut places: Vec<usize> = (0..self.ids.len()).collect();
        if !matches!(format, Format::Gauntlet(_)) {
            places.sort_by_key(|&place| self.ids[place]);
        }
        let meetings = format.meetings(places.len(), self.contest.seed).into_iter();
        meetings.map(|players| players.map(|player| places[player])).collect()
    }

    /// The pairs of `schedule` that have been played, in the order they were.
    pub fn each_stored_pair(
        &self,
        schedule: &LeagueSchedule,
        mut visit: impl FnMut([PlayedGame; 2]) -> ControlFlow<()>,
    ) -> Result<()> {
        let place = |id| self.ids.iter().position(|&own| own == id);
        let wanted: HashSet<_> =
            schedule.meetings.iter().flat_map(|&[a, b]| [[a, b], [b, a]]).collect();
        let (mut first, mut flow) = (None, ControlFlow::Continue(()));
        self.store.each_game(|game| {
            if let [Some(a), Some(b)] = game.players.map(place)
                && flow.is_continue()
                && game.round < schedule.rounds
                && wanted.contains(&[a, b])
            {
                let (start, round) = (self.store.start_of(self.contest.game, &game)?, game.round);
                let played = PlayedGame { players: [a, b], round, start, outcome: game.outcome };
                match first.take() {
                    None => first = Some(played),
                    Some(first) => flow = visit([first, played]),
                }
            }
            Ok(())
        })
    }

    /// Plays the pairs of `schedule` that have not been played, a round at a time, so that
    /// newcomers catch up first. `on_pair` sees each once it is safely stored. Two players stop
    /// early if they only repeat their games; the number of pairs that they skip is returned.
    pub fn play(
        &mut self,
        schedule: &LeagueSchedule,
        mut on_pair: impl FnMut(&[PlayedGame; 2]) -> ControlFlow<()>,
    ) -> Result<u64> {
        let Self { contest, store, ids, transcript } = self;
        let (done, ids) = (store.pairs()?, &*ids);
        let meeting = |players: [usize; 2]| in_order(players.map(|place| ids[place]));
        let history = RefCell::new(History::of(store)?);
        let history = || history.borrow_mut();
        let is_open = |players| !history().is_exhausted(meeting(players));

        let rounds =
            (0..schedule.rounds).take_while(|_| schedule.meetings.iter().copied().any(is_open));
        let all =
            rounds.flat_map(|round| schedule.meetings.iter().map(move |&players| (players, round)));
        let mut owed = all.filter_map(|(players, round)| {
            let opening = opening_of(meeting(players), round);
            let is_owed = !done.contains(&(meeting(players), round)) && is_open(players);
            is_owed.then_some(Pairing { players, round, opening })
        });
        contest.play(&mut owed, &mut |pair| {
            // Threads play ahead. What is stored must not depend on how far.
            if !is_open(pair[0].players) {
                return Ok(ControlFlow::Continue(()));
            }
            let games = store.add_pair(&pair, ids)?;
            games.iter().for_each(|game| history().add(game));
            if let Some(transcript) = transcript {
                transcript.add(&games, &pair[0].start)?;
            }
            Ok(on_pair(&pair))
        })?;
        let history = history();
        Ok(schedule
            .meetings
            .iter()
            .map(|&players| history.skipped(meeting(players), schedule.rounds))
            .sum())
    }

    /// The results of all games among the lineup, whatever schedule they were played for.
    pub fn tables(&self, mean: f64) -> Result<Tables> {
        Tables::read(&self.store, Some(&self.ids), mean)
    }
}

fn in_order([a, b]: [PlayerId; 2]) -> [PlayerId; 2] {
    [a.min(b), a.max(b)]
}

/// How often each two players have repeated their games.
#[derive(Default)]
struct History {
    seen: SeenGames,
    /// Whether the first game of the current pair was a repeat.
    first_repeats: bool,
    /// By players, the lower ID first; with the number of their pairs.
    meetings: HashMap<[PlayerId; 2], (Novelty, u64)>,
}

impl History {
    fn of(store: &LeagueStore) -> Result<Self> {
        let mut history = Self::default();
        store.each_game(|game| {
            history.add(&game);
            Ok(())
        })?;
        Ok(history)
    }

    /// Takes the games in the store's order, in which a pair is games 2n and 2n + 1.
    fn add(&mut self, game: &StoredGame) {
        let repeats = game.repeats(game.players.map(|id| id.0 as usize), &mut self.seen);
        if game.number.is_multiple_of(2) {
            self.first_repeats = repeats;
        } else {
            let (novelty, pairs) = self.meetings.entry(in_order(game.players)).or_default();
            novelty.add(self.first_repeats || repeats);
            *pairs += 1;
        }
    }

    fn is_exhausted(&self, players: [PlayerId; 2]) -> bool {
        self.meetings.get(&players).is_some_and(|(novelty, _)| novelty.is_exhausted())
    }

    /// How many of their `rounds` two players will never play.
    fn skipped(&self, players: [PlayerId; 2], rounds: u64) -> u64 {
        let exhausted = self.meetings.get(&players).filter(|(novelty, _)| novelty.is_exhausted());
        exhausted.map_or(0, |&(_, pairs)| rounds.saturating_sub(pairs))
    }
}
