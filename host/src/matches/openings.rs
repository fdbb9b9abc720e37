//! Where each pair of a match starts.

use broodmate_core::game::{Game, Move, Record};
use broodmate_core::player::{Greedy, Player, Request};
use broodmate_core::search::{Limits, Memory, Score, Unwatched};
use broodmate_core::{Random, Seed};

use crate::referee::random_opening;

const RANDOM_PLIES: usize = 8;
/// How hard a random opening is searched for hanging material.
const VETTING_NODES: u64 = 1000;
const MAX_TRIES: u64 = 100;

/// A source of varied openings.
pub enum Openings<G> {
    /// Random moves that leave material level.
    Random,
    /// These positions, in turn.
    Listed(Vec<G>),
}

impl<G: Game> Openings<G> {
    /// The positions of a file, in an order fixed by `seed`.
    pub fn shuffled(mut positions: Vec<G>, seed: Seed) -> Self {
        Random::new(seed).shuffle(&mut positions);
        Self::Listed(positions)
    }

    /// The start of the `pair`th pair, and the moves to play from it.
    pub fn get(&self, pair: u64, seed: Seed) -> (G, Vec<Move>) {
        match self {
            Self::Listed(positions) => (positions[pair as usize % positions.len()], Vec::new()),
            Self::Random => {
                let attempt = |attempt| random_opening::<G>(RANDOM_PLIES, seed.branch(attempt));
                let level = (0..MAX_TRIES).map(attempt).find(|moves| is_level::<G>(moves));
                (G::start(), level.unwrap_or_else(|| attempt(0)))
            }
        }
    }
}

fn is_level<G: Game>(moves: &[Move]) -> bool {
    let mut record = Record::new(G::start());
    moves.iter().for_each(|&mv| record.play(mv));
    let (request, mut words) =
        (Request::new(&record, Limits::nodes(VETTING_NODES)), [0; Memory::MIN_WORDS]);
    Greedy::default().choose(&request, Memory::new(&mut words), &mut Unwatched).score
        == Some(Score::DRAW)
}
