//! How well a run plays, against players that do not change.

use broodmate_rating::{Pentanomial, Wdl, Z_95};
use maud::{Markup, html};

use super::timeline;
use crate::history::{Gauge, RunHistory};
use crate::plot::{Mark, Plot, Point};

const MOST_POINTS: usize = 16;
/// Fewer pairs than this say next to nothing.
const LEAST_PAIRS: usize = 6;
const MOST_TRIALS: usize = 100;

pub const BY_GAMES: &str = "The champion against greedy, which only counts material, at 200 nodes a move. \
Each point pools a stretch of the run, and its bar is a 95% interval. After a perfect score the point is only a bound, and an arrow marks the open end.";
pub const BY_TIME: &str = "The same results against the time of all the threads together: the sooner it rises, the cheaper the strength.";

pub fn figures(run: &RunHistory) -> Markup {
    let mut by_games = timeline(run, "Elo over greedy").with_zero();
    by_games.add("", Mark::Estimates, estimates(run, |gauge| gauge.games as f64));
    let mut by_time = Plot::new("CPU seconds", "Elo over greedy").with_zero();
    by_time.add("", Mark::Estimates, estimates(run, |gauge| gauge.seconds));
    let mut trials = timeline(run, "% of the points").with_zero();
    for (player, results) in &run.trials {
        trials.add(
            player,
            Mark::Line,
            results.chunks(results.len().div_ceil(MOST_TRIALS)).map(score),
        );
    }
    let rules =
        if run.changes.is_empty() { "" } else { " An upright line marks a change of setting." };
    html! {
        (by_games.figure("Strength over games", &format!("{BY_GAMES}{rules}")))
        (by_time.figure("Strength over CPU time", BY_TIME))
        (trials.figure("Reference players", "What each fixed player scores against the run's generations, \
    in a 95% band. Its line falls as the run overtakes it."))
    }
}

pub fn estimates(run: &RunHistory, x: fn(&Gauge) -> f64) -> impl Iterator<Item = Point> {
    let (gauges, count) = (&run.gauges, (run.gauges.len() / LEAST_PAIRS).clamp(1, MOST_POINTS));
    (0..count).filter_map(move |place| {
        let stretch = &gauges[place * gauges.len() / count..(place + 1) * gauges.len() / count];
        let elo = stretch.iter().map(|gauge| gauge.half_points).collect::<Pentanomial>().elo()?;
        let middle = stretch.iter().map(x).sum::<f64>() / stretch.len() as f64;
        let shown = [elo.value, elo.low, elo.high].into_iter().find(|y| y.is_finite())?;
        Some(Point::at(middle, shown).within(elo.low, elo.high))
    })
}

/// With Wilson's interval, which draws make a little too wide.
fn score(trials: &[(u64, Wdl)]) -> Point {
    let mut tally = Wdl::default();
    trials.iter().for_each(|&(_, own)| tally += own);
    let games = tally.games() as f64;
    let (share, spread) = (tally.points() / games, Z_95 * Z_95 / games);
    let radius = (spread * share * (1.0 - share) + spread * spread / 4.0).sqrt();
    let end =
        |sign: f64| 100.0 * ((share + spread / 2.0 + sign * radius) / (1.0 + spread)).max(0.0);
    Point::at(trials[trials.len() / 2].0 as f64, 100.0 * share).within(end(-1.0), end(1.0))
}
