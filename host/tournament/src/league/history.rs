//! Which meetings have stopped producing new games.

use std::collections::HashMap;

use broodmate_base::Result;
use broodmate_play::{Novelty, SeenGames};
use broodmate_store::{LeagueStore, PlayerId, StoredGame};

use super::in_order;

/// How often each two players have repeated their games.
#[derive(Default)]
pub(super) struct History {
    seen: SeenGames,
    /// Whether the first game of the current pair was a repeat.
    first_repeats: bool,
    /// By players, the lower ID first; with the number of their pairs.
    meetings: HashMap<[PlayerId; 2], (Novelty, u64)>,
}

impl History {
    pub(super) fn of(store: &LeagueStore) -> Result<Self> {
        let mut history = Self::default();
        store.each_game(|game| {
            history.add(&game);
            Ok(())
        })?;
        Ok(history)
    }

    /// Takes the games in the store's order, in which a pair is games 2n and 2n + 1.
    pub(super) fn add(&mut self, game: &StoredGame) {
        let repeats = game.repeats(game.players.map(|id| id.0 as usize), &mut self.seen);
        if game.number.is_multiple_of(2) {
            self.first_repeats = repeats;
        } else {
            let (novelty, pairs) = self.meetings.entry(in_order(game.players)).or_default();
            novelty.add(self.first_repeats || repeats);
            *pairs += 1;
        }
    }

    pub(super) fn is_exhausted(&self, players: [PlayerId; 2]) -> bool {
        self.meetings.get(&players).is_some_and(|(novelty, _)| novelty.is_exhausted())
    }

    /// How many of their `rounds` two players will never play.
    pub(super) fn skipped(&self, players: [PlayerId; 2], rounds: u64) -> u64 {
        let exhausted = self.meetings.get(&players).filter(|(novelty, _)| novelty.is_exhausted());
        exhausted.map_or(0, |&(_, pairs)| rounds.saturating_sub(pairs))
    }
}
