//! Temporal-difference targets, TD(λ), which the linear trainer and the NNUE trainer share.

use broodmate_core::Side;
use broodmate_core::search::Score;
use broodmate_model::Outcome;

/// The score at which the odds of winning are e to 1. It fixes the scale of the weights.
pub(crate) const SCORE_SCALE: f32 = 450.0;

/// The expected share of the points, from 0 to 1: `sigmoid(score / SCORE_SCALE)`.
pub(crate) fn expected_score(score: f32) -> f32 {
    1.0 / (1.0 + libm::expf(-score / SCORE_SCALE))
}

/// The parameters of a TD(λ) target.
#[derive(Clone, Copy)]
pub struct TdTarget {
    /// The λ of TD(λ): 0 uses only the position's own search score, and 1 only the result.
    pub lambda: f32,
    /// The weight of the game's result in the target, which anchors the scale of the scores.
    pub result_share: f32,
}

/// The target of each searched ply, from the first side's view.
///
/// The λ-return is `G[t] = (1 - λ) * expected_score(score[t]) + λ * G[t + 1]`, ending in the
/// result. The target is `(1 - result_share) * G[t] + result_share * result`.
pub(crate) fn targets(
    outcome: &Outcome,
    TdTarget { lambda, result_share }: TdTarget,
) -> Vec<Option<f32>> {
    let result = f32::from(outcome.verdict.half_points(Side::First)) / 2.0;
    let mut lambda_return = result;
    let mut target = |score: Score| {
        lambda_return =
            (1.0 - lambda) * expected_score(score.to_bits().into()) + lambda * lambda_return;
        (1.0 - result_share) * lambda_return + result_share * result
    };
    let mut targets: Vec<_> =
        outcome.scores.iter().rev().map(|score| score.map(&mut target)).collect();
    targets.reverse();
    targets
}

#[cfg(test)]
mod tests {
    use broodmate_core::game::{Reason, Verdict};

    use super::*;

    #[test]
    fn a_win_decays_backwards_through_drawn_scores() {
        let scores = vec![None, Some(Score::DRAW), Some(Score::DRAW)];
        let outcome =
            Outcome::new(Vec::new(), scores, Verdict::win(Side::First, Reason::Checkmate), 0);
        let [None, Some(earlier), Some(later)] =
            targets(&outcome, TdTarget { lambda: 0.5, result_share: 0.02 })[..]
        else {
            panic!()
        };
        assert!((later - (0.98 * 0.75 + 0.02)).abs() < 1e-6);
        assert!((earlier - (0.98 * 0.625 + 0.02)).abs() < 1e-6);
    }
}
