//! Species and genomes whose type is known only at run time.

use std::any::Any;
use std::fmt::{self, Display};
use std::marker::PhantomData;
use std::sync::{Arc, OnceLock};

use broodmate_core::Seed;
use broodmate_core::game::Game;
use broodmate_core::genome::GenomeId;
use broodmate_core::image::Edition;
use broodmate_core::player::Player;
use broodmate_core::species::{Blueprint, Feature, Learning, Link, Reading, Species};

use crate::flash::Packed;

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
    pub fn links(self) -> Vec<Link> {
        self.0.links()
    }

    /// Visits each quiet position of a game with its ply, its features and its blend; none if the
    /// species has no gradient.
    pub fn quiet_positions(
        self,
        game: &Outcome,
        mut visit: impl FnMut(usize, &[Feature], [f32; 2]),
    ) {
        self.0.quiet_positions(game, &mut visit);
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
        Self { id, species, body: Arc::new(Body::Whole(genome)) }
    }

    /// What a `recipe` with one parent makes of this one.
    pub(crate) fn varied(&self, id: GenomeId, recipe: Recipe) -> Self {
        let body = Body::Varied { base: self.clone(), recipe, genome: OnceLock::new() };
        Self { id, species: self.species, body: Arc::new(body) }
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
        self.genome().text(self.id)
    }

    /// The player it expresses, if it plays `G`.
    pub fn player<G: Game>(&self) -> Result<SharedPlayer<G>> {
        let player = self.species.0.express(self.genome().values()).downcast();
        player.map(|player| *player).map_err(|_| self.wrong_game(G::NAME))
    }

    /// What each of its genes makes of `position`.
    pub fn explain(&self, position: &Position) -> Result<Vec<Reading>> {
        let readings = self.species.0.explain(self.genome().values(), position);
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

    /// The player it expresses, as it goes into a board's flash.
    pub(crate) fn packed(&self) -> Result<Packed> {
        self.species.0.pack(self.genome().values()).ok_or_else(|| {
            Error::new(format!("the species {:?} has no form for a board", self.species))
                .mend("give it `Species::BYTES`")
        })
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

type Visit<'a> = &'a mut dyn FnMut(usize, &[Feature], [f32; 2]);

/// [`Species`] without its types.
trait Erased: Sync {
    fn blueprint(&self) -> &'static Blueprint;
    fn game(&self) -> AnyGame;
    fn edition(&self) -> Edition;
    /// A boxed [`SharedPlayer`].
    fn express(&self, values: &[f32]) -> Box<dyn Any>;
    fn pack(&self, values: &[f32]) -> Option<Packed>;
    fn explain(&self, values: &[f32], position: &Position) -> Option<Vec<Reading>>;
    fn summarise(&self, values: &[f32]) -> Vec<(&'static str, f32)>;
    fn behaviour(&self, values: &[f32]) -> Vec<f32>;
    fn links(&self) -> Vec<Link>;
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

    fn express(&self, values: &[f32]) -> Box<dyn Any> {
        Box::new(Arc::new(S::express(values)) as SharedPlayer<S::Game>)
    }

    fn pack(&self, values: &[f32]) -> Option<Packed> {
        let phenotype = S::BYTES?(&S::express(values)).into();
        Some(Packed { edition: Edition::of::<S>(), phenotype })
    }

    fn explain(&self, values: &[f32], position: &Position) -> Option<Vec<Reading>> {
        let mut readings = Vec::new();
        S::explain(values, &position.downcast()?, &mut |reading| readings.push(reading));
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

    fn links(&self) -> Vec<Link> {
        let mut links = Vec::new();
        if let Some(linear) = S::LINEAR {
            linear.links(&mut |link| links.push(link));
        }
        links
    }

    fn learning(&self) -> Learning {
        S::LINEAR.map_or(Learning::USUAL, |linear| linear.learning())
    }

    fn quiet_positions(&self, game: &Outcome, visit: Visit<'_>) {
        let Some(linear) = S::LINEAR else { return };
        let Some(mut position) = game.start_in(self.game()).downcast::<S::Game>() else { return };
        let mut features = Vec::new();
        for (ply, &mv) in game.moves.iter().enumerate() {
            if !position.in_check() && position.noise(mv).is_none() {
                features.clear();
                let blend = linear.features(&position, &mut |feature| features.push(feature));
                visit(ply, &features, blend);
            }
            position = position.play(mv);
        }
    }
}
