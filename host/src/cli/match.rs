//! `broodmate match`.

use std::io::Write;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;

use broodmate_core::game::Game;
use broodmate_core::search::Timer;
use broodmate_core::{Seed, Side};
use clap::{Args, value_parser};
use jiff::Timestamp;
use serde_json::json;

use super::common::{GameName, Threads, for_game};
use super::progress::Progress;
use super::terms::{Terms, leisurely};
use crate::files::pgn::{self, GameFile};
use crate::files::{Text, openings};
use crate::human::Stream;
use crate::matches::{Match, Openings, Played, Standings};
use crate::stats::{Hypothesis, Sprt};
use crate::{Catalogue, Control, Error, Result, TimeControl};

const DEFAULT_GAMES: u64 = 100;
const DEFAULT_SPRT_GAMES: u64 = 20_000;
const DEFAULT_HUMAN_GAMES: u64 = 2;
const DEFAULT_CLOCK: TimeControl =
    TimeControl::new(Duration::from_millis(500), Duration::from_millis(5));

/// Play two players against each other, and measure the difference
///
/// With no limit given, the clock is 0.5+0.005; against a human, a move takes a second.
#[derive(Args)]
pub struct Arguments {
    /// The player that the result is given for
    a: String,
    /// Its opponent
    b: String,
    /// How many games, rounded up to whole pairs [default: 100; 20000 with --sprt; 2 with a human]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=1_000_000_000))]
    games: Option<u64>,
    #[command(flatten)]
    terms: Terms,
    /// A file of FEN or EPD positions to start from [default: level random openings]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Stop as soon as the games show which Elo difference is nearer the truth [default: 0,10]
    #[arg(long, value_name = "ELO0,ELO1", num_args = 0..=1, require_equals = true, default_missing_value = "0,10", value_parser = sprt)]
    sprt: Option<Sprt>,
    /// Add the games to this file
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// Fixes the openings
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// The game
    #[arg(long, value_enum, default_value_t)]
    game: GameName,
    #[command(flatten)]
    threads: Threads,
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
    pub fn run(self, catalogue: &Catalogue, out: &mut dyn Write) -> Result<()> {
        let standings = for_game!(self.game, |G| self.play(&self.prepare::<G>(catalogue)?))?;
        if self.json { self.write_json(&standings, out) } else { self.write_text(&standings, out) }
    }

    fn prepare<G: Game>(&self, catalogue: &Catalogue) -> Result<Match<G>> {
        let lineup = self.terms.lineup([&self.a, &self.b], Stream::Stderr, catalogue)?;
        let (control, games, threads) = if lineup.has_human() {
            (leisurely(), DEFAULT_HUMAN_GAMES, NonZeroUsize::MIN)
        } else {
            let games = self.sprt.map_or(DEFAULT_GAMES, |_| DEFAULT_SPRT_GAMES);
            (Control::clocked(DEFAULT_CLOCK, Timer::Real), games, self.threads.count())
        };
        let (control, seed) = (self.terms.control(control), Seed(self.seed));
        let openings = match &self.openings {
            Some(path) => Openings::shuffled(openings::read(&Text::read(path)?)?, seed),
            None => Openings::Random,
        };
        lineup.check(&control)?;
        let pairs = self.games.unwrap_or(games).div_ceil(2);
        Ok(Match { lineup, pairs, control, openings, seed, threads })
    }

    fn play<G: Game>(&self, contest: &Match<G>) -> Result<Standings> {
        let mut file = self.pgn.as_deref().map(GameFile::open).transpose()?;
        let (mut standings, mut progress) = (Standings::default(), Progress::start());
        contest.play(|pair| {
            for game in pair {
                if let (Some(remark), Some(winner)) =
                    (&game.outcome.remark, game.outcome.verdict.winner)
                {
                    let loser = self.name(game.player(!winner));
                    progress.note(format_args!(
                        "game {}: {loser} forfeits: it {remark}",
                        game.number + 1
                    ));
                }
            }
            if let Some(file) = &mut file {
                file.append(&self.pgn_of(pair, &contest.control)?)?;
            }
            standings.add(pair);
            // A live display would draw over the human's board.
            if !contest.lineup.has_human() {
                let done = standings.pairs.count() as f64 / contest.pairs as f64;
                progress.update(done, || self.facts(&standings));
            }
            let decided = self.sprt.and_then(|sprt| sprt.decision(&standings.pairs)).is_some();
            Ok(if decided { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        Ok(standings)
    }

    fn name(&self, player: usize) -> &str {
        [&self.a, &self.b][player]
    }

    fn pgn_of<G: Game>(&self, pair: &[Played<G>], control: &Control) -> Result<Vec<u8>> {
        let mut text = Vec::new();
        for game in pair {
            let tags = pgn::Tags {
                event: "Broodmate match",
                round: game.number + 1,
                players: Side::BOTH.map(|side| self.name(game.player(side))),
                finished: Timestamp::now(),
                clock: control.clock,
            };
            pgn::write(&tags, &game.start, &game.outcome, &mut text)?;
        }
        Ok(text)
    }

    fn facts(&self, standings: &Standings) -> Vec<String> {
        let Standings { wins, draws, losses, pairs, .. } = standings;
        let mut facts =
            vec![format!("{} games: {wins} won, {draws} drawn, {losses} lost", standings.games())];
        if let Some((score, elo)) = pairs.score().zip(pairs.elo()) {
            facts.push(format!("{:.1}%, {elo}", 100.0 * score));
        }
        if let Some(sprt @ Sprt { elo0, elo1 }) = self.sprt {
            let state = match sprt.decision(pairs) {
                Some(Hypothesis::H0) => format!("{elo0:+} Elo accepted"),
                Some(Hypothesis::H1) => format!("{elo1:+} Elo accepted"),
                None => "undecided".into(),
            };
            facts.push(format!(
                "SPRT of {elo0:+} against {elo1:+}: LLR {:.2} of ±{:.2}, {state}",
                sprt.llr(pairs),
                Sprt::BOUND
            ));
        }
        facts
    }

    fn write_text(&self, standings: &Standings, out: &mut dyn Write) -> Result<()> {
        writeln!(out, "{} against {}\n{}", self.a, self.b, self.facts(standings).join("\n"))?;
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
