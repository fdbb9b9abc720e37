//! `broodmate match`.

use std::fs;
use std::io::Write;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use broodmate_base::{Error, Result, output};
use broodmate_formats::pgn::GameFile;
use broodmate_rating::{Hypothesis, Sprt};
use broodmate_store::LeagueStore;
use broodmate_tournament::{Contest, LeagueEvent, LeagueSchedule, Standings, identity};
use clap::{Args, value_parser};
use serde_json::json;

use crate::catalogue::Catalogue;
use crate::contest::{Conditions, REPEATS_HELP, report_forfeits};
use crate::nats::credit_lines;
use crate::progress::{Progress, print_status};

const DEFAULT_GAMES: u64 = 100;
const DEFAULT_SPRT_GAMES: u64 = 20_000;
const DEFAULT_HUMAN_GAMES: u64 = 2;

/// Play two players against each other, and measure the difference
///
/// With no limit given, the clock is 0.5+0.005, or 10+0.5 with a serial: player. Against a human, a
/// move takes a second. With --pgn or --out, the same command resumes a match that was stopped or
/// killed.
#[derive(Args)]
pub(crate) struct Arguments {
    /// The player that the result is given for
    a: String,
    /// Its opponent
    b: String,
    /// How many games, rounded up to whole pairs [default: 100; 20000 with --sprt; 2 with a human]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=1_000_000_000))]
    games: Option<u64>,
    /// Run an SPRT between two differences in logistic Elo, and stop when it accepts one [default:
    /// 0,10]
    #[arg(long, value_name = "ELO0,ELO1", num_args = 0..=1, require_equals = true, default_missing_value = "0,10", value_parser = sprt)]
    sprt: Option<Sprt>,
    /// A folder to keep the match in, so that more games can be added to it later
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    conditions: Conditions,
}

fn sprt(text: &str) -> Result<Sprt> {
    let elo = |text: &str| text.trim().parse().ok().filter(|elo: &f64| elo.abs() <= 1000.0);
    let bounds = text.split_once(',').and_then(|(low, high)| elo(low).zip(elo(high)));
    let sprt = bounds.filter(|(low, high)| low < high).map(|(elo0, elo1)| Sprt { elo0, elo1 });
    sprt.ok_or_else(|| {
        Error::new("write two Elo differences within ±1000, the lower first, like 0,10")
    })
}

impl Arguments {
    pub(crate) fn run(self, catalogue: &Catalogue, out: &mut dyn Write) -> Result<()> {
        let standings = self.play(catalogue)?;
        if self.conditions.json {
            self.write_json(&standings, out)
        } else {
            self.write_text(&standings, out)
        }
    }

