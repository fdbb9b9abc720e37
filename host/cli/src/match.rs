//! `broodmate match`.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use broodmate_base::{Error, Result, find_named, output};
use broodmate_formats::pgn::GameFile;
use broodmate_play::keys::{key_values, number, unknown_key};
use broodmate_rating::{EloModel, Hypothesis, Sprt};
use broodmate_store::LeagueStore;
use broodmate_tournament::{Contest, Match, Standings, identity};
use clap::{Args, value_parser};
use serde_json::json;

use crate::catalogue::Catalogue;
use crate::contest::{Conditions, REPEATS_HELP, report_forfeits};
use crate::nats::credit_lines;
use crate::players::Players;
use crate::progress::{Progress, print_status};

const DEFAULT_GAMES: u64 = 100;
const DEFAULT_SPRT_GAMES: u64 = 20_000;
const DEFAULT_HUMAN_GAMES: u64 = 2;

/// Play two players against each other, and measure the difference
///
/// The result is given for the first. With no limit given, the clock is 0.5+0.005, or 10+0.5 with a serial: player. Against a human, a
/// move takes a second. With --pgn or --out, the same command resumes a match that was stopped or
/// killed.
#[derive(Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    players: Players,
    /// How many games, rounded up to whole pairs [default: 100; 20000 with --sprt; 2 with a human]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=1_000_000_000))]
    games: Option<u64>,
    /// Run an SPRT between two differences in Elo, and stop when it accepts one; more keys may follow
    /// [default: 0,10,alpha=0.05,beta=0.05,model=logistic]
    #[arg(long, value_name = "ELO0,ELO1", num_args = 0..=1, require_equals = true, default_missing_value = "0,10", value_parser = sprt)]
    sprt: Option<Sprt>,
    /// A folder to keep the match in, so that more games can be added to it later
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    conditions: Conditions,
}

/// Reads `0,10`, which keys may follow, or only keys like `elo0=0 elo1=2 model=normalized`.
fn sprt(text: &str) -> Result<Sprt> {
    let (mut sprt, mut bounds) = (Sprt::new(0.0, 10.0), ["elo0=", "elo1="].into_iter());
    let words = text.split([',', ' ']).filter(|word| !word.is_empty());
    let keyed = words.map(|word| match word.contains('=') {
        true => format!("{word} "),
        false => format!("{}{word} ", bounds.next().unwrap_or_default()),
    });
    for (key, value) in key_values(&keyed.collect::<String>())? {
        match &*key {
            "elo0" => sprt.elo0 = number(&key, &value, -1000.0..=1000.0)?,
            "elo1" => sprt.elo1 = number(&key, &value, -1000.0..=1000.0)?,
            "alpha" => sprt.alpha = number(&key, &value, 0.000_001..=0.49)?,
            "beta" => sprt.beta = number(&key, &value, 0.000_001..=0.49)?,
            "model" => {
                let (normalized, logistic) = (EloModel::Normalized, EloModel::Logistic);
                let models = [
                    ("logistic", logistic),
                    ("normalized", normalized),
                    ("normalised", normalized),
                ];
                sprt.model = find_named("model", &value, models.into_iter())?;
            }
            _ => return Err(unknown_key(&key, ["elo0", "elo1", "alpha", "beta", "model"])),
        }
    }
    // Beyond this, no distribution of a pair's five results is reliably found.
    let most = if sprt.model == EloModel::Normalized { 100.0 } else { 1000.0 };
    if bounds.len() == 1 || sprt.elo0 >= sprt.elo1 || sprt.elo0.abs().max(sprt.elo1.abs()) > most {
        let cause = format!("write two Elo differences within ±{most}, the lower first, like 0,10");
        return Err(Error::new(cause));
    }
    Ok(sprt)
}

impl Arguments {
    pub(crate) fn run(self, catalogue: &Catalogue, out: &mut dyn Write) -> Result<()> {
        let contest = self.conditions.contest(&self.players.exactly::<2>(&[])?, catalogue)?;
        let names = contest.lineup.names();
        let standings = self.play(contest)?;
        if self.conditions.seating.json {
            self.write_json(&standings, out)
        } else {
            self.write_text(&names, &standings, out)
        }
    }

