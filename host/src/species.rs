//! Species and genomes whose type is known only at run time.

use std::any::Any;
use std::fmt::{self, Display};
use std::marker::PhantomData;
use std::sync::{Arc, OnceLock};

use broodmate_core::Seed;
use broodmate_core::embed::image::Edition;
use broodmate_core::game::{Game, InputFeatures};
use broodmate_core::genome::{Blueprint, GenomeId};
use broodmate_core::nnue::{Network, Shape};
use broodmate_core::search::{Board, Player};
use broodmate_core::species::{BasisTerm, Feature, Learning, Reading, Species};

use crate::files::{Digest, genomes};
use crate::flash::Packed;
use crate::network::{GENE, Networked, Weights};

use crate::referee::random_opening;
use crate::scheme::Recipe;
use crate::{AnyGame, Error, Outcome, Position, Result};

/// A genome of any species.
pub type Genome = broodmate_core::genome::Genome<Vec<f32>>;

/// A player that threads can share.
pub type SharedPlayer<G> = Arc<dyn Player<G> + Send + Sync>;

/// Any [`Species`], with its game hidden too. This is all that a scheme sees of either.
#[derive(Clone, Copy)]
pub struct AnySpecies(&'static dyn Erased);

impl AnySpecies {
    /// The species `S`.
    pub const fn of<S: Species>() -> Self {
        Self(&Typed::<S>(PhantomData))
    }

    /// Its genes.
    pub fn blueprint(self) -> &'static Blueprint {
        self.0.blueprint()
    }

    /// Its game.
    pub fn game(self) -> AnyGame {
        self.0.game()
    }

    /// Its genome of defaults.
    pub fn blank(self) -> Genome {
        Genome::blank(self.blueprint(), vec![0.0; self.blueprint().size()])
    }

    /// The links of its [linear](broodmate_core::species::Linear) score; none if it has no gradient.
    pub fn links(self) -> Vec<BasisTerm> {
        self.0.links()
    }

    /// Visits each quiet position of a game with its ply, its features and its blend; none if the
    /// species has no gradient.
    pub fn quiet_positions(
        self,
        game: &Outcome,
        mut visit: impl FnMut(usize, &[Feature], [f32; 2]),
    ) {
        self.quiet_scenes(game, &mut |ply, features, blend, _| visit(ply, features, blend));
    }

    /// The shape of a network of `width` for it, if it can have one: that takes a gradient, and a game with scenes.
    pub(crate) fn network_shape(self, width: usize) -> Option<Shape> {
        Shape::new(self.0.kinds(), width)
    }

    pub(crate) fn can_have(self, weights: &Weights) -> bool {
        self.0.kinds() == weights.network().shape().piece_types()
    }

    pub(crate) fn quiet_scenes(self, game: &Outcome, visit: Visit<'_>) {
        self.0.quiet_positions(game, visit);
    }

    pub(crate) fn learning(self) -> Learning {
        self.0.learning()
    }

    /// For each value of a genome, whether the score has a gradient in it.
    pub(crate) fn has_gradient(self) -> Vec<bool> {
        let mut linked = vec![false; self.blueprint().size()];
        for link in self.links() {
            linked[2 * link.from.index()..][..2].fill(true);
        }
        linked
    }

    pub(crate) fn edition(self) -> Edition {
        self.0.edition()
    }
}

impl fmt::Debug for AnySpecies {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.blueprint().name)
    }
}

/// A genome with its ID and species. Cloning one shares the genome.
#[derive(Clone, Debug)]
pub struct Individual {
    /// Its number within its run or file.
    pub id: GenomeId,
    species: AnySpecies,
    body: Arc<Body>,
    network: Option<Weights>,
}

#[derive(Debug)]
enum Body {
    Whole(Genome),
    /// Made only when it is first needed, and so by the thread or the machine that plays it.
    Varied {
        base: Individual,
        recipe: Recipe,
        genome: OnceLock<Genome>,
    },
}

impl Individual {
    /// An individual of `species`.
    ///
    /// # Panics
    ///
    /// If the genome is of another species.
    pub fn new(id: GenomeId, species: AnySpecies, genome: Genome) -> Self {
        assert_eq!(genome.blueprint().name, species.blueprint().name);
        Self { id, species, body: Arc::new(Body::Whole(genome)), network: None }
    }

    pub(crate) fn with_network(self, network: Option<Weights>) -> Self {
        Self { network, ..self }
    }

    pub(crate) fn weights(&self) -> Option<&Weights> {
        self.network.as_ref()
    }

