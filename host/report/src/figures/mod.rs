//! The figures of a report, section by section.

mod boards;
mod comparison;
mod games;
mod genes;
mod lineage;
mod population;
mod strength;

use maud::{Markup, html};

use crate::history::RunHistory;
use crate::plot::Plot;
pub(crate) use comparison::comparison;

/// Every section that `run` has data for. A gene is plotted only if `wanted` accepts its index.
pub fn sections(run: &RunHistory, wanted: &dyn Fn(usize) -> bool) -> Markup {
    html! {
        (section("Strength", html! { (strength::figures(run)) (genes::summary(run)) }))
        @if run.trials.is_empty() && run.steps > 0 {
            p.note {
                "To see reference players against every generation, run "
                code { "broodmate trial " (run.name) " PLAYER…" }
            }
        }
        (section("Games", games::figures(run)))
        (section("Population", population::figures(run)))
        (boards::section(&run.champion))
        (genes::section(run, wanted))
        @if !run.settings.is_empty() {
            h2 { "Settings" }
            pre {
                @for (name, value) in &run.settings { (name) " = " (value) "\n" }
                @for (_, change) in &run.changes { (change) "\n" }
            }
        }
    }
}

fn section(title: &str, figures: Markup) -> Markup {
    html! { @if !figures.0.is_empty() { h2 { (title) } div.figures { (figures) } } }
}

/// A plot against games played, with a vertical line wherever a setting changed.
fn timeline(run: &RunHistory, y: &str) -> Plot {
    Plot::new("games played", y).with_markers(run.changes.iter().map(|&(games, _)| games as f64))
}
