//! NNUE training. The network learns the residual: what the champion's linear evaluation misses.
//!
//! The linear weights still learn the whole score, so they can play alone where a network does not
//! fit. The network changes only in a training round, every few thousand games, so a run stores few
//! networks. Its replay buffer is a queue of shards, one for each round. The arithmetic is in
//! `broodmate_trainer`.
//!
//! Both trainers fit the scores of the same games. If the network corrected older linear weights
//! than the ones it plays with, each change in those weights would count twice, and training would
//! diverge. So old shards are rescored with the current champion, and the network plays with the
//! champion's linear weights.

use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::ops::Range;

use broodmate_base::{Error, Result, parallel_map};
use broodmate_core::genome::GenomeId;
use broodmate_core::nnue::Shape;
use broodmate_core::{Random, Seed};
use broodmate_model::{Individual, Step, Weights};
use broodmate_store::{Archive, damaged};
use broodmate_trainer::{Example, FloatNetwork, TdTarget, examples};
use serde::{Deserialize, Serialize};

use crate::{Setup, decode, encode};

const WIDTH: &str = "network width";
/// The first `1 / STALE_DIVISOR` of a run's games are left out, as their players were weakest.
const STALE_DIVISOR: u64 = 8;
/// How many older shards each round rescores with the current champion.
const RESCORED_SHARDS: usize = 3;
/// Learning-rate decay: `rate / sqrt(1 + games / DECAY_GAMES)`.
const DECAY_GAMES: f32 = 50_000.0;

/// One part of the replay buffer: the games between two training rounds.
#[derive(Clone, Serialize, Deserialize)]
struct Shard {
    steps: Range<u64>,
    /// The ID of the champion whose linear evaluation is in this shard's examples.
    champion: u64,
}

/// The part of an [`NnueTrainer`] that is stored.
#[derive(Default, Serialize, Deserialize)]
struct TrainerState {
    /// The replay buffer, oldest first.
    shards: VecDeque<Shard>,
    float_network: Option<FloatNetwork>,
}

pub(crate) struct NnueTrainer {
    shape: Shape,
    games_per_step: u64,
    /// The step of the first training round.
    start: u64,
    /// The steps between rounds.
    interval: u64,
    /// The length of the replay buffer, in steps.
    buffer: u64,
    td_target: TdTarget,
    /// The number of examples drawn for each new one.
    reuse: usize,
    rate: f32,
    state: TrainerState,
    /// The examples of each shard. After a resume, this is empty until the next round.
    examples: VecDeque<Vec<Example>>,
    /// The quantised network from the last round.
    pub network: Option<Weights>,
    pub threads: NonZeroUsize,
}

impl NnueTrainer {
    /// Reads the settings. Returns `None` if the network's width is 0.
    pub fn new(setup: &mut Setup<'_>, games_per_step: u64) -> Result<Option<Self>> {
        let Setup { species, board, ref mut settings, .. } = *setup;
        let default = species.learning().network_width;
        let default = board.map_or(default, |board| default.min(board.network_width));
        let width = settings.number(WIDTH, default, 0..=Shape::MAX_WIDTH)?;
        let mut steps = |name, default: u64, max: u64| {
            settings.number(name, default, 1..=max).map(|games| games.div_ceil(games_per_step))
        };
        let start = steps("network start", 20_000, 1 << 40)?;
        let interval = steps("network interval", 2048, 100_000)?;
        let buffer = steps("network buffer", 32_000, 2_000_000)?;
        let lambda = settings.number("network lambda", species.learning().lambda, 0.0..=1.0)?;
        let result_share = settings.number("network result share", 0.1, 0.0..=1.0)?;
        let reuse = settings.number("network reuse", 12, 1..=1000)?;
        let rate = settings.number("network rate", 0.6, 0.0..=10.0)?;
        let Some(shape) = species.network_shape(width) else {
            let error = match species.network_shape(Shape::MAX_WIDTH) {
                _ if width == 0 => return Ok(None),
                Some(_) => {
                    Error::new(format!("`{WIDTH}` cannot be {width}")).help("give a multiple of 32")
                }
                None => Error::new(format!("{species:?} can have no network"))
                    .help("leave this setting out"),
            };
            return Err(settings.locate_error(WIDTH, error));
        };
        let (state, examples, network, threads) =
            (TrainerState::default(), VecDeque::new(), None, NonZeroUsize::MIN);
        Ok(Some(Self {
            shape,
            games_per_step,
            start,
            interval,
            buffer,
            td_target: TdTarget { lambda, result_share },
            reuse,
            rate,
            state,
            examples,
            network,
            threads,
        }))
    }

