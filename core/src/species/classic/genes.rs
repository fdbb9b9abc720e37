//! The genes of Genetic Chess. Keys are in ASCII order, as that program writes them.

use crate::game::chess::Piece;
use crate::genome::{Blueprint, Gene, Mutation, Parameter};

const fn strength(name: &'static str) -> Parameter {
    Parameter::real(name, 0.0, 1.0).mutating(Mutation::Chance(1.0 / 3.0))
}

const fn picked(name: &'static str, default: f32, step: f32) -> Parameter {
    Parameter::real(name, default, step).mutating(Mutation::Pick)
}

const fn at_least(min: f32, parameter: Parameter) -> Parameter {
    parameter.within(min, f32::MAX)
}

const EXPONENT: Parameter = Parameter::real("Exponent", 1.0, 0.01);
const PRIORITY: Parameter = Parameter::real("Priority", 0.0, 10.0);
const POSITIVE_PRIORITY: Parameter = at_least(0.0, PRIORITY);
const UNCERTAINTY: Parameter = at_least(0.0, picked("Game Length Uncertainty", 0.5, 0.05));
const GAME_LENGTH: Parameter = at_least(1.0, picked("Mean Game Length", 50.0, 1.0));
const ENEMY_BLOCK: Parameter = picked("Enemy Block Score", 0.0, 0.5);
const FRIENDLY_BLOCK: Parameter = picked("Friendly Block Score", 0.0, 0.5);

pub const PIECE_STRENGTH: Gene = Gene::new(
    "Piece Strength Gene",
    &[strength("B"), strength("K"), strength("N"), strength("P"), strength("Q"), strength("R")],
);

pub const LOOK_AHEAD: Gene = Gene::new(
    "Look Ahead Gene",
    &[
        picked("Can Capture Speculation Addition", 0.0, 0.1),
        UNCERTAINTY,
        GAME_LENGTH,
        picked("Speculation Constant", 0.0, 0.1),
        picked("Will Capture Speculation Addition", 0.0, 0.1),
    ],
);

const LOOK_AHEAD_OCT_29: Gene = Gene::new(
    LOOK_AHEAD.name,
    &[
        at_least(0.0, picked("Can Capture Speculation Constant", 0.0, 0.1)),
        UNCERTAINTY,
        GAME_LENGTH,
        at_least(0.0, picked("Speculation Constant", 0.0, 0.1)),
        at_least(0.0, picked("Will Capture Speculation Constant", 0.0, 0.1)),
    ],
);

pub const THRESHOLD: Gene =
    Gene::new("Priority Threshold Gene", &[at_least(0.0, Parameter::real("Threshold", 0.0, 2.0))]);

pub const ADVANCEMENT: Gene = Gene::new(
    "Pawn Advancement Gene",
    &[EXPONENT, Parameter::real("Non-linearity", 0.0, 0.01), PRIORITY],
);

pub const SPHERE: Gene = Gene::new(
    "Sphere of Influence Gene",
    &[
        EXPONENT,
        picked("Illegal Square Score", 1.0, 0.5),
        picked("King Target Factor", 0.0, 0.5),
        picked("Legal Square Score", 1.0, 0.5),
        POSITIVE_PRIORITY,
    ],
);

pub const CONFINEMENT: Gene = Gene::new(
    "King Confinement Gene",
    &[
        ENEMY_BLOCK,
        EXPONENT,
        FRIENDLY_BLOCK,
        Parameter::integer("Maximum Distance", 0, 1).within(0.0, 63.0).mutating(Mutation::Pick),
        POSITIVE_PRIORITY,
    ],
);

const CONFINEMENT_OCT_29: Gene =
    Gene::new(CONFINEMENT.name, &[ENEMY_BLOCK, EXPONENT, FRIENDLY_BLOCK, POSITIVE_PRIORITY]);

pub const CASTLING: Gene = Gene::new(
    "Castling Possible Gene",
    &[
        EXPONENT,
        picked("Kingside Preference", 0.5, 0.1),
        POSITIVE_PRIORITY,
        picked("Queenside Preference", 0.5, 0.1),
    ],
);

/// The number of genes before the first [`Scorer`], which do not score.
const REGULATORS: usize = 3;

const fn genes(look_ahead: Gene, confinement: Gene) -> [Gene; REGULATORS + Scorer::COUNT] {
    const PLAIN: &[Parameter] = &[EXPONENT, PRIORITY];
    [
        PIECE_STRENGTH,
        look_ahead,
        THRESHOLD,
        Gene::new("Total Force Gene", &[EXPONENT, POSITIVE_PRIORITY]),
        Gene::new("Freedom to Move Gene", PLAIN),
        ADVANCEMENT,
        Gene::new("Passed Pawn Gene", PLAIN),
        Gene::new("Opponent Pieces Targeted Gene", PLAIN),
        SPHERE,
        confinement,
        Gene::new("King Protection Gene", PLAIN),
        CASTLING,
        Gene::new("Stacked Pawns Gene", PLAIN),
        Gene::new("Pawn Islands Gene", PLAIN),
    ]
}

const OCTOBER_31: &Blueprint =
    &Blueprint::new("classic", &genes(LOOK_AHEAD, CONFINEMENT)).of_genetic_chess();
const OCTOBER_29: &Blueprint =
    &Blueprint::new("classic-oct29", &genes(LOOK_AHEAD_OCT_29, CONFINEMENT_OCT_29))
        .of_genetic_chess();

/// The two versions of Genetic Chess whose genomes were published.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Version {
    October29,
    October31,
}

impl Version {
    pub const fn blueprint(self) -> &'static Blueprint {
        match self {
            Self::October29 => OCTOBER_29,
            Self::October31 => OCTOBER_31,
        }
    }
}

/// A gene that scores positions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scorer {
    Force,
    Freedom,
    Advancement,
    PassedPawns,
    Targets,
    Sphere,
    Confinement,
    Protection,
    Castling,
    StackedPawns,
    Islands,
}

impl Scorer {
    pub const COUNT: usize = 11;

    /// In the blueprint's order.
    pub const ALL: [Self; Self::COUNT] = [
        Self::Force,
        Self::Freedom,
        Self::Advancement,
        Self::PassedPawns,
        Self::Targets,
        Self::Sphere,
        Self::Confinement,
        Self::Protection,
        Self::Castling,
        Self::StackedPawns,
        Self::Islands,
    ];

    pub const fn gene(self) -> Gene {
        OCTOBER_31.genes[REGULATORS + self as usize]
    }
}

pub const fn strength_key(piece: Piece) -> &'static str {
    ["P", "N", "B", "R", "Q", "K"][piece.index()]
}

/// A genome's values, by name.
#[derive(Clone, Copy)]
pub struct Values<'a> {
    pub version: Version,
    values: &'a [f32],
}

impl<'a> Values<'a> {
    pub fn new(version: Version, values: &'a [f32]) -> Self {
        Self { version, values }
    }

    pub fn get(self, gene: Gene, key: &str) -> f64 {
        finite(self.values[self.version.blueprint().place(gene.name, key)].into())
    }
}

/// Maps NaN and infinity to 0, so that a degenerate formula scores nothing.
pub fn finite(number: f64) -> f64 {
    if number.is_finite() { number } else { 0.0 }
}
