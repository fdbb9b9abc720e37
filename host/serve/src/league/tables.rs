//! A league's standings, and its cross-table.

use std::collections::HashMap;

use broodmate_rating::Row;
use broodmate_report::{grouped, tiles};
use broodmate_tournament::{ContinuousLeague, Tables};
use maud::{Markup, html};

use super::league_page;
use crate::http::Response;

pub(crate) fn standings(league: &ContinuousLeague) -> Markup {
    let (Tables { ratings, faults, .. }, names) = (league.tables(), league.names());
    let rows = &ratings.players;
    let waiting = names.iter().filter(|&name| rows.iter().all(|row| row.name != *name));
    // Eigenranks compare only between players with much the same opponents.
    let most_games = rows.iter().map(|row| row.games).max().unwrap_or(0);
    let has_caught_up = |row: &&Row| 10 * row.games >= 9 * most_games;
    let rank = |own: &Row| {
        1 + rows.iter().filter(has_caught_up).filter(|row| row.eigenrank > own.eigenrank).count()
    };
    let headlines = [
        ("Players", names.len().to_string()),
        ("Games", grouped(ratings.games)),
        ("Games an hour", grouped((3600.0 * league.speed()) as u64)),
    ];
    html! {
        (tiles(&headlines))
        div.card.scroll { table {
            tr {
                th { "#" } th.text { "Player" }
                th { button.sort data-sort="elo" { "Elo diff" } } th { "95% +" } th { "95% −" }
                th { button.sort data-sort="eigenrank" { "Eigenrank" } }
                th { "Games" } th { "Won" } th { "Drawn" } th { "Lost" } th { "Score" } th { "Out of time" } th {}
            }
            @for (number, row) in (1..).zip(rows) {
                @let ranked = Some(row).filter(has_caught_up);
                tr data-elo=(number) data-eigenrank=[ranked.map(rank)] {
                    td { (number) }
                    td.text { a href={ "/league/games?player=" (row.player) } { bdi { (row.name) } } }
                    td { b { (format!("{:+}", row.elo.round() as i64)) } }
                    @for bar in row.error_bars() { td { small { (bar) } } }
                    td { @if ranked.is_some() { (format!("{:.3}", row.eigenrank)) } @else { small { "catching up" } } }
                    td { (grouped(row.games)) } td { (grouped(row.wins)) } td { (grouped(row.draws)) } td { (grouped(row.losses)) }
                    td { (format!("{:.1}%", 100.0 * row.score)) }
                    td { (faults.iter().find(|entry| entry.name == row.name).map_or(0, |entry| entry.time_losses)) }
                    td { a href={ "/viewer?second=league:" (row.player) } { "Play" } }
                }
            }
            @for name in waiting {
                tr { td {} td.text { bdi { (name) } } td.text colspan="11" { small { "waiting for its first games" } } }
            }
        } }
        p.note {
            @if names.len() < 2 { "Games begin as soon as there are two players. " }
            "Elo is the difference from the average player, fitted to all the results. Eigenrank also counts a win's margin, and values points taken from strong players. "
            "Press either heading to rank by it."
        }
    }
}

pub(crate) fn cross_table(league: &ContinuousLeague) -> Response {
    let Tables { ratings, meetings, .. } = league.tables();
    let mut scores = HashMap::new();
    for meeting in &meetings {
        let (games, [a, b]) = (meeting.wins + meeting.draws + meeting.losses, &meeting.players);
        let share = (meeting.wins as f64 + meeting.draws as f64 / 2.0) / games as f64;
        scores.extend([([a, b], (share, games)), ([b, a], (1.0 - share, games))]);
    }
    let content = html! {
        div.card.scroll { table.cross {
            tr { th {} @for (number, row) in (1..).zip(&ratings.players) { th title=(row.name) { (number) } } }
            @for (number, row) in (1..).zip(&ratings.players) {
                tr {
                    th.text { small { (number) } " " bdi { (row.name) } }
                    @for other in &ratings.players {
                        @if let Some(&(share, games)) = scores.get(&[&row.name, &other.name]) {
                            td.better[share > 0.5] style=(format!("--lead:{:.0}%", 140.0 * (share - 0.5).abs())) {
                                a href={ "/league/games?player=" (row.player) "&opponent=" (other.player) } title={ (games) " games" } {
                                    ((100.0 * share).round())
                                }
                            }
                        } @else { td {} }
                    }
                }
            }
        } }
        p.note { "The percentage of the points that each row's player took from each column's. Press one to see those games." }
    };
    league_page(league, "/league/cross-table", content)
}
