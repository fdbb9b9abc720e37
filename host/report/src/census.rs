//! The genes of a population at moments of a run.

use broodmate_model::Individual;

/// A run keeps from half this many censuses to this many.
const MOST: u64 = 40;
/// A larger generation is sampled.
pub const SAMPLE: usize = 32;

/// The mean of a value in a population, and its standard deviation.
#[derive(Clone, Copy)]
pub struct Spread {
    pub mean: f64,
    pub deviation: f64,
}

impl Spread {
    fn of(values: impl ExactSizeIterator<Item = f32> + Clone) -> Self {
        let (count, values) = (values.len() as f64, values.map(f64::from));
        let mean = values.clone().sum::<f64>() / count;
        let squares: f64 = values.map(|value| (value - mean).powi(2)).sum();
        Self { mean, deviation: (squares / count).sqrt() }
    }
}

pub struct Census {
    /// The games played before it.
    pub games: u64,
    /// For each value of a genome.
    pub values: Vec<Spread>,
    /// For each number of a genome's [summary](Individual::summary).
    pub summary: Vec<Spread>,
    /// The mean deviation of a value, in mutation steps.
    pub diversity: f64,
}

impl Census {
    /// Nothing, if there are no members.
    pub fn of(members: &[Individual], games: u64) -> Option<Self> {
        let blueprint = members.first()?.species().blueprint();
        let value = |place| Spread::of(members.iter().map(move |own| own.genome().values()[place]));
        let values: Vec<Spread> = (0..blueprint.size()).map(value).collect();
        let summaries: Vec<_> = members.iter().map(Individual::summary).collect();
        let number = |place: usize| Spread::of(summaries.iter().map(move |own| own[place].1));
        let summary = (0..summaries[0].len()).map(number).collect();
        let loci = blueprint.loci().zip(&values).filter(|(parameter, _)| parameter.step > 0.0);
        let steps = loci.map(|(parameter, value)| value.deviation / f64::from(parameter.step));
        let diversity = steps.sum::<f64>() / values.len() as f64;
        Some(Self { games, values, summary, diversity })
    }
}

/// Censuses at even intervals of steps, and one of the last step.
#[derive(Default)]
pub struct Censuses(Vec<(u64, Census)>);

impl Censuses {
    /// The interval for a run of so many steps. As it only ever doubles, earlier work is kept.
    pub fn stride(steps: u64) -> u64 {
        steps.div_ceil(MOST).next_power_of_two()
    }

    /// Drops those that a run of so many steps has no room for, and returns the steps it lacks.
    pub fn make_room(&mut self, steps: u64) -> Vec<u64> {
        let stride = Self::stride(steps);
        self.0.retain(|&(step, _)| step.is_multiple_of(stride) || step + 1 == steps);
        let next = self.0.last().map_or(0, |(step, _)| step + 1);
        let mut lacking =
            Vec::from_iter((next.next_multiple_of(stride)..steps).step_by(stride as usize));
        lacking.extend((next..steps).last().filter(|last| !last.is_multiple_of(stride)));
        lacking
    }

    pub fn add(&mut self, step: u64, census: Option<Census>) {
        self.0.extend(census.map(|census| (step, census)));
    }

    pub fn iter(&self) -> impl Iterator<Item = &Census> + Clone {
        self.0.iter().map(|(_, census)| census)
    }
}

/// Up to `most` of `items`, evenly spaced.
pub fn sample<T>(items: Vec<T>, most: usize) -> Vec<T> {
    let count = items.len();
    let is_taken = |place: usize| count <= most || place * most % count < most;
    items
        .into_iter()
        .enumerate()
        .filter(|&(place, _)| is_taken(place))
        .map(|(_, item)| item)
        .collect()
}
