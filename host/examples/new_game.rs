//! The whole `broodmate` program, with one more game.
//!
//! `cargo run --release --example new_game -- evolve --game creep`

use std::process::ExitCode;

use broodmate::Catalogue;
use broodmate_core::stones::measures::{Frontier, Material, Reserves, SquareValues};
use broodmate_core::stones::{Rules, StoneSpecies, View};
use broodmate_core::{Side, Square, SquareSet};

/// On a small board, a stone grows next to its own side and turns the enemies it shares an edge with.
#[derive(Clone, Copy)]
struct Creep;

impl Rules for Creep {
    const NAME: &'static str = "creep";
    const SIZE: usize = 6;
    const START: [SquareSet; 2] = [SquareSet::named("a6 f1"), SquareSet::named("a1 f6")];
    const PLACING: &'static str = "a new stone must be adjacent to one of its own side";

    fn placements(view: View<Self>) -> SquareSet {
        view.own.neighbours() & view.empty
    }

    fn flips(view: View<Self>, to: Square) -> SquareSet {
        let stone = SquareSet::of(to);
        (stone.beside() | stone.forward(Side::First) | stone.forward(Side::Second)) & view.enemy
    }
}

impl StoneSpecies for Creep {
    type Rules = Self;
    type Measures = (Material, Reserves, Frontier, SquareValues);

    const NAME: &'static str = "creep";
}

fn main() -> ExitCode {
    broodmate::cli::main(&Catalogue::default().with_species::<Creep>())
}