    /// Whether a training round is due once `step` is bred.
    pub fn is_due(&self, step: Step) -> bool {
        step.0 >= self.state.shards.back().map_or(self.start, |last| last.steps.end + self.interval)
    }

    /// Runs a training round on the games before `step`. The caller must keep `champion` in the
    /// archive.
    pub fn train(
        &mut self,
        step: Step,
        champion: &Individual,
        seed: Seed,
        archive: &Archive,
    ) -> Result<()> {
        let fresh = self.update_shards(step, champion, archive)?;
        let (shape, mut random) = (self.shape, Random::new(seed));
        let games = u32::try_from(step.0 * self.games_per_step).unwrap_or(u32::MAX);
        let rate = self.rate / (1.0 + games as f32 / DECAY_GAMES).sqrt();
        let float_network =
            self.state.float_network.get_or_insert_with(|| FloatNetwork::new(shape, &mut random));
        float_network.train(
            shape,
            &self.examples,
            fresh * self.reuse,
            &mut random,
            rate,
            self.threads,
        );
        self.network = Weights::new(&float_network.quantised_average(shape, games));
        archive.set_trainer_state(&encode(&self.state)?)
    }

    /// Adds shards up to `step`, drops expired ones and rescores the stalest. Returns the number of
    /// new examples.
    fn update_shards(
        &mut self,
        step: Step,
        champion: &Individual,
        archive: &Archive,
    ) -> Result<usize> {
        let (shards, oldest) = (
            &mut self.state.shards,
            (step.0 / STALE_DIVISOR).max(step.0.saturating_sub(self.buffer)),
        );
        let first_new = shards.back().map_or(oldest, |last| last.steps.end);
        let count = (step.0 - first_new).div_ceil(self.interval);
        let boundary = |index: u64| first_new + (step.0 - first_new) * index / count;
        shards.extend((0..count).map(|index| Shard {
            steps: boundary(index)..boundary(index + 1),
            champion: champion.id.0,
        }));
        while shards.pop_front_if(|first| first.steps.end <= oldest).is_some() {
            self.examples.pop_front();
        }

        let older = shards.iter().take_while(|shard| shard.steps.start < first_new).count();
        let mut stalest: Vec<usize> = (0..older).collect();
        stalest.sort_by_key(|&index| shards[index].champion);
        for &index in stalest.iter().take(RESCORED_SHARDS) {
            shards[index].champion = champion.id.0;
        }

        let known = self.examples.len();
        self.examples.resize_with(shards.len(), Vec::new);
        for (index, shard) in self.state.shards.iter().enumerate() {
            if shard.champion == champion.id.0 {
                self.examples[index] = self.load_examples(shard, champion, archive)?;
            } else if index >= known {
                let scorer = archive.individual(GenomeId(shard.champion))?;
                self.examples[index] = self.load_examples(shard, &scorer, archive)?;
            }
        }
        Ok(self.examples.range(older..).map(Vec::len).sum())
    }

    fn load_examples(
        &self,
        shard: &Shard,
        scorer: &Individual,
        archive: &Archive,
    ) -> Result<Vec<Example>> {
        let mut games = Vec::new();
        for step in shard.steps.clone() {
            games.extend(archive.outcomes(Step(step))?);
        }
        let (chunks, td_target) =
            (games.chunks(games.len().div_ceil(self.threads.get()).max(1)), self.td_target);
        Ok(parallel_map(chunks, |chunk| examples(scorer, chunk, td_target)).concat())
    }

    pub fn restore(&mut self, archive: &Archive) -> Result<()> {
        let Some(bytes) = archive.trainer_state()? else { return Ok(()) };
        self.state = decode(&bytes)?;
        let fits = self
            .state
            .float_network
            .as_ref()
            .is_some_and(|float_network| float_network.has_shape(self.shape));
        let last = self
            .state
            .shards
            .back()
            .filter(|_| fits)
            .ok_or_else(|| damaged("its network's training state"))?;
        self.network = archive.individual(GenomeId(last.champion))?.weights().cloned();
        Ok(())
    }
}
