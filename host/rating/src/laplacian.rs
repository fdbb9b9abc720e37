//! Solves `L x = b` for a weighted graph Laplacian `L`.
//!
//! The method is conjugate gradient, preconditioned by the approximate Cholesky factorisation of
//! Kyng and Sachdeva. Exact factorisation fills in when anyone may meet anyone, and plain iteration
//! is slow on a run, whose players form a chain thousands long. This takes a few dozen iterations.

use broodmate_core::{Random, Seed};

const MAX_ITERATIONS: usize = 200;
/// The squared preconditioned residual at which to stop, relative to the first.
const TOLERANCE: f64 = 1e-6;

#[derive(Clone, Copy)]
pub(crate) struct Edge {
    pub ends: [usize; 2],
    /// Above 0.
    pub weight: f64,
}

/// Returns an `x` with `L x = rhs`. `rhs` must sum to 0 over each connected component.
pub(crate) fn solve(edges: &[Edge], rhs: &[f64]) -> Vec<f64> {
    let preconditioner = ApproximateCholesky::of(edges, rhs.len());
    let (mut solution, mut residual) = (vec![0.0; rhs.len()], rhs.to_vec());
    let mut direction = preconditioner.solve(&residual);
    let mut error = dot(&residual, &direction);
    let tolerance = (TOLERANCE * error).max(1e-20);
    for _ in 0..MAX_ITERATIONS {
        if error <= tolerance {
            break;
        }
        let mut product = vec![0.0; rhs.len()];
        for &Edge { ends: [a, b], weight } in edges {
            let flow = weight * (direction[a] - direction[b]);
            (product[a], product[b]) = (product[a] + flow, product[b] - flow);
        }
        let step = error / dot(&direction, &product);
        add_scaled(&mut solution, step, &direction);
        add_scaled(&mut residual, -step, &product);

        let mut next = preconditioner.solve(&residual);
        let next_error = dot(&residual, &next);
        add_scaled(&mut next, next_error / error, &direction);
        (direction, error) = (next, next_error);
    }
    solution
}

pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

pub(crate) fn add_scaled(sum: &mut [f64], scale: f64, terms: &[f64]) {
    sum.iter_mut().zip(terms).for_each(|(sum, term)| *sum += scale * term);
}

/// The preconditioner: the vertices, in order of elimination.
struct ApproximateCholesky(Vec<Elimination>);

struct Elimination {
    vertex: usize,
    /// The total weight of the vertex's edges. It is 0 for the last vertex of a component.
    pivot: f64,
    /// The neighbours left at elimination, with the weights of their edges.
    neighbours: Vec<(usize, f64)>,
}

impl ApproximateCholesky {
    /// Exact elimination joins a vertex's neighbours in a clique. This samples a tree with the same
    /// expected weights instead, so the number of edges never grows.
    fn of(edges: &[Edge], vertices: usize) -> Self {
        let (mut random, mut degrees) = (Random::new(Seed(0)), vec![0; vertices]);
        edges.iter().flat_map(|edge| edge.ends).for_each(|end| degrees[end] += 1);
        let (mut order, mut positions): (Vec<usize>, _) =
            ((0..vertices).collect(), vec![0; vertices]);
        random.shuffle(&mut order);
        order.sort_by_key(|&vertex| degrees[vertex]);
        order.iter().enumerate().for_each(|(position, &vertex)| positions[vertex] = position);

        // Each edge is listed under the end that is eliminated first.
        let mut adjacency = vec![Vec::new(); vertices];
        let add_edge = |adjacency: &mut [Vec<_>], [a, b]: [usize; 2], weight| {
            let [first, second] = if positions[a] < positions[b] { [a, b] } else { [b, a] };
            adjacency[first].push((second, weight));
        };
        edges.iter().for_each(|edge| add_edge(&mut adjacency, edge.ends, edge.weight));
        let eliminate = |vertex: usize| {
            let neighbours = merged(std::mem::take(&mut adjacency[vertex]));
            let mut pivot = 0.0;
            let mut sums = Vec::with_capacity(neighbours.len());
            let total: f64 = neighbours.iter().map(|&(_, weight)| weight).sum();
            for &(neighbour, weight) in &neighbours {
                if !sums.is_empty() {
                    let sample = pivot * random.below(1 << 30) as f64 / f64::from(1 << 30);
                    let (heavier, _) = neighbours[sums.partition_point(|&sum| sum < sample)];
                    add_edge(&mut adjacency, [neighbour, heavier], weight * pivot / total);
                }
                pivot += weight;
                sums.push(pivot);
            }
            Elimination { vertex, pivot, neighbours }
        };
        Self(order.iter().copied().map(eliminate).collect())
    }

    /// Forward and back substitution.
    fn solve(&self, rhs: &[f64]) -> Vec<f64> {
        let (mut rhs, mut solution) = (rhs.to_vec(), vec![0.0; rhs.len()]);
        let columns = self.0.iter().filter(|column| column.pivot > 0.0);
        for &Elimination { vertex, pivot, ref neighbours } in columns.clone() {
            let scaled = rhs[vertex] / pivot;
            neighbours.iter().for_each(|&(neighbour, weight)| rhs[neighbour] += weight * scaled);
        }
        for &Elimination { vertex, pivot, ref neighbours } in columns.rev() {
            let product: f64 =
                neighbours.iter().map(|&(other, weight)| weight * solution[other]).sum();
            solution[vertex] = (rhs[vertex] + product) / pivot;
        }
        solution
    }
}

/// Merges parallel edges, and sorts the heaviest first.
fn merged(mut edges: Vec<(usize, f64)>) -> Vec<(usize, f64)> {
    edges.sort_by_key(|&(neighbour, _)| neighbour);
    edges.dedup_by(|later, kept| {
        let same = later.0 == kept.0;
        kept.1 += if same { later.1 } else { 0.0 };
        same
    });
    edges.sort_by(|a, b| b.1.total_cmp(&a.1));
    edges
}
