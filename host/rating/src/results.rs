//! Who scored what against whom.

use std::collections::BTreeMap;
use std::ops::AddAssign;

use broodmate_core::Side;

/// The results among players that are numbered from 0.
#[derive(Clone, Debug, Default)]
pub struct Results {
    players: usize,
    /// From the view of the lower number, which comes first.
    meetings: BTreeMap<[usize; 2], Wdl>,
    repeated: u64,
}

/// Some games, from one player's view.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Wdl {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    /// The sum of the margins of the wins, and that of the losses.
    pub margins: [u64; 2],
}

impl Results {
    /// No games yet. A player beyond these joins with its first game.
    #[cfg(test)]
    pub fn new(players: usize) -> Self {
        Self { players, ..Self::default() }
    }

    /// Counts a game between the players of the first side and the second. One against itself says
    /// nothing, and is left out.
    pub fn add(&mut self, [first, second]: [usize; 2], winner: Option<Side>, margin: u8) {
        let won = Wdl { wins: 1, margins: [margin.into(), 0], ..Wdl::default() };
        let tally = match winner {
            Some(Side::First) => won,
            Some(Side::Second) => won.reversed(),
            None => Wdl { draws: 1, ..Wdl::default() },
        };
        self.players = self.players.max(first.max(second) + 1);
        if first < second {
            *self.meetings.entry([first, second]).or_default() += tally;
        } else if second < first {
            *self.meetings.entry([second, first]).or_default() += tally.reversed();
        }
    }

    /// Notes a game that is left out, as it repeats an earlier one.
    pub fn add_repeat(&mut self) {
        self.repeated += 1;
    }

    pub fn repeated(&self) -> u64 {
        self.repeated
    }

    pub fn players(&self) -> usize {
        self.players
    }

    /// Each two players that met, once, from the view of the first.
    pub fn meetings(&self) -> impl Iterator<Item = ([usize; 2], Wdl)> + Clone {
        self.meetings.iter().map(|(&players, &tally)| (players, tally))
    }

    /// The same from both views: a player, its opponent, and how the player fared.
    pub fn directed_pairings(&self) -> impl Iterator<Item = ([usize; 2], Wdl)> + Clone {
        self.meetings().flat_map(|([a, b], tally)| [([a, b], tally), ([b, a], tally.reversed())])
    }

    /// All the games of each player.
    pub fn totals(&self) -> Vec<Wdl> {
        let mut totals = vec![Wdl::default(); self.players];
        self.directed_pairings().for_each(|([player, _], tally)| totals[player] += tally);
        totals
    }
}

impl Wdl {
    pub fn games(self) -> u64 {
        self.wins + self.draws + self.losses
    }

    /// One for a win and a half for a draw.
    pub fn points(self) -> f64 {
        self.wins as f64 + self.draws as f64 / 2.0
    }

    /// The opponent's view.
    pub fn reversed(self) -> Self {
        let Self { wins, draws, losses, margins: [ahead, behind] } = self;
        Self { wins: losses, draws, losses: wins, margins: [behind, ahead] }
    }
}

impl AddAssign for Wdl {
    fn add_assign(&mut self, more: Self) {
        self.wins += more.wins;
        self.draws += more.draws;
        self.losses += more.losses;
        self.margins = [0, 1].map(|view| self.margins[view] + more.margins[view]);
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
