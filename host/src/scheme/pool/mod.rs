//! `pool`: the gene pools of Mark Harrison's Genetic Chess.
//!
//! Members pair off at random. The two players of a decisive game mate, and their child replaces
//! the loser. A step is one round in every pool.

use std::collections::BTreeMap;
use std::time::Duration;

use broodmate_core::genome::GenomeId;
use broodmate_core::search::Timer;
use broodmate_core::{Random, Seed};
use serde::{Deserialize, Serialize};

use super::{Archive, Recipe, Scheme, Setup, Step, decode, encode};
use crate::store::damaged;
use crate::{AnySpecies, Control, Error, Individual, Job, Outcome, Result, Settings, TimeControl};

/// What whole copies of the living may add to the store, in bytes a game. The more often they are
/// kept, the fewer recipes it takes to rebuild an ancestor.
const COPY_BYTES_PER_GAME: usize = 150;

/// The branches of a step's seed.
enum Stream {
    Founders,
    Pairings,
    Games,
    Matings,
}

struct Config {
    population: usize,
    pools: usize,
    draw_kill: f32,
    swap_interval: u64,
    opening_plies: usize,
    times: Times,
}

/// How the game time moves from round to round.
struct Times {
    min: Duration,
    max: Duration,
    step: Duration,
    oscillates: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct GameTime {
    now: Duration,
    rising: bool,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Tally {
    wins: i64,
    draws: i64,
}

/// What a checkpoint holds.
#[derive(Serialize, Deserialize)]
struct State {
    /// The IDs in each pool, ascending. A swap puts one ID in two pools.
    pools: Vec<Vec<u64>>,
    tallies: BTreeMap<u64, Tally>,
    time: GameTime,
    next_id: u64,
}

pub struct Pool {
    species: AnySpecies,
    seed: Seed,
    timer: Timer,
    config: Config,
    state: State,
    living: BTreeMap<u64, Individual>,
}

impl Config {
    fn read(settings: &mut Settings) -> Result<Self> {
        let config = Self {
            population: settings.number("gene pool population", 16, 2..=1000)?,
            pools: settings.number("gene pool count", 3, 1..=16)?,
            draw_kill: settings.number("draw kill probability", 0.05, 0.0..=1.0)?,
            swap_interval: settings.number("pool swap interval", 1000, 1..=1_000_000_000)?,
            opening_plies: settings.number("opening plies", 0, 0..=40)?,
            times: Times {
                min: settings.seconds("minimum game time", 0.003, 0.00001)?,
                max: settings.seconds("maximum game time", 0.003, 0.00001)?,
                step: settings.seconds("game time increment", 0.0, 0.0)?,
                oscillates: settings.choice("oscillating time", &[("yes", true), ("no", false)])?,
            },
        };
        if config.population % 2 == 1 {
            let error = Error::new(format!("{} members cannot pair off", config.population));
            Err(settings.refuse("gene pool population", error.mend("choose an even population")))
        } else if config.times.min > config.times.max {
            let error = Error::new("the minimum game time is above the maximum");
            Err(settings.refuse(
                "minimum game time",
                error.mend("set `maximum game time` at least as high"),
            ))
        } else {
            Ok(config)
        }
    }
}

impl Times {
    fn after(&self, GameTime { now, rising }: GameTime) -> GameTime {
        let rising = if rising { now < self.max } else { now <= self.min };
        let now = match (rising, self.oscillates) {
            (true, _) => now + self.step,
            // A step may pass a bound, but never down to no time at all.
            (false, true) => {
                now.checked_sub(self.step).filter(|now| !now.is_zero()).unwrap_or(self.min)
            }
            (false, false) => return GameTime { now, rising: true },
        };
        GameTime { now, rising }
    }
}

impl Scheme for Pool {
    fn new(Setup { species, seed, timer, settings }: Setup<'_>) -> Result<Self> {
        let config = Config::read(settings)?;
        let time = GameTime { now: config.times.min, rising: true };
        let state = State { pools: Vec::new(), tallies: BTreeMap::new(), time, next_id: 0 };
        Ok(Self { species, seed, timer, config, state, living: BTreeMap::new() })
    }

    fn found(&mut self, archive: &Archive) -> Result<()> {
        let mut random = Random::new(self.seed(Step(0), Stream::Founders, 0));
        for _ in 0..self.config.pools {
            let founders = (0..self.config.population)
                .map(|_| self.bear(Recipe::Scrambled(random.seed()), archive))
                .collect::<Result<_>>()?;
            self.state.pools.push(founders);
        }
        Ok(())
    }

    fn jobs(&self, step: Step) -> Vec<Job> {
        let (mut jobs, mut time) = (Vec::new(), self.state.time);
        for pool in 0..self.config.pools {
            let control = Control::clocked(TimeControl::new(time.now, Duration::ZERO), self.timer);
            let mut random = Random::new(self.seed(step, Stream::Games, pool));
            for pair in self.pairing(step, pool).as_chunks().0 {
                let mut job =
                    Job::new(pair.map(|id| self.living[&id].clone()), control, random.seed());
                job.opening_plies = self.config.opening_plies;
                jobs.push(job);
            }
            time = self.config.times.after(time);
        }
        jobs
    }

    fn breed(&mut self, step: Step, outcomes: &[Outcome], archive: &Archive) -> Result<()> {
        let round = self.config.population / 2;
        for (pool, outcomes) in outcomes.chunks(round).enumerate() {
            let mut random = Random::new(self.seed(step, Stream::Matings, pool));
            let mut members = self.pairing(step, pool);
            for (pair, outcome) in members.as_chunks_mut().0.iter_mut().zip(outcomes) {
                self.settle_game(pair, outcome, &mut random, archive)?;
            }
            members.sort_unstable();
            self.state.pools[pool] = members;
            self.state.time = self.config.times.after(self.state.time);
        }

        // Whether each pool's count of games has just passed a multiple of `interval`.
        let passed = |interval: u64| (step.0 + 1) * round as u64 % interval < round as u64;
        if passed(self.config.swap_interval) {
            self.swap();
        }
        self.bury_the_dead();
        let pool_bytes =
            self.config.population * size_of::<f32>() * self.species.blueprint().size();
        if passed(pool_bytes.div_ceil(COPY_BYTES_PER_GAME) as u64) {
            self.living.values().try_for_each(|member| archive.keep(member))?;
        }
        Ok(())
    }

    /// The living member with the greatest merit; of several, the youngest.
    fn champion(&self) -> Individual {
        let best = self.living.values().max_by_key(|member| self.merit(member.id.0));
        best.expect("a pool is never empty").clone()
    }

    fn population(&self) -> Vec<Vec<Individual>> {
        let members = |pool: &Vec<u64>| pool.iter().map(|id| self.living[id].clone()).collect();
        self.state.pools.iter().map(members).collect()
    }

    fn checkpoint(&self) -> Result<Vec<u8>> {
        encode(&self.state)
    }

    fn restore(&mut self, checkpoint: &[u8], _: Step, archive: &Archive) -> Result<()> {
        self.state = decode(checkpoint)?;
        let sizes = self.state.pools.iter().map(Vec::len);
        if !sizes.eq(std::iter::repeat_n(self.config.population, self.config.pools)) {
            return Err(damaged("its checkpoint"));
        }
        let members = archive.individuals(self.state.pools.concat().into_iter().map(GenomeId))?;
        self.living = members.into_iter().map(|member| (member.id.0, member)).collect();
        Ok(())
    }
}

impl Pool {
    /// The members of a pool in playing order: each two in a row meet, the first as the first side.
    fn pairing(&self, step: Step, pool: usize) -> Vec<u64> {
        let mut members = self.state.pools[pool].clone();
        Random::new(self.seed(step, Stream::Pairings, pool)).shuffle(&mut members);
        members
    }

    /// Credits a result, and replaces the loser, or now and then one of two who drew.
    fn settle_game(
        &mut self,
        pair: &mut [u64; 2],
        outcome: &Outcome,
        random: &mut Random,
        archive: &Archive,
    ) -> Result<()> {
        let (victim, mate) = if let Some(winner) = outcome.verdict.winner {
            self.state.tallies.entry(pair[winner.index()]).or_default().wins += 1;
            ((!winner).index(), Some(GenomeId(pair[winner.index()])))
        } else {
            for id in *pair {
                self.state.tallies.entry(id).or_default().draws += 1;
            }
            if !random.chance(self.config.draw_kill) {
                return Ok(());
            }
            let victim = random.below(2);
            (victim, self.stranger(pair[victim], random))
        };
        let recipe =
            Recipe::Child { mother: GenomeId(pair[victim]), father: mate, seed: random.seed() };
        pair[victim] = self.bear(recipe, archive)?;
        Ok(())
    }

    /// New blood: on the toss of a coin, anyone born before `victim`, or else a scrambled genome.
    fn stranger(&self, victim: u64, random: &mut Random) -> Option<GenomeId> {
        (victim > 0 && random.coin()).then(|| GenomeId(random.seed().0 % victim))
    }

    /// Makes and records a new member, and returns its ID.
    fn bear(&mut self, recipe: Recipe, archive: &Archive) -> Result<u64> {
        let find = |id: GenomeId| {
            self.living.get(&id.0).cloned().map_or_else(|| archive.individual(id), Ok)
        };
        let parents = recipe.parents().map(find).collect::<Result<Vec<_>>>()?;
        let parents: Vec<_> = parents.iter().map(Individual::genome).collect();
        let id = GenomeId(self.state.next_id);
        self.state.next_id += 1;
        archive.add(id, recipe)?;
        self.living
            .insert(id.0, Individual::new(id, self.species, recipe.make(self.species, &parents)));
        Ok(id.0)
    }

    /// Copies the best of each pool over the worst of the next, unless it is there already.
    fn swap(&mut self) {
        let best_of = |pool: &Vec<u64>| pool.iter().copied().min_by_key(|&id| -self.merit(id));
        let travellers: Vec<u64> = self.state.pools.iter().filter_map(best_of).collect();
        for (from, traveller) in travellers.into_iter().enumerate() {
            let to = (from + 1) % self.config.pools;
            let pool = &self.state.pools[to];
            let worst = (0..pool.len()).min_by_key(|&place| self.merit(pool[place]));
            if let Some(worst) = worst.filter(|_| !pool.contains(&traveller)) {
                self.state.pools[to][worst] = traveller;
                self.state.pools[to].sort_unstable();
            }
        }
    }

    fn bury_the_dead(&mut self) {
        let State { pools, tallies, .. } = &mut self.state;
        self.living.retain(|id, _| pools.iter().any(|pool| pool.binary_search(id).is_ok()));
        tallies.retain(|id, _| self.living.contains_key(id));
    }

    fn merit(&self, id: u64) -> i64 {
        self.state.tallies.get(&id).map_or(0, |tally| tally.wins - tally.draws)
    }

    fn seed(&self, step: Step, stream: Stream, pool: usize) -> Seed {
        self.seed.branch(step.0).branch(stream as u64).branch(pool as u64)
    }
}

#[cfg(test)]
mod tests;
