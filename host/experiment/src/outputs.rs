//! The files that an experiment writes: two CSV tables and two plots.

use std::io::Write;
use std::path::Path;

use broodmate_base::output::{self, FileKind, OutputFile};
use broodmate_base::{Error, Result};
use broodmate_report::{Plot, Point, SVG_FILE, Style, svg_file};

use crate::findings::{Findings, Row};

const CSV_FILE: FileKind = FileKind {
    name: "a table of an experiment",
    matches: |path| output::head(path).starts_with(b"variant,"),
};

/// An x axis: its name, and a row's place on it.
type Axis = (&'static str, fn(&Row) -> f64);
const AXES: [Axis; 2] =
    [("games played", |row| row.games as f64), ("CPU seconds", |row| row.cpu_seconds)];

pub(crate) struct Outputs {
    results: OutputFile,
    differences: OutputFile,
    /// One for each of [`AXES`].
    plots: [OutputFile; 2],
}

impl Outputs {
    /// Makes the folder, and checks that no other file would be overwritten.
    pub fn check(folder: &Path) -> Result<Self> {
        std::fs::create_dir_all(folder).map_err(|error| Error::file(folder, error))?;
        let file = |name: &str, kind| OutputFile::new(&folder.join(name), kind, &[]);
        Ok(Self {
            results: file("results.csv", CSV_FILE)?,
            differences: file("differences.csv", CSV_FILE)?,
            plots: [file("elo-by-games.svg", SVG_FILE)?, file("elo-by-time.svg", SVG_FILE)?],
        })
    }

    pub fn write(&self, findings: &Findings) -> Result<()> {
        let rows = findings.rows.iter().map(|row| {
            let counts = [row.seed, row.checkpoint.into(), row.step, row.games]
                .map(|count| count.to_string());
            let reals = [row.cpu_seconds, row.elo, row.elo_low, row.elo_high].map(number);
            [&[text(&row.variant)], &counts[..], &reals, &[row.rated_games.to_string()]].concat()
        });
        let header =
            "variant,seed,checkpoint,step,games,cpu_seconds,elo,elo_low,elo_high,rated_games";
        self.results.write(|out| write_table(header, rows, out))?;

        let rows = findings.means.iter().chain(&findings.differences).map(|own| {
            let start = [text(&own.variant), text(&own.baseline), own.checkpoint.to_string()];
            [start, [own.elo, own.elo_low, own.elo_high].map(number)].concat()
        });
        self.differences.write(|out| {
            write_table("variant,baseline,checkpoint,elo,elo_low,elo_high", rows, out)
        })?;

        for (file, axis) in self.plots.iter().zip(AXES) {
            file.write(|out| Ok(out.write_all(plot(findings, axis).as_bytes())?))?;
        }
        Ok(())
    }
}

fn write_table(
    header: &str,
    mut rows: impl Iterator<Item = Vec<String>>,
    out: &mut dyn Write,
) -> Result<()> {
    let mut table = csv::Writer::from_writer(out);
    table.write_record(header.split(',')).map_err(Error::new)?;
    rows.try_for_each(|row| table.write_record(row)).map_err(Error::new)?;
    Ok(table.flush()?)
}

/// A name that a spreadsheet will not take for a formula.
fn text(name: &str) -> String {
    format!("{}{name}", if name.starts_with(['=', '+', '-', '@']) { "'" } else { "" })
}

/// An open end is an empty cell.
fn number(value: f64) -> String {
    if value.is_finite() { format!("{value:.2}") } else { String::new() }
}

fn plot(findings: &Findings, (name, place): Axis) -> String {
    let mut plot = Plot::new(name, "Elo over the anchor");
    for means in findings.means.chunk_by(|a, b| a.variant == b.variant) {
        let points = means.iter().map(|mean| {
            let is_own =
                |row: &&Row| row.variant == mean.variant && row.checkpoint == mean.checkpoint;
            let x =
                findings.rows.iter().filter(is_own).map(place).sum::<f64>() / findings.seeds as f64;
            let point = Point::at(x, mean.elo);
            if findings.seeds > 1 { point.within(mean.elo_low, mean.elo_high) } else { point }
        });
        plot.add(
            &means[0].variant,
            if means.len() > 1 { Style::Line } else { Style::ErrorBars },
            points,
        );
    }
    let title = match findings.seeds {
        1 => "Strength of one seed".into(),
        seeds => format!("Mean of {seeds} seeds, with a 95% band"),
    };
    svg_file(&[(title, plot)])
}
