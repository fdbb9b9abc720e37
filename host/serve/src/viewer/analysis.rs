//! Legal moves, evaluation and search for the viewer's position.

use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::time::Duration;

use broodmate_base::{Error, fresh_seed};
use broodmate_core::game::Notation;
use broodmate_core::search::NoMonitor;
use broodmate_model::SearchRequest;
use hyper::StatusCode;
use serde::Deserialize;
use serde_json::json;

use super::players;
use super::state::{GameState, coordinates};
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
    score: GameState,
    player: Option<String>,
    #[serde(default)]
    milliseconds: u64,
}

/// The legal moves in the final position, and each gene's contribution to its score.
pub(crate) fn evaluate(site: &Site, Query { score, player, .. }: Query) -> HttpResult {
    let record = score.record(&site.catalogue)?;
    let position = record.position();
    let moves = position.legal_moves().into_iter().filter(|_| record.verdict().is_none());
    let moves = moves.map(|mv| json!({ "code": coordinates(position, mv), "text": position.show_move(mv, Notation::Standard) }));
    let readings = match player {
        Some(key) => players::genome(site, &key)?.explain(position)?,
        None => Vec::new(),
    };
    let readings =
        readings.iter().map(|reading| json!({ "gene": reading.gene, "say": reading.contribution }));
    Ok(Response::json(
        &json!({ "moves": Vec::from_iter(moves), "readings": Vec::from_iter(readings) }),
    ))
}

/// Searches for the player's move. It uses the work clock, so a busy machine does not weaken it.
pub(crate) fn best_move(site: &Site, Query { score, player, milliseconds }: Query) -> HttpResult {
    let record = score.record(&site.catalogue)?;
    let player = players::player(site, &player.unwrap_or_default())?;
    let searcher = player.searcher(record.position().game())?;
    let time = Duration::from_millis(milliseconds.max(1)).min(MAX_MOVE_TIME);
    let mut request = SearchRequest { seed: fresh_seed(), ..SearchRequest::default() };
    request.limits.move_time = Some(time);

    let ticket = Arc::clone(&QUEUE);
    if Arc::strong_count(&ticket) > MAX_QUEUE {
        let error =
            Error::new("too many games are being played here").help("try again in a moment");
        return Err(HttpError(StatusCode::SERVICE_UNAVAILABLE, error));
    }
    let mut memory = MEMORY.lock().unwrap_or_else(PoisonError::into_inner);
    memory.clear();
    memory.resize(MEMORY_WORDS, 0);
    let best = record
        .verdict()
        .is_none()
        .then(|| record.search(&searcher, &request, &mut memory, &mut NoMonitor).best);
    let mv = best.flatten().ok_or_else(|| Error::new("the game is over"))?;
    Ok(Response::json(&coordinates(record.position(), mv)))
}
