//! Maximum-likelihood strengths in the Bradley-Terry model.
//!
//! The fit is Newton's method with a backtracking line search. The negative Hessian is a graph
//! Laplacian, in which two players' edge weighs `games * p * (1 - p)`.

use crate::laplacian::{self, Edge, add_scaled, dot};

const MAX_STEPS: usize = 100;
const MAX_HALVINGS: i32 = 30;
/// The gain in log-likelihood that is not worth another step.
const TOLERANCE: f64 = 1e-9;
/// Keeps an edge from vanishing between players who are very far apart.
const MIN_WEIGHT: f64 = 1e-9;

/// All the games between two players.
#[derive(Clone, Copy)]
pub(crate) struct Pairing {
    pub players: [usize; 2],
    pub games: f64,
    /// The first player's points.
    pub points: f64,
}

impl Pairing {
    fn difference(&self, strengths: &[f64]) -> f64 {
        strengths[self.players[0]] - strengths[self.players[1]]
    }
}

/// The logistic function: the expected score for a difference in strength.
pub(crate) fn expected_score(difference: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-difference))
}

/// Each player's strength, in natural log-odds. No set of players may have a perfect score.
pub(crate) fn strengths(players: usize, pairings: &[Pairing]) -> Vec<f64> {
    let mut strengths = vec![0.0; players];
    for _ in 0..MAX_STEPS {
        let (mut gradient, mut edges) = (vec![0.0; players], Vec::with_capacity(pairings.len()));
        for pairing @ &Pairing { players: ends @ [first, second], games, points } in pairings {
            let score = expected_score(pairing.difference(&strengths));
            gradient[first] += points - games * score;
            gradient[second] -= points - games * score;
            edges.push(Edge { ends, weight: (games * score * (1.0 - score)).max(MIN_WEIGHT) });
        }
        let step = laplacian::solve(&edges, &gradient);
        let before = log_likelihood(pairings, &strengths);
        let mut tries = (0..MAX_HALVINGS).map(|halvings| {
            let mut moved = strengths.clone();
            add_scaled(&mut moved, 0.5f64.powi(halvings), &step);
            moved
        });
        let Some(better) = tries.find(|moved| log_likelihood(pairings, moved) >= before) else {
            break;
        };
        strengths = better;
        if dot(&step, &gradient) < TOLERANCE {
            break;
        }
    }
    strengths
}

fn log_likelihood(pairings: &[Pairing], strengths: &[f64]) -> f64 {
    let term = |pairing: &Pairing| {
        let difference = pairing.difference(strengths);
        pairing.points * difference
            - pairing.games * (difference.max(0.0) + libm::log1p(libm::exp(-difference.abs())))
    };
    pairings.iter().map(term).sum()
}
