//! Bringing the scores of a file to the trainer's scale, by fitting Texel's K to their results.

use std::collections::BTreeMap;

use broodmate_core::search::Score;

use crate::td_target::{SCORE_SCALE, expected_score};

/// What remains of older positions' weight after each [`fit`](ScoreScale::fit).
const DECAY: f32 = 0.98;
/// Scores are counted in bins, this many to a doubling.
const BINS_PER_OCTAVE: f32 = 8.0;
/// The bins that the fitted scale may be in: from 1/16, for scores in pawns, to 4,096.
const SCALES: std::ops::RangeInclusive<i32> = -32..=96;

/// The score at which a file's odds of winning are e to 1, as its recent positions show it.
pub struct ScoreScale {
    /// By the bin of a score's size: the positions, and the points of the side that leads.
    bins: BTreeMap<i32, [f32; 2]>,
    scale: f32,
}

impl Default for ScoreScale {
    fn default() -> Self {
        Self { bins: BTreeMap::new(), scale: SCORE_SCALE }
    }
}

fn size_of_bin(bin: i32) -> f32 {
    libm::exp2f(bin as f32 / BINS_PER_OCTAVE)
}

impl ScoreScale {
    /// Counts some scores, each with the points from 0 to 1 that followed, and fits the scale anew.
    pub fn fit(&mut self, results: impl Iterator<Item = (f32, f32)>) {
        self.bins.values_mut().flatten().for_each(|sum| *sum *= DECAY);
        for (score, points) in results.filter(|&(score, _)| score != 0.0) {
            let bin = libm::roundf(libm::log2f(score.abs()) * BINS_PER_OCTAVE) as i32;
            let [count, sum] = self.bins.entry(bin).or_default();
            (*count, *sum) = (*count + 1.0, *sum + if score > 0.0 { points } else { 1.0 - points });
        }
        // The squared error, less a constant.
        let error = |scale: f32| -> f32 {
            let of_bin = |(&bin, [count, sum]): (&i32, &[f32; 2])| {
                let expected = expected_score(size_of_bin(bin) / scale * SCORE_SCALE);
                expected * (count * expected - 2.0 * sum)
            };
            self.bins.iter().map(of_bin).sum()
        };
        let errors = SCALES.map(size_of_bin).map(|scale| (error(scale), scale));
        let best = errors.min_by(|a, b| a.0.total_cmp(&b.0)).filter(|_| !self.bins.is_empty());
        self.scale = best.map_or(self.scale, |(_, scale)| scale);
    }

    /// A score of the file, on the trainer's scale.
    pub fn convert(&self, score: f32) -> Score {
        Score::of_position((score / self.scale * SCORE_SCALE) as i32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_unit_of_score_gives_the_same_odds() {
        for unit in [2.0, 200.0, 700.0] {
            let scores = (-300..300).map(|hundredths| hundredths as f32 / 100.0);
            let mut scale = ScoreScale::default();
            scale.fit(scores.map(|odds| (odds * unit, expected_score(odds * SCORE_SCALE))));
            assert!((scale.convert(unit).to_bits() - 450).abs() < 25, "{unit}");
        }
    }
}
