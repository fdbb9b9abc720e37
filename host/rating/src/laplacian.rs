//! Where points that are joined by springs come to rest: a linear system in a graph's Laplacian.
//!
//! Conjugate gradients, preconditioned by the approximate elimination of Kyng and Sachdeva. Exact
//! elimination fills up when anyone may meet anyone, and plain iteration crawls on the games of a
//! run, whose players form a chain thousands long. This takes a few dozen passes on either.

use broodmate_core::{Random, Seed};

const MOST_PASSES: usize = 200;
/// The share of the error's energy that may remain.
const TOLERANCE: f64 = 1e-6;

#[derive(Clone, Copy)]
pub struct Spring {
    pub ends: [usize; 2],
    /// Above 0.
    pub stiffness: f64,
}

/// How far each point moves under `forces`, which must cancel out among those that are joined.
pub fn displacements(springs: &[Spring], forces: &[f64]) -> Vec<f64> {
    let sketch = Sketch::of(springs, forces.len());
    let (mut places, mut residual) = (vec![0.0; forces.len()], forces.to_vec());
    let mut direction = sketch.solve(&residual);
    let mut error = dot(&residual, &direction);
    let tolerance = (TOLERANCE * error).max(1e-20);
    for _ in 0..MOST_PASSES {
        if error <= tolerance {
            break;
        }
        let mut pull = vec![0.0; forces.len()];
        for &Spring { ends: [a, b], stiffness } in springs {
            let tension = stiffness * (direction[a] - direction[b]);
            (pull[a], pull[b]) = (pull[a] + tension, pull[b] - tension);
        }
        let length = error / dot(&direction, &pull);
        add_scaled(&mut places, length, &direction);
        add_scaled(&mut residual, -length, &pull);

        let mut next = sketch.solve(&residual);
        let next_error = dot(&residual, &next);
        add_scaled(&mut next, next_error / error, &direction);
        (direction, error) = (next, next_error);
    }
    places
}

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

pub fn add_scaled(sum: &mut [f64], scale: f64, terms: &[f64]) {
    sum.iter_mut().zip(terms).for_each(|(sum, term)| *sum += scale * term);
}

/// A like system that is quick to solve: the points, in the order they were taken out.
struct Sketch(Vec<Removal>);

struct Removal {
    point: usize,
    /// That of all its springs; 0 for the last of those that are joined, which stays put.
    stiffness: f64,
    /// The points that it was still joined to, and how stiffly.
    neighbours: Vec<(usize, f64)>,
}

impl Sketch {
    /// To take a point out exactly would join each two of its neighbours. Instead they get a random
    /// tree of springs that is the same on average, so the springs never grow in number.
    fn of(springs: &[Spring], points: usize) -> Self {
        let (mut random, mut degrees) = (Random::new(Seed(0)), vec![0; points]);
        springs.iter().flat_map(|spring| spring.ends).for_each(|end| degrees[end] += 1);
        let (mut order, mut turns): (Vec<usize>, _) = ((0..points).collect(), vec![0; points]);
        random.shuffle(&mut order);
        order.sort_by_key(|&point| degrees[point]);
        order.iter().enumerate().for_each(|(turn, &point)| turns[point] = turn);

        // Each spring is listed under the end that goes first.
        let mut lists = vec![Vec::new(); points];
        let join = |lists: &mut [Vec<_>], [a, b]: [usize; 2], stiffness| {
            let [first, second] = if turns[a] < turns[b] { [a, b] } else { [b, a] };
            lists[first].push((second, stiffness));
        };
        springs.iter().for_each(|spring| join(&mut lists, spring.ends, spring.stiffness));
        let remove = |point: usize| {
            let neighbours = merged(std::mem::take(&mut lists[point]));
            let mut stiffness = 0.0;
            let mut sums = Vec::with_capacity(neighbours.len());
            let total: f64 = neighbours.iter().map(|&(_, own)| own).sum();
            for &(neighbour, own) in &neighbours {
                if !sums.is_empty() {
                    let ticket = stiffness * random.below(1 << 30) as f64 / f64::from(1 << 30);
                    let (stiffer, _) = neighbours[sums.partition_point(|&sum| sum < ticket)];
                    join(&mut lists, [neighbour, stiffer], own * stiffness / total);
                }
                stiffness += own;
                sums.push(stiffness);
            }
            Removal { point, stiffness, neighbours }
        };
        Self(order.iter().copied().map(remove).collect())
    }

    fn solve(&self, forces: &[f64]) -> Vec<f64> {
        let (mut forces, mut places) = (forces.to_vec(), vec![0.0; forces.len()]);
        let movable = self.0.iter().filter(|removal| removal.stiffness > 0.0);
        for &Removal { point, stiffness, ref neighbours } in movable.clone() {
            let shift = forces[point] / stiffness;
            neighbours.iter().for_each(|&(neighbour, own)| forces[neighbour] += own * shift);
        }
        for &Removal { point, stiffness, ref neighbours } in movable.rev() {
            let pull: f64 = neighbours.iter().map(|&(other, own)| own * places[other]).sum();
            places[point] = (forces[point] + pull) / stiffness;
        }
        places
    }
}

/// One spring for each neighbour, the stiffest first.
fn merged(mut springs: Vec<(usize, f64)>) -> Vec<(usize, f64)> {
    springs.sort_by_key(|&(neighbour, _)| neighbour);
    springs.dedup_by(|later, kept| {
        let same = later.0 == kept.0;
        kept.1 += if same { later.1 } else { 0.0 };
        same
    });
    springs.sort_by(|a, b| b.1.total_cmp(&a.1));
    springs
}
