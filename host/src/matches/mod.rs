//! A match between two players: pairs of games that share an opening and swap sides.

mod openings;
mod outside;
mod process;
mod standings;

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread;

use broodmate_core::game::Game;
use broodmate_core::{Seed, Side};

pub use openings::Openings;
pub use outside::EngineOption;
use outside::Outside;
pub use standings::Standings;

use crate::arena::Arena;
use crate::players::AnyPlayer;
use crate::referee::{Contestant, Fixture, Local};
use crate::{Control, Error, Outcome, Result, SharedPlayer, Stop};

/// A player in a match.
pub enum Competitor<G> {
    Local(SharedPlayer<G>),
    /// The command line of a UCI engine.
    Outside(Vec<String>),
}

impl<G: Game> Competitor<G> {
    pub fn new(player: AnyPlayer) -> Result<Self> {
        match player {
            AnyPlayer::Uci(command) => Ok(Self::Outside(command)),
            player => player.local().map(Self::Local),
        }
    }
}

/// A match that is ready to be played.
pub struct Match<G> {
    pub players: [Competitor<G>; 2],
    pub pairs: u64,
    pub control: Control,
    pub openings: Openings<G>,
    pub seed: Seed,
    pub threads: NonZeroUsize,
    /// The search memory of each local player.
    pub hash_mebibytes: u32,
    pub options: Vec<EngineOption>,
    /// Ends the match, dropping the games in play.
    pub stop: Stop,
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
    /// Checks that each outside engine runs, and that each option is one that some engine has.
    pub fn check(&self) -> Result<()> {
        let mut declared = Vec::new();
        for player in &self.players {
            if let Competitor::Outside(command) = player {
                declared.extend(Outside::new(command, &[], &self.stop).audition()?);
            }
        }
        let is_declared = |name: &str| declared.iter().any(|own| own.eq_ignore_ascii_case(name));
        let Some(EngineOption { name, .. }) =
            self.options.iter().find(|option| !is_declared(&option.name))
        else {
            return Ok(());
        };
        let error = Error::new(format!("no outside engine of this match has an option `{name}`"))
            .at("--option");
        Err(if declared.is_empty() {
            error.mend("leave it out")
        } else {
            error.suggest(name, &declared)
        })
    }

    /// Plays the match. Pairs reach `on_pair` in their own order, not the order they finish in, so
    /// that where a match is cut short does not depend on the threads.
    pub fn play(
        &self,
        on_pair: impl FnMut(&[Played<G>; 2]) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let arena = |player: &Competitor<G>| match player {
            Competitor::Local(_) => Arena::new(self.hash_mebibytes),
            Competitor::Outside(_) => Arena::new(0),
        };
        let (next, (sender, receiver)) = (AtomicU64::new(0), channel());
        thread::scope(|scope| {
            let spawned = (0..self.threads.get()).try_for_each(|_| {
                let (next, sender) = (&next, sender.clone());
                let arenas = [arena(&self.players[0])?, arena(&self.players[1])?];
                thread::Builder::new()
                    .spawn_scoped(scope, move || self.work(arenas, next, &sender))?;
                Ok(())
            });
            drop(sender);
            let result = spawned.and_then(|()| in_order(&receiver, on_pair));
            self.stop.raise();
            result
        })
    }

    fn work(&self, mut arenas: [Arena; 2], next: &AtomicU64, finished: &Sender<Played<G>>) {
        let [first, second] = &mut arenas;
        let (mut first, mut second) = (self.seat(0, first), self.seat(1, second));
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
                stop: &self.stop,
            };
            let mut seats: [&mut dyn Contestant<G>; 2] = [&mut *first, &mut *second];
            seats.rotate_left((number % 2) as usize);
            let Some(outcome) = fixture.play(seats) else { return };
            if finished.send(Played { number, start, outcome }).is_err() {
                return;
            }
        }
    }

    fn seat<'a>(&'a self, player: usize, arena: &'a mut Arena) -> Box<dyn Contestant<G> + 'a> {
        match &self.players[player] {
            Competitor::Outside(command) => {
                Box::new(Outside::new(command, &self.options, &self.stop))
            }
            Competitor::Local(player) => {
                Box::new(Local { player: &**player, memory: arena.words() })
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
