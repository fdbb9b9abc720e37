//! What an experiment found.

use std::fmt;

use broodmate_rating::Elo;
use serde::Serialize;

use crate::file::Experiment;

/// One champion. An open end of an interval is infinite, which JSON gives as null.
#[derive(Clone, Debug, Serialize)]
pub struct Row {
    /// The variant's name.
    pub variant: String,
    /// The run's seed.
    pub seed: u64,
    /// The checkpoint, from 1.
    pub checkpoint: u32,
    /// The step after which it was the champion. `RUN@STEP` names it.
    pub step: u64,
    /// The run's games by then.
    pub games: u64,
    /// The run's processor time by then.
    pub cpu_seconds: f64,
    /// Its rating, over the anchor's.
    pub elo: f64,
    /// The lower end of its 95% interval, which takes its opponents' ratings as known.
    pub elo_low: f64,
    /// The upper end.
    pub elo_high: f64,
    /// The games that rated it.
    pub rated_games: u64,
}

/// The lead of one variant over another, or over the anchor, at a checkpoint.
#[derive(Clone, Debug, Serialize)]
pub struct Difference {
    /// The variant's name.
    pub variant: String,
    /// The name of the other.
    pub baseline: String,
    /// The checkpoint, from 1.
    pub checkpoint: u32,
    /// The mean over the seeds.
    pub elo: f64,
    /// The lower end of its 95% interval across the seeds, by Student's t. One seed leaves it open.
    pub elo_low: f64,
    /// The upper end.
    pub elo_high: f64,
}

/// The results of an experiment. They display as tables of its last checkpoint.
#[derive(Clone, Debug, Serialize)]
pub struct Findings {
    /// A row for each variant, seed and checkpoint, in that order.
    pub rows: Vec<Row>,
    /// Each variant's lead over the anchor, at each checkpoint.
    pub means: Vec<Difference>,
    /// Each variant's lead over each earlier one, at each checkpoint.
    pub differences: Vec<Difference>,
    /// The number of seeds.
    pub seeds: usize,
}

impl Findings {
    pub(crate) fn new(experiment: &Experiment, mut rows: Vec<Row>) -> Self {
        let names: Vec<&str> = experiment.variants.iter().map(|variant| &*variant.name).collect();
        rows.sort_by_key(|row| names.iter().position(|&name| name == row.variant));
        let by_variant: Vec<&[Row]> = rows.chunk_by(|a, b| a.variant == b.variant).collect();
        let compare = |own: &[Row], other: Option<&[Row]>, checkpoint| {
            let at_checkpoint =
                own.iter().enumerate().filter(|(_, row)| row.checkpoint == checkpoint);
            let leads = at_checkpoint
                .map(|(index, row)| row.elo - other.map_or(0.0, |other| other[index].elo));
            let Elo { value: elo, low: elo_low, high: elo_high, .. } =
                Elo::mean_of(&Vec::from_iter(leads))?;
            let baseline = other.map_or(&experiment.anchor, |other| &other[0].variant).clone();
            Some(Difference {
                variant: own[0].variant.clone(),
                baseline,
                checkpoint,
                elo,
                elo_low,
                elo_high,
            })
        };
        let (mut means, mut differences, checkpoints) =
            (Vec::new(), Vec::new(), 1..=experiment.checkpoints);
        for (index, own) in by_variant.iter().enumerate() {
            means.extend(checkpoints.clone().filter_map(|at| compare(own, None, at)));
            for other in &by_variant[..index] {
                differences
                    .extend(checkpoints.clone().filter_map(|at| compare(own, Some(other), at)));
            }
        }
        Self { rows, means, differences, seeds: experiment.seeds.len() }
    }
}

impl fmt::Display for Findings {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let last = self.rows.iter().map(|row| row.checkpoint).max().unwrap_or(0);
        let names = self.means.iter().flat_map(|mean| [&mean.variant, &mean.baseline]);
        let width = names.map(|name| name.chars().count()).max().unwrap_or(0).max(7);
        for table in [&self.means, &self.differences].into_iter().filter(|table| !table.is_empty())
        {
            writeln!(out, "{:width$}  {:width$}  {:>6}  95% interval", "Variant", "Over", "Elo")?;
            for own in table.iter().filter(|own| own.checkpoint == last) {
                let Difference { variant, baseline, elo, elo_low, elo_high, .. } = own;
                write!(out, "{variant:width$}  {baseline:width$}  {elo:+6.0}  ")?;
                match self.seeds {
                    1 => writeln!(out, "none")?,
                    _ => writeln!(out, "[{elo_low:+.0}, {elo_high:+.0}]")?,
                }
            }
            writeln!(out)?;
        }
        match self.seeds {
            1 => writeln!(
                out,
                "These are the last champions. One seed cannot show how much runs vary."
            ),
            seeds => writeln!(out, "These are means of the last champions of {seeds} seeds."),
        }
    }
}
