//! Wins, draws and losses for each pair of players.

use std::collections::BTreeMap;
use std::ops::AddAssign;

use broodmate_core::Side;

/// The results among players that are numbered from 0.
#[derive(Clone, Debug, Default)]
pub struct Results {
    players: usize,
    /// Keyed by the lower index first, and from that player's view.
    pairings: BTreeMap<[usize; 2], Wdl>,
    repeated: u64,
}

/// Wins, draws and losses, from one player's view.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Wdl {
    /// Games won.
    pub wins: u64,
    /// Games drawn.
    pub draws: u64,
    /// Games lost.
    pub losses: u64,
    /// The sum of the margins of the wins, and that of the losses.
    pub margins: [u64; 2],
}

impl Results {
    /// No games yet. A player beyond these joins with its first game.
    #[cfg(test)]
    pub(crate) fn new(players: usize) -> Self {
        Self { players, ..Self::default() }
    }

    /// Counts a game, with the first side's player first. Self-play is ignored.
    pub fn add(&mut self, [first, second]: [usize; 2], winner: Option<Side>, margin: u8) {
        let won = Wdl { wins: 1, margins: [margin.into(), 0], ..Wdl::default() };
        let wdl = match winner {
            Some(Side::First) => won,
            Some(Side::Second) => won.reversed(),
            None => Wdl { draws: 1, ..Wdl::default() },
        };
        self.players = self.players.max(first.max(second) + 1);
        if first < second {
            *self.pairings.entry([first, second]).or_default() += wdl;
        } else if second < first {
            *self.pairings.entry([second, first]).or_default() += wdl.reversed();
        }
    }

    /// Counts a game that is not rated, as it repeats an earlier one.
    pub fn add_repeat(&mut self) {
        self.repeated += 1;
    }

    pub(crate) fn repeated(&self) -> u64 {
        self.repeated
    }

    pub(crate) fn players(&self) -> usize {
        self.players
    }

    /// Each pair of players that met, once, from the view of the first.
    pub(crate) fn pairings(&self) -> impl Iterator<Item = ([usize; 2], Wdl)> + Clone {
        self.pairings.iter().map(|(&players, &wdl)| (players, wdl))
    }

    /// Each pairing from both sides: a player, its opponent, and the player's results.
    pub fn directed_pairings(&self) -> impl Iterator<Item = ([usize; 2], Wdl)> + Clone {
        self.pairings().flat_map(|([a, b], wdl)| [([a, b], wdl), ([b, a], wdl.reversed())])
    }

    /// All the games of each player.
    pub(crate) fn totals(&self) -> Vec<Wdl> {
        let mut totals = vec![Wdl::default(); self.players];
        self.directed_pairings().for_each(|([player, _], wdl)| totals[player] += wdl);
        totals
    }
}

impl Wdl {
    /// The number of games.
    pub fn games(self) -> u64 {
        self.wins + self.draws + self.losses
    }

    /// One for a win and a half for a draw.
    pub fn points(self) -> f64 {
        self.wins as f64 + self.draws as f64 / 2.0
    }

    /// The same games from the opponent's view.
    pub fn reversed(self) -> Self {
        let Self { wins, draws, losses, margins: [ahead, behind] } = self;
        Self { wins: losses, draws, losses: wins, margins: [behind, ahead] }
    }
}

impl AddAssign for Wdl {
    fn add_assign(&mut self, other: Self) {
        self.wins += other.wins;
        self.draws += other.draws;
        self.losses += other.losses;
        self.margins = [0, 1].map(|side| self.margins[side] + other.margins[side]);
    }
}

#[cfg(test)]
impl Results {
    /// From rows of two players, and the wins, draws and losses of the first.
    pub(super) fn of(rows: &[([usize; 2], [usize; 3])]) -> Self {
        let mut results = Self::default();
        for &(players, counts) in rows {
            for (winner, count) in [Some(Side::First), None, Some(Side::Second)].iter().zip(counts)
            {
                (0..count).for_each(|_| results.add(players, *winner, 0));
            }
        }
        results
    }
}
