//! `broodmate evolve`.

mod keys;
mod settings;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use broodmate_base::{Result, Stop, shell, signals};
use broodmate_core::search::Level;
use broodmate_model::Settings;
use broodmate_rating::Elo;
use broodmate_run::{Effort, Run, Strength};
use broodmate_store::{champion_in, player_name_of, run_store_path};
use clap::Args;
use serde_json::json;

use crate::catalogue::Catalogue;
use crate::common::{Threads, duration};
use crate::genetic_chess::default_folder;
use crate::nats::{Workers, credit_lines};
use crate::presets::{Preset, in_one_unit};
use crate::progress::{Progress, print_status, warn};
use keys::QuitMode;

const DEFAULT_TIME: Duration = Duration::from_secs(60);
/// The minimum time that the last step gets beyond `--time`, before it is abandoned.
const GRACE_PERIOD: Duration = Duration::from_secs(5);

/// Breed a player by self-play, or resume a run
#[derive(Args, Default)]
pub(crate) struct Arguments {
    /// A file of `name = value` settings
    config: Option<PathBuf>,
    /// The settings of a published run, which the file and the flags override
    #[arg(long, value_enum, value_name = "NAME")]
    preset: Option<Preset>,
    /// The run's folder; an existing run is resumed [default: run, or the gene pool file and .run]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The game [default: chess]
    #[arg(long)]
    game: Option<String>,
    /// The species: for chess, hybrid, classic, agent or phoenix [default: hybrid]
    #[arg(long)]
    species: Option<String>,
    /// The scheme: lamarck, es, pool, ffa, rps, elitist, crowding or eigenrank [default: lamarck]
    #[arg(long)]
    scheme: Option<String>,
    /// The random seed, which with the settings determines the whole run [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[arg(long, value_name = "NAME", help = format!("Breed with the memory and the relative costs of a board: {}", broodmate_model::BoardTools::names()))]
    board: Option<String>,
    /// Start the games from a Polyglot book (.bin), or from an EPD or PGN file
    #[arg(long, visible_alias = "book", value_name = "FILE")]
    openings: Option<String>,
    /// Start from this genome, run, or RUN@STEP [default: blank]
    #[arg(long, value_name = "PLAYER")]
    from: Option<String>,
    /// First learn from a PGN file, or from lines of FEN | score | result
    #[arg(long, value_name = "FILE")]
    data: Option<String>,
    /// Keep a gene, a parameter or a group as it starts; the groups are search, evaluation and network
    #[arg(long, value_name = "NAME")]
    freeze: Vec<String>,
    /// Make the score against this player the fitness; the default scheme is then es
    #[arg(long, value_name = "PLAYER")]
    against: Option<String>,
    /// Print the result as JSON
    #[arg(long, conflicts_with = "table")]
    json: bool,
    /// Any other setting, like --set "opening plies = 6"; it overrides the file
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<String>,
    /// Stop when the whole run has this many games
    #[arg(long, value_name = "N")]
    games: Option<u64>,
    /// Stop after this long, like 60s or 2h [default: 60s, unless --games or --preset is given]
    #[arg(long, value_parser = duration)]
    time: Option<Duration>,
    /// Print each round of `pool` as a table, as a run with a gene pool file always does
    #[arg(long)]
    table: bool,
    #[command(flatten)]
    threads: Option<Threads>,
    #[command(flatten)]
    workers: Workers,
}

/// Breeds with `settings` and no flags, until Ctrl-C ends the run after a round.
pub(crate) fn until_stopped(
    settings: Settings,
    catalogue: &Catalogue,
    out: &mut dyn Write,
) -> Result<()> {
    Arguments::default().breed(settings, QuitMode::AfterRound, catalogue, out)
}

impl Arguments {
    pub(crate) fn run(self, catalogue: &Catalogue, out: &mut dyn Write) -> Result<()> {
        self.breed(self.settings(catalogue)?, QuitMode::Immediately, catalogue, out)
    }

