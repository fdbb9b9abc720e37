//! Agent's measure of progress: the same players against one generation after another.

use broodmate_base::{Error, Result};
use broodmate_core::genome::GenomeId;
use broodmate_core::{Random, Seed};
use broodmate_model::{Individual, Recipe, Step};
use broodmate_scheme::archetype;
use broodmate_store::{RunStore, damaged};

use crate::contest::Pairing;

/// The names of two players that a run itself supplies.
pub const ARCHETYPE: &str = "archetype";
pub const SCRAMBLED: &str = "scrambled";

/// The most members that stand for a generation.
const SAMPLE: usize = 32;

/// Those who stand for a generation.
pub struct Generation {
    pub step: Step,
    pub members: Vec<Individual>,
}

/// The player called `name`, if it is one of the run's own two.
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

/// Up to `most` generations, spread evenly from the first to the last, each with enough members
/// drawn at random for so many `pairs` of games.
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
    let generation = |place: u64| {
        let step = Step((last * place).checked_div(count - 1).unwrap_or(last));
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

/// The games of each of so many `guests` in turn against each generation, in a lineup of the guests
/// and then all the members. A pairing's round is the place of its generation.
pub fn pairings(
    guests: usize,
    generations: &[Generation],
    pairs: usize,
) -> impl Iterator<Item = Pairing> {
    (0..guests).flat_map(move |guest| {
        let starts = generations.iter().scan(guests, |next, Generation { members, .. }| {
            *next += members.len();
            Some(*next - members.len()..*next)
        });
        (0..).zip(starts).flat_map(move |(round, members)| {
            // Every generation meets the same openings, so that its score differs less by chance.
            let games = (0..).zip(members.cycle().take(pairs));
            games.map(move |(opening, member)| Pairing { players: [guest, member], round, opening })
        })
    })
}
