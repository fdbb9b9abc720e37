//! Plots of a population: its diversity, a PCA map and a table of its pools.

use broodmate_model::Individual;
use maud::{Markup, html};

use super::{lineage, timeline};
use crate::history::RunHistory;
use crate::numbers::short;
use crate::plot::{Plot, Point, Style};
use crate::snapshots::{Snapshot, sample};

/// With fewer members than this, the population plots are left out.
const MIN_MEMBERS: usize = 3;
const MAX_MAPPED: usize = 400;

pub(crate) const DIVERSITY: &str = "The standard deviation of a value among the players, averaged over the genome. \
Near zero, selection has nothing left to choose between.";

pub(crate) fn figures(run: &RunHistory) -> Markup {
    let mut plot = timeline(run, "mutation steps").with_zero();
    plot.add("", Style::Line, diversity(run));
    html! { (plot.figure("Diversity", DIVERSITY)) (pca_map(run)) (lineage::figure(run)) (pools(run)) }
}

pub(crate) fn diversity(run: &RunHistory) -> impl Iterator<Item = Point> {
    let snapshots = run.snapshots.iter().filter(|_| run.pools.concat().len() >= MIN_MEMBERS);
    snapshots.map(|snapshot| Point::at(snapshot.games as f64, snapshot.diversity))
}

/// A PCA map of the members' evaluations of fixed positions, coloured by niche, or else by pool.
fn pca_map(run: &RunHistory) -> Markup {
    let pools = run.pools.iter().enumerate();
    let living = pools.flat_map(|(pool, members)| members.iter().map(move |member| (pool, member)));
    let living = sample(living.collect(), MAX_MAPPED);
    if living.len() < MIN_MEMBERS {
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
    let projected = project_pca(rows);

    let mut plot = Plot::new("first principal component", "second principal component");
    let (kind, count) =
        if leaders.is_empty() { ("pool", run.pools.len()) } else { ("niche", leaders.len()) };
    for group in 0..count {
        let members =
            groups.iter().zip(&projected).filter(|&(&member_group, _)| member_group == group);
        let label = run
            .leaders
            .get(group)
            .map_or(format!("pool {group}"), |leader| format!("niche of {}", leader.id));
        plot.add(label, Style::Dots(8), members.map(|(_, &[x, y])| Point::at(x, y)));
    }
    plot.add("champion", Style::Dots(13), projected.last().map(|&[x, y]| Point::at(x, y)));
    let caption = format!(
        "Each dot is a current member, coloured by its {kind}. Members that lie close together \
give the same 32 positions much the same scores."
    );
    plot.figure(if leaders.is_empty() { "Map of the population" } else { "Niches" }, &caption)
}

/// Projects each row onto the first two principal components, found by power iteration.
fn project_pca(mut rows: Vec<Vec<f64>>) -> Vec<[f64; 2]> {
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let (count, width) = (rows.len() as f64, rows[0].len());
    for column in 0..width {
        let mean = rows.iter().map(|row| row[column]).sum::<f64>() / count;
        rows.iter_mut().for_each(|row| row[column] -= mean);
    }
    let mut projected = vec![[0.0; 2]; rows.len()];
    for component in 0..2 {
        let longest = rows.iter().max_by(|a, b| dot(a, a).total_cmp(&dot(b, b)));
        let mut axis = longest.cloned().unwrap_or_default();
        for _ in 0..40 {
            let weights: Vec<f64> = rows.iter().map(|row| dot(row, &axis)).collect();
            axis = (0..width)
                .map(|column| {
                    rows.iter().zip(&weights).map(|(row, weight)| row[column] * weight).sum()
                })
                .collect();
            let length = dot(&axis, &axis).sqrt().max(f64::MIN_POSITIVE);
            axis.iter_mut().for_each(|part| *part /= length);
        }
        for (row, point) in rows.iter_mut().zip(&mut projected) {
            point[component] = dot(row, &axis);
            row.iter_mut().zip(&axis).for_each(|(value, part)| *value -= point[component] * part);
        }
    }
    projected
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
                        @if let Some(snapshot) = Snapshot::of(members, 0) {
                            tr {
                                td { (pool) } td { (members.len()) }
                                td { (members.iter().map(|member| member.id).min().unwrap_or_default()) }
                                td { (short((100.0 * snapshot.diversity).round() / 100.0)) }
                                @for value in snapshot.summary { td { (value.mean.round() as i64) } }
                            }
                        }
                    }
                } }
                figcaption { "The current pools, with their mean values. Differences show how far they have diverged." }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn points_of_a_plane_keep_their_distances() {
        let plane = [[0.0, 0.0], [10.0, 0.0], [0.0, 3.0], [7.0, 1.0]];
        let projected =
            super::project_pca(plane.map(|[x, y]| vec![0.6 * x, 5.0, y, 0.8 * x]).into());
        let distance = |a: [f64; 2], b: [f64; 2]| (a[0] - b[0]).hypot(a[1] - b[1]);
        for (a, b) in [(0, 1), (0, 2), (1, 2), (2, 3)] {
            assert!(
                (distance(projected[a], projected[b]) - distance(plane[a], plane[b])).abs() < 1e-6
            );
        }
    }
}
