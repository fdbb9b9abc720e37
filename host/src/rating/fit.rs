//! The strengths under which every player is expected to score just what it did: the maximum
//! likelihood of the Bradley-Terry model.
//!
//! Newton's method, with conjugate gradients for each step. The usual fixed-point iteration crawls
//! on the games of a run, whose players form a chain thousands long.

const MOST_STEPS: usize = 100;
const MOST_HALVINGS: i32 = 30;
/// The gain in log-likelihood that is not worth another step.
const NEGLIGIBLE: f64 = 1e-9;
/// Keeps a step's equations solvable, though only differences of strength are fixed.
const RIDGE: f64 = 1e-9;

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

    /// Gives `amount` to the first player, and takes it from the second.
    fn transfer(&self, amount: f64, accounts: &mut [f64]) {
        accounts[self.players[0]] += amount;
        accounts[self.players[1]] -= amount;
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
        let (mut surplus, mut stiffness) = (vec![0.0; players], Vec::with_capacity(links.len()));
        for link in links {
            let share = expected(link.lead(&strengths));
            link.transfer(link.points - link.games * share, &mut surplus);
            stiffness.push(link.games * share * (1.0 - share));
        }
        let step = solve(links, &stiffness, &surplus);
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

/// Roughly where players joined by springs of this `stiffness` come to rest under `forces`.
fn solve(links: &[Link], stiffness: &[f64], forces: &[f64]) -> Vec<f64> {
    let mut diagonal = vec![RIDGE; forces.len()];
    for (link, stiffness) in links.iter().zip(stiffness) {
        link.players.iter().for_each(|&player| diagonal[player] += stiffness);
    }
    let scaled = |forces: &[f64]| -> Vec<f64> {
        forces.iter().zip(&diagonal).map(|(force, stiffness)| force / stiffness).collect()
    };
    let (mut places, mut residual) = (vec![0.0; forces.len()], forces.to_vec());
    let mut direction = scaled(&residual);
    let mut error = dot(&residual, &direction);
    let tolerance = (1e-4 * error).max(1e-20);
    for _ in 0..2 * forces.len() {
        if error <= tolerance {
            break;
        }
        let mut pull: Vec<f64> = direction.iter().map(|shift| RIDGE * shift).collect();
        for (link, stiffness) in links.iter().zip(stiffness) {
            link.transfer(stiffness * link.lead(&direction), &mut pull);
        }
        let length = error / dot(&direction, &pull);
        add_scaled(&mut places, length, &direction);
        add_scaled(&mut residual, -length, &pull);

        let mut next = scaled(&residual);
        let next_error = dot(&residual, &next);
        add_scaled(&mut next, next_error / error, &direction);
        (direction, error) = (next, next_error);
    }
    places
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn add_scaled(sum: &mut [f64], scale: f64, terms: &[f64]) {
    sum.iter_mut().zip(terms).for_each(|(sum, term)| *sum += scale * term);
}
