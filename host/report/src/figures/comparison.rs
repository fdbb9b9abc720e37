//! Several runs on the same axes.

use maud::{Markup, html};

use super::games::along;
use super::genes::course;
use super::population::{DIVERSITY, diversity};
use super::section;
use super::strength::{BY_GAMES, BY_TIME, estimates};
use crate::epochs::{Epoch, Event};
use crate::history::RunHistory;
use crate::numbers::{grouped, roughly};
use crate::plot::{Mark, Plot, Point};

pub fn comparison(runs: &[RunHistory]) -> Markup {
    let plot = |[x, y]: [&str; 2], mark, points: &dyn Fn(&RunHistory) -> Vec<Point>| {
        let mut plot = Plot::new(x, y).with_zero();
        runs.iter().for_each(|run| plot.add(&run.name, mark, points(run)));
        plot
    };
    let lines = |y, points: &dyn Fn(&RunHistory) -> Vec<Point>| {
        plot(["games played", y], Mark::Line, points)
    };
    let mut labels = Vec::new();
    for (label, _) in runs.iter().flat_map(|run| run.champion.summary()) {
        labels.extend(Some(label).filter(|label| !labels.contains(label)));
    }
    let value = |run: &RunHistory, label| {
        let place = run.champion.summary().iter().position(|&(own, _)| own == label);
        place.map_or(Vec::new(), |place| course(run, |census| census.summary[place]))
    };
    html! {
        div.card.scroll { table {
            tr { th.text { "Run" } th.text { "Species" } th.text { "Scheme" } th { "Games" } th { "CPU time" } th { "Against greedy" } }
            @for run in runs {
                tr {
                    td.text { (run.name) } td.text { (run.species.blueprint().name) } td.text { (run.scheme) }
                    td { (grouped(run.games())) } td { @if run.steps > 0 { (roughly(run.seconds)) } }
                    td { @if let Some(elo) = run.strength() { (elo) } }
                }
            }
        } }
        (section("On the same axes", html! {
            (plot(["games played", "Elo over greedy"], Mark::Estimates, &|run| estimates(run, |own| own.games as f64).collect())
                .figure("Strength over games", BY_GAMES))
            (plot(["CPU seconds", "Elo over greedy"], Mark::Estimates, &|run| estimates(run, |own| own.seconds).collect())
                .figure("Strength over CPU time", BY_TIME))
            (lines("% of games", &|run| along(&run.epochs.each(), |epoch| epoch.per_hundred(Event::Draw)))
                .figure("Draws", "The share of games that are drawn, and so give selection nothing to work on."))
            (lines("mean plies", &|run| along(&run.epochs.each(), Epoch::mean_plies))
                .figure("Game length", "The mean length of a game. Longer games cost more for each result."))
            (lines("mutation steps", &|run| diversity(run).collect()).figure("Diversity", DIVERSITY))
            @for label in labels {
                (lines("value", &|run| value(run, label)).figure(&format!("Value of {label}"),
    "What each run thinks it is worth, within one standard deviation. Species differ in their units."))
            }
        }))
    }
}
