//! A player that probes an opening book before it searches.

use std::sync::Arc;

use broodmate_core::game::{Game, Move};
use broodmate_core::search::{Choice, Limits, Memory, Monitor, Player, Request};

use super::position::Position;
use crate::species::SharedPlayer;

/// An opening book, as an engine plays from it.
pub trait OpeningBook: Send + Sync {
    /// A book move for `position` that is among `allowed`.
    fn pick(&self, position: &Position, allowed: &[Move]) -> Option<Move>;
}

pub(crate) struct WithBook<G> {
    pub book: Arc<dyn OpeningBook>,
    pub player: SharedPlayer<G>,
}

impl<G: Game> Player<G> for WithBook<G> {
    fn choose(
        &self,
        request: &Request<'_, G>,
        memory: Memory<'_>,
        monitor: &mut dyn Monitor,
    ) -> Choice {
        // Analysis and mate searches do not use the book.
        let is_play = request.limits != Limits::default() && request.limits.mate.is_none();
        if is_play {
            let mut choice = Choice::default();
            choice.best =
                self.book.pick(&(*request.record.position()).into(), &request.shuffled_moves());
            if choice.best.is_some() {
                return choice;
            }
        }
        self.player.choose(request, memory, monitor)
    }
}
