//! The learning of `lamarck`: fitting a parent's weights to the run's recent games.

mod rmsprop;

use broodmate_base::Result;
use broodmate_core::Random;
use broodmate_model::{AnySpecies, Outcome, Settings, Step};
use broodmate_store::{Archive, damaged};
use serde::{Deserialize, Serialize};

use super::buffer::{Buffer, TdTarget, fetch};
use rmsprop::Descent;

const BATCH: usize = 256;
const RESULT_SHARE: f32 = 0.02;
/// The buffer gains room for one more step in this many.
const BUFFER_GROWTH: u64 = 5;

/// What a checkpoint holds of a learner.
#[derive(Clone, Serialize, Deserialize)]
pub struct Memory {
    squares: Vec<f32>,
    buffered_steps: u64,
}

pub struct Learner {
    species: AnySpecies,
    hindsight: TdTarget,
    reuse: usize,
    buffer_steps: usize,
    rate: f32,
    buffer: Buffer,
    descent: Descent,
    pub memory: Memory,
}

impl Learner {
    pub fn new(species: AnySpecies, settings: &mut Settings) -> Result<Self> {
        Ok(Self {
            species,
            hindsight: TdTarget {
                lambda: settings.number("lambda", species.learning().lambda, 0.0..=1.0)?,
                result_share: RESULT_SHARE,
            },
            reuse: settings.number("position reuse", 24, 0..=1000)?,
            buffer_steps: settings.number("buffer steps", 128, 1..=10_000)?,
            rate: settings.number("learning rate", species.learning().rate, 0.0..=10.0)?,
            buffer: Buffer::default(),
            descent: Descent::new(species, settings.number("weight decay", 0.00005, 0.0..=1.0)?),
            memory: Memory { squares: vec![0.0; species.blueprint().size()], buffered_steps: 0 },
        })
    }

    pub fn learn(
        &mut self,
        step: Step,
        outcomes: &[Outcome],
        values: &mut [f32],
        mut random: Random,
    ) {
        let added = self.buffer.push(self.species, outcomes, self.hindsight);
        // Early games go stale quickly, as their players knew next to nothing.
        self.buffer.keep(self.buffer_steps.min(1 + (step.0 / BUFFER_GROWTH) as usize));
        self.memory.buffered_steps = self.buffer.steps() as u64;

        let rate = self.rate * super::cooling(step);
        let mut batch = Vec::with_capacity(BATCH);
        for _ in 0..(added * self.reuse).div_ceil(BATCH) {
            batch.clear();
            batch.extend((0..BATCH).filter_map(|_| self.buffer.sample(&mut random)));
            fetch(&batch);
            self.descent.step(&batch, values, &mut self.memory.squares, rate);
        }
    }

    /// Refills the buffer from the games before `next`. The `memory` is of a genome of `size` values.
    pub fn restore(
        &mut self,
        memory: Option<Memory>,
        size: usize,
        next: Step,
        archive: &Archive,
    ) -> Result<()> {
        let fits = |memory: &Memory| memory.squares.len() == size;
        self.memory = memory.filter(fits).ok_or_else(|| damaged("its checkpoint"))?;
        self.memory.squares.resize(self.species.blueprint().size(), 0.0);
        for step in next.0.saturating_sub(self.memory.buffered_steps)..next.0 {
            self.buffer.push(self.species, &archive.outcomes(Step(step))?, self.hindsight);
        }
        Ok(())
    }
}
