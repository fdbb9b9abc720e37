//! `broodmate evolve`.

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use super::common::{Threads, duration, stop_on_interrupt};
use super::progress::{Progress, say};
use crate::players::AnyPlayer;
use crate::run::champion_in;
use crate::{Catalogue, Effort, Error, Result, Run, Settings};

const DEFAULT_TIME: Duration = Duration::from_secs(60);

/// Breed a player, or go on breeding one
#[derive(Args)]
pub struct Arguments {
    /// A file of `name = value` settings
    config: Option<PathBuf>,
    /// The run's folder; an existing run is resumed
    #[arg(long, value_name = "DIR", default_value = "run")]
    out: PathBuf,
    /// The game [default: chess]
    #[arg(long)]
    game: Option<String>,
    /// The species [default: hybrid]
    #[arg(long)]
    species: Option<String>,
    /// The scheme: lamarck or pool [default: lamarck]
    #[arg(long)]
    scheme: Option<String>,
    /// The seed, which with the settings fixes the whole run [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Any other setting, like --set "opening plies = 6"; it overrides the file
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<String>,
    /// Stop when the whole run has this many games
    #[arg(long, value_name = "N")]
    games: Option<u64>,
    /// Stop after this long, like 60s or 2h [default: 60s, unless --games is given]
    #[arg(long, value_parser = duration)]
    time: Option<Duration>,
    #[command(flatten)]
    threads: Threads,
}

impl Arguments {
    pub fn run(self, catalogue: &Catalogue, out: &mut dyn Write) -> Result<()> {
        let effort = Effort {
            games: self.games,
            time: self.time.or(self.games.is_none().then_some(DEFAULT_TIME)),
            stop: stop_on_interrupt()?,
            threads: self.threads.count(),
        };
        let run = Run::open(&self.out, self.settings(catalogue)?, catalogue)?;
        let (folder, before) = (self.out.display(), run.games());
        let verb = if before == 0 {
            "Starting a run".into()
        } else {
            format!("Resuming at game {before}")
        };
        let plural = if effort.threads.get() == 1 { "" } else { "s" };
        say(format_args!(
            "{verb} in {folder}, on {} thread{plural}. Ctrl-C stops and saves.",
            effort.threads
        ));

        let mut progress = Progress::start();
        let run = run.evolve(&effort, |run| {
            let (played, elapsed) = (run.games() - before, progress.elapsed());
            let by_games =
                effort.games.map_or(0.0, |games| played as f64 / (games - before) as f64);
            let by_time = effort.time.map_or(0.0, |time| elapsed.div_duration_f64(time));
            progress.update(by_games.max(by_time), || facts(run, played, elapsed));
        })?;
        let facts = facts(&run, run.games() - before, progress.elapsed());
        drop(progress);

        writeln!(out, "{}\n", facts.join("\n"))?;
        self.say_what_next(out)
    }

    fn settings(&self, catalogue: &Catalogue) -> Result<Settings> {
        let mut settings =
            self.config.as_deref().map_or_else(|| Ok(Settings::default()), Settings::read)?;
        for assignment in &self.set {
            settings.assign(assignment, "--set".into()).map_err(Error::usage)?;
        }
        let seed = self.seed.map(|seed| seed.to_string());
        let flags = [
            ("game", self.game.as_ref().map(|game| catalogue.default_species(game).map(|_| game))),
            ("species", self.species.as_ref().map(|name| catalogue.species(name).map(|_| name))),
            ("scheme", self.scheme.as_ref().map(|name| catalogue.scheme(name).map(|_| name))),
            ("seed", seed.as_ref().map(Ok)),
        ];
        for (name, value) in flags {
            let flag = format!("--{name}");
            if let Some(value) = value.transpose().map_err(|error| error.at(&flag).usage())? {
                settings.assign(&format!("{name} = {value}"), flag)?;
            }
        }
        Ok(settings)
    }

    fn say_what_next(&self, out: &mut dyn Write) -> Result<()> {
        // The name we were called by works as typed, installed or not.
        let called = std::env::args_os().next().unwrap_or_else(|| "broodmate".into());
        let (called, folder) = (called.to_string_lossy(), AnyPlayer::name_of(&self.out));
        let (program, run) = (shell_words::quote(&called), shell_words::quote(&folder));
        let champion = champion_in(&self.out);
        writeln!(out, "The champion is in {}", champion.display())?;
        writeln!(out, "  Test it:        {program} match {run} greedy")?;
        writeln!(out, "  Breed on:       {program} evolve --out {run} --time 10m")?;
        writeln!(out, "  Run it as UCI:  {program} engine {run}")?;
        writeln!(out, "To play it in a chess GUI, add this UCI engine and set its option:")?;
        writeln!(out, "  Engine:         {}", std::env::current_exe()?.display())?;
        Ok(writeln!(out, "  Genome File:    {}", std::path::absolute(champion)?.display())?)
    }
}

fn facts(run: &Run, played: u64, elapsed: Duration) -> Vec<String> {
    let speed = played as f64 / elapsed.as_secs_f64().max(1e-6);
    let values = run
        .champion()
        .summary()
        .into_iter()
        .map(|(label, value)| format!("{label} {}", value.round() as i64));
    vec![
        format!("{} games, {speed:.0} games/s", run.games()),
        values.collect::<Vec<_>>().join("  "),
        run.strength()
            .map_or("strength not yet measured".into(), |elo| format!("{elo} against greedy")),
    ]
}
