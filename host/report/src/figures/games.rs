//! Plots of results, endings, promotions, openings and game lengths.

use std::f64::consts::TAU;

use maud::{Markup, html};

use super::timeline;
use crate::game_stats::{Bin, Event};
use crate::history::RunHistory;
use crate::plot::{Plot, Point, Style};

const MAX_OPENINGS: usize = 6;
const COLUMNS: usize = 40;

pub(crate) fn figures(run: &RunHistory) -> Markup {
    let (bins, whole) = (run.game_stats.bins(), run.game_stats.whole());
    let rates = |y: &str, events: &[Event]| {
        let mut plot = timeline(run, y).with_zero();
        for &event in events {
            let label =
                format!("{} {:.1}", run.game_stats.name(event), whole.per_hundred_games(event));
            let unit = if y.starts_with('%') { "%" } else { "" };
            plot.add(
                label + unit,
                Style::Line,
                bin_series(&bins, |bin| bin.per_hundred_games(event)),
            );
        }
        plot
    };
    let kind = |is_wanted: &dyn Fn(&Event) -> bool| {
        Vec::from_iter(whole.events().into_iter().filter(is_wanted))
    };
    let openings = |wanted: bool, title: &str| {
        let mut moves =
            kind(&|event| matches!(event, Event::Opening { reply, .. } if *reply == wanted));
        moves.truncate(MAX_OPENINGS);
        let plies = Vec::from_iter(run.game_stats.random_plies.values().map(usize::to_string));
        let which = match &*plies.join(", then ") {
            "0" if wanted => "replies to those moves".into(),
            _ if wanted => "replies to those moves, in games with no random plies".into(),
            "0" => "first moves".into(),
            plies => format!("first moves that a player chose, after {plies} random plies"),
        };
        let caption = format!(
            "The commonest {which}. One line far above the rest means that the players have converged on that move."
        );
        rates("% of games", &moves).figure(title, &caption)
    };
    let mut length = timeline(run, "mean plies").with_zero();
    length.add("", Style::Line, bin_series(&bins, Bin::mean_plies));
    html! {
        (rates("% of games", &[Event::Win(0), Event::Win(1), Event::Draw]).figure("Results",
    "Wins and draws along the run. The legend has the shares for the whole run. Draws carry no signal for selection."))
        (rates("% of games", &kind(&|event| matches!(event, Event::Ending(_)))).figure("How games end",
    "The share of each ending. Players that learn to finish a game, and to keep time, show here first."))
        (rates("in 100 games", &kind(&|event| matches!(event, Event::Promotion(_)))).figure("Promotions",
    "The pieces that pawns promote to. Players with good piece values nearly always choose a queen."))
        (openings(false, "Openings"))
        @if run.game_stats.random_plies.values().any(|&plies| plies == 0) { (openings(true, "Replies")) }
        (length.figure("Game length", "The mean length of a game along the run. A ply is one side's move."))
        (lengths(run))
    }
}

pub(crate) fn bin_series(bins: &[Bin], y: impl Fn(&Bin) -> f64) -> Vec<Point> {
    bins.iter().map(|bin| Point::at(bin.middle(), y(bin))).collect()
}

fn lengths(run: &RunHistory) -> Markup {
    let Some([mean, deviation]) = run.game_stats.log_normal() else { return html! {} };
    let (lengths, games) = (&run.game_stats.lengths, run.game_stats.lengths.values().sum::<u64>());
    // The longest 0.2% of games are left out, so that they do not stretch the axis.
    let mut longer = 0;
    let last = lengths.iter().rev().find(|&(_, count)| {
        longer += count;
        longer > games / 500
    });
    // An even width, since one side gives mate on odd plies and the other on even.
    let width = (last.map_or(0, |(&plies, _)| plies) / COLUMNS + 1).next_multiple_of(2);
    let column = |index: usize| {
        let count: u64 =
            lengths.range(index * width..(index + 1) * width).map(|(_, count)| count).sum();
        Point::at((index as f64 + 0.5) * width as f64 - 0.5, 100.0 * count as f64 / games as f64)
    };
    let fitted = |index: usize| {
        let plies = (index * width) as f64 / 4.0;
        let score = (plies.ln() - mean) / deviation;
        let density = (-score * score / 2.0).exp() / (plies * deviation * TAU.sqrt());
        Point::at(plies, 100.0 * density * width as f64)
    };
    let mut plot = Plot::new("plies", "% of games").with_zero();
    plot.add("games", Style::Columns(width as f64), (0..COLUMNS).map(column));
    let label = format!("log-normal: median {:.0}, σ {deviation:.2}", mean.exp());
    plot.add(label, Style::Line, (1..=4 * COLUMNS).map(fitted));
    plot.figure(
        "Lengths of games",
        "How many games had each length, under the log-normal curve that fits them best. \
A spike is a rule that ends games at a fixed count.",
    )
}
