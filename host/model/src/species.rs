//! Species and genomes whose type is known only at run time.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use broodmate_core::embed::image::Edition;
use broodmate_core::game::{Game, InputFeatures};
use broodmate_core::genome::Blueprint;
use broodmate_core::nnue::{Network, Shape};
use broodmate_core::search::Player;
use broodmate_core::species::{BasisTerm, Feature, Learning, Reading, Species};

use crate::game::{AnyGame, Position, Searcher};
use crate::network::{NETWORK_GENE, OwnedWithNetwork, Weights};
use crate::outcome::Outcome;

/// A genome of any species.
pub type Genome = broodmate_core::genome::Genome<Vec<f32>>;

/// A player that threads can share.
pub type SharedPlayer<G> = Arc<dyn Player<G> + Send + Sync>;

/// Any [`Species`], with its game hidden too. This is all that a scheme sees of either.
#[derive(Clone, Copy)]
pub struct AnySpecies(pub(super) &'static dyn Erased);

impl AnySpecies {
    /// The species `S`.
    pub const fn of<S: Species>() -> Self {
        Self(&Typed::<S>(PhantomData))
    }

    /// The species' genes and parameters.
    pub fn blueprint(self) -> &'static Blueprint {
        self.0.blueprint()
    }

    /// The game that the species plays.
    pub fn game(self) -> AnyGame {
        self.0.game()
    }

    /// The genome with every value at its default.
    pub fn blank(self) -> Genome {
        Genome::blank(self.blueprint(), vec![0.0; self.blueprint().size()])
    }

    /// The terms of the [linear](broodmate_core::species::Linear) score. Empty without a gradient.
    pub fn basis_terms(self) -> Vec<BasisTerm> {
        self.0.basis_terms()
    }

    /// Visits each quiet position of a game with its ply, features and phase blend. Visits none if
    /// the species has no gradient.
    pub fn quiet_positions(
        self,
        game: &Outcome,
        mut visit: impl FnMut(usize, &[Feature], [f32; 2]),
    ) {
        self.quiet_positions_with_inputs(game, &mut |ply, features, blend, _| {
            visit(ply, features, blend)
        });
    }

    /// The shape of an NNUE network of `width`, if the species has a gradient and its game has
    /// input features.
    pub fn network_shape(self, width: usize) -> Option<Shape> {
        Shape::new(self.0.piece_types(), width)
    }

    /// Whether the network has the inputs of this species' game.
    pub fn accepts_network(self, weights: &Weights) -> bool {
        self.0.piece_types() == weights.network().shape().piece_types()
    }

    /// Like [`quiet_positions`](Self::quiet_positions), with the NNUE input features too.
    pub fn quiet_positions_with_inputs(self, game: &Outcome, visit: Visitor<'_>) {
        self.0.quiet_positions(game, visit);
    }

    /// The species' constants for gradient descent.
    pub fn learning(self) -> Learning {
        self.0.learning()
    }

    /// For each value of a genome, whether the score has a gradient in it.
    pub fn has_gradient(self) -> Vec<bool> {
        let mut has_gradient = vec![false; self.blueprint().size()];
        for term in self.basis_terms() {
            has_gradient[2 * term.from.index()..][..2].fill(true);
        }
        has_gradient
    }

    /// Identifies the species and the layout of its player image.
    pub fn edition(self) -> Edition {
        self.0.edition()
    }
}

impl fmt::Debug for AnySpecies {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.blueprint().name)
    }
}

/// A player as it is stored in flash.
pub struct PlayerImage {
    /// Must match that of the firmware.
    pub edition: Edition,
    /// The bytes of the expressed player, followed by any network.
    pub phenotype: Vec<u8>,
}

type Visitor<'a> = &'a mut dyn FnMut(usize, &[Feature], [f32; 2], InputFeatures);

/// [`Species`] with its type erased.
pub(super) trait Erased: Sync {
    fn blueprint(&self) -> &'static Blueprint;
    fn game(&self) -> AnyGame;
    fn edition(&self) -> Edition;
    fn express(&self, values: &[f32], network: Option<&Weights>) -> Searcher;
    fn piece_types(&self) -> usize;
    fn pack(&self, values: &[f32]) -> Option<PlayerImage>;
    fn explain(
        &self,
        values: &[f32],
        network: Option<Network<'_>>,
        position: &Position,
    ) -> Option<Vec<Reading>>;
    fn summarise(&self, values: &[f32]) -> Vec<(&'static str, f32)>;
    fn basis_terms(&self) -> Vec<BasisTerm>;
    fn learning(&self) -> Learning;
    fn quiet_positions(&self, game: &Outcome, visit: Visitor<'_>);
}

struct Typed<S>(PhantomData<fn() -> S>);

impl<S: Species> Erased for Typed<S> {
    fn blueprint(&self) -> &'static Blueprint {
        S::BLUEPRINT
    }

    fn game(&self) -> AnyGame {
        AnyGame::of::<S::Game>()
    }

    fn edition(&self) -> Edition {
        Edition::of::<S>()
    }

    fn express(&self, values: &[f32], network: Option<&Weights>) -> Searcher {
        Searcher::new::<S::Game>(match network {
            Some(weights) => Arc::new(OwnedWithNetwork(S::express(values), weights.clone())),
            None => Arc::new(S::express(values)),
        })
    }

    fn piece_types(&self) -> usize {
        S::LINEAR.map_or(0, |_| S::Game::PIECE_TYPES)
    }

    fn pack(&self, values: &[f32]) -> Option<PlayerImage> {
        let phenotype = S::BYTES?(&S::express(values)).into();
        Some(PlayerImage { edition: Edition::of::<S>(), phenotype })
    }

    fn explain(
        &self,
        values: &[f32],
        network: Option<Network<'_>>,
        position: &Position,
    ) -> Option<Vec<Reading>> {
        let (position, mut readings) = (position.downcast::<S::Game>()?, Vec::new());
        S::explain(values, &position, &mut |reading| readings.push(reading));
        readings.extend(network.map(|network| {
            let lead = network.score(&position.input_features()) * position.side_to_move().sign();
            Reading::new(NETWORK_GENE, [lead, -lead].map(|score| score.max(0) as f32), lead as f32)
        }));
        Some(readings)
    }

    fn summarise(&self, values: &[f32]) -> Vec<(&'static str, f32)> {
        let mut summary = Vec::new();
        S::summarise(values, &mut |label, value| summary.push((label, value)));
        summary
    }

    fn basis_terms(&self) -> Vec<BasisTerm> {
        let mut terms = Vec::new();
        if let Some(linear) = S::LINEAR {
            linear.basis_terms(&mut |term| terms.push(term));
        }
        terms
    }

    fn learning(&self) -> Learning {
        S::LINEAR.map_or(Learning::DEFAULT, |linear| linear.learning())
    }

    fn quiet_positions(&self, game: &Outcome, visit: Visitor<'_>) {
        let Some(linear) = S::LINEAR else { return };
        let Some(mut position) = game.start_in(self.game()).downcast::<S::Game>() else { return };
        let mut features = Vec::new();
        for (ply, &mv) in game.moves.iter().enumerate() {
            if !position.in_check() && position.capture_order(mv).is_none() {
                features.clear();
                let blend = linear.features(&position, &mut |feature| features.push(feature));
                visit(ply, &features, blend, position.input_features());
            }
            position = position.play(mv);
        }
    }
}
