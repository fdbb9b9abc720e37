//! `pool`: the gene pools of Mark Harrison's Genetic Chess.
//!
//! This is a steady-state, island-model genetic algorithm with binary tournament selection. Members
//! pair off at random. The two players of a decisive game mate, and their child replaces the loser.
//! A step is one round in every pool. At intervals, each pool's best member migrates to the next
//! pool.

mod config;
mod stats;
mod table;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::mem::take;

use broodmate_base::{Error, Result};
use broodmate_core::game::Verdict;
use broodmate_core::genome::GenomeId;
use broodmate_core::search::Timer;
use broodmate_core::{Random, Seed};
use broodmate_model::{AnySpecies, Control, Genome, Individual, Outcome, Recipe, Step};
use broodmate_play::Job;
use broodmate_store::{Archive, damaged};
use serde::{Deserialize, Serialize};

use crate::founders::Founders;
use crate::{Scheme, Setup, Start, decode, encode};
use config::{Config, GameTime};
use stats::{MemberStats, PoolStats};
use table::{DrawKill, GameResult, Round, StepTable};

/// The storage budget for full copies of the population, in bytes a game. More frequent copies mean
/// fewer recipes to replay when an ancestor is rebuilt.
const COPY_BYTES_PER_GAME: usize = 150;

/// How many random IDs are tried to find an outsider. Imported IDs have gaps.
const OUTSIDER_TRIES: usize = 64;

/// The branches of a step's seed.
enum Stream {
    Founders,
    Pairings,
    Games,
    Matings,
}

/// What a checkpoint holds.
#[derive(Serialize, Deserialize)]
struct State {
    /// The IDs in each pool, ascending. After a migration, an ID is in two pools.
    pools: Vec<Vec<u64>>,
    member_stats: BTreeMap<u64, MemberStats>,
    pool_stats: Vec<PoolStats>,
    time: GameTime,
    next_id: u64,
}

pub(crate) struct Pool {
    species: AnySpecies,
    seed: Seed,
    timer: Timer,
    config: Config,
    state: State,
    living: BTreeMap<u64, Individual>,
    /// The imported population, until [`Scheme::found`] takes it.
    founders: Founders,
    start: Start,
    table: StepTable,
}

impl Scheme for Pool {
    fn new(mut setup: Setup<'_>) -> Result<Self> {
        let (start, Setup { species, seed, timer, settings, founders, .. }) =
            (setup.take_start(), setup);
        let config = Config::read(settings)?;
        if let Some(&last) = founders.pools.keys().last().filter(|&&last| last >= config.pools) {
            let error = Error::new(format!(
                "the pool file has a pool numbered {last}, which would be lost"
            ));
            let help = format!("set `gene pool count` to at least {}", last.saturating_add(1));
            return Err(settings.locate_error("gene pool count", error.help(help)));
        }
        let state = State {
            pools: Vec::new(),
            member_stats: BTreeMap::new(),
            pool_stats: vec![PoolStats::default(); config.pools],
            time: config.times.first(founders.times),
            next_id: founders.next_id().0,
        };
        let (living, table) = Default::default();
        Ok(Self { species, seed, timer, config, state, living, founders, start, table })
    }

    /// Imported pools are truncated, or filled up with copies of the origin or scrambled genomes.
    fn found(&mut self, archive: &Archive) -> Result<()> {
        let (genomes, pools) = (take(&mut self.founders.genomes), take(&mut self.founders.pools));
        genomes.values().try_for_each(|ancestor| archive.keep(ancestor))?;
        let mut random = Random::new(self.seed(Step(0), Stream::Founders, 0));
        for home in 0..self.config.pools {
            let mut members = Vec::new();
            for id in pools.get(&home).into_iter().flatten() {
                if members.len() < self.config.population && !members.contains(&id.0) {
                    members.push(id.0);
                    self.living.insert(id.0, genomes[id].clone());
                    self.state
                        .member_stats
                        .entry(id.0)
                        .or_insert(MemberStats { home, ..MemberStats::default() });
                }
            }
            while members.len() < self.config.population {
                members.push(match self.start.origin.clone() {
                    Some(origin) => {
                        let member = self.admit(origin.genome().clone(), home);
                        archive.keep_bred(&member, None)?;
                        member.id.0
                    }
                    None => self.add_member(Recipe::Scrambled(random.seed()), home, archive)?,
                });
            }
            members.sort_unstable();
            self.state.pools.push(members);
        }
        Ok(())
    }

