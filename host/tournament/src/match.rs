//! A match: a league of two, which may end early by an SPRT.

use std::ops::ControlFlow;

use broodmate_base::Result;
use broodmate_play::PlayedGame;
use broodmate_rating::Sprt;

use crate::contest::Standings;
use crate::league::{League, LeagueEvent, LeagueSchedule};

/// When a match between the first two players of a [`League`] ends.
#[derive(Clone, Copy, Debug)]
pub struct Match {
    /// The most games, which is rounded up to whole pairs.
    pub games: u64,
    /// A test that may end it sooner.
    pub sprt: Option<Sprt>,
}

impl Match {
    /// Whether it is over at these `standings`. Players that only repeat their games stop too.
    pub fn is_over(&self, standings: &Standings) -> bool {
        self.sprt.and_then(|sprt| sprt.decision(&standings.pairs)).is_some()
            || standings.novelty.is_exhausted()
            || standings.rounds() == self.games.div_ceil(2)
    }

    /// The standings of the games that `league` has stored.
    pub fn stored(&self, league: &League) -> Result<Standings> {
        let mut standings = Standings::default();
        league.each_stored_pair(&self.schedule(), |pair| {
            standings.add(&pair);
            self.flow(&standings)
        })?;
        Ok(standings)
    }

    /// Plays what `league` lacks of it, and calls `on_pair` after each pair.
    pub fn play(
        &self,
        league: &mut League,
        mut on_pair: impl FnMut(&[PlayedGame; 2], &Standings),
    ) -> Result<Standings> {
        let mut standings = self.stored(league)?;
        if !self.is_over(&standings) {
            league.play(&self.schedule(), |event| {
                match event {
                    LeagueEvent::Recount => standings = Standings::default(),
                    LeagueEvent::Pair(pair) => {
                        standings.add(pair);
                        on_pair(pair, &standings);
                    }
                }
                self.flow(&standings)
            })?;
        }
        Ok(standings)
    }

    fn schedule(&self) -> LeagueSchedule {
        LeagueSchedule { meetings: vec![[0, 1]], rounds: self.games.div_ceil(2) }
    }

    fn flow(&self, standings: &Standings) -> ControlFlow<()> {
        if self.is_over(standings) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