    fn breed(
        &self,
        settings: Settings,
        quit_mode: QuitMode,
        catalogue: &Catalogue,
        out: &mut dyn Write,
    ) -> Result<()> {
        let folder = self.out.clone().or(default_folder(&settings)).unwrap_or("run".into());
        let cluster = self.workers.cluster()?;
        // Reloading a long run takes seconds and loses nothing if cut short, so Ctrl-C ends that.
        let early_stop = (!run_store_path(&folder).exists()).then(signals::stop_on_interrupt);
        let run = self.open(&folder, settings, early_stop.clone(), catalogue)?;
        let stop = early_stop.unwrap_or_else(signals::stop_on_interrupt);
        run.warnings().iter().cloned().for_each(warn);

        let shows_tables = self.table || self.preset.is_some() || run.has_mirror();
        let shows_tables = shows_tables && run.bulletin().is_some() && !self.json;
        if self.table && !shows_tables {
            print_status("This scheme has no table; --table is for --scheme pool.");
        }
        let effort = Effort { cluster, ..self.effort(shows_tables, quit_mode, stop)? };
        print_start(&run, &folder, &effort);
        if let Some(preset) = self.preset.filter(|_| effort.cluster.is_none()) {
            print_time_estimate(&run, preset, &effort);
        }

        let (before, started) = (run.games(), Instant::now());
        let run = if shows_tables {
            with_tables(run, &effort, out)
        } else {
            with_progress(run, &effort)
        }?;
        if run.games() == before
            && effort.time.is_some_and(|time| started.elapsed() > time + GRACE_PERIOD)
        {
            print_status(
                "No step was finished in that time, so nothing was bred. Give it a longer --time.",
            );
        }
        let (elapsed, (strength, games)) = (started.elapsed(), run.measure_champion(&effort)?);
        if self.json {
            let ends =
                |elo: Elo| json!({ "elo": elo.value, "elo_low": elo.low, "elo_high": elo.high });
            let result = json!({
                "games": run.games(),
                "cpu_seconds": run.cpu_time().as_secs_f64(),
                "champion": champion_in(&folder).to_string_lossy(),
                "over_greedy": strength.over_greedy.map(ends),
                "ladder": strength.rating.map(ends),
            });
            return Ok(writeln!(out, "{result}")?);
        }
        let over_greedy = strength
            .over_greedy
            .map(|elo| format!("{elo} against greedy, in {games} games of the champion"));
        let mut lines = status_lines(&run, run.games() - before, elapsed, over_greedy);
        lines.extend(strength.rating.map(on_the_ladder));
        lines.extend(run.conclusion().map(|rule| format!("The run is over: {rule}.")));
        writeln!(out, "{}{}\n", if shows_tables { "\n" } else { "" }, lines.join("\n"))?;
        print_next_steps(&run, &folder, out)
    }

    fn open(
        &self,
        folder: &Path,
        settings: Settings,
        stop: Option<Stop>,
        catalogue: &Catalogue,
    ) -> Result<Run> {
        let mut effort = Effort { stop: stop.unwrap_or_default(), ..Effort::default() };
        effort.threads = self.threads.as_ref().map_or(effort.threads, Threads::count);
        let mut progress = None;
        Run::open_with(folder, settings, catalogue, &effort, &mut |positions| {
            progress
                .get_or_insert_with(Progress::counter)
                .count(|| format!("learning: {positions} positions"));
        })
    }

    fn effort(&self, shows_tables: bool, quit_mode: QuitMode, stop: Stop) -> Result<Effort> {
        let mut effort = Effort { games: self.games, time: self.time, ..Effort::default() };
        effort.stop = stop;
        if let Some(threads) = &self.threads {
            effort.threads = threads.count();
        }
        match self.preset {
            _ if self.games.is_some()
                || self.time.is_some()
                || quit_mode == QuitMode::AfterRound => {}
            Some(preset) => effort.games = Some(preset.games()),
            None => effort.time = Some(DEFAULT_TIME),
        }
        if shows_tables {
            keys::listen(&mut effort, quit_mode)?;
        }
        if let (Some(time), stop) = (effort.time, effort.stop.clone()) {
            // A step of slow games could outlast the time many times over.
            thread::Builder::new().spawn(move || {
                thread::sleep(time + GRACE_PERIOD.max(time / 10));
                stop.raise();
            })?;
        }
        Ok(effort)
    }
}

fn on_the_ladder(Elo { value, low, high, .. }: Elo) -> String {
    format!(
        "{value:.0} Elo [{low:.0}, {high:.0}] on the ladder, near level {}",
        Level::nearest(value as u16)
    )
}