    fn jobs(&self, step: Step) -> Vec<Job> {
        let (mut jobs, mut time) = (Vec::new(), self.state.time);
        for pool in 0..self.config.pools {
            let control = Control::clocked(time.clock(), self.timer);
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
        let round = self.config.games_per_round();
        self.table = StepTable::default();
        for (pool, outcomes) in outcomes.chunks(round).enumerate() {
            let summary = self.breed_round(step, pool, outcomes, archive)?;
            self.table.rounds.push(summary);
        }

        // Whether each pool's count of games has just passed a multiple of `interval`.
        let passed = |interval: u64| (step.0 + 1) * round as u64 % interval < round as u64;
        if passed(self.config.swap_interval) {
            self.migrate();
        }
        self.remove_dead();
        let pool_bytes =
            self.config.population * size_of::<f32>() * self.species.blueprint().size();
        if passed(pool_bytes.div_ceil(COPY_BYTES_PER_GAME) as u64) {
            self.living.values().try_for_each(|member| archive.keep(member))?;
        }
        Ok(())
    }

    /// The fittest living member. Ties go to the youngest.
    fn champion(&self) -> Individual {
        let best = self.living.values().max_by_key(|member| self.fitness(member.id.0));
        best.expect("a pool is never empty").clone()
    }

    fn population(&self) -> Vec<Vec<Individual>> {
        let members = |pool: &Vec<u64>| pool.iter().map(|id| self.living[id].clone()).collect();
        self.state.pools.iter().map(members).collect()
    }

    fn bulletin(&self) -> Option<String> {
        Some(self.table.text(self.founders.file_name.as_deref()).to_string())
    }

    fn checkpoint(&self) -> Result<Vec<u8>> {
        encode(&self.state)
    }

    fn restore(&mut self, checkpoint: &[u8], _: Step, archive: &Archive) -> Result<()> {
        self.state = decode(checkpoint)?;
        self.state.time = self.config.times.bounded(self.state.time);
        let sizes = self.state.pools.iter().map(Vec::len);
        if !sizes.eq(std::iter::repeat_n(self.config.population, self.config.pools))
            || self.state.pool_stats.len() != self.config.pools
        {
            return Err(damaged("its checkpoint"));
        }
        let members = archive.individuals(self.state.pools.concat().into_iter().map(GenomeId))?;
        self.living = members.into_iter().map(|member| (member.id.0, member)).collect();
        Ok(())
    }
}

impl Pool {
    /// The members of a pool in playing order: the first plays the second, the third the fourth,
    /// and so on.
    fn pairing(&self, step: Step, pool: usize) -> Vec<u64> {
        let mut members = self.state.pools[pool].clone();
        Random::new(self.seed(step, Stream::Pairings, pool)).shuffle(&mut members);
        members
    }

    fn breed_round(
        &mut self,
        step: Step,
        pool: usize,
        outcomes: &[Outcome],
        archive: &Archive,
    ) -> Result<Round> {
        let mut random = Random::new(self.seed(step, Stream::Matings, pool));
        let (clock, before) = (self.state.time.clock(), self.state.pool_stats[pool]);
        let mut ids = self.pairing(step, pool);
        let games = (ids.as_chunks_mut().0.iter_mut().zip(outcomes))
            .map(|(pair, outcome)| {
                self.breed_game(pool, pair, outcome.verdict, &mut random, archive)
            })
            .collect::<Result<_>>()?;
        ids.sort_unstable();

        let members: Vec<_> = ids.iter().map(|&id| (id, *self.stats(id))).collect();
        members
            .iter()
            .for_each(|(id, stats)| self.state.pool_stats[pool].update_records(*id, stats));
        self.state.pools[pool] = ids;
        self.state.time = self.config.times.after(self.state.time);
        Ok(Round { pool, clock, before, games, members, after: self.state.pool_stats[pool] })
    }

