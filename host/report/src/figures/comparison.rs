//! Several runs on the same axes.

use maud::{Markup, html};

use super::games::bin_series;
use super::genes::gene_series;
use super::population::{DIVERSITY, diversity};
use super::section;
use super::strength::{BY_TIME, caption, estimates};
use crate::game_stats::{Bin, Event};
use crate::history::{RunHistory, Scale};
use crate::numbers::{grouped, roughly};
use crate::plot::{Plot, Point, Style};

pub(crate) fn comparison(runs: &[RunHistory]) -> Markup {
    let plot = |[x, y]: [&str; 2], style, points: &dyn Fn(&RunHistory) -> Vec<Point>| {
        let mut plot = Plot::new(x, y).with_zero();
        runs.iter().for_each(|run| plot.add(&run.name, style, points(run)));
        plot
    };
    let lines = |y, points: &dyn Fn(&RunHistory) -> Vec<Point>| {
        plot(["games played", y], Style::Line, points)
    };
    let scale = Scale::of(&Vec::from_iter(runs));
    let mut labels = Vec::new();
    for (label, _) in runs.iter().flat_map(|run| run.champion.summary()) {
        labels.extend(Some(label).filter(|label| !labels.contains(label)));
    }
    let value = |run: &RunHistory, label| {
        let index = run.champion.summary().iter().position(|&(name, _)| name == label);
        index.map_or(Vec::new(), |index| gene_series(run, |snapshot| snapshot.summary[index]))
    };
    html! {
        div.card.scroll { table {
            tr { th.text { "Run" } th.text { "Species" } th.text { "Scheme" } th { "Games" } th { "CPU time" } th { (scale.label()) } }
            @for run in runs {
                tr {
                    td.text { (run.name) } td.text { (run.species.blueprint().name) } td.text { (run.scheme) }
                    td { (grouped(run.games())) } td { @if run.steps > 0 { (roughly(run.seconds)) } }
                    td { @if let Some(elo) = run.strength(scale) { (elo) } }
                }
            }
        } }
        (section("On the same axes", html! {
            (plot(["games played", scale.label()], Style::ErrorBars, &|run| estimates(run, scale, |result| result.games as f64).collect())
                .figure("Strength over games", &caption(scale)))
            (plot(["CPU seconds", scale.label()], Style::ErrorBars, &|run| estimates(run, scale, |result| result.seconds).collect())
                .figure("Strength over CPU time", BY_TIME))
            (lines("% of games", &|run| bin_series(&run.game_stats.bins(), |bin| bin.per_hundred_games(Event::Draw)))
                .figure("Draws", "The share of games that are drawn. Draws carry no signal for selection."))
            (lines("mean plies", &|run| bin_series(&run.game_stats.bins(), Bin::mean_plies))
                .figure("Game length", "The mean length of a game. Longer games cost more for each result."))
            (lines("mutation steps", &|run| diversity(run).collect()).figure("Diversity", DIVERSITY))
            @for label in labels {
                (lines("value", &|run| value(run, label)).figure(&format!("Value of {label}"),
    "The mean value in each run, with a band of one standard deviation. Species differ in their units."))
            }
        }))
    }
}
