//! A run as a page of plots.
//!
//! A [`RunHistory`] is what there is to show, in a size that hardly grows with the run. It is read
//! from a store, a little at a time if the run is live.

mod census;
mod epochs;
mod figures;
mod history;
mod numbers;
mod plot;

use broodmate_base::output::{self, FileKind};
use maud::{DOCTYPE, Markup, PreEscaped, html};

pub use census::{Census, Censuses};
pub use figures::sections;
pub use history::RunHistory;
pub use numbers::{grouped, roughly};

/// A report is known by the end of its title.
pub const FILE_KIND: FileKind = FileKind {
    name: "a report of Broodmate",
    matches: |path| String::from_utf8_lossy(&output::head(path)).contains(" · Broodmate</title>"),
};

pub const STYLE: &str = include_str!("style.css");

/// A whole page, which needs nothing from anywhere else.
pub fn page(runs: &[RunHistory]) -> String {
    let title = runs.iter().map(|run| &*run.name).collect::<Vec<_>>().join(", ");
    let body = html! {
        main {
            @if let [run] = runs {
                (heading(run))
                (tiles(&facts(run)))
                (sections(run, &|_| true))
            } @else {
                h1 { (runs.len()) " runs compared" }
                (figures::comparison(runs))
                h2 { "Each run in full" }
                @for run in runs {
                    details {
                        summary { (run.name) }
                        (heading(run)) (tiles(&facts(run))) (sections(run, &|_| true))
                    }
                }
            }
        }
    };
    document(&title, html! { style { (PreEscaped(STYLE)) } }, body)
}

pub fn document(title: &str, head: Markup, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) " · Broodmate" }
                // Without an icon, a browser goes looking for one.
                link rel="icon" href="data:,";
                (head)
            }
            body { (body) }
        }
    };
    page.into_string()
}

pub fn heading(run: &RunHistory) -> Markup {
    html! {
        h1 { (run.name) }
        p.lead {
            "The " b { (run.species.blueprint().name) } " species of " b { (run.species.game()) }
            ", bred by " b { (run.scheme) } "."
        }
    }
}

/// The headline figures, each after its label.
pub fn facts(run: &RunHistory) -> Vec<(&'static str, String)> {
    let mut facts = vec![("Games", grouped(run.epochs.games()))];
    if run.steps > 0 {
        facts.extend([("Steps", grouped(run.steps)), ("CPU time", roughly(run.seconds))]);
    }
    if let Some(elo) = run.strength() {
        // After a clean sweep, only one end of the interval means anything.
        let figure = match (elo.value == elo.high, elo.value == elo.low) {
            (true, _) => format!("≥ {:+.0}", elo.low),
            (_, true) => format!("≤ {:+.0}", elo.high),
            _ => format!("{:+.0} ± {:.0}", elo.value, (elo.high - elo.low) / 2.0),
        };
        facts.push(("Elo over greedy", figure));
    }
    facts
}

pub fn tiles(facts: &[(&str, String)]) -> Markup {
    html! { dl.tiles { @for (label, value) in facts { div { dt { (label) } dd { (value) } } } } }
}
