//! Test positions for the stone games, which have no published suites.

use broodmate_core::game::{Game, Record};
use broodmate_core::search::{Limits, Memory, NoMonitor, Player, Request};
use broodmate_core::species::simple::Baseline;
use broodmate_core::{Random, Seed};

/// Where a game stands after four random plies, and the baseline's moves up to `plies`.
pub fn middlegame<G: Game>(seed: u64, plies: usize) -> G {
    (seed..).step_by(100).find_map(|seed| unless_over(seed, plies)).unwrap()
}

fn unless_over<G: Game>(seed: u64, plies: usize) -> Option<G> {
    let (mut record, mut random) = (Record::new(G::start()), Random::new(Seed(seed)));
    for ply in 0..plies {
        let (request, mut words) =
            (Request::new(&record, Limits::default()), [0; Memory::MIN_WORDS]);
        let mv = match ply {
            ..4 => random.pick(&record.position().legal_moves()).copied(),
            _ => Baseline.choose(&request, Memory::new(&mut words), &mut NoMonitor).best,
        };
        record.play(mv?);
    }
    record.verdict().is_none().then_some(*record.position())
}
