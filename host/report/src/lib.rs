//! Reports: a training run as a web page of plots.
//!
//! A [`RunHistory`] holds the data to plot, and hardly grows with the length of the run. It is read
//! from the run's store, incrementally if the run is still going.

mod figures;
mod game_stats;
mod history;
mod numbers;
mod plot;
mod snapshots;
mod svg;

use broodmate_base::output::{self, FileKind};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use history::Scale;

pub use figures::sections;
pub use history::RunHistory;
pub use numbers::{grouped, roughly};
pub use plot::{Plot, Point, Style};
pub use snapshots::{Snapshot, Snapshots};
pub use svg::{SVG_FILE, svg_file};

/// Recognises a report file by the end of its title.
pub const FILE_KIND: FileKind = FileKind {
    name: "a report of Broodmate",
    matches: |path| String::from_utf8_lossy(&output::head(path)).contains(" · Broodmate</title>"),
};

/// The style sheet of a report.
pub const STYLE: &str = include_str!("style.css");

/// A self-contained page that shows one run, or compares several.
pub fn page(runs: &[RunHistory]) -> String {
    let title = runs.iter().map(|run| &*run.name).collect::<Vec<_>>().join(", ");
    let body = html! {
        main {
            @if let [run] = runs {
                (heading(run))
                (tiles(&headlines(run)))
                (sections(run, &|_| true))
            } @else {
                h1 { (runs.len()) " runs compared" }
                (figures::comparison(runs))
                h2 { "Each run in full" }
                @for run in runs {
                    details {
                        summary { (run.name) }
                        (heading(run)) (tiles(&headlines(run))) (sections(run, &|_| true))
                    }
                }
            }
        }
    };
    document(&title, html! { style { (PreEscaped(STYLE)) } }, body)
}

/// Wraps `head` and `body` in an HTML document.
pub fn document(title: &str, head: Markup, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) " · Broodmate" }
                // Stops the browser from requesting a favicon.
                link rel="icon" href="data:,";
                (head)
            }
            body { (body) }
        }
    };
    page.into_string()
}

/// The run's name, species and scheme.
pub fn heading(run: &RunHistory) -> Markup {
    html! {
        h1 { (run.name) }
        p.lead {
            "The " b { (run.species.blueprint().name) } " species of " b { (run.species.game()) }
            ", bred by " b { (run.scheme) } "."
        }
    }
}

/// The headline figures, as labels and values.
pub(crate) fn headlines(run: &RunHistory) -> Vec<(&'static str, String)> {
    let mut headlines = vec![("Games", grouped(run.game_stats.games()))];
    if run.steps > 0 {
        headlines.extend([("Steps", grouped(run.steps)), ("CPU time", roughly(run.seconds))]);
    }
    if let Some(elo) = run.strength(Scale::Ladder) {
        headlines.push((
            Scale::Ladder.label(),
            format!("{:.0} ± {:.0}", elo.value, elo.high - elo.value),
        ));
    } else if let Some(elo) = run.strength(Scale::Greedy) {
        // After a score of 100% or 0%, only one end of the interval is finite.
        let figure = match (elo.value == elo.high, elo.value == elo.low) {
            (true, _) => format!("≥ {:+.0}", elo.low),
            (_, true) => format!("≤ {:+.0}", elo.high),
            _ => format!("{:+.0} ± {:.0}", elo.value, (elo.high - elo.low) / 2.0),
        };
        headlines.push((Scale::Greedy.label(), figure));
    }
    headlines
}

/// A row of boxes, each with a label and a value.
pub fn tiles(headlines: &[(&str, String)]) -> Markup {
    html! { dl.tiles { @for (label, value) in headlines { div { dt { (label) } dd { (value) } } } } }
}