    /// Its network gene, if it has grown one.
    pub fn network(&self) -> Option<Network<'_>> {
        self.weights().map(Weights::network)
    }

    /// What a `recipe` with one parent makes of this one.
    pub(crate) fn varied(&self, id: GenomeId, recipe: Recipe) -> Self {
        let body = Body::Varied { base: self.clone(), recipe, genome: OnceLock::new() };
        Self { id, species: self.species, body: Arc::new(body), network: self.network.clone() }
    }

    /// What it was [`varied`](Self::varied) from, and how.
    pub(crate) fn origin(&self) -> Option<(&Self, Recipe)> {
        let Body::Varied { base, recipe, .. } = &*self.body else { return None };
        Some((base, *recipe))
    }

    /// Its species.
    pub fn species(&self) -> AnySpecies {
        self.species
    }

    /// Its genome.
    pub fn genome(&self) -> &Genome {
        match &*self.body {
            Body::Whole(genome) => genome,
            Body::Varied { base, recipe, genome } => {
                genome.get_or_init(|| recipe.make(self.species, &[base.genome()]))
            }
        }
    }

    /// The text of its genome file.
    pub fn text(&self) -> impl Display {
        let network = fmt::from_fn(|out| {
            self.network.iter().try_for_each(|own| genomes::network::text(own).fmt(out))
        });
        self.genome().text_with(self.id, network)
    }

    /// The player it expresses, if it plays `G`.
    pub fn player<G: Game>(&self) -> Result<SharedPlayer<G>> {
        let player = self.species.0.express(self.genome().values(), self.weights()).downcast();
        player.map(|player| *player).map_err(|_| self.wrong_game(G::NAME))
    }

    /// What each of its genes makes of `position`.
    pub fn explain(&self, position: &Position) -> Result<Vec<Reading>> {
        let readings = self.species.0.explain(self.genome().values(), self.network(), position);
        readings.ok_or_else(|| self.wrong_game(position.game().name()))
    }

    /// A few labelled numbers that show what it has learned: piece values, in chess.
    pub fn summary(&self) -> Vec<(&'static str, f32)> {
        self.species.0.summarise(self.genome().values())
    }

    /// Its scores of some positions that are the same for all. Players that are alike score alike.
    pub(crate) fn behaviour(&self) -> Vec<f32> {
        self.species.0.behaviour(self.genome().values())
    }

    /// The player it expresses, as it goes into the flash of `board`.
    pub(crate) fn packed(&self, board: &Board) -> Result<Packed> {
        let mut packed = self.species.0.pack(self.genome().values()).ok_or_else(|| {
            Error::new(format!("the species {:?} has no form for a board", self.species))
                .mend("give it `Species::BYTES`")
        })?;
        if let Some(weights) = self.weights().filter(|own| board.takes(&own.network())) {
            packed.phenotype.extend(bytemuck::cast_slice(weights.block()));
        }
        Ok(packed)
    }

    /// Tells it from any that could play differently.
    pub(crate) fn digest(&self) -> Digest {
        let digest = values_digest(self.species.blueprint(), self.genome().values());
        self.weights().map_or(digest, |weights| digest.with(weights.packed()))
    }

    pub(crate) fn must_play(&self, game: AnyGame) -> Result<()> {
        if self.species.game() == game { Ok(()) } else { Err(self.wrong_game(game.name())) }
    }

    fn wrong_game(&self, game: &str) -> Error {
        let own = self.species.game();
        Error::new(format!("this genome plays {own}, not {game}"))
            .mend(format!("name a player of {game}, or play {own}"))
    }
}

/// How many genes each species had when leagues first stored digests. These never change.
const FIRST_GENE_COUNTS: [(&str, usize); 8] = [
    ("hybrid", 17),
    ("classic", 14),
    ("classic-oct29", 14),
    ("agent", 12),
    ("phoenix", 10),
    ("virus", 10),
    ("ataxx", 10),
    ("othello", 9),
];

/// The digest of a genome's values. Genes that its species gained later are left out from the end
/// for as long as they hold their defaults, so that a new gene changes no stored digest.
fn values_digest(blueprint: &Blueprint, values: &[f32]) -> Digest {
    let first = FIRST_GENE_COUNTS.iter().find(|(name, _)| *name == blueprint.name);
    let first = first.map_or(blueprint.genes.len(), |&(_, count)| count);
    let counted = blueprint.layout().enumerate().filter(|(number, (gene, place))| {
        *number < first || gene.loci().map(|own| &own.default).ne(&values[place.clone()])
    });
    let end = counted.last().map_or(0, |(_, (_, place))| place.end);
    values[..end].iter().fold(Digest::default(), |digest, own| digest.with(own.to_le_bytes()))
}

