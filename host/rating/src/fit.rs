//! The strengths under which every player is expected to score just what it did: the maximum
//! likelihood of the Bradley-Terry model.
//!
//! It is found by Newton's method, in which the games between two players act as a spring.

use crate::laplacian::{Spring, add_scaled, displacements, dot};

const MOST_STEPS: usize = 100;
const MOST_HALVINGS: i32 = 30;
/// The gain in log-likelihood that is not worth another step.
const NEGLIGIBLE: f64 = 1e-9;
/// Keeps a spring from vanishing between players who are very far apart.
const SLACKEST: f64 = 1e-9;

/// All the games between two players.
#[derive(Clone, Copy)]
pub struct Link {
    pub players: [usize; 2],
    pub games: f64,
    /// Those of the first player.
    pub points: f64,
}

impl Link {
    fn lead(&self, strengths: &[f64]) -> f64 {
        strengths[self.players[0]] - strengths[self.players[1]]
    }
}

/// The share of the points that goes with a lead in strength.
pub fn expected(lead: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-lead))
}

/// Each player's strength, in natural log-odds. No set of players may have a perfect score.
pub fn strengths(players: usize, links: &[Link]) -> Vec<f64> {
    let mut strengths = vec![0.0; players];
    for _ in 0..MOST_STEPS {
        let (mut surplus, mut springs) = (vec![0.0; players], Vec::with_capacity(links.len()));
        for link @ &Link { players: ends @ [first, second], games, points } in links {
            let share = expected(link.lead(&strengths));
            surplus[first] += points - games * share;
            surplus[second] -= points - games * share;
            springs.push(Spring { ends, stiffness: (games * share * (1.0 - share)).max(SLACKEST) });
        }
        let step = displacements(&springs, &surplus);
        let before = log_likelihood(links, &strengths);
        let mut tries = (0..MOST_HALVINGS).map(|halvings| {
            let mut moved = strengths.clone();
            add_scaled(&mut moved, 0.5f64.powi(halvings), &step);
            moved
        });
        let Some(better) = tries.find(|moved| log_likelihood(links, moved) >= before) else {
            break;
        };
        strengths = better;
        if dot(&step, &surplus) < NEGLIGIBLE {
            break;
        }
    }
    strengths
}

fn log_likelihood(links: &[Link], strengths: &[f64]) -> f64 {
    let of_link = |link: &Link| {
        let lead = link.lead(strengths);
        link.points * lead - link.games * (lead.max(0.0) + libm::log1p(libm::exp(-lead.abs())))
    };
    links.iter().map(of_link).sum()
}
