//! Playing pairs of games, which share an opening and swap sides, on many threads.

mod cluster;
mod identity;
mod lineup;
mod standings;

use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::Arc;

use broodmate_base::{Result, ThreadPool};
use broodmate_core::Seed;
use broodmate_model::{AnyGame, Control};
use broodmate_play::{GameSetup, Opening, Openings, PlayedGame};

pub use cluster::ClusterPlay;
pub use lineup::{Lineup, Participant};
pub use standings::Standings;

use lineup::GameRunner;

/// Players, and the conditions that they meet under.
pub struct Contest {
    /// The game that is played.
    pub game: AnyGame,
    /// The players.
    pub lineup: Lineup,
    /// The clock and the search limits.
    pub control: Control,
    /// Where the pairs start.
    pub openings: Openings,
    /// Fixes the openings and the players' random choices.
    pub seed: Seed,
    /// The local threads, which play the games or replay those of workers.
    pub threads: NonZeroUsize,
    /// The cluster that plays the games, if any.
    pub remote: Option<ClusterPlay>,
}

/// A pair of games that is to be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pairing {
    /// Lineup indices. The first player has the first side in the first game.
    pub players: [usize; 2],
    /// Numbers the pairs of these two players.
    pub round: u64,
    /// Fixes the opening, and the players' random choices.
    pub opening: u64,
}

/// For each thread, how many games may be queued beyond the oldest unfinished one.
const GAMES_AHEAD: usize = 16;

impl Contest {
    /// Plays `pairings`. Pairs reach `on_pair` in the order given, not the order they finish in, so
    /// an early stop does not depend on the threads. Local play raises the lineup's stop at its
    /// end. Cluster play returns early when a worker is caught.
    pub fn play(
        self: &Arc<Self>,
        pairings: &mut dyn Iterator<Item = Pairing>,
        on_pair: &mut dyn FnMut([PlayedGame; 2]) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        if let Some(remote) = &self.remote {
            return remote.play(self, pairings, on_pair);
        }
        let threads = if self.lineup.plays_one_game_at_a_time() { 1 } else { self.threads.get() };
        let shared = Arc::clone(self);
        let pool = ThreadPool::start(threads, move |queue| {
            let mut runner = shared.lineup.game_runner();
            while queue.run_next(|pairing| shared.play_game(&mut runner, pairing)) {}
        })?;

        let mut games =
            (0..).zip(pairings.flat_map(|pairing @ Pairing { players: [a, b], .. }| {
                [pairing, Pairing { players: [b, a], ..pairing }]
            }));
        let (mut queued, stop) = (VecDeque::new(), &self.lineup.stop);
        let mut next_game = || {
            for (number, pairing) in games.by_ref().take(GAMES_AHEAD * threads - queued.len()) {
                pool.submit(number, pairing);
                queued.push_back(number);
            }
            pool.wait_for(queued.pop_front()?, stop, None)?
        };
        let mut deliver = || {
            while let Some(first) = next_game().transpose()?
                && let Some(second) = next_game().transpose()?
                && on_pair([first, second])?.is_continue()
            {}
            Ok(())
        };
        let result = deliver();
        stop.raise();
        result
    }

    /// Plays one game, unless it is stopped. A game that a person leaves stops all the rest.
    fn play_game(
        &self,
        runner: &mut GameRunner<'_>,
        pairing: Pairing,
    ) -> Option<Result<PlayedGame>> {
        let (Pairing { players, round, opening }, stop) = (pairing, &self.lineup.stop);
        if stop.is_raised() {
            return None;
        }
        let (control, seed) = (self.control, self.seed.branch(opening));
        let Opening { start, moves } = self.openings.get(self.game, opening, seed);
        let setup = GameSetup { start, opening: &moves, control, seed, wants_lines: false, stop };
        let Some(outcome) = runner.play(&setup, players).transpose() else {
            stop.raise();
            return None;
        };
        Some(outcome.map(|outcome| PlayedGame {
            players,
            round,
            start: setup.start,
            outcome,
            unchecked_worker: None,
        }))
    }
}
