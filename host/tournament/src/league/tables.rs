//! What a league's games add up to.

use std::collections::{BTreeMap, HashMap};
use std::fmt;

use broodmate_base::Result;
use broodmate_core::game::Reason;
use broodmate_model::Outcome;
use broodmate_play::SeenGames;
use broodmate_rating::{Results, Table, Wdl};
use broodmate_store::{LeagueStore, PlayerId};
use serde::Serialize;

/// With more players than this, the cross-table is too wide to read and is left to the JSON.
const WIDEST: usize = 12;

/// The ratings, the cross-table and the faults of a league.
#[derive(Serialize)]
pub struct Tables {
    /// The rating list.
    #[serde(flatten)]
    pub ratings: Table,
    /// The cross-table: each two players that met, the better placed first.
    pub meetings: Vec<Meeting>,
    /// The players that have lost on time or forfeited.
    pub faults: Vec<Faults>,
}

/// The results between two players.
#[derive(Serialize)]
pub struct Meeting {
    /// Their names.
    pub players: [String; 2],
    /// The first player's wins.
    pub wins: u64,
    /// The draws.
    pub draws: u64,
    /// The first player's losses.
    pub losses: u64,
}

/// The games that a player lost away from the board.
#[derive(Serialize)]
pub struct Faults {
    /// The player's name.
    pub name: String,
    /// The games in which it ran out of time.
    pub time_losses: u64,
    /// The games in which it crashed, hung or moved illegally.
    pub forfeits: u64,
}

/// Running totals, from which the tables are computed.
#[derive(Clone, Default)]
pub(super) struct Sums {
    results: Results,
    /// For each player that has any: time losses, and forfeits.
    faults: BTreeMap<usize, [u64; 2]>,
}

impl Sums {
    pub fn add(&mut self, players: [usize; 2], outcome: &Outcome, is_repeat: bool) {
        if is_repeat {
            return self.results.add_repeat();
        }
        let verdict = outcome.verdict;
        self.results.add(players, verdict.winner, verdict.margin);
        if let Some(side) = outcome.flagged {
            self.faults.entry(players[side.index()]).or_default()[0] += 1;
        } else if let (Reason::Forfeit, Some(winner)) = (verdict.reason, verdict.winner) {
            self.faults.entry(players[(!winner).index()]).or_default()[1] += 1;
        }
    }

    pub fn tables(self, names: &[String], mean: f64) -> Tables {
        let Self { results, faults } = self;
        let named = |(player, [time_losses, forfeits]): (usize, [u64; 2])| Faults {
            name: names[player].clone(),
            time_losses,
            forfeits,
        };
        let faults = faults.into_iter().map(named).collect();
        let ratings = Table::new(&results, names, mean);
        let mut ranks = vec![0; names.len()];
        ratings.players.iter().enumerate().for_each(|(rank, row)| ranks[row.player] = rank);
        let mut views: Vec<_> =
            results.directed_pairings().filter(|&([a, b], _)| ranks[a] < ranks[b]).collect();
        views.sort_by_key(|(players, _)| players.map(|player| ranks[player]));
        let meeting = |(players, Wdl { wins, draws, losses, .. }): ([usize; 2], _)| Meeting {
            players: players.map(|player| names[player].clone()),
            wins,
            draws,
            losses,
        };
        Tables { meetings: views.into_iter().map(meeting).collect(), ratings, faults }
    }
}

impl Tables {
    /// The tables of the games `among` some players, or of all games. Ratings average `mean`.
    pub fn read(store: &LeagueStore, among: Option<&[PlayerId]>, mean: f64) -> Result<Self> {
        let everyone = store.names()?;
        let ids =
            among.map_or_else(|| (0..everyone.len() as u64).map(PlayerId).collect(), Vec::from);
        let names: Vec<String> = ids.iter().map(|id| everyone[id.0 as usize].clone()).collect();
        let indices: HashMap<PlayerId, usize> = ids.into_iter().zip(0..).collect();

        let (mut sums, mut seen) = (Sums::default(), SeenGames::default());
        store.each_game(|game| {
            if let [Some(&a), Some(&b)] = game.players.map(|id| indices.get(&id)) {
                sums.add([a, b], &game.outcome, game.repeats([a, b], &mut seen));
            }
            Ok(())
        })?;
        Ok(sums.tables(&names, mean))
    }

    /// The points that `name` scored against `other`, and out of how many.
    fn cell(&self, name: &str, other: &str) -> Option<String> {
        self.meetings.iter().find_map(|Meeting { players: [a, b], wins, draws, losses }| {
            let won = [([name, other], wins), ([other, name], losses)];
            let (_, won) = won.into_iter().find(|(names, _)| *names == [a, b])?;
            Some(format!("{}/{}", *won as f64 + *draws as f64 / 2.0, wins + draws + losses))
        })
    }

    fn write_cross_table(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<&str> = self.ratings.players.iter().map(|row| &*row.name).collect();
        let row =
            |name| names.iter().map(move |other| self.cell(name, other).unwrap_or("·".into()));
        let cells: Vec<Vec<String>> = names.iter().map(|name| row(name).collect()).collect();
        let width = cells.iter().flatten().map(String::len).max().unwrap_or(0);
        let indent = names.iter().map(|name| name.chars().count()).fold(6, usize::max);
        let digits = names.len().to_string().len();

        write!(out, "{:digits$}  {:indent$}", "", "Points")?;
        (1..=names.len()).try_for_each(|rank| write!(out, "  {rank:>width$}"))?;
        for ((rank, name), cells) in (1..).zip(&names).zip(cells) {
            write!(out, "\n{rank:digits$}  {name:indent$}")?;
            cells.iter().try_for_each(|cell| write!(out, "  {cell:>width$}"))?;
        }
        write!(out, "\n\n")
    }
}

impl fmt::Display for Tables {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if (3..=WIDEST).contains(&self.ratings.players.len()) {
            self.write_cross_table(out)?;
        }
        self.ratings.fmt(out)?;
        for Faults { name, time_losses, forfeits } in &self.faults {
            writeln!(
                out,
                "{name} ran out of time in {time_losses} games, and forfeited {forfeits}."
            )?;
        }
        Ok(())
    }
}
