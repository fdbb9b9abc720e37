//! Plots of a run's strength against fixed opponents.

use broodmate_rating::{Pentanomial, Wdl, Z_95};
use maud::{Markup, html};

use super::timeline;
use crate::history::{GreedyResult, RunHistory};
use crate::plot::{Plot, Point, Style};

const MAX_POINTS: usize = 16;
/// The fewest game pairs to pool into one point.
const MIN_PAIRS: usize = 6;
const MAX_TRIAL_POINTS: usize = 100;

pub(crate) const BY_GAMES: &str = "The champion against greedy, which only counts material, at 200 nodes a move. \
Each point pools a stretch of the run, and its bar is a 95% interval. After a perfect score the point is only a bound, and an arrow marks the open end.";
pub(crate) const BY_TIME: &str = "The same results against CPU time, summed over all threads.";

pub(crate) fn figures(run: &RunHistory) -> Markup {
    let mut by_games = timeline(run, "Elo over greedy").with_zero();
    by_games.add("", Style::ErrorBars, estimates(run, |result| result.games as f64));
    let mut by_time = Plot::new("CPU seconds", "Elo over greedy").with_zero();
    by_time.add("", Style::ErrorBars, estimates(run, |result| result.seconds));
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
        (by_games.figure("Strength over games", &format!("{BY_GAMES}{markers}")))
        (by_time.figure("Strength over CPU time", BY_TIME))
        (trials.figure("Reference players", "What each fixed player scores against the run's generations, \
    in a 95% band. Its line falls as the run overtakes it."))
    }
}

pub(crate) fn estimates(
    run: &RunHistory,
    x: fn(&GreedyResult) -> f64,
) -> impl Iterator<Item = Point> {
    let (greedy_results, count) =
        (&run.greedy_results, (run.greedy_results.len() / MIN_PAIRS).clamp(1, MAX_POINTS));
    (0..count).filter_map(move |index| {
        let bin = &greedy_results
            [index * greedy_results.len() / count..(index + 1) * greedy_results.len() / count];
        let elo = bin.iter().map(|result| result.half_points).collect::<Pentanomial>().elo()?;
        let middle = bin.iter().map(x).sum::<f64>() / bin.len() as f64;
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
