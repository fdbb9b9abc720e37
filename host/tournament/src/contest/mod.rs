//! Playing pairs of games, which share an opening and swap sides, on many threads.

mod identity;
mod lineup;
mod remote;
mod standings;

use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::Arc;

use broodmate_base::{Result, ThreadPool};
use broodmate_core::Seed;
use broodmate_model::{AnyGame, Control};
use broodmate_play::{GameSetup, Opening, Openings, PlayedGame};

pub use lineup::{Lineup, Participant};
pub use remote::ClusterPlay;
pub use standings::Standings;

use lineup::GameRunner;

/// Players, and the conditions that they meet under.
pub struct Contest {
    pub game: AnyGame,
    pub lineup: Lineup,
    pub control: Control,
    pub openings: Openings,
    pub seed: Seed,
    pub threads: NonZeroUsize,
    /// With one, workers play the games.
    pub remote: Option<ClusterPlay>,
}

/// A pair of games that is to be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pairing {
    /// Places in the lineup. The first has the first side in the first game.
    pub players: [usize; 2],
    /// Tells the pairings of these two apart.
    pub round: u64,
    /// Fixes the opening, and the players' random choices.
    pub opening: u64,
}

/// For each thread, how many games may be queued beyond the oldest unfinished one.
const GAMES_AHEAD: usize = 16;

impl Contest {
    /// Plays `pairings`, and then raises the lineup's stop. Pairs reach `on_pair` in their own
    /// order, not the order they finish in, so that where it is cut short does not depend on threads.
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
            let mut seats = shared.lineup.game_runner();
            while queue.run_next(|pairing| shared.play_game(&mut seats, pairing)) {}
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
        seats: &mut GameRunner<'_>,
        pairing: Pairing,
    ) -> Option<Result<PlayedGame>> {
        let (Pairing { players, round, opening }, stop) = (pairing, &self.lineup.stop);
        if stop.is_raised() {
            return None;
        }
        let (control, seed) = (self.control, self.seed.branch(opening));
        let Opening { start, moves } = self.openings.get(self.game, opening, seed);
        let fixture = GameSetup { start, opening: &moves, control, seed, wants_lines: false, stop };
        let Some(outcome) = seats.play(&fixture, players).transpose() else {
            stop.raise();
            return None;
        };
        Some(outcome.map(|outcome| PlayedGame {
            players,
            round,
            start: fixture.start,
            outcome,
            unchecked_worker: None,
        }))
    }
}
