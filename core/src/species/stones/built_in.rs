//! The species of Virus, Ataxx and Othello.

use bytemuck::{Pod, Zeroable};

use super::StoneSpecies;
use super::measures::{
    Captures, Corners, Frontier, Material, Mobility, Parity, Reserves, SafeSquares, Shape,
    SquareValues, Stability, Territory, Vulnerability,
};
use crate::game::stones::{AtaxxRules, OthelloRules, VirusRules};
use crate::search::Ticks;

/// Tuned by SPSA in Ataxx.
const CONTAGION_SEARCH: &[(&str, f32)] = &[
    ("Aspiration Window", 30.0),
    ("Reverse Futility Margin", 50.0),
    ("Futility Margin", 370.0),
    ("Futility Margin Per Ply", 60.0),
    ("Reduction Base", 140.0),
    ("Reduction Growth", 60.0),
    ("History Reduction", 300.0),
    ("Late Move Count", 12.0),
];

/// Every feature of the paper and of its students' players.
pub type VirusMeasures =
    (Material, Mobility, Captures, Vulnerability, SafeSquares, Territory, Shape, SquareValues);

/// The species `virus`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct VirusSpecies;

impl StoneSpecies for VirusSpecies {
    type Rules = VirusRules;
    type Measures = VirusMeasures;

    const NAME: &'static str = "virus";
    const TICKS: Ticks = Ticks(150);
    const SEARCH_TUNING: &'static [(&'static str, f32)] = CONTAGION_SEARCH;
}

/// Those of Virus, with reserves in place of safe squares, as no wall stops a jump.
pub type AtaxxMeasures =
    (Material, Mobility, Captures, Vulnerability, Reserves, Territory, Shape, SquareValues);

/// The species `ataxx`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct AtaxxSpecies;

impl StoneSpecies for AtaxxSpecies {
    type Rules = AtaxxRules;
    type Measures = AtaxxMeasures;

    const NAME: &'static str = "ataxx";
    const TICKS: Ticks = Ticks(120);
    const SEARCH_TUNING: &'static [(&'static str, f32)] = CONTAGION_SEARCH;
}

/// Mobility, potential mobility, corners, stability and parity.
pub type OthelloMeasures = (Material, Reserves, Frontier, Corners, Stability, Parity, SquareValues);

/// The species `othello`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct OthelloSpecies;

impl StoneSpecies for OthelloSpecies {
    type Rules = OthelloRules;
    type Measures = OthelloMeasures;

    const NAME: &'static str = "othello";
    const TICKS: Ticks = Ticks(100);
    const HAS_PROBCUT: bool = true;
    const SEARCH_TUNING: &'static [(&'static str, f32)] = &[
        ("Aspiration Window", 30.0),
        ("Reverse Futility Margin", 70.0),
        ("Futility Margin", 200.0),
        ("Futility Margin Per Ply", 100.0),
        ("Reduction Base", 105.0),
        ("Reduction Growth", 66.0),
        ("History Reduction", 160.0),
        ("Late Move Count", 12.0),
    ];
}
