//! The news of a step, laid out as Genetic Chess prints it.

use std::fmt::{self, Display};

use broodmate_core::Side;
use broodmate_core::game::{Reason, Verdict};
use broodmate_core::genome::GenomeId;
use broodmate_model::TimeControl;

use super::tally::{Annals, Record, Tally};

#[derive(Default)]
pub struct Bulletin {
    pub rounds: Vec<Round>,
    /// Each member that a swap copied, and the pool it went to.
    pub travellers: Vec<(u64, usize)>,
}

pub struct Round {
    pub pool: usize,
    pub clock: TimeControl,
    pub before: Annals,
    pub games: Vec<Meeting>,
    /// The survivors and the newborn, by ID.
    pub members: Vec<(u64, Tally)>,
    pub after: Annals,
}

pub struct Meeting {
    pub players: [u64; 2],
    pub verdict: Verdict,
    pub draw_kill: Option<DrawKill>,
}

pub struct DrawKill {
    pub victim: u64,
    /// None for a scrambled genome.
    pub stranger: Option<GenomeId>,
}

impl Bulletin {
    pub fn text(&self, pool_file: Option<&str>) -> impl Display {
        fmt::from_fn(move |out| {
            for round in &self.rounds {
                round.write_heading(pool_file, out)?;
                round.games.iter().try_for_each(|game| write!(out, "{game}"))?;
                round.write_table(out)?;
            }
            if !self.travellers.is_empty() {
                writeln!(out)?;
            }
            self.travellers
                .iter()
                .try_for_each(|(id, pool)| writeln!(out, "Sending ID {id} to pool {pool}"))
        })
    }
}

impl Round {
    fn write_heading(&self, pool_file: Option<&str>, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Annals { wins: [white, black], draws, new_blood, .. } = self.before;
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
        for (id, Tally { wins, win_streak, draws, draw_streak, new_blood, home }) in &self.members {
            let new = if *new_blood { " *" } else { "" };
            let travelled = if *home == self.pool { "" } else { " T" };
            writeln!(
                out,
                "{id:width$}{wins:7}{win_streak:8}{draws:7}{draw_streak:8}{new}{travelled}"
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

impl Display for Meeting {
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
        let Some(DrawKill { victim, stranger }) = &self.draw_kill else { return Ok(()) };
        let stranger = stranger.map_or("random".into(), |id| id.to_string());
        writeln!(out, "    --> {victim} mates with {stranger} / {victim} dies")
    }
}
