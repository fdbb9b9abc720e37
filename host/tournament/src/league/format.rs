//! Who meets whom.

use broodmate_core::{Random, Seed};

/// Which players of a league meet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    /// Everyone meets everyone.
    RoundRobin,
    /// The first this many players each meet all the rest.
    Gauntlet(usize),
    /// This share of a round-robin, or as much more as it takes to link everyone.
    Sparse(f64),
}

impl Format {
    /// Each meeting once. They are spread so that a league cut short is still nearly even.
    pub fn meetings(self, players: usize, seed: Seed) -> Vec<[usize; 2]> {
        let all = players * players.saturating_sub(1) / 2;
        match self {
            Self::RoundRobin => circulant(players, seed).collect(),
            Self::Gauntlet(challengers) => (challengers..players)
                .flat_map(|opponent| (0..challengers).map(move |challenger| [challenger, opponent]))
                .collect(),
            Self::Sparse(share) => {
                let count = (share * all as f64).round() as usize;
                circulant(players, seed).take(count.max(players.saturating_sub(1))).collect()
            }
        }
    }
}

/// The edges of a circulant graph. The players are shuffled into a ring. Neighbours meet first,
/// which connects everyone, and then those at each other distance. The distances are shuffled to
/// keep the graph's diameter small.
fn circulant(players: usize, seed: Seed) -> impl Iterator<Item = [usize; 2]> {
    let mut random = Random::new(seed);
    let (mut ring, mut distances): (Vec<_>, Vec<_>) =
        ((0..players).collect(), (1..=players / 2).collect());
    random.shuffle(&mut ring);
    random.shuffle(distances.get_mut(1..).unwrap_or_default());
    let indices = distances.into_iter().flat_map(move |distance| {
        let count = if 2 * distance == players { distance } else { players };
        (0..count).map(move |index| [index, (index + distance) % players])
    });
    indices.map(move |indices| indices.map(|index| ring[index]))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use broodmate_rating::{Results, Table};

    fn distinct(meetings: &[[usize; 2]]) -> usize {
        let sorted = meetings.iter().filter(|[a, b]| a != b).map(|&[a, b]| [a.min(b), a.max(b)]);
        sorted.collect::<BTreeSet<_>>().len()
    }

    #[test]
    fn a_round_robin_has_each_meeting_once() {
        for players in 1..12 {
            let (meetings, all) =
                (Format::RoundRobin.meetings(players, Seed(1)), players * (players - 1) / 2);
            assert_eq!([meetings.len(), distinct(&meetings)], [all; 2]);
        }
    }

    #[test]
    fn a_sparse_league_is_even_and_links_everyone() {
        for (players, share, count) in [(45, 0.1, 99), (100, 0.1, 495), (10, 0.01, 9), (2, 0.1, 1)]
        {
            let meetings = Format::Sparse(share).meetings(players, Seed(2));
            assert_eq!([meetings.len(), distinct(&meetings)], [count; 2]);
            let mut results = Results::default();
            meetings.into_iter().for_each(|players| results.add(players, None, 0));
            let rows = Table::new(&results, &vec![String::new(); players], 0.0).players;
            assert_eq!(rows.iter().filter(|row| row.group == 1).count(), players);
            assert!(rows.iter().all(|a| rows.iter().all(|b| a.games <= b.games + 2)));
        }
    }
}