type Visit<'a> = &'a mut dyn FnMut(usize, &[Feature], [f32; 2], InputFeatures);

/// [`Species`] without its types.
trait Erased: Sync {
    fn blueprint(&self) -> &'static Blueprint;
    fn game(&self) -> AnyGame;
    fn edition(&self) -> Edition;
    /// A boxed [`SharedPlayer`].
    fn express(&self, values: &[f32], network: Option<&Weights>) -> Box<dyn Any>;
    fn kinds(&self) -> usize;
    fn pack(&self, values: &[f32]) -> Option<Packed>;
    fn explain(
        &self,
        values: &[f32],
        network: Option<Network<'_>>,
        position: &Position,
    ) -> Option<Vec<Reading>>;
    fn summarise(&self, values: &[f32]) -> Vec<(&'static str, f32)>;
    fn behaviour(&self, values: &[f32]) -> Vec<f32>;
    fn links(&self) -> Vec<BasisTerm>;
    fn learning(&self) -> Learning;
    fn quiet_positions(&self, game: &Outcome, visit: Visit<'_>);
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

    fn express(&self, values: &[f32], network: Option<&Weights>) -> Box<dyn Any> {
        Box::<SharedPlayer<S::Game>>::new(match network {
            Some(weights) => Arc::new(Networked(S::express(values), weights.clone())),
            None => Arc::new(S::express(values)),
        })
    }

    fn kinds(&self) -> usize {
        S::LINEAR.map_or(0, |_| S::Game::PIECE_TYPES)
    }

    fn pack(&self, values: &[f32]) -> Option<Packed> {
        let phenotype = S::BYTES?(&S::express(values)).into();
        Some(Packed { edition: Edition::of::<S>(), phenotype })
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
            Reading::new(GENE, [lead, -lead].map(|own| own.max(0) as f32), lead as f32)
        }));
        Some(readings)
    }

    fn summarise(&self, values: &[f32]) -> Vec<(&'static str, f32)> {
        let mut summary = Vec::new();
        S::summarise(values, &mut |label, value| summary.push((label, value)));
        summary
    }

    fn behaviour(&self, values: &[f32]) -> Vec<f32> {
        let score = |plies: usize| {
            let moves = random_opening(self.game(), plies, Seed(plies as u64));
            let position =
                moves.into_iter().fold(S::Game::start(), |position, mv| position.play(mv));
            let mut total = 0.0;
            S::explain(values, &position, &mut |reading| total += reading.contribution);
            total
        };
        (1..=32).map(|count| score(4 * count)).collect()
    }

    fn links(&self) -> Vec<BasisTerm> {
        let mut links = Vec::new();
        if let Some(linear) = S::LINEAR {
            linear.basis_terms(&mut |link| links.push(link));
        }
        links
    }

    fn learning(&self) -> Learning {
        S::LINEAR.map_or(Learning::DEFAULT, |linear| linear.learning())
    }

    fn quiet_positions(&self, game: &Outcome, visit: Visit<'_>) {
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

#[cfg(test)]
mod tests {
    use broodmate_core::genome::{Gene, Parameter};

    use super::*;
    use crate::Catalogue;

    #[test]
    fn a_gene_added_later_changes_a_digest_only_when_it_is_not_at_its_defaults() {
        const NEW: Gene = Gene::new("New Gene", &[Parameter::real("Bonus", 3.0, 1.0)]);
        for species in Catalogue::default().every_species() {
            let (blueprint, blank) = (species.blueprint(), species.blank());
            let grown = Blueprint::new(blueprint.name, [blueprint.genes, &[NEW]].concat().leak());
            let with = |bonus| values_digest(&grown, &[blank.values(), &[bonus]].concat());
            let digest = values_digest(blueprint, blank.values());
            assert!(with(3.0) == digest && with(4.0) != digest, "{species:?}");

            // Version 0.1.0 took every value but those of a blank Foresight Gene.
            let genes = blueprint.layout().take_while(|(gene, _)| gene.name != "Foresight Gene");
            let values = genes.flat_map(|(_, place)| &blank.values()[place]);
            let released = values.fold(Digest::default(), |all, own| all.with(own.to_le_bytes()));
            assert_eq!(digest, released, "{species:?}");
        }
    }
}
