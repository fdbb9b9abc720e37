//! A player that is held to a level.

use broodmate_core::Seed;
use broodmate_core::game::Game;
use broodmate_core::search::{Choice, Level, Memory, Monitor, Player, Request};

use crate::species::SharedPlayer;

pub(crate) struct AtLevel<G> {
    pub player: SharedPlayer<G>,
    pub level: Level,
    /// Varies the mistakes where the requests' own seed does not.
    pub seed: Seed,
}

impl<G: Game> Player<G> for AtLevel<G> {
    fn choose(
        &self,
        request: &Request<'_, G>,
        memory: Memory<'_>,
        monitor: &mut dyn Monitor,
    ) -> Choice {
        let mut request = *request;
        (request.level, request.seed) = (self.level, request.seed.branch(self.seed.0));
        self.player.choose(&request, memory, monitor)
    }
}
