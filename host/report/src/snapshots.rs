//! Statistics of a population's genes, sampled at intervals along a run.

use broodmate_model::Individual;

/// A run keeps between half this many snapshots and this many.
const MAX_SNAPSHOTS: u64 = 40;
/// The most members of a generation that a snapshot is computed from.
pub(crate) const SAMPLE_SIZE: usize = 32;

/// The mean of a value in a population, and its standard deviation.
#[derive(Clone, Copy)]
pub(crate) struct MeanDeviation {
    pub(crate) mean: f64,
    pub(crate) deviation: f64,
}

impl MeanDeviation {
    fn of(values: impl ExactSizeIterator<Item = f32> + Clone) -> Self {
        let (count, values) = (values.len() as f64, values.map(f64::from));
        let mean = values.clone().sum::<f64>() / count;
        let squares: f64 = values.map(|value| (value - mean).powi(2)).sum();
        Self { mean, deviation: (squares / count).sqrt() }
    }
}

/// The mean and spread of each gene value in one generation.
pub struct Snapshot {
    /// The number of games played so far.
    pub(crate) games: u64,
    /// One entry for each value of a genome.
    pub(crate) values: Vec<MeanDeviation>,
    /// One entry for each number of [`Individual::summary`].
    pub(crate) summary: Vec<MeanDeviation>,
    /// The standard deviation of a value in mutation steps, averaged over the genome.
    pub(crate) diversity: f64,
}

impl Snapshot {
    /// Summarises `members` after `games` games. Returns `None` if there are no members.
    pub fn of(members: &[Individual], games: u64) -> Option<Self> {
        let blueprint = members.first()?.species().blueprint();
        let value = |index| {
            MeanDeviation::of(members.iter().map(move |member| member.genome().values()[index]))
        };
        let values: Vec<MeanDeviation> = (0..blueprint.size()).map(value).collect();
        let summaries: Vec<_> = members.iter().map(Individual::summary).collect();
        let number =
            |index: usize| MeanDeviation::of(summaries.iter().map(move |summary| summary[index].1));
        let summary = (0..summaries[0].len()).map(number).collect();
        let loci = blueprint.loci().zip(&values).filter(|(parameter, _)| parameter.step > 0.0);
        let steps = loci.map(|(parameter, value)| value.deviation / f64::from(parameter.step));
        let diversity = steps.sum::<f64>() / values.len() as f64;
        Some(Self { games, values, summary, diversity })
    }
}

/// Snapshots at even intervals of steps, and one of the last step.
#[derive(Default)]
pub struct Snapshots(Vec<(u64, Snapshot)>);

impl Snapshots {
    /// The interval in steps for a run of this length. It is a power of two, so earlier snapshots
    /// stay on the grid as the run grows.
    pub fn stride(steps: u64) -> u64 {
        steps.div_ceil(MAX_SNAPSHOTS).next_power_of_two()
    }

    /// Drops the snapshots that are off the grid for a run of `steps` steps. Returns the steps that
    /// still need one.
    pub fn thin_out(&mut self, steps: u64) -> Vec<u64> {
        let stride = Self::stride(steps);
        self.0.retain(|&(step, _)| step.is_multiple_of(stride) || step + 1 == steps);
        let next = self.0.last().map_or(0, |(step, _)| step + 1);
        let mut missing =
            Vec::from_iter((next.next_multiple_of(stride)..steps).step_by(stride as usize));
        missing.extend((next..steps).last().filter(|last| !last.is_multiple_of(stride)));
        missing
    }

    /// Appends the snapshot of `step`, if there is one.
    pub fn add(&mut self, step: u64, snapshot: Option<Snapshot>) {
        self.0.extend(snapshot.map(|snapshot| (step, snapshot)));
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Snapshot> + Clone {
        self.0.iter().map(|(_, snapshot)| snapshot)
    }
}

/// Up to `most` of `items`, evenly spaced.
pub(crate) fn sample<T>(items: Vec<T>, most: usize) -> Vec<T> {
    let count = items.len();
    let is_taken = |index: usize| count <= most || index * most % count < most;
    items
        .into_iter()
        .enumerate()
        .filter(|&(index, _)| is_taken(index))
        .map(|(_, item)| item)
        .collect()
}
