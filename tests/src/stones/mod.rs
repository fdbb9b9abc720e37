//! Virus, Ataxx and Othello.

mod commands;
mod gtp;
mod oracle;
mod players;
mod rules;

use broodmate_core::game::Game;
use broodmate_core::{Random, Seed};

/// The positions of a random game, the last included.
pub fn random_game<G: Game>(seed: u64) -> impl Iterator<Item = G> {
    let mut random = Random::new(Seed(seed));
    let next =
        move |position: &G| random.pick(&position.legal_moves()).map(|&mv| position.play(mv));
    std::iter::successors(Some(G::start()), next)
}

fn position<G: Game>(fen: &str) -> G {
    fen.parse().unwrap_or_else(|error| panic!("{fen}: {error}"))
}