    fn play(&self, catalogue: &Catalogue) -> Result<Standings> {
        let contest = self.conditions.contest(&[&self.a, &self.b], catalogue)?;
        let (names, has_human) = (contest.lineup.names(), contest.lineup.has_human());
        let default_games = self.sprt.map_or(DEFAULT_GAMES, |_| DEFAULT_SPRT_GAMES);
        let games =
            self.games.unwrap_or(if has_human { DEFAULT_HUMAN_GAMES } else { default_games });
        let schedule = LeagueSchedule { meetings: vec![[0, 1]], rounds: games.div_ceil(2) };
        let temporary = match (&self.out, &self.conditions.pgn) {
            (None, Some(pgn)) => resume_folder(pgn, &contest)?,
            _ => None,
        };
        let folder = self.out.as_deref().or(temporary.as_deref());
        let credits = contest.credits();
        let mut league = self.conditions.league(contest, folder, "Broodmate match")?;

        let mut standings = Standings::default();
        let flow = |standings: &Standings| {
            let decided = self.sprt.and_then(|sprt| sprt.decision(&standings.pairs)).is_some();
            let is_over = decided
                || standings.novelty.is_exhausted()
                || standings.rounds() == schedule.rounds;
            if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        league.each_stored_pair(&schedule, |pair| {
            standings.add(&pair);
            flow(&standings)
        })?;
        let earlier = standings.rounds();
        if let Some(folder) = folder.filter(|_| earlier > 0) {
            print_status(format_args!("{}: {} games are played", folder.display(), 2 * earlier));
        }
        if flow(&standings).is_continue() {
            let mut progress = Progress::start();
            league.play(&schedule, |event| {
                let LeagueEvent::Pair(pair) = event else {
                    standings = Standings::default();
                    return ControlFlow::Continue(());
                };
                report_forfeits(pair, &names);
                standings.add(pair);
                // A live display would draw over the human's board.
                if !has_human {
                    let [done, total] = [standings.rounds(), schedule.rounds];
                    progress.update(
                        done.saturating_sub(earlier) as f64 / (total - earlier) as f64,
                        || [self.status_lines(&standings), credit_lines(&credits.get())].concat(),
                    );
                }
                flow(&standings)
            })?;
        }

        drop(league);
        if standings.novelty.is_exhausted() {
            print_status(format_args!(
                "the match ends, as the players only repeat earlier games; {REPEATS_HELP}"
            ));
        }
        if folder.is_some() && flow(&standings).is_continue() && standings.games() > 0 {
            print_status("the match is unfinished; the same command resumes it");
        } else if let Some(temporary) = temporary {
            output::remove_folder(&temporary)?;
        }
        Ok(standings)
    }

    fn name(&self, player: usize) -> &str {
        [&self.a, &self.b][player]
    }

    fn status_lines(&self, standings: &Standings) -> Vec<String> {
        let Standings { wins, draws, losses, pairs, .. } = standings;
        let mut lines =
            vec![format!("{} games: {wins} won, {draws} drawn, {losses} lost", standings.games())];
        if standings.repeated > 0 {
            lines.push(format!(
                "{} more not counted, as they repeat earlier games",
                standings.repeated
            ));
        }
        if let Some((score, elo)) = pairs.score().zip(pairs.elo()) {
            lines.push(format!("{:.1}%, {elo}", 100.0 * score));
        }
        if let Some(sprt @ Sprt { elo0, elo1 }) = self.sprt {
            let state = match sprt.decision(pairs) {
                Some(Hypothesis::H0) => format!("{elo0:+} Elo accepted"),
                Some(Hypothesis::H1) => format!("{elo1:+} Elo accepted"),
                None => "undecided".into(),
            };
            lines.push(format!(
                "SPRT of {elo0:+} against {elo1:+}: LLR {:.2} of ±{:.2}, {state}",
                sprt.llr(pairs),
                Sprt::BOUND
            ));
        }
        lines
    }

    fn write_text(&self, standings: &Standings, out: &mut dyn Write) -> Result<()> {
        writeln!(
            out,
            "{} against {}\n{}",
            self.a,
            self.b,
            self.status_lines(standings).join("\n")
        )?;
        writeln!(
            out,
            "Pairs by points, 0 to 2: {:?}; brackets are a 95% interval",
            standings.pairs.0
        )?;
        for (counts, what) in
            [(standings.time_losses, "ran out of time"), (standings.forfeits, "forfeited")]
        {
            for (player, count) in counts.into_iter().enumerate().filter(|&(_, count)| count > 0) {
                writeln!(out, "{} {what} in {count} of the games", self.name(player))?;
            }
        }
        Ok(())
    }

    fn write_json(&self, standings: &Standings, out: &mut dyn Write) -> Result<()> {
        let (pairs, elo) = (&standings.pairs, standings.pairs.elo());
        let sprt = self.sprt.map(|sprt| {
            let accepted = sprt.decision(pairs).map(|hypothesis| format!("{hypothesis:?}"));
            json!({ "elo0": sprt.elo0, "elo1": sprt.elo1, "llr": sprt.llr(pairs), "accepted": accepted })
        });
        let result = json!({
            "games": standings.games(),
            "repeated": standings.repeated,
            "wins": standings.wins,
            "draws": standings.draws,
            "losses": standings.losses,
            "score": pairs.score(),
            "elo": elo.map(|elo| elo.value),
            "elo_low": elo.map(|elo| elo.low),
            "elo_high": elo.map(|elo| elo.high),
            "pairs": pairs.0,
            "time_losses": standings.time_losses,
            "forfeits": standings.forfeits,
            "sprt": sprt,
        });
        Ok(writeln!(out, "{result}")?)
    }
}

/// The resume folder of a match that has `--pgn` but no `--out`. Its name has a hash of the match,
/// since several may share one file. A pipe or a device has no such folder.
fn resume_folder(pgn: &Path, contest: &Contest) -> Result<Option<PathBuf>> {
    if !pgn.exists() {
        GameFile::check(pgn, &[])?.open()?;
    }
    let Some(pgn) = fs::canonicalize(pgn).ok().filter(|path| path.is_file()) else {
        return Ok(None);
    };
    let folder = pgn.with_added_extension(format!("{}.resume", identity(contest)));
    // An empty or deleted PGN file means a fresh start.
    if folder.exists() && fs::metadata(&pgn).is_ok_and(|file| file.len() == 0) {
        // Opening the store fails if another process is using it.
        let has_unchecked_games = LeagueStore::open(&folder)?.has_unchecked_games()?;
        // Unchecked games are held back from the file, so it may be empty after a kill.
        if !has_unchecked_games {
            output::remove_folder(&folder)?;
        }
    }
    Ok(Some(folder))
}
