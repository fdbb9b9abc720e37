//! Playing pairs of games, which share an opening and swap sides, on many threads.

mod identity;
mod lineup;
mod openings;
pub mod outside;
mod remote;
mod repeats;
mod standings;

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Mutex, PoisonError};
use std::thread;

use broodmate_core::{Seed, Side};

pub use lineup::{Competitor, Lineup};
pub use openings::Openings;
pub use outside::EngineOption;
pub use remote::Remote;
pub use repeats::{Novelty, SeenGames};
pub use standings::Standings;

use crate::files::openings::Opening;
use crate::referee::Fixture;
use crate::{AnyGame, Control, Outcome, Position, Result};

/// Players, and the conditions that they meet under.
pub struct Contest {
    pub game: AnyGame,
    pub lineup: Lineup,
    pub control: Control,
    pub openings: Openings,
    pub seed: Seed,
    pub threads: NonZeroUsize,
    /// With one, workers play the games.
    pub remote: Option<Remote>,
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

/// A finished game.
pub struct Played {
    /// The places in the lineup of the first side and the second.
    pub players: [usize; 2],
    pub round: u64,
    pub start: Position,
    pub outcome: Outcome,
}

impl Played {
    /// Which player had `side`.
    pub fn player(&self, side: Side) -> usize {
        self.players[side.index()]
    }
}

/// A game, and its place among those of one call.
type Numbered = (u64, Result<Played>);

impl Contest {
    /// Plays `pairings`, and then raises the lineup's stop. Pairs reach `on_pair` in their own
    /// order, not the order they finish in, so that where it is cut short does not depend on threads.
    pub fn play(
        &self,
        pairings: impl Iterator<Item = Pairing> + Send,
        on_pair: impl FnMut([Played; 2]) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        if let Some(remote) = &self.remote {
            return remote.play(self, &mut { pairings }, &mut { on_pair });
        }
        let games = pairings.flat_map(|pairing @ Pairing { players: [a, b], .. }| {
            [pairing, Pairing { players: [b, a], ..pairing }]
        });
        let (games, (sender, receiver)) = (Mutex::new((0..).zip(games)), channel());
        let next = || games.lock().unwrap_or_else(PoisonError::into_inner).next();
        let threads = if self.lineup.plays_one_game_at_a_time() { 1 } else { self.threads.get() };
        thread::scope(|scope| {
            let spawned = (0..threads).try_for_each(|_| {
                let sender = sender.clone();
                thread::Builder::new().spawn_scoped(scope, move || self.work(next, &sender))?;
                Ok(())
            });
            drop(sender);
            let result = spawned.and_then(|()| in_order(&receiver, on_pair));
            self.lineup.stop.raise();
            result
        })
    }

    fn work(&self, next: impl Fn() -> Option<(u64, Pairing)>, finished: &Sender<Numbered>) {
        let mut seats = self.lineup.seats();
        while let Some((number, Pairing { players, round, opening })) = next() {
            let seed = self.seed.branch(opening);
            let Opening { start, moves } = self.openings.get(self.game, opening, seed);
            let (control, stop) = (self.control, &self.lineup.stop);
            let fixture = Fixture {
                start: start.clone(),
                opening: &moves,
                control,
                seed,
                wants_lines: false,
                stop,
            };
            let Some(outcome) = seats.play(&fixture, players).transpose() else { return };
            let game = outcome.map(|outcome| Played { players, round, start, outcome });
            if finished.send((number, game)).is_err() {
                return;
            }
        }
    }
}

fn in_order(
    games: &Receiver<Numbered>,
    mut on_pair: impl FnMut([Played; 2]) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let mut early = BTreeMap::new();
    let mut wait_for = |number: u64| {
        while !early.contains_key(&number) {
            early.extend([games.recv().ok()?]);
        }
        early.remove(&number)
    };
    let mut number = 0;
    while let Some(first) = wait_for(number).transpose()?
        && let Some(second) = wait_for(number + 1).transpose()?
        && on_pair([first, second])?.is_continue()
    {
        number += 2;
    }
    Ok(())
}