fn print_start(run: &Run, folder: &Path, effort: &Effort) {
    let verb = match run.games() {
        0 => "Starting a run".into(),
        games => format!("Resuming at game {games}"),
    };
    let threads = run.threads(effort).get();
    let plural = if threads == 1 { "" } else { "s" };
    let players = match effort.cluster {
        Some(_) => "a cluster".into(),
        None => format!("{threads} thread{plural}"),
    };
    let until = effort.games.map_or(String::new(), |games| format!(", up to game {games}"));
    let folder = folder.display();
    print_status(format_args!("{verb} in {folder}, on {players}{until}. Ctrl-C stops and saves."));
}

fn print_time_estimate(run: &Run, preset: Preset, effort: &Effort) {
    let games = preset.games().saturating_sub(run.games());
    if let Some(time) = run.game_time() {
        let time = in_one_unit(time.mul_f64(games as f64 / run.threads(effort).get() as f64));
        print_status(format_args!(
            "The preset has up to {games} games to go, which at this clock will take about {time}."
        ));
    }
}

fn with_progress(run: Run, effort: &Effort) -> Result<Run> {
    let (before, mut progress) = (run.games(), Progress::start());
    run.evolve(effort, |run| {
        let (played, elapsed) = (run.games() - before, progress.elapsed());
        let by_games = effort.games.map_or(0.0, |games| played as f64 / (games - before) as f64);
        let by_time = effort.time.map_or(0.0, |time| elapsed.div_duration_f64(time));
        let strength = || match run.recent_strength() {
            Strength { rating: Some(elo), .. } => {
                Some(format!("recent champions {}", on_the_ladder(elo)))
            }
            Strength { over_greedy, .. } => {
                over_greedy.map(|elo| format!("recent champions {elo} against greedy"))
            }
        };
        progress.update(by_games.max(by_time), || status_lines(run, played, elapsed, strength()));
    })
}

/// If standard output is closed, the run stops and saves.
fn with_tables(run: Run, effort: &Effort, out: &mut dyn Write) -> Result<Run> {
    let mut printed = Ok(());
    let run = run.evolve(effort, |run| {
        let tables = run.bulletin().unwrap_or_default();
        if let Err(error) = out.write_all(tables.as_bytes()).and_then(|()| out.flush()) {
            printed = Err(error);
            effort.stop.raise();
        }
    })?;
    printed?;
    Ok(run)
}

fn print_next_steps(bred: &Run, folder: &Path, out: &mut dyn Write) -> Result<()> {
    // `argv[0]` works as typed, whether or not the program is installed.
    let called = std::env::args_os().next().unwrap_or_else(|| "broodmate".into());
    let (called, name) = (called.to_string_lossy(), player_name_of(folder));
    let (program, run) = (shell::quote_program(&called), shell::quote(&name));
    let champion = champion_in(folder);
    writeln!(out, "The champion is in {}", champion.display())?;
    writeln!(out, "  Play it:        {program} play human {run}")?;
    writeln!(out, "  Test it:        {program} match {run} greedy")?;
    writeln!(out, "  Breed on:       {program} evolve --out {run} --time 10m")?;
    if bred.has_collection() {
        let any = shell::quote(&format!("{name}#any"));
        writeln!(out, "  Or any niche:   {program} play human {any}")?;
    }
    writeln!(out, "To play it in a chess GUI, add this UCI engine and set its option:")?;
    writeln!(out, "  Engine:         {}", std::env::current_exe()?.display())?;
    Ok(writeln!(out, "  Genome File:    {}", std::path::absolute(champion)?.display())?)
}

fn status_lines(
    run: &Run,
    played: u64,
    elapsed: Duration,
    strength: Option<String>,
) -> Vec<String> {
    let speed = played as f64 / elapsed.as_secs_f64().max(1e-6);
    let digits = if speed < 10.0 { 2 } else { 0 };
    let values = run
        .champion()
        .summary()
        .into_iter()
        .map(|(label, value)| format!("{label} {}", value.round() as i64));
    let mut lines = vec![
        format!("{} games, {speed:.digits$} games/s", run.games()),
        values.collect::<Vec<_>>().join("  "),
        strength.unwrap_or("strength not yet measured".into()),
    ];
    lines.extend(credit_lines(run.credits()));
    lines.retain(|line| !line.is_empty());
    lines
}
