//! What happened in a run's games.

use std::f64::consts::TAU;

use maud::{Markup, html};

use super::timeline;
use crate::epochs::{Epoch, Event};
use crate::history::RunHistory;
use crate::plot::{Mark, Plot, Point};

const MOST_OPENINGS: usize = 6;
const COLUMNS: usize = 40;

pub fn figures(run: &RunHistory) -> Markup {
    let (epochs, whole) = (run.epochs.each(), run.epochs.whole());
    let rates = |y: &str, events: &[Event]| {
        let mut plot = timeline(run, y).with_zero();
        for &event in events {
            let label = format!("{} {:.1}", run.epochs.name(event), whole.per_hundred(event));
            let unit = if y.starts_with('%') { "%" } else { "" };
            plot.add(label + unit, Mark::Line, along(&epochs, |epoch| epoch.per_hundred(event)));
        }
        plot
    };
    let kind = |is_wanted: &dyn Fn(&Event) -> bool| {
        Vec::from_iter(whole.events().into_iter().filter(is_wanted))
    };
    let openings = |wanted: bool, title: &str| {
        let mut moves =
            kind(&|event| matches!(event, Event::Opening { reply, .. } if *reply == wanted));
        moves.truncate(MOST_OPENINGS);
        let which = match (run.epochs.random_plies, wanted) {
            (_, true) => "answers to those moves".into(),
            (0, _) => "first moves".into(),
            (plies, _) => format!("first moves that a player chose, after {plies} random plies"),
        };
        let reading = format!(
            "The commonest {which}. One line far above the rest is a habit that has taken over."
        );
        rates("% of games", &moves).figure(title, &reading)
    };
    let mut length = timeline(run, "mean plies").with_zero();
    length.add("", Mark::Line, along(&epochs, Epoch::mean_plies));
    html! {
        (rates("% of games", &[Event::Win(0), Event::Win(1), Event::Draw]).figure("Results",
    "Who wins, in each stretch of the run; the legend has the whole run's shares. Draws give selection nothing to work on."))
        (rates("% of games", &kind(&|event| matches!(event, Event::Ending(_)))).figure("How games end",
    "The share of each ending. Players that learn to finish a game, and to keep time, show here first."))
        (rates("in 100 games", &kind(&|event| matches!(event, Event::Promotion(_)))).figure("Promotions",
    "What pawns become. Players that know the pieces' worth nearly always take a queen."))
        (openings(false, "Openings"))
        @if run.epochs.random_plies == 0 { (openings(true, "Replies")) }
        (length.figure("Game length", "The mean length of a game in each stretch of the run. A ply is one side's move."))
        (lengths(run))
    }
}

pub fn along(epochs: &[Epoch], y: impl Fn(&Epoch) -> f64) -> Vec<Point> {
    epochs.iter().map(|epoch| Point::at(epoch.middle(), y(epoch))).collect()
}

fn lengths(run: &RunHistory) -> Markup {
    let Some([mean, deviation]) = run.epochs.log_normal() else { return html! {} };
    let (lengths, games) = (&run.epochs.lengths, run.games());
    // The longest game in each five hundred is left out, so as not to squeeze the rest.
    let mut longer = 0;
    let last = lengths.iter().rev().find(|&(_, count)| {
        longer += count;
        longer > games / 500
    });
    // An even width, since one side gives mate on odd plies and the other on even.
    let width = (last.map_or(0, |(&plies, _)| plies) / COLUMNS + 1).next_multiple_of(2);
    let column = |place: usize| {
        let count: u64 =
            lengths.range(place * width..(place + 1) * width).map(|(_, count)| count).sum();
        Point::at((place as f64 + 0.5) * width as f64 - 0.5, 100.0 * count as f64 / games as f64)
    };
    let fitted = |place: usize| {
        let plies = (place * width) as f64 / 4.0;
        let score = (plies.ln() - mean) / deviation;
        let density = (-score * score / 2.0).exp() / (plies * deviation * TAU.sqrt());
        Point::at(plies, 100.0 * density * width as f64)
    };
    let mut plot = Plot::new("plies", "% of games").with_zero();
    plot.add("games", Mark::Columns(width as f64), (0..COLUMNS).map(column));
    let label = format!("log-normal: median {:.0}, σ {deviation:.2}", mean.exp());
    plot.add(label, Mark::Line, (1..=4 * COLUMNS).map(fitted));
    plot.figure(
        "Lengths of all games",
        "How many games had each length, under the log-normal curve that fits them best. \
A spike is a rule that ends games at a fixed count.",
    )
}
