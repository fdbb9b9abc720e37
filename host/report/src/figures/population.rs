//! How the members of a population differ.

use broodmate_model::Individual;
use maud::{Markup, html};

use super::{lineage, timeline};
use crate::census::{Census, sample};
use crate::history::RunHistory;
use crate::numbers::short;
use crate::plot::{Mark, Plot, Point};

/// Fewer than this are a line of descent, and no population.
const LEAST_MEMBERS: usize = 3;
const MOST_MAPPED: usize = 400;

pub const DIVERSITY: &str = "The standard deviation of a value among the players, averaged over the genome. \
Near zero, selection has nothing left to choose between.";

pub fn figures(run: &RunHistory) -> Markup {
    let mut plot = timeline(run, "mutation steps").with_zero();
    plot.add("", Mark::Line, diversity(run));
    html! { (plot.figure("Diversity", DIVERSITY)) (map(run)) (lineage::figure(run)) (pools(run)) }
}

pub fn diversity(run: &RunHistory) -> impl Iterator<Item = Point> {
    let censuses = run.censuses.iter().filter(|_| run.pools.concat().len() >= LEAST_MEMBERS);
    censuses.map(|census| Point::at(census.games as f64, census.diversity))
}

/// The living by their behaviour, in the colour of their niche or else of their pool.
fn map(run: &RunHistory) -> Markup {
    let pools = run.pools.iter().enumerate();
    let living = pools.flat_map(|(pool, members)| members.iter().map(move |member| (pool, member)));
    let living = sample(living.collect(), MOST_MAPPED);
    if living.len() < LEAST_MEMBERS {
        return html! {};
    }
    let behaviour =
        |member: &Individual| Vec::from_iter(member.behaviour().into_iter().map(f64::from));
    let leaders: Vec<_> = run.leaders.iter().map(behaviour).collect();
    let mut rows: Vec<_> = living.iter().map(|&(_, member)| behaviour(member)).collect();
    let group = |(&(pool, _), row): (&(usize, _), &Vec<f64>)| {
        let distance = |leader: usize| {
            leaders[leader].iter().zip(row).map(|(a, b)| (a - b).powi(2)).sum::<f64>()
        };
        (0..leaders.len()).min_by(|&a, &b| distance(a).total_cmp(&distance(b))).unwrap_or(pool)
    };
    let groups: Vec<usize> = living.iter().zip(&rows).map(group).collect();
    rows.push(behaviour(&run.champion));
    let places = flatten(rows);

    let mut plot = Plot::new("greatest difference in scores", "next greatest");
    let (kind, count) =
        if leaders.is_empty() { ("pool", run.pools.len()) } else { ("niche", leaders.len()) };
    for group in 0..count {
        let members = groups.iter().zip(&places).filter(|&(&own, _)| own == group);
        let label = run
            .leaders
            .get(group)
            .map_or(format!("pool {group}"), |own| format!("niche of {}", own.id));
        plot.add(label, Mark::Dots(8), members.map(|(_, &[x, y])| Point::at(x, y)));
    }
    plot.add("champion", Mark::Dots(13), places.last().map(|&[x, y]| Point::at(x, y)));
    let reading = format!(
        "Each dot is a living player, coloured by its {kind}. Those that lie close together \
give the same 32 positions much the same scores."
    );
    plot.figure(if leaders.is_empty() { "The living" } else { "Niches" }, &reading)
}

/// Each row's place along the first two principal components, found by power iteration.
fn flatten(mut rows: Vec<Vec<f64>>) -> Vec<[f64; 2]> {
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let (count, width) = (rows.len() as f64, rows[0].len());
    for column in 0..width {
        let mean = rows.iter().map(|row| row[column]).sum::<f64>() / count;
        rows.iter_mut().for_each(|row| row[column] -= mean);
    }
    let mut places = vec![[0.0; 2]; rows.len()];
    for component in 0..2 {
        let longest = rows.iter().max_by(|a, b| dot(a, a).total_cmp(&dot(b, b)));
        let mut axis = longest.cloned().unwrap_or_default();
        for _ in 0..40 {
            let along: Vec<f64> = rows.iter().map(|row| dot(row, &axis)).collect();
            axis = (0..width)
                .map(|column| rows.iter().zip(&along).map(|(row, far)| row[column] * far).sum())
                .collect();
            let length = dot(&axis, &axis).sqrt().max(f64::MIN_POSITIVE);
            axis.iter_mut().for_each(|part| *part /= length);
        }
        for (row, place) in rows.iter_mut().zip(&mut places) {
            place[component] = dot(row, &axis);
            row.iter_mut().zip(&axis).for_each(|(value, part)| *value -= place[component] * part);
        }
    }
    places
}

fn pools(run: &RunHistory) -> Markup {
    html! {
        @if run.pools.len() > 1 {
            figure {
                h3 { "Pools" }
                div.scroll { table {
                    tr { th { "Pool" } th { "Size" } th { "Oldest" } th { "Diversity" }
                        @for (label, _) in run.champion.summary() { th { (label) } } }
                    @for (pool, members) in run.pools.iter().enumerate() {
                        @if let Some(census) = Census::of(members, 0) {
                            tr {
                                td { (pool) } td { (members.len()) }
                                td { (members.iter().map(|member| member.id).min().unwrap_or_default()) }
                                td { (short((100.0 * census.diversity).round() / 100.0)) }
                                @for value in census.summary { td { (value.mean.round() as i64) } }
                            }
                        }
                    }
                } }
                figcaption { "Each pool as it stands, with its mean values. Pools that differ have gone their own ways." }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn points_of_a_plane_keep_their_distances() {
        let plane = [[0.0, 0.0], [10.0, 0.0], [0.0, 3.0], [7.0, 1.0]];
        let places = super::flatten(plane.map(|[x, y]| vec![0.6 * x, 5.0, y, 0.8 * x]).into());
        let distance = |a: [f64; 2], b: [f64; 2]| (a[0] - b[0]).hypot(a[1] - b[1]);
        for (a, b) in [(0, 1), (0, 2), (1, 2), (2, 3)] {
            assert!((distance(places[a], places[b]) - distance(plane[a], plane[b])).abs() < 1e-6);
        }
    }
}
