//! Loads games from a run, a league or a PGN file, and saves them as PGN.

use broodmate_base::{Error, Lines, Result, Timestamp};
use broodmate_core::Side;
use broodmate_core::game::{Reason, Verdict};
use broodmate_formats::pgn::{self, GameResult, Reader, Replayed};
use broodmate_model::{AnyGame, Outcome};
use broodmate_store::{LeagueStore, RunStore};
use serde::Deserialize;
use serde_json::json;

use super::state::{Ending, GameState};
use crate::Site;
use crate::http::{HttpResult, Response};

#[derive(Deserialize)]
pub(crate) struct UploadedFile {
    name: String,
    text: String,
    /// The number of the game in the file, from 1.
    number: u64,
}

pub(crate) fn game_of_run(site: &Site, number: &str) -> HttpResult {
    let store = RunStore::read(&site.dashboard()?.folder, &site.catalogue)?;
    let count = store.progress()?.games;
    let game = store.archive().game_numbered(game_index(number, count)?)?;
    let name = |id| format!("{} {id}", store.species().blueprint().name);
    let opponent = store.opponent_name()?;
    let names = game.players.map(|id| id.map_or(opponent.clone(), name));
    let keys = game.players.map(|id| id.map(|id| format!("run:{id}")));
    let (start, Outcome { moves, verdict, .. }) =
        (game.outcome.start_in(store.species().game()), game.outcome);
    let state = GameState::new(&start, &moves, names, Some(verdict.into()));
    stored_game(site, state, [game.number + 1, count], keys)
}

pub(crate) fn game_of_league(site: &Site, number: &str) -> HttpResult {
    let league = site.league()?;
    let store = LeagueStore::read(&league.folder)?;
    let count = store.game_count()?;
    let game = store.game_numbered(game_index(number, count)?)?;
    let start = store.start_of(league.rules.game, &game)?;
    let state =
        GameState::new(&start, &game.outcome.moves, game.names, Some(game.outcome.verdict.into()));
    stored_game(
        site,
        state,
        [game.number + 1, count],
        game.players.map(|id| Some(format!("league:{}", id.0))),
    )
}

pub(crate) fn load(site: &Site, UploadedFile { name, text, number }: UploadedFile) -> HttpResult {
    let (mut reader, mut count, mut wanted) =
        (Reader::new(Lines::from_text(&name, &text)), 0, None);
    while let Some(raw_game) = reader.next_game()? {
        count += 1;
        if count == number {
            wanted = Some(raw_game?);
        }
    }
    let raw_game = wanted.ok_or_else(|| no_such_game(&number.to_string(), count).at(&name))?;
    let game = raw_game.game(&site.catalogue)?;
    let line = match raw_game.replay(game.unwrap_or(AnyGame::chess()))? {
        Replayed::Game(line) => line,
        Replayed::Skipped(why) => return Err(Error::new(why).into()),
    };
    let moves: Option<Vec<_>> = line.moves.into_iter().collect();
    let moves = moves.ok_or_else(|| {
        Error::new("this game has a null move").at(raw_game.location(raw_game.line))
    })?;
    let white = line.start.game().dialect().white();
    let tags = Side::BOTH.map(|side| if side == white { "White" } else { "Black" });
    let names = tags.map(|tag| raw_game.tag(tag).unwrap_or("?").to_owned());

    let mut state = GameState::new(&line.start, &moves, names, None);
    let (result, on_the_board) = (raw_game.result(), state.record(&site.catalogue)?.verdict());
    if result != GameResult::Unknown && on_the_board.map(GameResult::from) != Some(result) {
        let winner = Side::BOTH.into_iter().position(|side| result == GameResult::Win(side));
        let reason =
            raw_game.tag("Termination").filter(|text| !text.eq_ignore_ascii_case("normal"));
        state.ending =
            Some(Ending { winner, reason: reason.unwrap_or("as recorded").to_lowercase() });
    }
    stored_game(site, state, [number, count], [None, None])
}

pub(crate) fn save(site: &Site, state: GameState) -> HttpResult {
    let (start, moves) = state.read(&site.catalogue)?;
    let players = state.names.each_ref().map(String::as_str);
    let tags = pgn::Tags {
        event: "Broodmate",
        round: 1,
        players,
        finished: Timestamp::now(),
        clocks: [None; 2],
    };
    let mut text = Vec::new();
    let written = match state.ending {
        None => pgn::write_unfinished(&tags, &start, &moves, &mut text),
        Some(Ending { winner, reason }) => {
            let known = Reason::ALL.iter().find(|known| known.name() == reason);
            let mut verdict = Verdict::draw(known.map_or(Reason::Resignation, |&known| known));
            verdict.winner = winner.and_then(|side| Side::BOTH.get(side).copied());
            let outcome =
                Outcome { remark: Some(reason), ..Outcome::new(moves, Vec::new(), verdict, 0) };
            pgn::write(&tags, &start, &outcome, &mut text)
        }
    };
    written.map_err(Error::from)?;
    Ok(Response::json(&String::from_utf8_lossy(&text)))
}

/// The response for a stored game: its positions, its number out of `count`, and its players' keys.
fn stored_game(
    site: &Site,
    state: GameState,
    [number, count]: [u64; 2],
    keys: [Option<String>; 2],
) -> HttpResult {
    Ok(Response::json(
        &json!({ "shown": state.expand(&site.catalogue)?, "number": number, "count": count, "keys": keys }),
    ))
}

/// The index of a game that is given as `last`, or as a number from 1.
fn game_index(number: &str, count: u64) -> Result<u64> {
    let wanted = if number == "last" { Some(count) } else { number.parse().ok() };
    wanted
        .filter(|number| (1..=count).contains(number))
        .map(|number| number - 1)
        .ok_or_else(|| no_such_game(number, count))
}

fn no_such_game(number: &str, count: u64) -> Error {
    match count {
        0 => Error::new("there are no games here"),
        _ => Error::new(format!("there is no game {number}"))
            .help(format!("choose from 1 to {count}")),
    }
}
