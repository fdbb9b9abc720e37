//! A player that is read from its image.

use super::Book;
use crate::game::Game;
use crate::nnue::{self, Network};
use crate::search::{Choice, Memory, Monitor, Player, Request, WithNetwork};

/// A player with any network that its image has.
#[derive(Clone, Copy)]
pub struct LoadedPlayer<'a, G> {
    pub(super) linear: &'a dyn Player<G>,
    pub(super) network: Option<Network<'a>>,
    /// Its opening book, which [`choose`](Player::choose) does not consult.
    pub book: Book<'a>,
}

impl<G: Game> Player<G> for LoadedPlayer<'_, G> {
    fn choose(
        &self,
        request: &Request<'_, G>,
        memory: Memory<'_>,
        monitor: &mut dyn Monitor,
    ) -> Choice {
        match self.network.filter(|_| nnue::ENABLED) {
            Some(network) => {
                WithNetwork::new(self.linear, network).choose(request, memory, monitor)
            }
            None => self.linear.choose(request, memory, monitor),
        }
    }
}
