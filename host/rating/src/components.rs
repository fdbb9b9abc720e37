//! The strongly connected components of a graph of players, by Kosaraju's algorithm.

use crate::results::{Results, Wdl};

/// A partition of the players into strongly connected components.
pub(crate) struct Components {
    /// The players of each component.
    pub sets: Vec<Vec<usize>>,
    /// For each player, the index of its component.
    pub set_of: Vec<usize>,
}

impl Components {
    /// The components of the graph that has an edge from one player to another wherever `is_edge`
    /// holds for the first one's results. A set comes after all the sets that it has edges to.
    pub fn by(results: &Results, is_edge: fn(Wdl) -> bool) -> Self {
        let players = results.players();
        let [mut forward, mut backward] = [(); 2].map(|()| vec![Vec::new(); players]);
        for ([from, to], _) in results.directed_pairings().filter(|&(_, tally)| is_edge(tally)) {
            forward[from].push(to);
            backward[to].push(from);
        }
        let finished = post_orders(backward, 0..players).concat();
        let sets = post_orders(forward, finished.into_iter().rev());
        let mut set_of = vec![0; players];
        for (number, set) in sets.iter().enumerate() {
            set.iter().for_each(|&player| set_of[player] = number);
        }
        Self { sets, set_of }
    }
}

/// Depth-first search from each of `roots` that is still unvisited. Returns each tree in post-order.
fn post_orders(mut edges: Vec<Vec<usize>>, roots: impl Iterator<Item = usize>) -> Vec<Vec<usize>> {
    let (mut visited, mut trees) = (vec![false; edges.len()], Vec::new());
    let mut is_new = |node: usize| !std::mem::replace(&mut visited[node], true);
    for root in roots {
        let (mut path, mut tree) = (Vec::from_iter(is_new(root).then_some(root)), Vec::new());
        while let Some(&node) = path.last() {
            match edges[node].pop() {
                Some(next) => path.extend(is_new(next).then_some(next)),
                None => tree.extend(path.pop()),
            }
        }
        trees.extend((!tree.is_empty()).then_some(tree));
    }
    trees
}
