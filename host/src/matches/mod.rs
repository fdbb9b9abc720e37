//! A match between two players: pairs of games that share an opening and swap sides.

mod lineup;
mod openings;
mod outside;
mod standings;

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread;

use broodmate_core::game::Game;
use broodmate_core::{Seed, Side};

pub use lineup::{Competitor, Lineup};
pub use openings::Openings;
pub use outside::EngineOption;
pub use standings::Standings;

use crate::referee::Fixture;
use crate::{Control, Outcome, Result};
use lineup::Seats;

/// A match that is ready to be played.
pub struct Match<G> {
    pub lineup: Lineup<G>,
    pub pairs: u64,
    pub control: Control,
    pub openings: Openings<G>,
    pub seed: Seed,
    pub threads: NonZeroUsize,
}

/// A finished game of a match.
pub struct Played<G> {
    /// Its place in the match, from 0. The first player starts the even games.
    pub number: u64,
    pub start: G,
    pub outcome: Outcome,
}

impl<G> Played<G> {
    /// Which of the two players had `side`.
    pub fn player(&self, side: Side) -> usize {
        (self.number % 2) as usize ^ side.index()
    }
}

impl<G: Game> Match<G> {
    /// Plays the match. Pairs reach `on_pair` in their own order, not the order they finish in, so
    /// that where a match is cut short does not depend on the threads.
    pub fn play(
        &self,
        on_pair: impl FnMut(&[Played<G>; 2]) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let (next, (sender, receiver)) = (AtomicU64::new(0), channel());
        thread::scope(|scope| {
            let has_board = self.lineup.players.iter().any(Competitor::is_board);
            let spawned = (0..if has_board { 1 } else { self.threads.get() }).try_for_each(|_| {
                let (next, sender) = (&next, sender.clone());
                let seats = self.lineup.seats()?;
                thread::Builder::new()
                    .spawn_scoped(scope, move || self.work(seats, next, &sender))?;
                Ok(())
            });
            drop(sender);
            let result = spawned.and_then(|()| in_order(&receiver, on_pair));
            self.lineup.stop.raise();
            result
        })
    }

    fn work(&self, mut seats: Seats<'_, G>, next: &AtomicU64, finished: &Sender<Played<G>>) {
        loop {
            let number = next.fetch_add(1, Ordering::Relaxed);
            if number / 2 >= self.pairs {
                return;
            }
            let seed = self.seed.branch(number / 2);
            let (start, opening) = self.openings.get(number / 2, seed);
            let fixture = Fixture {
                start,
                opening: &opening,
                control: self.control,
                seed,
                wants_lines: false,
                stop: &self.lineup.stop,
            };
            let Some(outcome) = seats.play(&fixture, (number % 2) as usize) else { return };
            if finished.send(Played { number, start, outcome }).is_err() {
                return;
            }
        }
    }
}

fn in_order<G>(
    games: &Receiver<Played<G>>,
    mut on_pair: impl FnMut(&[Played<G>; 2]) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let mut early = BTreeMap::new();
    let mut wait_for = |number: u64| {
        while !early.contains_key(&number) {
            let game = games.recv().ok()?;
            early.insert(game.number, game);
        }
        early.remove(&number)
    };
    let mut number = 0;
    while let Some(first) = wait_for(number)
        && let Some(second) = wait_for(number + 1)
        && on_pair(&[first, second])?.is_continue()
    {
        number += 2;
    }
    Ok(())
}
