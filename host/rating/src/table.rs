//! The table of ratings, as data. Its JSON is what `rate` and `league` print.

use serde::Serialize;

use crate::elo::Ratings;
use crate::pentanomial::Elo;
use crate::results::{Results, Wdl};

/// The ratings of all players. It displays as a text table.
#[derive(Debug, Serialize)]
pub struct Table {
    /// The games that were rated.
    pub games: u64,
    /// The games that are left out, as they repeat earlier ones.
    pub repeated: u64,
    /// The mean rating of each group.
    pub mean: f64,
    /// The player whose rating fixes the scale of its group, in place of the mean.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub anchor: Option<Anchor>,
    /// Everyone who has played: the largest group first, and within a group the strongest.
    pub players: Vec<Row>,
    /// The sets of players whose ratings are bounded on one side only.
    pub perfect_scores: Vec<PerfectScore>,
}

/// A player with a given rating.
#[derive(Clone, Debug, Serialize)]
pub struct Anchor {
    /// Its name.
    pub name: String,
    /// Its rating.
    pub elo: f64,
}

/// One player's rating and results.
#[derive(Debug, Serialize)]
pub struct Row {
    /// The player's name.
    pub name: String,
    /// The player's group, from 1. No chain of games links different groups.
    pub group: usize,
    /// The Bradley-Terry rating.
    pub elo: f64,
    /// The lower end of the 95% interval. An open end is infinite, which JSON gives as null.
    pub elo_low: f64,
    /// The upper end of the 95% interval.
    pub elo_high: f64,
    /// See [`Results::eigenrank`].
    pub eigenrank: f64,
    /// Games played.
    pub games: u64,
    /// Games won.
    pub wins: u64,
    /// Games drawn.
    pub draws: u64,
    /// Games lost.
    pub losses: u64,
    /// The share of the points.
    pub score: f64,
    /// The mean rating of the opponents, game by game.
    pub opponents: f64,
    /// The player's index in the [`Results`].
    #[serde(skip)]
    pub player: usize,
}

/// Players who won every game against everyone else, or lost every one.
#[derive(Debug, Serialize)]
pub struct PerfectScore {
    /// The players' names.
    pub players: Vec<String>,
    /// Whether they won every game, or else lost every one.
    pub won: bool,
    /// Their games against everyone else.
    pub games: u64,
}

impl Table {
    /// Rates the players of `results`, each of whom has a name.
    pub fn new(results: &Results, names: &[String], mean: f64) -> Self {
        let (ratings, totals) = (Ratings::of(results), results.totals());
        let (eigenranks, mut opposition) = (results.eigenrank(), vec![0.0; totals.len()]);
        for ([player, opponent], wdl) in results.directed_pairings() {
            opposition[player] += ratings.elos[opponent].value * wdl.games() as f64;
        }
        let row = |group, player: usize| {
            let total @ Wdl { wins, draws, losses, .. } = totals[player];
            let (Elo { value, low, high }, games) = (ratings.elos[player], total.games());
            Row {
                name: names[player].clone(),
                group,
                elo: mean + value,
                elo_low: mean + low,
                elo_high: mean + high,
                eigenrank: eigenranks[player],
                games,
                wins,
                draws,
                losses,
                score: total.points() / games as f64,
                opponents: mean + opposition[player] / games as f64,
                player,
            }
        };

        let mut groups: Vec<_> = ratings.groups.sets.iter().filter(|set| set.len() > 1).collect();
        groups.sort_by_cached_key(|set| (usize::MAX - set.len(), set.iter().min().copied()));
        let mut players = Vec::new();
        for (number, group) in (1..).zip(groups) {
            players.extend(group.iter().map(|&player| row(number, player)));
        }
        // Rounding keeps equal players in their original order, despite floating-point error.
        players.sort_by_key(|row| (row.group, (-1e3 * row.elo).round() as i64, row.player));

        let perfect_scores = perfect_scores(&ratings, &mut players);
        let games = results.pairings().map(|(_, wdl)| wdl.games()).sum();
        Self { games, repeated: results.repeated(), mean, anchor: None, players, perfect_scores }
    }

    /// Shifts the ratings of the anchor's group so that it has its rating. Returns false if no
    /// player has that name, as it is or in one other letter case.
    pub fn set_anchor(&mut self, Anchor { name, elo }: &Anchor) -> bool {
        let mut alike =
            self.players.iter().filter(|row| row.name.to_lowercase() == name.to_lowercase());
        let only = alike.next().filter(|_| alike.next().is_none());
        let Some(row) = self.players.iter().find(|row| row.name == *name).or(only) else {
            return false;
        };
        let (group, shift) = (row.group, elo - row.elo);
        self.anchor = Some(Anchor { name: row.name.clone(), elo: *elo });
        for row in self.players.iter_mut().filter(|row| row.group == group) {
            for rating in [&mut row.elo, &mut row.elo_low, &mut row.elo_high, &mut row.opponents] {
                *rating += shift;
            }
        }
        true
    }
}

/// Finds the sets of players with a perfect score against the rest, and opens their intervals.
fn perfect_scores(ratings: &Ratings, rows: &mut [Row]) -> Vec<PerfectScore> {
    let mut members = vec![Vec::new(); ratings.sweeps.len()];
    for (index, row) in rows.iter().enumerate() {
        members[ratings.tiers.set_of[row.player]].push(index);
    }
    let mut scores = Vec::new();
    for index in 0..rows.len() {
        let player = rows[index].player;
        let tier = ratings.tiers.set_of[player];
        let (members, sweep) = (std::mem::take(&mut members[tier]), ratings.sweeps[tier]);
        // The majority of a group is the reference that the others are measured from.
        let group = &ratings.groups.sets[ratings.groups.set_of[player]];
        let is_minority = (1..=group.len() / 2).contains(&members.len());
        if is_minority && (sweep.wins == 0 || sweep.losses == 0) {
            let won = sweep.losses == 0;
            for &member in &members {
                if won {
                    rows[member].elo_high = f64::INFINITY;
                } else {
                    rows[member].elo_low = f64::NEG_INFINITY;
                }
            }
            let players = members.iter().map(|&member| rows[member].name.clone()).collect();
            scores.push(PerfectScore { players, won, games: sweep.games() });
        }
    }
    scores
}

impl Row {
    /// How far the interval reaches above the rating and below it: a whole number, or `open`.
    pub fn error_bars(&self) -> [String; 2] {
        [self.elo_high - self.elo, self.elo - self.elo_low]
            .map(|bar| if bar.is_finite() { format!("{bar:.0}") } else { "open".into() })
    }
}
