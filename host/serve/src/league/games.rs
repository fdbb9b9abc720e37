//! The list of a league's games, newest first.

use broodmate_formats::pgn::GameResult;
use broodmate_report::grouped;
use broodmate_store::{LeagueStore, PlayerId};
use broodmate_tournament::ContinuousLeague;
use maud::html;

use super::league_page;
use crate::http::{HttpResult, Request};

const GAMES_PER_PAGE: usize = 50;

pub(crate) fn games(league: &ContinuousLeague, request: &Request) -> HttpResult {
    let names = league.names();
    let [player, opponent] = ["player", "opponent"]
        .map(|key| request.query_values(key).find(|&id: &usize| id < names.len()));
    let selected: Vec<usize> = player.into_iter().chain(opponent).collect();
    let before = request.query_values("before").next().unwrap_or(u32::MAX);
    let ids: Vec<_> = selected.iter().map(|&id| PlayerId(id as u64)).collect();
    let games =
        LeagueStore::read(&league.folder)?.latest_games(&ids, before.into(), GAMES_PER_PAGE)?;

    let filter: String = ["player", "opponent"]
        .iter()
        .zip(&selected)
        .map(|(key, id)| format!("{key}={id}&"))
        .collect();
    let content = html! {
        @if !selected.is_empty() {
            h2 { @for (word, &id) in ["Games of ", " against "].iter().zip(&selected) { (word) bdi { (names[id]) } } }
        }
        div.card.scroll { table {
            tr { th { "Game" } @for side in league.rules.game.sides() { th.text { (side) } } th { "Result" } th.text { "Ending" } th { "Plies" } }
            @for game in &games {
                @let verdict = game.outcome.verdict;
                tr {
                    td { a href={ "/viewer?league=" (game.number + 1) } { (grouped(game.number + 1)) } }
                    @for name in &game.names { td.text { bdi { (name) } } }
                    td { (GameResult::from(verdict)) }
                    td.text { (verdict.reason) @if verdict.margin > 0 { ", by " (verdict.margin) } }
                    td { (game.outcome.moves.len()) }
                }
            }
        } }
        div.controls {
            @if let Some(last) = games.get(GAMES_PER_PAGE - 1) { a href={ "?" (filter) "before=" (last.number) } { "Older games" } }
            @if !games.is_empty() { a href="/viewer?league=last&follow" { "Watch the newest" } }
        }
    };
    Ok(league_page(league, "/league/games", content))
}
