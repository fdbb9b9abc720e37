//! Legal moves, evaluation and search for the viewer's position.

use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::time::Duration;

use broodmate_base::{Error, fresh_seed};
use broodmate_core::game::Move;
use broodmate_core::search::{Clock, Level};
use broodmate_model::{AnyRecord, Position};
use broodmate_play::Advice;
use hyper::StatusCode;
use serde::Deserialize;
use serde_json::json;

use super::players;
use super::state::{Ending, Frame, Line};
use crate::Site;
use crate::http::{HttpError, HttpResult, Response};

const MAX_MOVE_TIME: Duration = Duration::from_secs(5);
/// 8 MiB.
const MEMORY_WORDS: usize = 1 << 20;

/// The search memory. Its lock allows one search at a time, so visitors share one core.
static MEMORY: Mutex<Vec<u64>> = Mutex::new(Vec::new());

/// Each waiting request holds a clone. The queue is limited, to leave threads free for pages.
static QUEUE: LazyLock<Arc<()>> = LazyLock::new(Arc::default);
const MAX_QUEUE: usize = 8;

#[derive(Deserialize)]
pub(crate) struct Query {
    position: Line,
    #[serde(default)]
    player: String,
    /// A move as a person typed it.
    #[serde(default)]
    text: String,
    level: Option<u8>,
    /// The time for this move. With none, the search is that of a hint.
    milliseconds: Option<u32>,
    /// The time left and the increment, in milliseconds.
    clock: Option<[u32; 2]>,
}

/// The position, and the one after each legal move.
pub(crate) fn look(site: &Site, query: Query) -> HttpResult {
    let (start, moves) = query.position.read(&site.catalogue)?;
    let (record, after) = (AnyRecord::new(&start, &moves), frames_after(&start, &moves));
    let ending = record.verdict().map(Ending::from);
    let legal = record.position().legal_moves().into_iter().filter(|_| ending.is_none());
    let (legal, mut frame) = (Vec::from_iter(legal.map(after)), Frame::of(record.position()));
    frame.ending = ending;
    Ok(Response::json(&json!({ "frame": frame, "moves": legal })))
}

/// The position after a typed move.
pub(crate) fn read(site: &Site, Query { position, text, .. }: Query) -> HttpResult {
    let (start, moves) = position.read(&site.catalogue)?;
    let mv = start.after(&moves).read_typed_move(&text).map_err(|error| {
        Error::new(format!("`{text:.24}` {}", error.with_examples(start.game().move_examples())))
    })?;
    Ok(Response::json(&frames_after(&start, &moves)(mv)))
}

/// Makes the frame of a move that follows `moves`. Only those that a repetition can reach are replayed.
fn frames_after(start: &Position, moves: &[Move]) -> impl Fn(Move) -> Frame {
    let reversible = start.after(moves).reversible_plies();
    let (early, late) = moves.split_at(moves.len().saturating_sub(reversible));
    let base = start.after(early);
    move |mv| Frame::line(AnyRecord::new(&base, late), &[mv]).remove(0)
}

/// Each gene's contribution to the score.
pub(crate) fn explain(site: &Site, Query { position, player, .. }: Query) -> HttpResult {
    let record = position.record(&site.catalogue)?;
    let readings = players::genome(site, &player)?.explain(record.position())?;
    let readings =
        readings.iter().map(|own| json!({ "gene": own.gene, "contribution": own.contribution }));
    Ok(Response::json(&Vec::from_iter(readings)))
}

/// Searches the position. It uses the work clock, so a busy machine does not weaken the player.
pub(crate) fn think(site: &Site, query: Query) -> HttpResult {
    let record = query.position.record(&site.catalogue)?;
    let (game, side) = (record.position().game(), record.position().side_to_move());
    let level = query.level.map_or(Ok(Level::FULL), |number| number.to_string().parse());
    let searcher = players::player(site, &query.player)?.searcher(game)?;
    let searcher = game.at_level(&searcher, level.map_err(Error::new)?, fresh_seed());

    let (mut request, time) =
        (Advice::hint_request(), |time: u32| Duration::from_millis(time.into()));
    if let Some(milliseconds) = query.milliseconds {
        request.limits.move_time = Some(time(milliseconds.max(1)).min(MAX_MOVE_TIME));
    }
    request.limits.clock =
        query.clock.map(|[left, increment]| Clock::new(time(left), time(increment)));

    let ticket = Arc::clone(&QUEUE);
    if Arc::strong_count(&ticket) > MAX_QUEUE {
        let error =
            Error::new("too many games are being played here").help("try again in a moment");
        return Err(HttpError(StatusCode::SERVICE_UNAVAILABLE, error));
    }
    let mut memory = MEMORY.lock().unwrap_or_else(PoisonError::into_inner);
    memory.clear();
    memory.resize(MEMORY_WORDS, 0);
    let Advice { line, score, depth, spent } =
        Advice::search(&record, &searcher, &request, &mut memory);
    if line.is_empty() {
        return Err(Error::new("the game is over").into());
    }
    Ok(Response::json(&json!({
        "line": Frame::line(record, &line),
        "centipawns": score.map(|score| i32::from(score.to_bits()) * side.sign()),
        "mate": score.and_then(|score| score.mate_in()).map(|moves| moves * side.sign()),
        "depth": depth,
        "milliseconds": spent.as_millis() as u64,
    })))
}
