//! The genes of `agent`. The defaults are the paper's; the bounds are ours.

use crate::genome::{Blueprint, Gene, Mutation, Parameter};

/// A bounded real whose mutation step is a tenth of its range.
const fn number(name: &'static str, default: i16, min: i16, max: i16) -> Parameter {
    Parameter::real(name, default as f32, (max - min) as f32 / 10.0)
        .within(min as f32, max as f32)
        .mutating(Mutation::Pick)
}

/// A multiplier for a table.
const fn factor(name: &'static str, default: i16) -> Parameter {
    number(name, default, -10, 30)
}

const fn growth(name: &'static str) -> Parameter {
    const CURVES: &[&str] =
        &["linear", "quadratic", "cubic", "square root", "sigmoid", "inverse sigmoid"];
    Parameter::choice(name, CURVES).mutating(Mutation::Pick)
}

const fn switch(name: &'static str) -> Parameter {
    Parameter::choice(name, &["on", "off"]).mutating(Mutation::Never)
}

/// The genes that score, in the blueprint's order.
#[derive(Clone, Copy)]
pub enum Term {
    Material,
    KnightCenter,
    Castling,
    Outpost,
    Principals,
    OpenFile,
    Exchanges,
    PawnStructure,
    Closedness,
    KingCenter,
}

impl Term {
    pub const COUNT: usize = 10;
}

pub const BLUEPRINT: &Blueprint = &Blueprint::new(
    "agent",
    &[
        Gene::new(
            "Piece Value Gene",
            &[
                number("Knight Value", 3000, 0, 10_000),
                number("Bishop Value", 3200, 0, 10_000),
                number("Rook Value", 5000, 0, 15_000),
                number("Queen Value", 9000, 0, 20_000),
            ],
        ),
        Gene::new("Knight Center Gene", &[factor("Knight Center", 9), growth("Knight Growth")]),
        Gene::new(
            "Castling Gene",
            &[number("Has Castled", 700, -500, 1500), number("Castle Penalty", 350, -500, 1500)],
        ),
        Gene::new(
            "Outpost Gene",
            &[factor("Knight Outpost", 10), factor("Rook Outpost", 6), growth("Outpost Growth")],
        ),
        Gene::new(
            "Bishop Principals Gene",
            &[factor("Bishop Principals", 7), growth("Bishop Growth")],
        ),
        Gene::new("Open File Gene", &[number("Rook Open File", 53, -100, 400)]),
        Gene::new("Exchanges Gene", &[factor("Exchanges", 14)]),
        Gene::new(
            "Two-Rank Pawn Gene",
            &[
                factor("Pawn Structure", 5),
                Parameter::choice("Pawn Growth", &["unbiased", "hates doubled", "loves connected"])
                    .mutating(Mutation::Pick),
            ],
        ),
        Gene::new("Metagame Gene", &[factor("Closed Knight", 10), factor("Open Bishop", 10)]),
        Gene::new("King Center Gene", &[factor("King Center", 3), growth("King Growth")]),
        Gene::new("Capture Gene", &[number("Capture Threshold", 0, -3000, 3000)]),
        Gene::new(
            "Thinking Gene",
            &[
                number("Time Factor", 45, 1, 200).mutating(Mutation::Never),
                Parameter::integer("Minimum Depth", 1, 1)
                    .within(1.0, 20.0)
                    .mutating(Mutation::Never),
                switch("Transposition Table"),
                switch("Killer Moves"),
                switch("Pruning"),
            ],
        ),
    ],
);

/// The value of the parameter named `key`, clamped to its bounds. Names are unique in this species.
pub fn value(values: &[f32], key: &str) -> f32 {
    let found = BLUEPRINT.loci().zip(values).find(|(parameter, _)| parameter.name == key);
    found.map(|(parameter, &value)| parameter.settle(value)).expect("the key is in the blueprint")
}
