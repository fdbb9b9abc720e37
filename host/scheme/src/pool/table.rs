//! The table of a step, in the layout that Genetic Chess prints.

use std::fmt::{self, Display};

use broodmate_core::Side;
use broodmate_core::game::{Reason, Verdict};
use broodmate_core::genome::GenomeId;
use broodmate_model::TimeControl;

use super::stats::{MemberStats, PoolStats, Record};

#[derive(Default)]
pub(crate) struct StepTable {
    pub rounds: Vec<Round>,
    /// Each migrant, and the pool it went to.
    pub migrants: Vec<(u64, usize)>,
}

pub(crate) struct Round {
    pub pool: usize,
    pub clock: TimeControl,
    pub before: PoolStats,
    pub games: Vec<GameResult>,
    /// The survivors and the new children, in order of ID.
    pub members: Vec<(u64, MemberStats)>,
    pub after: PoolStats,
}

pub(crate) struct GameResult {
    pub players: [u64; 2],
    pub verdict: Verdict,
    pub draw_kill: Option<DrawKill>,
}

pub(crate) struct DrawKill {
    pub victim: u64,
    /// The victim's mate, or `None` for a scrambled genome.
    pub outsider: Option<GenomeId>,
}

impl StepTable {
    pub fn text(&self, pool_file: Option<&str>) -> impl Display {
        fmt::from_fn(move |out| {
            for round in &self.rounds {
                round.write_heading(pool_file, out)?;
                round.games.iter().try_for_each(|game| write!(out, "{game}"))?;
                round.write_table(out)?;
            }
            if !self.migrants.is_empty() {
                writeln!(out)?;
            }
            self.migrants
                .iter()
                .try_for_each(|(id, pool)| writeln!(out, "Sending ID {id} to pool {pool}"))
        })
    }
}

impl Round {
    fn write_heading(&self, pool_file: Option<&str>, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let PoolStats { wins: [white, black], draws, new_blood, .. } = self.before;
        let (pool, size, games) = (self.pool, self.members.len(), white + black + draws);
        writeln!(
            out,
            "\nGene pool ID: {pool}  Gene pool size: {size}  New blood introduced: {new_blood} (*)"
        )?;
        writeln!(out, "Games: {games}  White wins: {white}  Black wins: {black}  Draws: {draws}")?;
        write!(out, "Time: {} sec", self.clock)?;
        pool_file.iter().try_for_each(|name| write!(out, "   Gene pool file name: {name}"))?;
        let pause = if cfg!(unix) { "Pause: Ctrl-z    " } else { "" };
        writeln!(out, "\n\n{pause}Quit: Ctrl-c\n")
    }

    fn write_table(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.members.last().map_or(0, |(id, _)| id.to_string().len()) + 1;
        writeln!(out, "\n{:>width$}   Wins  Streak  Draws  Streak", "ID")?;
        for (id, MemberStats { wins, win_streak, draws, draw_streak, new_blood, home }) in
            &self.members
        {
            let new = if *new_blood { " *" } else { "" };
            let migrated = if *home == self.pool { "" } else { " T" };
            writeln!(
                out,
                "{id:width$}{wins:7}{win_streak:8}{draws:7}{draw_streak:8}{new}{migrated}"
            )?;
        }
        writeln!(out, "\nMost wins:     {}", self.after.most_wins)?;
        writeln!(out, "Longest lived: {}", self.after.longest_lived)
    }
}

impl Display for Record {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} by ID {}", self.count, self.holder)
    }
}

impl Display for GameResult {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let winner = match self.verdict.winner {
            Some(Side::First) => "White",
            Some(Side::Second) => "Black",
            None => "None",
        };
        let reason = match self.verdict.reason {
            Reason::Checkmate => format!("{winner} mates"),
            Reason::Time => "Time Forfeiture".into(),
            other => other.name()[..1].to_uppercase() + &other.name()[1..],
        };
        writeln!(out, "{} vs {}: {winner} ({reason})", self.players[0], self.players[1])?;
        let Some(DrawKill { victim, outsider }) = &self.draw_kill else { return Ok(()) };
        let outsider = outsider.map_or("random".into(), |id| id.to_string());
        writeln!(out, "    --> {victim} mates with {outsider} / {victim} dies")
    }
}
