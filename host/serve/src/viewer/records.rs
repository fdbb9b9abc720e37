//! Games that come from a run, a league or a file, or go to one.

use broodmate_base::{Error, Lines, Result, Timestamp};
use broodmate_core::Side;
use broodmate_core::game::{Reason, Verdict};
use broodmate_formats::pgn::{self, GameResult, Reader, Replayed};
use broodmate_model::{AnyGame, Outcome};
use broodmate_store::{LeagueStore, RunStore};
use serde::Deserialize;
use serde_json::json;

use super::score::{Ending, Score};
use crate::Site;
use crate::http::{Answer, Reply};

#[derive(Deserialize)]
pub struct File {
    name: String,
    text: String,
    /// Which of its games, from 1.
    number: u64,
}

pub fn game_of_run(site: &Site, number: &str) -> Answer {
    let store = RunStore::read(&site.dashboard()?.folder, &site.catalogue)?;
    let count = store.progress()?.games;
    let game = store.archive().game_numbered(place(number, count)?)?;
    let name = |id| format!("{} {id}", store.species().blueprint().name);
    let names = game.players.map(|id| id.map_or("greedy".into(), name));
    let keys = game.players.map(|id| id.map(|id| format!("run:{id}")));
    let (start, Outcome { moves, verdict, .. }) =
        (game.outcome.start_in(store.species().game()), game.outcome);
    let score = Score::new(&start, &moves, names, Some(verdict.into()));
    shelved(site, score, [game.number + 1, count], keys)
}

pub fn game_of_league(site: &Site, number: &str) -> Answer {
    let league = site.league()?;
    let store = LeagueStore::read(&league.folder)?;
    let count = store.game_count()?;
    let game = store.game_numbered(place(number, count)?)?;
    let start = store.start_of(league.rules.game, &game)?;
    let score =
        Score::new(&start, &game.outcome.moves, game.names, Some(game.outcome.verdict.into()));
    shelved(
        site,
        score,
        [game.number + 1, count],
        game.players.map(|id| Some(format!("league:{}", id.0))),
    )
}

pub fn load(site: &Site, File { name, text, number }: File) -> Answer {
    let (mut reader, mut count, mut wanted) =
        (Reader::new(Lines::from_text(&name, &text)), 0, None);
    while let Some(sheet) = reader.next_game()? {
        count += 1;
        if count == number {
            wanted = Some(sheet?);
        }
    }
    let sheet = wanted.ok_or_else(|| absent(&number.to_string(), count).at(&name))?;
    let game = sheet.tag("Variant").and_then(|variant| site.catalogue.game(variant).ok());
    let line = match sheet.replay(game.unwrap_or(AnyGame::chess()))? {
        Replayed::Game(line) => line,
        Replayed::Skipped(why) => return Err(Error::new(why).into()),
    };
    let moves: Option<Vec<_>> = line.moves.into_iter().collect();
    let moves = moves
        .ok_or_else(|| Error::new("this game has a null move").at(sheet.location(sheet.line)))?;
    let white = line.start.game().dialect().white();
    let tags = Side::BOTH.map(|side| if side == white { "White" } else { "Black" });
    let names = tags.map(|tag| sheet.tag(tag).unwrap_or("?").to_owned());

    let mut score = Score::new(&line.start, &moves, names, None);
    let (result, on_the_board) = (sheet.result(), score.record(&site.catalogue)?.verdict());
    if result != GameResult::Unknown && on_the_board.map(GameResult::from) != Some(result) {
        let winner = Side::BOTH.into_iter().position(|side| result == GameResult::Win(side));
        let reason = sheet.tag("Termination").filter(|own| !own.eq_ignore_ascii_case("normal"));
        score.ending =
            Some(Ending { winner, reason: reason.unwrap_or("as recorded").to_lowercase() });
    }
    shelved(site, score, [number, count], [None, None])
}

pub fn save(site: &Site, score: Score) -> Answer {
    let (start, moves) = score.read(&site.catalogue)?;
    let players = score.names.each_ref().map(String::as_str);
    let tags = pgn::Tags {
        event: "Broodmate",
        round: 1,
        players,
        finished: Timestamp::now(),
        clock: None,
    };
    let mut text = Vec::new();
    let written = match score.ending {
        None => pgn::write_unfinished(&tags, &start, &moves, &mut text),
        Some(Ending { winner, reason }) => {
            let known = Reason::ALL.iter().find(|own| own.name() == reason);
            let mut verdict = Verdict::draw(known.map_or(Reason::Resignation, |&own| own));
            verdict.winner = winner.and_then(|side| Side::BOTH.get(side).copied());
            let outcome =
                Outcome { remark: Some(reason), ..Outcome::new(moves, Vec::new(), verdict, 0) };
            pgn::write(&tags, &start, &outcome, &mut text)
        }
    };
    written.map_err(Error::from)?;
    Ok(Reply::json(&String::from_utf8_lossy(&text)))
}

/// A game, with its number among so many and the keys of its players.
fn shelved(
    site: &Site,
    score: Score,
    [number, count]: [u64; 2],
    keys: [Option<String>; 2],
) -> Answer {
    Ok(Reply::json(
        &json!({ "shown": score.show(&site.catalogue)?, "number": number, "count": count, "keys": keys }),
    ))
}

/// The place of a game that is `last`, or numbered from 1.
fn place(number: &str, count: u64) -> Result<u64> {
    let wanted = if number == "last" { Some(count) } else { number.parse().ok() };
    wanted
        .filter(|own| (1..=count).contains(own))
        .map(|own| own - 1)
        .ok_or_else(|| absent(number, count))
}

fn absent(number: &str, count: u64) -> Error {
    match count {
        0 => Error::new("there are no games here"),
        _ => Error::new(format!("there is no game {number}"))
            .help(format!("choose from 1 to {count}")),
    }
}