    fn play(&self, contest: Contest) -> Result<Standings> {
        let (names, has_human) = (contest.lineup.names(), contest.lineup.has_human());
        let default_games = self.sprt.map_or(DEFAULT_GAMES, |_| DEFAULT_SPRT_GAMES);
        let games =
            self.games.unwrap_or(if has_human { DEFAULT_HUMAN_GAMES } else { default_games });
        let temporary = match (&self.out, &self.conditions.pgn) {
            (None, Some(pgn)) => resume_folder(pgn, &contest)?,
            _ => None,
        };
        let folder = self.out.as_deref().or(temporary.as_deref());
        let (rules, credits) = (Match { games, sprt: self.sprt }, contest.credits());
        let mut league = self.conditions.league(contest, folder, "Broodmate match")?;

        let earlier = rules.stored(&league)?.rounds();
        if let Some(folder) = folder.filter(|_| earlier > 0) {
            print_status(format_args!("{}: {} games are played", folder.display(), 2 * earlier));
        }
        let mut progress = Progress::start();
        let standings = rules.play(&mut league, |pair, standings| {
            report_forfeits(pair, &names);
            // A live display would draw over the human's board.
            if !has_human {
                let [done, total] = [standings.rounds(), games.div_ceil(2)];
                progress
                    .update(done.saturating_sub(earlier) as f64 / (total - earlier) as f64, || {
                        [self.status_lines(standings), credit_lines(&credits.get())].concat()
                    });
            }
        })?;

        drop((progress, league));
        if standings.novelty.is_exhausted() {
            print_status(format_args!(
                "the match ends, as the players only repeat earlier games; {REPEATS_HELP}"
            ));
        }
        if folder.is_some() && !rules.is_over(&standings) && standings.games() > 0 {
            print_status("the match is unfinished; the same command resumes it");
        } else if let Some(temporary) = temporary {
            output::remove_folder(&temporary)?;
        }
        Ok(standings)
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
        if let Some(sprt @ Sprt { elo0, elo1, model, .. }) = self.sprt {
            let state = match sprt.decision(pairs) {
                Some(Hypothesis::H0) => format!("{elo0:+} Elo accepted"),
                Some(Hypothesis::H1) => format!("{elo1:+} Elo accepted"),
                None => "undecided".into(),
            };
            let bounds = match sprt.bounds() {
                [_, upper] if sprt.alpha == sprt.beta => format!("±{upper:.2}"),
                [lower, upper] => format!("[{lower:+.2}, {upper:+.2}]"),
            };
            let unit = if model == EloModel::Normalized { " normalised" } else { "" };
            let llr = sprt.llr(pairs);
            lines.push(format!(
                "SPRT of {elo0:+} against {elo1:+}{unit}: LLR {llr:.2} of {bounds}, {state}"
            ));
        }
        lines
    }

    fn write_text(
        &self,
        names: &[String],
        standings: &Standings,
        out: &mut dyn Write,
    ) -> Result<()> {
        writeln!(
            out,
            "{} against {}\n{}",
            names[0],
            names[1],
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
                writeln!(out, "{} {what} in {count} of the games", names[player])?;
            }
        }
        Ok(())
    }

    fn write_json(&self, standings: &Standings, out: &mut dyn Write) -> Result<()> {
        let (pairs, elo) = (&standings.pairs, standings.pairs.elo());
        let sprt = self.sprt.map(|sprt| {
            let accepted = sprt.decision(pairs).map(|hypothesis| format!("{hypothesis:?}"));
            json!({
                "elo0": sprt.elo0,
                "elo1": sprt.elo1,
                "alpha": sprt.alpha,
                "beta": sprt.beta,
                "model": format!("{:?}", sprt.model).to_lowercase(),
                "llr": sprt.llr(pairs),
                "accepted": accepted,
            })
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
