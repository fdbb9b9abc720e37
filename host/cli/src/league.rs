//! `broodmate league`.

use std::io::Write;
use std::ops::ControlFlow;
use std::path::PathBuf;

use broodmate_base::{Error, Result};
use broodmate_store::LeagueStore;
use broodmate_tournament::{Format, LeagueEvent, LeagueSchedule, Tables};
use clap::{Args, value_parser};
use serde_json::json;

use crate::catalogue::Catalogue;
use crate::common;
use crate::contest::{Conditions, REPEATS_HELP, report_forfeits};
use crate::nats::credit_lines;
use crate::players::Players;
use crate::progress::{Progress, print_status};
use crate::rate::Scale;

/// Play many players against each other, and rate them
///
/// The same --out resumes the league, and can add games or players. With no players, it shows the
/// current standings. With no limit given, the clock is 0.5+0.005, or 10+0.5 with a serial: player.
#[derive(Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    players: Players,
    /// The games between each two players, rounded up to whole pairs
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = value_parser!(u64).range(1..=1_000_000))]
    games: u64,
    /// Play only the first player, or the first N, against the rest
    #[arg(long, value_name = "N", num_args = 0..=1, require_equals = true, default_missing_value = "1", value_parser = value_parser!(u16).range(1..))]
    gauntlet: Option<u16>,
    /// Play only this share of the pairings, like 0.1 or 10%
    #[arg(long, value_name = "SHARE", conflicts_with = "gauntlet", value_parser = share)]
    share: Option<f64>,
    /// The folder that keeps the league
    #[arg(long, value_name = "DIR", default_value = "league")]
    out: PathBuf,
    #[command(flatten)]
    scale: Scale,
    #[command(flatten)]
    conditions: Conditions,
}

fn share(text: &str) -> Result<f64> {
    let share = common::share(text).ok().filter(|&share| share > 0.0);
    share.ok_or_else(|| Error::new("write a share above 0 and up to 1, like 0.1 or 10%"))
}

impl Arguments {
    pub(crate) fn run(self, catalogue: &Catalogue, out: &mut dyn Write) -> Result<()> {
        let mut tables = if self.players.all().is_empty() && self.conditions.pgn.is_none() {
            Tables::read(&LeagueStore::read(&self.out)?, None, self.scale.mean)?
        } else {
            self.play(catalogue)?
        };
        self.scale.anchor(&mut tables.ratings)?;
        Ok(if self.conditions.seating.json {
            writeln!(out, "{}", json!(tables))
        } else {
            write!(out, "{tables}")
        }?)
    }

    fn format(&self) -> Result<Format> {
        let challengers = self.gauntlet.map_or(1, usize::from);
        if self.players.all().len() <= challengers {
            let error = Error::new("there is nobody to play against").usage();
            return Err(error.help(format!("name at least {} players", challengers + 1)));
        }
        Ok(match (self.gauntlet, self.share) {
            (Some(_), _) => Format::Gauntlet(challengers),
            (_, Some(share)) => Format::Sparse(share),
            _ => Format::RoundRobin,
        })
    }

    fn play(&self, catalogue: &Catalogue) -> Result<Tables> {
        let (format, contest) =
            (self.format()?, self.conditions.contest(&self.players.all(), catalogue)?);
        self.scale.check_among(&contest.lineup.names())?;
        // A live display would draw over a human's board.
        let (names, shows_progress) = (contest.lineup.names(), !contest.lineup.has_human());
        let credits = contest.credits();
        let mut league = self.conditions.league(contest, Some(&self.out), "Broodmate league")?;
        let schedule =
            LeagueSchedule { meetings: league.meetings(format), rounds: self.games.div_ceil(2) };

        let (total, mut earlier) = (2 * schedule.meetings.len() as u64 * schedule.rounds, 0_u64);
        league.each_stored_pair(&schedule, |_| {
            earlier += 2;
            ControlFlow::Continue(())
        })?;
        if earlier > 0 {
            print_status(format_args!(
                "{}: {earlier} of the {total} games are played",
                self.out.display()
            ));
        }
        let (mut played, mut progress) = (earlier, Progress::start());
        let skipped = 2 * league.play(&schedule, |event| {
            let LeagueEvent::Pair(pair) = event else {
                played = 0;
                return ControlFlow::Continue(());
            };
            report_forfeits(pair, &names);
            played += 2;
            if shows_progress {
                let done = played.saturating_sub(earlier) as f64 / (total - earlier) as f64;
                progress.update(done, || {
                    [vec![format!("{played} of {total} games")], credit_lines(&credits.get())]
                        .concat()
                });
            }
            ControlFlow::Continue(())
        })?;
        if skipped > 0 {
            let cause = "their players only repeat earlier games";
            print_status(format_args!(
                "{skipped} games are not played, as {cause}; {REPEATS_HELP}"
            ));
        }
        if played + skipped < total {
            print_status(format_args!(
                "stopped at {played} of {total} games; the same command resumes"
            ));
        }
        league.tables(self.scale.mean)
    }
}
