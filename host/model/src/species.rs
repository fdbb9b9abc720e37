//! Species and genomes whose type is known only at run time.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use broodmate_core::embed::BookEntry;
use broodmate_core::embed::image::{self, Edition};
use broodmate_core::game::{Game, InputFeatures, Move, Pattern, Symmetry};
use broodmate_core::genome::Blueprint;
use broodmate_core::nnue::{HandcraftedInputs, Network, Shape};
use broodmate_core::search::{Player, Score};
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
    pub fn quiet_positions(self, game: &Outcome, visit: FeatureVisitor<'_>) {
        self.0.quiet_positions(game, visit);
    }

    /// Plays `moves` from `start`, or from the usual position, and visits the quiet positions at
    /// the ascending `plies`. `evaluator` must be of this species, and have no network. The
    /// inputs are those of a network of `shape`.
    pub fn static_evals(
        self,
        evaluator: &Searcher,
        shape: Shape,
        start: Option<&Position>,
        moves: &[Move],
        plies: &mut dyn Iterator<Item = usize>,
        visit: &mut dyn FnMut(&StaticEval<'_>),
    ) {
        self.0.static_evals(evaluator, shape, start, moves, plies, visit);
    }

    /// The shape of an NNUE network of `width`, if the species has a gradient and its game has
    /// input features.
    pub fn network_shape(self, width: usize) -> Option<Shape> {
        Shape::new(self.0.piece_types(), width)
    }

    /// The patterns of its game, their symmetries and the size of the board.
    pub fn patterns(self) -> (&'static [Pattern], &'static [Symmetry], usize) {
        self.0.patterns()
    }

    /// Whether this species has the network's inputs.
    pub fn accepts_network(self, weights: &Weights) -> bool {
        let shape = weights.network().shape();
        self.0.piece_types() == shape.piece_types()
            && (self.learning().handcrafted_inputs || !shape.has_handcrafted())
            && !(shape.has_patterns() && self.patterns().0.is_empty())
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
    /// Its opening book.
    pub book: Vec<BookEntry>,
}

impl PlayerImage {
    /// The content of a player's section, or of a file for `include_bytes!`.
    pub fn bytes(&self) -> Vec<u8> {
        let (header, book_header) =
            (image::header(self.edition, &self.phenotype), image::book_header(&self.book));
        [&header[..], &self.phenotype, &book_header, bytemuck::cast_slice(&self.book)].concat()
    }
}

/// A position of a game, as a network's trainer sees it.
pub struct StaticEval<'a> {
    /// How many moves led to it.
    pub ply: usize,
    /// The inputs of the network that is trained.
    pub inputs: InputFeatures,
    /// The hand-crafted inputs.
    pub handcrafted: &'a HandcraftedInputs,
    /// The linear evaluation, for the side to move.
    pub linear: Score,
    /// The factor on the whole evaluation, as a draw by the move limit nears.
    pub damping: f32,
}

type FeatureVisitor<'a> = &'a mut dyn FnMut(usize, &[Feature], [f32; 2]);

/// [`Species`] with its type erased.
pub(super) trait Erased: Sync {
    fn blueprint(&self) -> &'static Blueprint;
    fn game(&self) -> AnyGame;
    fn edition(&self) -> Edition;
    fn express(&self, values: &[f32], network: Option<&Weights>) -> Searcher;
    fn piece_types(&self) -> usize;
    fn patterns(&self) -> (&'static [Pattern], &'static [Symmetry], usize);
    fn pawn_value(&self, values: &[f32]) -> i32;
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
    fn quiet_positions(&self, game: &Outcome, visit: FeatureVisitor<'_>);
    fn static_evals(
        &self,
        evaluator: &Searcher,
        shape: Shape,
        start: Option<&Position>,
        moves: &[Move],
        plies: &mut dyn Iterator<Item = usize>,
        visit: &mut dyn FnMut(&StaticEval<'_>),
    );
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

    fn patterns(&self) -> (&'static [Pattern], &'static [Symmetry], usize) {
        (S::Game::PATTERNS, S::Game::SYMMETRIES, S::Game::SIZE)
    }

    fn pawn_value(&self, values: &[f32]) -> i32 {
        S::express(values).pawn_value()
    }

    fn pack(&self, values: &[f32]) -> Option<PlayerImage> {
        let phenotype = S::BYTES?(&S::express(values)).into();
        Some(PlayerImage { edition: Edition::of::<S>(), phenotype, book: Vec::new() })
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
            let mut list = HandcraftedInputs::default();
            S::express(values).static_eval(&position, &mut list);
            let output = network.score_with(&network.shape().features(&position), &list);
            let lead = output * position.side_to_move().sign();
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

    fn quiet_positions(&self, game: &Outcome, visit: FeatureVisitor<'_>) {
        let Some(linear) = S::LINEAR else { return };
        let Some(mut position) = game.start_in(self.game()).downcast::<S::Game>() else { return };
        let mut features = Vec::new();
        for (ply, &mv) in game.moves.iter().enumerate() {
            if is_quiet(&position, mv) {
                features.clear();
                let blend = linear.features(&position, &mut |feature| features.push(feature));
                visit(ply, &features, blend);
            }
            position = position.play(mv);
        }
    }

    fn static_evals(
        &self,
        evaluator: &Searcher,
        shape: Shape,
        start: Option<&Position>,
        moves: &[Move],
        plies: &mut dyn Iterator<Item = usize>,
        visit: &mut dyn FnMut(&StaticEval<'_>),
    ) {
        let start = start.map_or(Some(S::Game::start()), Position::downcast);
        let Some((form, mut position)) = S::LINEAR.zip(start) else { return };
        let (evaluator, mut played) = (evaluator.of::<S::Game>(), 0);
        let handcrafted = &mut HandcraftedInputs::default();
        for ply in plies.take_while(|&ply| ply < moves.len()) {
            moves[played..ply].iter().for_each(|&mv| position = position.play(mv));
            played = ply;
            handcrafted.clear();
            if is_quiet(&position, moves[ply])
                && let Some(linear) = evaluator.static_eval(&position, handcrafted)
            {
                let (inputs, damping) = (shape.features(&position), form.damping(&position));
                visit(&StaticEval { ply, inputs, handcrafted, linear, damping });
            }
        }
    }
}

/// Whether a position suits training: it is not in check, and the move played is not a capture.
fn is_quiet(position: &impl Game, played: Move) -> bool {
    !position.in_check() && position.capture_order(played).is_none()
}