    /// Records a result, and replaces the loser with a child. After a draw, one player is replaced
    /// with the probability `draw kill probability`.
    fn breed_game(
        &mut self,
        pool: usize,
        pair: &mut [u64; 2],
        verdict: Verdict,
        random: &mut Random,
        archive: &Archive,
    ) -> Result<GameResult> {
        let mut result = GameResult { players: *pair, verdict, draw_kill: None };
        self.state.pool_stats[pool].add_game(verdict.winner);
        let (victim, father) = if let Some(winner) = verdict.winner {
            let father = pair[winner.index()];
            self.stats(father).win();
            (&mut pair[(!winner).index()], Some(GenomeId(father)))
        } else {
            pair.iter().for_each(|&id| self.stats(id).draw());
            if !random.chance(self.config.draw_kill) {
                return Ok(result);
            }
            let victim = &mut pair[random.below(2)];
            let outsider = outsider(*victim, random, archive)?;
            result.draw_kill = Some(DrawKill { victim: *victim, outsider });
            self.state.pool_stats[pool].new_blood += 1;
            (victim, outsider)
        };
        let recipe = Recipe::Child { mother: GenomeId(*victim), father, seed: random.seed() };
        *victim = self.add_member(recipe, pool, archive)?;
        self.stats(*victim).new_blood = result.draw_kill.is_some();
        Ok(result)
    }

    /// Makes and records a new member, and returns its ID.
    fn add_member(&mut self, recipe: Recipe, home: usize, archive: &Archive) -> Result<u64> {
        let find = |id: GenomeId| {
            self.living.get(&id.0).cloned().map_or_else(|| archive.individual(id), Ok)
        };
        let parents = recipe.parents().map(find).collect::<Result<Vec<_>>>()?;
        let parents: Vec<_> = parents.iter().map(Individual::genome).collect();
        let id = self.admit(recipe.make(self.species, &parents), home).id;
        archive.add(id, recipe)?;
        Ok(id.0)
    }

    fn admit(&mut self, genome: Genome, home: usize) -> Individual {
        let member = self.start.member(GenomeId(self.state.next_id), self.species, genome);
        self.state.next_id += 1;
        self.stats(member.id.0).home = home;
        self.living.insert(member.id.0, member.clone());
        member
    }

    /// Ring migration: copies the best of each pool over the worst of the next, unless it is there
    /// already.
    fn migrate(&mut self) {
        let best_of = |pool: &Vec<u64>| pool.iter().copied().min_by_key(|&id| -self.fitness(id));
        let migrants: Vec<u64> = self.state.pools.iter().filter_map(best_of).collect();
        for (from, migrant) in migrants.into_iter().enumerate() {
            let to = (from + 1) % self.config.pools;
            let pool = &self.state.pools[to];
            let worst = (0..pool.len()).min_by_key(|&index| self.fitness(pool[index]));
            if let Some(worst) = worst.filter(|_| !pool.contains(&migrant)) {
                self.state.pools[to][worst] = migrant;
                self.state.pools[to].sort_unstable();
                self.table.migrants.push((migrant, to));
            }
        }
    }

    fn remove_dead(&mut self) {
        let State { pools, member_stats, .. } = &mut self.state;
        self.living.retain(|id, _| pools.iter().any(|pool| pool.binary_search(id).is_ok()));
        member_stats.retain(|id, _| self.living.contains_key(id));
    }

    fn stats(&mut self, id: u64) -> &mut MemberStats {
        self.state.member_stats.entry(id).or_default()
    }

    fn fitness(&self, id: u64) -> i64 {
        self.state.member_stats.get(&id).map_or(0, MemberStats::fitness)
    }

    fn seed(&self, step: Step, stream: Stream, pool: usize) -> Seed {
        self.seed.branch(step.0).branch(stream as u64).branch(pool as u64)
    }
}

/// The mate of a player that dies after a draw. Half the time it is a random genome older than
/// `victim`; otherwise it is `None`, which stands for a scrambled genome.
fn outsider(victim: u64, random: &mut Random, archive: &Archive) -> Result<Option<GenomeId>> {
    if victim > 0 && random.coin() {
        for _ in 0..OUTSIDER_TRIES {
            let id = GenomeId(random.seed().0 % victim);
            if archive.has(id)? {
                return Ok(Some(id));
            }
        }
    }
    Ok(None)
}
