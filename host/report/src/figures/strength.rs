//! Plots of a run's strength against fixed opponents.

use broodmate_rating::{Wdl, Z_95};
use maud::{Markup, html};

use super::timeline;
use crate::history::{Measurement, RunHistory, Scale};
use crate::plot::{Plot, Point, Style};

const MAX_POINTS: usize = 16;
/// The fewest game pairs to pool into one point.
const MIN_PAIRS: usize = 6;
const MAX_TRIAL_POINTS: usize = 100;

pub(crate) const BY_TIME: &str = "The same results against CPU time, summed over all threads.";

pub(crate) fn caption(scale: Scale) -> String {
    let (opponent, note) = match scale {
        Scale::Ladder => ("the levels nearest to its strength, on their scale of ratings", ""),
        Scale::Greedy => (
            "greedy, which only counts material",
            " After a perfect score the point is only a bound, and an arrow marks the open end.",
        ),
    };
    format!(
        "The champion at 200 nodes a move, against {opponent}. Each point pools a stretch of the run, and its bar is a 95% interval.{note}"
    )
}

pub(crate) fn figures(run: &RunHistory) -> Markup {
    let scale = Scale::of(&[run]);
    let mut by_games = timeline(run, scale.label()).with_zero();
    by_games.add("", Style::ErrorBars, estimates(run, scale, |result| result.games as f64));
    let mut by_time = Plot::new("CPU seconds", scale.label()).with_zero();
    by_time.add("", Style::ErrorBars, estimates(run, scale, |result| result.seconds));
    let mut trials = timeline(run, "% of the points").with_zero();
    for (player, results) in &run.trials {
        trials.add(
            player,
            Style::Line,
            results.chunks(results.len().div_ceil(MAX_TRIAL_POINTS)).map(score),
        );
    }
    let markers =
        if run.changes.is_empty() { "" } else { " A vertical line marks a change of setting." };
    html! {
        (by_games.figure("Strength over games", &format!("{}{markers}", caption(scale))))
        (by_time.figure("Strength over CPU time", BY_TIME))
        (trials.figure("Reference players", "What each fixed player scores against the run's generations, \
    in a 95% band. Its line falls as the run overtakes it."))
    }
}

pub(crate) fn estimates(
    run: &RunHistory,
    scale: Scale,
    x: fn(&Measurement) -> f64,
) -> impl Iterator<Item = Point> {
    let own = Vec::from_iter(run.measurements.iter().filter(|own| scale.includes(own)));
    let count = (own.len() / MIN_PAIRS).clamp(1, MAX_POINTS);
    (0..count).filter_map(move |index| {
        let bin = &own[index * own.len() / count..(index + 1) * own.len() / count];
        let elo = scale.estimate(bin.iter().copied())?;
        let middle = bin.iter().copied().map(x).sum::<f64>() / bin.len() as f64;
        let shown = [elo.value, elo.low, elo.high].into_iter().find(|y| y.is_finite())?;
        Some(Point::at(middle, shown).within(elo.low, elo.high))
    })
}

/// The mean score with its Wilson interval, which is slightly too wide when there are draws.
fn score(trials: &[(u64, Wdl)]) -> Point {
    let mut tally = Wdl::default();
    trials.iter().for_each(|&(_, trial)| tally += trial);
    let games = tally.games() as f64;
    let (share, spread) = (tally.points() / games, Z_95 * Z_95 / games);
    let radius = (spread * share * (1.0 - share) + spread * spread / 4.0).sqrt();
    let end =
        |sign: f64| 100.0 * ((share + spread / 2.0 + sign * radius) / (1.0 + spread)).max(0.0);
    Point::at(trials[trials.len() / 2].0 as f64, 100.0 * share).within(end(-1.0), end(1.0))
}
