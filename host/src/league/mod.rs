//! Games among named players that outlast a kill. A match is a league of two.
//!
//! A [`Format`] says who meets whom, a [`League`] plays what its [`Store`] lacks of that, and
//! [`Tables`] are read from the store. None of them knows of the command line.

mod continuous;
mod format;
mod store;
mod tables;
mod terms;
mod transcript;

use std::collections::HashSet;
use std::ops::ControlFlow;

pub use continuous::{Continuous, Terms};
pub use format::Format;
pub use store::{PlayerId, Store};
pub use tables::Tables;
pub use terms::identity;

use crate::Result;
use crate::files::pgn::GameFile;
use crate::matches::{Contest, Pairing, Played};

use transcript::Transcript;

/// Sets the openings of any two players far from those of any other two.
const OPENING_STRIDE: u64 = 1_000_003;

fn opening_of([low, high]: [PlayerId; 2], round: u64) -> u64 {
    round + OPENING_STRIDE * (high.0 * (high.0 - 1) / 2 + low.0)
}

pub struct League {
    contest: Contest,
    store: Store,
    /// For each place in the lineup.
    ids: Vec<PlayerId>,
    transcript: Option<Transcript>,
}

/// Some rounds of the same meetings. In each round, each two players have a pair of games.
pub struct Schedule {
    pub meetings: Vec<[usize; 2]>,
    pub rounds: u64,
}

impl League {
    /// Checks the contest against what `store` holds, and enrols its newcomers. No two of its
    /// players may have the same name.
    pub fn open(contest: Contest, mut store: Store) -> Result<Self> {
        let ids = store.enter(&terms::of(&contest), &contest.lineup.players)?;
        Ok(Self { contest, store, ids, transcript: None })
    }

    /// Keeps every game in a PGN file too, and adds those that it lacks.
    pub fn transcribe(&mut self, file: GameFile, event: &'static str) -> Result<()> {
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
    pub fn recall(
        &self,
        schedule: &Schedule,
        mut visit: impl FnMut([Played; 2]) -> ControlFlow<()>,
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
                let played = Played { players: [a, b], round, start, outcome: game.outcome };
                match first.take() {
                    None => first = Some(played),
                    Some(first) => flow = visit([first, played]),
                }
            }
            Ok(())
        })
    }

    /// Plays the pairs of `schedule` that have not been played, a round at a time, so that
    /// newcomers catch up first. `on_pair` sees each once it is safely stored.
    pub fn play(
        &mut self,
        schedule: &Schedule,
        mut on_pair: impl FnMut(&[Played; 2]) -> ControlFlow<()>,
    ) -> Result<()> {
        let Self { contest, store, ids, transcript } = self;
        let (done, ids) = (store.pairs()?, &*ids);
        let all = (0..schedule.rounds)
            .flat_map(|round| schedule.meetings.iter().map(move |&players| (players, round)));
        let owed = all.filter_map(|(players, round)| {
            let [a, b] = players.map(|place| ids[place]);
            let (low, high) = (a.min(b), a.max(b));
            let opening = opening_of([low, high], round);
            (!done.contains(&([low, high], round))).then_some(Pairing { players, round, opening })
        });
        contest.play(owed, |pair| {
            let games = store.add_pair(&pair, ids)?;
            if let Some(transcript) = transcript {
                transcript.add(&games, &pair[0].start)?;
            }
            Ok(on_pair(&pair))
        })
    }

    /// The results of all games among the lineup, whatever schedule they were played for.
    pub fn tables(&self, mean: f64) -> Result<Tables> {
        Tables::read(&self.store, Some(&self.ids), mean)
    }
}
