//! One search of a position for a person: a hint, an analysis, or an opponent's move on a page.

use std::time::Duration;

use broodmate_base::Stop;
use broodmate_core::game::Move;
use broodmate_core::search::{Limits, Score, TickRate};
use broodmate_model::{AnyRecord, SearchRequest, Searcher};

use crate::local_player::MoveMonitor;

/// What a search found.
pub struct Advice {
    /// The best move, and the line that is expected after it. It is empty if the game is over.
    pub line: Vec<Move>,
    /// The score for the side to move, in centipawns.
    pub score: Option<Score>,
    /// The depth searched.
    pub depth: u8,
    /// The time that it took on the work clock.
    pub spent: Duration,
}

impl Advice {
    /// The search for a hint.
    pub fn hint_request() -> SearchRequest {
        SearchRequest {
            limits: Limits::move_time(Duration::from_millis(200)),
            ..Default::default()
        }
    }

    /// Searches the last position of `record`, in `memory`.
    pub fn search(
        record: &AnyRecord,
        searcher: &Searcher,
        request: &SearchRequest,
        memory: &mut [u64],
    ) -> Self {
        if record.verdict().is_some() {
            return Self { line: Vec::new(), score: None, depth: 0, spent: Duration::ZERO };
        }
        let stop = Stop::default();
        let mut monitor = MoveMonitor::new(&stop, true);
        let choice = record.search(searcher, request, memory, &mut monitor);
        let is_reported = monitor.line.first() == choice.best.as_ref();
        Self {
            line: if is_reported { monitor.line } else { choice.best.into_iter().collect() },
            score: monitor.score,
            depth: choice.depth,
            spent: TickRate::DESKTOP.time(choice.ticks),
        }
    }
}
