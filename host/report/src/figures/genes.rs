//! Every value of the genome, along the run.

use std::ops::Range;

use broodmate_core::game::chess::Chess;
use broodmate_core::genome::{Kind, Parameter};
use maud::{Markup, html};

use super::timeline;
use crate::census::{Census, SAMPLE, Spread, sample};
use crate::history::RunHistory;
use crate::plot::{Mark, Point};

/// A table with more values than this has no legend.
const MOST_NAMED: usize = 10;
/// And one with more than this is sampled.
const MOST_DRAWN: usize = 128;

/// The few numbers that say most about a genome.
pub fn summary(run: &RunHistory) -> Markup {
    let mut plot = timeline(run, "value").with_zero();
    for (place, (label, value)) in run.champion.summary().into_iter().enumerate() {
        let points = course(run, |census| census.summary[place]);
        plot.add(format!("{label} {}", value.round() as i64), Mark::Line, points);
    }
    let title = if run.species.game().is::<Chess>() { "Piece values" } else { "Main weights" };
    plot.figure(
        title,
        "What the population thinks each is worth, within one standard deviation. \
The legend has the champion's values; only their ratios matter.",
    )
}

pub fn section(run: &RunHistory, wanted: &dyn Fn(usize) -> bool) -> Markup {
    html! {
        @if run.censuses.iter().next().is_some() {
            h2 { "Genes" }
            p.note {
                "Genes are sampled at " (run.censuses.iter().count()) " moments of the run"
                @if run.steps > 0 { ", each time in up to " (SAMPLE) " of those who played" }
                ". The plots of games count every game."
            }
            @for (number, (gene, Range { start, .. })) in run.species.blueprint().layout().enumerate() {
                details data-gene=(number) {
                    summary { (gene.name) small { (gene.size()) @if gene.size() == 1 { " value" } @else { " values" } } }
                    div.figures {
                        @for (parameter, place) in gene.layout().filter(|_| wanted(number)) {
                            (figure(run, parameter, start + place.start))
                        }
                    }
                }
            }
        }
    }
}

fn figure(run: &RunHistory, parameter: &Parameter, first: usize) -> Markup {
    let (mut plot, is_crowded) = (timeline(run, "value"), parameter.size() > MOST_NAMED);
    for element in sample((0..parameter.size()).collect(), MOST_DRAWN) {
        let points = course(run, |census| census.values[first + element]);
        if is_crowded {
            let stages = parameter
                .axes
                .last()
                .map(|axis| axis.size())
                .filter(|&size| size == 2)
                .unwrap_or(1);
            let key = parameter.key(element).to_string();
            let stage = key.rsplit(' ').next().filter(|_| stages > 1 && element < stages);
            plot.add_in(element % stages, stage.unwrap_or_default(), Mark::Thread, points);
        } else {
            plot.add(
                parameter.key(element).to_string()[parameter.name.len()..].trim(),
                Mark::Line,
                points,
            );
        }
    }
    let reading = match parameter.kind {
        Kind::Choice(names) => format!("The mean choice, counting from 0: {}.", names.join(", ")),
        _ if parameter.size() > MOST_DRAWN => format!("A line for each of {MOST_DRAWN} of its {} values, shaded by its spread.", parameter.size()),
_ if is_crowded => format!("A line for each of its {} values, shaded by its spread. They fan out as the table takes shape.", parameter.size()),
        _ => "The mean, within one standard deviation. A band that narrows has been settled by selection.".into(),
    };
    plot.figure(parameter.name, &reading)
}

pub fn course(run: &RunHistory, value: impl Fn(&Census) -> Spread) -> Vec<Point> {
    let point = |census: &Census| {
        let Spread { mean, deviation } = value(census);
        Point::at(census.games as f64, mean).within(mean - deviation, mean + deviation)
    };
    run.censuses.iter().map(point).collect()
}
