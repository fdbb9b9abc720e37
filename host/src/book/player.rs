//! A player that looks in a book before it thinks.

use broodmate_core::Random;
use broodmate_core::game::Game;
use broodmate_core::search::{Choice, Limits, Memory, Monitor, Player, Request};

use super::{Book, draw};
use crate::players::fresh_seed;

/// Its book moves differ from game to game, since a GUI gives no seed.
pub struct Booked<'a, G> {
    pub book: Option<&'a Book>,
    pub player: &'a dyn Player<G>,
}

impl<G: Game> Player<G> for Booked<'_, G> {
    fn choose(
        &self,
        request: &Request<'_, G>,
        memory: Memory<'_>,
        monitor: &mut dyn Monitor,
    ) -> Choice {
        // Analysis wants a search, and so does a hunt for mate.
        let is_play = request.limits != Limits::default() && request.limits.mate.is_none();
        if let Some(book) = self.book.filter(|_| is_play) {
            let (mut moves, allowed) =
                (book.moves(&(*request.record.position()).into()), request.shuffled_moves());
            moves.retain(|(mv, _)| allowed.contains(mv));
            let mut choice = Choice::default();
            choice.best = draw(&moves, &mut Random::new(fresh_seed()));
            if choice.best.is_some() {
                return choice;
            }
        }
        self.player.choose(request, memory, monitor)
    }
}
