//! Trials: measuring progress by playing the same players against one generation after another.

use broodmate_base::{Error, Result};
use broodmate_core::genome::GenomeId;
use broodmate_core::{Random, Seed};
use broodmate_model::{Individual, Recipe, Step};
use broodmate_scheme::archetype;
use broodmate_store::{RunStore, damaged};

use crate::contest::Pairing;

/// The name of the player that has the median genes of a run's population.
pub const ARCHETYPE: &str = "archetype";
/// The name of a random genome of the run's species.
pub const SCRAMBLED: &str = "scrambled";

/// The most members that stand for a generation.
const SAMPLE: usize = 32;

/// A sample of the genomes that played in one step.
pub struct Generation {
    /// The step.
    pub step: Step,
    /// The sample.
    pub members: Vec<Individual>,
}

/// The player called `name`, if that is [`ARCHETYPE`] or [`SCRAMBLED`].
pub fn run_player(name: &str, store: &RunStore, seed: Seed) -> Result<Option<Individual>> {
    let species = store.species();
    Ok(match name {
        ARCHETYPE => Some(
            archetype(&store.population()?.concat()).ok_or_else(|| damaged("its population"))?,
        ),
        SCRAMBLED => {
            Some(Individual::new(GenomeId(0), species, Recipe::Scrambled(seed).make(species, &[])))
        }
        _ => None,
    })
}

/// Up to `most` generations, spread evenly from the first to the last, each with a random sample of
/// members for `pairs` pairs of games.
pub fn generations(
    store: &RunStore,
    most: u64,
    pairs: usize,
    seed: Seed,
) -> Result<Vec<Generation>> {
    let steps = store.progress()?.next_step.0;
    let Some(last) = steps.checked_sub(1) else {
        return Err(Error::new("no generation of this run has played yet").help("breed it first"));
    };
    let count = most.min(steps);
    let generation = |index: u64| {
        let step = Step((last * index).checked_div(count - 1).unwrap_or(last));
        let mut ids = store.generation(step)?;
        if ids.is_empty() {
            return Err(damaged(format_args!("step {step}")));
        }
        Random::new(seed.branch(step.0)).shuffle(&mut ids);
        ids.truncate(pairs.min(SAMPLE));
        Ok(Generation { step, members: store.archive().individuals(ids)? })
    };
    (0..count).map(generation).collect()
}

/// The pairings of each challenger in turn against each generation. The lineup has the
/// `challengers` and then all the members. A pairing's round is the index of its generation.
pub fn pairings(
    challengers: usize,
    generations: &[Generation],
    pairs: usize,
) -> impl Iterator<Item = Pairing> {
    (0..challengers).flat_map(move |challenger| {
        let starts = generations.iter().scan(challengers, |next, Generation { members, .. }| {
            *next += members.len();
            Some(*next - members.len()..*next)
        });
        (0..).zip(starts).flat_map(move |(round, members)| {
            // Every generation meets the same openings, so that its score differs less by chance.
            let games = (0..).zip(members.cycle().take(pairs));
            games.map(move |(opening, member)| Pairing {
                players: [challenger, member],
                round,
                opening,
            })
        })
    })
}
