//! Plots of each gene's values along the run.

use std::ops::Range;

use broodmate_core::game::chess::Chess;
use broodmate_core::genome::{Kind, Parameter};
use maud::{Markup, html};

use super::timeline;
use crate::history::RunHistory;
use crate::plot::{Point, Style};
use crate::snapshots::{MeanDeviation, SAMPLE_SIZE, Snapshot, sample};

/// A parameter with more values than this has no legend.
const MAX_LABELLED: usize = 10;
/// A parameter with more values than this has only a sample of them drawn.
const MAX_DRAWN: usize = 128;

/// Plots [`Individual::summary`](broodmate_model::Individual::summary): the piece values, or a
/// species' main weights.
pub(crate) fn summary(run: &RunHistory) -> Markup {
    let mut plot = timeline(run, "value").with_zero();
    for (index, (label, value)) in run.champion.summary().into_iter().enumerate() {
        let points = gene_series(run, |snapshot| snapshot.summary[index]);
        plot.add(format!("{label} {}", value.round() as i64), Style::Line, points);
    }
    let title = if run.species.game().is::<Chess>() { "Piece values" } else { "Main weights" };
    plot.figure(
        title,
        "The population's mean values, with a band of one standard deviation. \
The legend has the champion's values; only their ratios matter.",
    )
}

pub(crate) fn section(run: &RunHistory, wanted: &dyn Fn(usize) -> bool) -> Markup {
    html! {
        @if run.snapshots.iter().next().is_some() {
            h2 { "Genes" }
            p.note {
                "Genes are sampled at " (run.snapshots.iter().count()) " points of the run"
                @if run.steps > 0 { ", each time in up to " (SAMPLE_SIZE) " of the genomes that played" }
                ". The plots of games count every game."
            }
            @for (number, (gene, Range { start, .. })) in run.species.blueprint().layout().enumerate() {
                details data-gene=(number) {
                    summary { (gene.name) small { (gene.size()) @if gene.size() == 1 { " value" } @else { " values" } } }
                    div.figures {
                        @for (parameter, range) in gene.layout().filter(|_| wanted(number)) {
                            (figure(run, parameter, start + range.start))
                        }
                    }
                }
            }
        }
    }
}

fn figure(run: &RunHistory, parameter: &Parameter, first: usize) -> Markup {
    let (mut plot, is_crowded) = (timeline(run, "value"), parameter.size() > MAX_LABELLED);
    for element in sample((0..parameter.size()).collect(), MAX_DRAWN) {
        let points = gene_series(run, |snapshot| snapshot.values[first + element]);
        if is_crowded {
            let stages = parameter
                .axes
                .last()
                .map(|axis| axis.size())
                .filter(|&size| size == 2)
                .unwrap_or(1);
            let key = parameter.key(element).to_string();
            let stage = key.rsplit(' ').next().filter(|_| stages > 1 && element < stages);
            plot.add_in(element % stages, stage.unwrap_or_default(), Style::Faint, points);
        } else {
            plot.add(
                parameter.key(element).to_string()[parameter.name.len()..].trim(),
                Style::Line,
                points,
            );
        }
    }
    let caption = match parameter.kind {
        Kind::Choice(names) => format!("The mean choice, counting from 0: {}.", names.join(", ")),
        _ if parameter.size() > MAX_DRAWN => format!("A line for each of {MAX_DRAWN} of its {} values, shaded by its spread.", parameter.size()),
        _ if is_crowded => format!("A line for each of its {} values, shaded by its spread. They fan out as the table takes shape.", parameter.size()),
        _ => "The mean, within one standard deviation. A narrowing band means that the population is converging.".into(),
    };
    plot.figure(parameter.name, &caption)
}

pub(crate) fn gene_series(
    run: &RunHistory,
    value: impl Fn(&Snapshot) -> MeanDeviation,
) -> Vec<Point> {
    let point = |snapshot: &Snapshot| {
        let MeanDeviation { mean, deviation } = value(snapshot);
        Point::at(snapshot.games as f64, mean).within(mean - deviation, mean + deviation)
    };
    run.snapshots.iter().map(point).collect()
}
