//! What the rules and the players make of a position.

use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::time::Duration;

use broodmate_base::{Error, fresh_seed};
use broodmate_core::game::Notation;
use broodmate_core::search::NoMonitor;
use broodmate_model::SearchRequest;
use hyper::StatusCode;
use serde::Deserialize;
use serde_json::json;

use super::roster;
use super::score::{Score, code};
use crate::Site;
use crate::http::{Answer, Refusal, Reply};

const LONGEST_THOUGHT: Duration = Duration::from_secs(5);
/// 8 MiB.
const MEMORY_WORDS: usize = 1 << 20;

/// Visitors take turns with this, so together they never have more than one core.
static MEMORY: Mutex<Vec<u64>> = Mutex::new(Vec::new());

/// Each who waits for a turn holds a clone. There is a limit, so that threads are left for pages.
static QUEUE: LazyLock<Arc<()>> = LazyLock::new(Arc::default);
const LONGEST_QUEUE: usize = 8;

#[derive(Deserialize)]
pub struct Query {
    score: Score,
    player: Option<String>,
    #[serde(default)]
    milliseconds: u64,
}

/// The legal moves at the end of the game so far, and the say of each of the player's genes.
pub fn look(site: &Site, Query { score, player, .. }: Query) -> Answer {
    let record = score.record(&site.catalogue)?;
    let position = record.position();
    let moves = position.legal_moves().into_iter().filter(|_| record.verdict().is_none());
    let moves = moves.map(|mv| json!({ "code": code(position, mv), "text": position.show_move(mv, Notation::Standard) }));
    let readings = match player {
        Some(key) => roster::genome(site, &key)?.explain(position)?,
        None => Vec::new(),
    };
    let readings = readings.iter().map(|own| json!({ "gene": own.gene, "say": own.contribution }));
    Ok(Reply::json(
        &json!({ "moves": Vec::from_iter(moves), "readings": Vec::from_iter(readings) }),
    ))
}

/// The player's next move. Its time is on the work clock, so a busy machine does not weaken it.
pub fn think(site: &Site, Query { score, player, milliseconds }: Query) -> Answer {
    let record = score.record(&site.catalogue)?;
    let player = roster::player(site, &player.unwrap_or_default())?;
    let searcher = player.searcher(record.position().game())?;
    let time = Duration::from_millis(milliseconds.max(1)).min(LONGEST_THOUGHT);
    let mut question = SearchRequest { seed: fresh_seed(), ..SearchRequest::default() };
    question.limits.move_time = Some(time);

    let place = Arc::clone(&QUEUE);
    if Arc::strong_count(&place) > LONGEST_QUEUE {
        let error =
            Error::new("too many games are being played here").help("try again in a moment");
        return Err(Refusal(StatusCode::SERVICE_UNAVAILABLE, error));
    }
    let mut memory = MEMORY.lock().unwrap_or_else(PoisonError::into_inner);
    memory.clear();
    memory.resize(MEMORY_WORDS, 0);
    let best = record
        .verdict()
        .is_none()
        .then(|| record.search(&searcher, &question, &mut memory, &mut NoMonitor).best);
    let mv = best.flatten().ok_or_else(|| Error::new("the game is over"))?;
    Ok(Reply::json(&code(record.position(), mv)))
}
