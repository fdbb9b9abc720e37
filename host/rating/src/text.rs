//! The table of ratings as text.

use std::fmt::{self, Display};

use crate::table::{Anchor, PerfectScore, Row, Table};

/// Longer lists end with a count of the rest.
const MAX_LISTED: usize = 8;

impl Display for Table {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let groups: Vec<&[Row]> = self.players.chunk_by(|a, b| a.group == b.group).collect();
        let longest = self.players.iter().map(|row| row.name.chars().count()).max();
        let widths = [self.players.len().to_string().len(), longest.unwrap_or(0).clamp(6, 60)];
        for (number, group) in (1..).zip(&groups) {
            if groups.len() > 1 {
                writeln!(out, "Group {number}")?;
            }
            write_group(group, widths, self.mean == 0.0 && self.anchor.is_none(), out)?;
        }

        let (games, mean) = (count(self.games, "game"), self.mean);
        write!(out, "{games}; + and - give a 95% interval. ")?;
        if let Some(Anchor { name, elo }) = &self.anchor {
            writeln!(out, "{name} is set to {elo}.")?;
        } else if mean == 0.0 {
            writeln!(out, "Each rating is the difference from the average player.")?;
        } else {
            writeln!(out, "The mean is set to {mean}, so only differences count.")?;
        }
        if groups.len() > 1 {
            write!(out, "The {} groups never met. ", groups.len())?;
            match self.anchor {
                Some(_) => {
                    writeln!(out, "The others have a mean of {mean}, and cannot be compared.")?
                }
                None => writeln!(out, "Each has that mean, and they cannot be compared.")?,
            }
        }
        if self.repeated > 0 {
            let games = count(self.repeated, "game");
            writeln!(out, "Not counted: {games} that repeated an earlier one move for move.")?;
        }
        self.write_perfect_scores(out)
    }
}

impl Table {
    fn write_perfect_scores(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for PerfectScore { players, won, games } in self.perfect_scores.iter().take(MAX_LISTED) {
            let mut names = players[..players.len().min(MAX_LISTED)].join(", ");
            if players.len() > MAX_LISTED {
                names += &format!(" and {} more", players.len() - MAX_LISTED);
            }
            let (verb, direction) = if *won { ("won", "higher") } else { ("lost", "lower") };
            write!(out, "Perfect score: {names} {verb} every game against the rest ")?;
            writeln!(out, "({games}), and may stand far {direction}.")?;
        }
        match self.perfect_scores.len().saturating_sub(MAX_LISTED) {
            0 => Ok(()),
            more => {
                writeln!(out, "{}; --json names them.", count(more as u64, "more perfect score"))
            }
        }
    }
}

fn write_group(
    rows: &[Row],
    [rank_width, names]: [usize; 2],
    as_differences: bool,
    out: &mut fmt::Formatter<'_>,
) -> fmt::Result {
    let heading = if as_differences { " Elo diff" } else { "   Elo" };
    let columns = "     +     -   Games   Score  Av. opp.   Draws  Eigenrank";
    writeln!(out, "{:rank_width$}  {:names$} {heading}{columns}", "", "Player")?;
    let width = heading.len();
    for (rank, row) in (1..).zip(rows) {
        let Row { name, games, eigenrank, .. } = row;
        let [elo, opponents] = [row.elo, row.opponents]
            .map(|elo| elo.round() as i64)
            .map(|elo| if as_differences { format!("{elo:+}") } else { elo.to_string() });
        let [above, below] = row.error_bars();
        let [score, draws] = [row.score, row.draws as f64 / *games as f64].map(|part| 100.0 * part);
        write!(
            out,
            "{rank:rank_width$}  {name:names$} {elo:>width$} {above:>5} {below:>5} {games:7} "
        )?;
        writeln!(out, "{score:6.1}% {opponents:>9} {draws:6.1}% {eigenrank:10.3}")?;
    }
    writeln!(out)
}

fn count(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
