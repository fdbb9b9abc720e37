//! `broodmate tune`.

use std::io::Write;
use std::path::PathBuf;

use broodmate_base::output::{self, FileKind, OutputFile};
use broodmate_base::{Lines, Result, shell};
use broodmate_formats::parameters::ParameterFile;
use broodmate_report::{Plot, Point, SVG_FILE, Style, svg_file};
use broodmate_store::provenance;
use broodmate_tournament::{Tuned, Tuning};
use clap::{Args, value_parser};
use serde_json::json;

use crate::catalogue::Catalogue;
use crate::contest::{Conditions, REPEATS_HELP, report_forfeits};
use crate::nats::credit_lines;
use crate::players::Players;
use crate::progress::{Progress, print_status};

const HEADER: &str = "# Tuned by: ";
const GENOME_FILE: FileKind = FileKind {
    name: "a genome that was tuned",
    matches: |path| output::head(path).starts_with(HEADER.as_bytes()),
};
/// The progress display shows this many parameters.
const MAX_SHOWN: usize = 8;

/// Tune an engine's options, or a genome's genes, by SPSA
///
/// It prints the parameters with their new values, and plots them in the --out folder. The same
/// command resumes. With no limit given, the clock is 0.5+0.005.
#[derive(Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    player: Players,
    /// A file of OpenBench's lines: name, int, value, min, max, c_end, r_end
    #[arg(long, value_name = "FILE")]
    parameters: PathBuf,
    /// How many games, rounded up to whole pairs
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = value_parser!(u64).range(1..=1_000_000_000))]
    games: u64,
    /// The most pairs in play at once; raise it for more than 32 cores
    #[arg(long, value_name = "N", default_value_t = 16, value_parser = value_parser!(u16).range(1..=4096))]
    lag: u16,
    /// The folder that keeps the games and the results
    #[arg(long, value_name = "DIR", default_value = "tune")]
    out: PathBuf,
    #[command(flatten)]
    conditions: Conditions,
}

impl Arguments {
    pub(crate) fn run(self, catalogue: &Catalogue, out: &mut dyn Write) -> Result<()> {
        let ([player], file) =
            (self.player.exactly(&[])?, ParameterFile::read(Lines::open(&self.parameters)?)?);
        let contest = self.conditions.contest(&[player; 2], catalogue)?;
        let (names, credits) = (contest.lineup.names(), contest.credits());
        let lineage =
            contest.lineup.players[0].spec.genome().map(|_| provenance(player, catalogue));
        let mut tuning = Tuning::open(contest, file, self.games, self.lag.into(), Some(&self.out))?;
        let plot_file = OutputFile::new(&self.out.join("parameters.svg"), SVG_FILE, &[])?;
        let genome_file = OutputFile::new(&self.out.join("tuned.txt"), GENOME_FILE, &[])?;
        if let Some(games) = self.conditions.game_file()? {
            tuning.league().log_to_pgn(games, "Broodmate tuning")?;
        }

        let (earlier, total) = (tuning.result().games, self.games.next_multiple_of(2));
        if earlier > 0 {
            print_status(format_args!(
                "{}: {earlier} of the {total} games are played",
                self.out.display()
            ));
        }
        let mut progress = Progress::start();
        tuning.play(|pair, games, values| {
            report_forfeits(pair, &names);
            progress.update(
                games.saturating_sub(earlier) as f64 / (total - earlier) as f64,
                || {
                    let shown = values.iter().take(MAX_SHOWN).map(|value| format!("{value:.2}"));
                    let own =
                        [format!("{games} of {total} games"), shown.collect::<Vec<_>>().join("  ")];
                    [&own[..], &credit_lines(&credits.get())].concat()
                },
            );
        })?;
        drop(progress);

        let tuned = tuning.result();
        if tuned.games < total {
            let cause =
                format!("stopped at {} of {total} games; the same command resumes", tuned.games);
            print_status(format_args!(
                "{cause}. If the players only repeat their games: {REPEATS_HELP}"
            ));
        }
        plot_file.write(|out| Ok(out.write_all(plots(&tuned).as_bytes())?))?;
        print_status(format_args!("The plots are in {}", plot_file.path().display()));
        if let Some((genome, lineage)) = tuned.player.genome().zip(lineage.transpose()?) {
            let command = shell::join(
                &std::env::args_os()
                    .skip(1)
                    .map(|word| word.display().to_string())
                    .collect::<Vec<_>>(),
            );
            genome_file.write(|out| {
                writeln!(out, "{HEADER}broodmate {}", command.replace(char::is_control, " "))?;
                lineage.iter().try_for_each(|line| {
                    writeln!(out, "# From: {}", line.trim_start_matches("From: "))
                })?;
                Ok(write!(out, "{}", genome.text())?)
            })?;
            print_status(format_args!("The tuned player is in {}", genome_file.path().display()));
        }
        self.write_result(&tuned, out)
    }

    fn write_result(&self, tuned: &Tuned, out: &mut dyn Write) -> Result<()> {
        if self.conditions.seating.json {
            let entries = tuned.parameters.iter().zip(&tuned.paths);
            let entries = entries.map(|(own, path)| json!({ "name": own.name, "start": path[0].1, "value": own.rounded() }));
            writeln!(
                out,
                "{}",
                json!({ "games": tuned.games, "parameters": Vec::from_iter(entries) })
            )?;
        } else {
            tuned.parameters.iter().try_for_each(|parameter| writeln!(out, "{parameter}"))?;
        }
        Ok(())
    }
}

fn plots(tuned: &Tuned) -> String {
    let plots = tuned.parameters.iter().zip(&tuned.paths).map(|(parameter, path)| {
        let mut plot = Plot::new("games played", "value");
        plot.add(
            "",
            Style::Line,
            path.iter().map(|&(games, value)| Point::at(games as f64, value)),
        );
        (parameter.name.clone(), plot)
    });
    svg_file(&plots.collect::<Vec<_>>())
}
