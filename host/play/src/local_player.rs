//! A player that searches in this process.

use std::time::{Duration, Instant};

use broodmate_base::Stop;
use broodmate_core::game::Move;
use broodmate_core::search::{Board, Iteration, Monitor, Score, Timer};
use broodmate_core::uci::DEFAULT_OVERHEAD;
use broodmate_model::{Position, SearchRequest, Searcher};

use crate::referee::{Forfeit, GamePlayer, GameSetup, MoveReply, Turn};

/// A player that searches in this process.
pub struct LocalPlayer<'a> {
    /// The search and the evaluation.
    pub searcher: &'a Searcher,
    /// The search's memory, which is cleared for each game.
    pub memory: &'a mut [u64],
    /// The board whose memory size and work costs it has.
    pub board: Option<&'static Board>,
}

impl GamePlayer for LocalPlayer<'_> {
    fn new_game(&mut self, _: &Position) -> Result<(), Forfeit> {
        bytemuck::fill_zeroes(self.memory);
        Ok(())
    }

    fn reply(&mut self, turn: &Turn<'_>) -> Result<MoveReply, Forfeit> {
        let (GameSetup { seed, wants_lines, wants_notes, stop, .. }, control) =
            (turn.setup, turn.control());
        let mut request = SearchRequest {
            limits: control.each_move,
            timer: control.timer,
            seed: *seed,
            board: self.board,
            multi_pv: None,
        };
        request.limits.clock = turn.mover_clock().map(|clock| {
            // Keep time in hand against scheduling delays, but at most a tenth of the clock.
            let affordable =
                control.clock.map_or(Duration::ZERO, |whole| whole.start().remaining / 10);
            if control.timer == Timer::Real {
                clock.minus_overhead(DEFAULT_OVERHEAD.min(affordable))
            } else {
                clock
            }
        });

        let mut monitor = MoveMonitor::new(stop, *wants_lines || *wants_notes);
        let choice = turn.record.search(self.searcher, &request, self.memory, &mut monitor);
        let spent = match control.timer {
            Timer::Work(rate) => rate.time(choice.ticks),
            _ => monitor.elapsed(),
        };
        let mv = choice.best.ok_or_else(|| Forfeit::Fault("gave no move".into()))?;
        let line = monitor.line.strip_prefix(&[mv]).unwrap_or_default().into();
        let score = if *wants_notes { monitor.score } else { choice.score };
        Ok(MoveReply { mv, score, depth: choice.depth, line, nodes: choice.nodes, spent })
    }
}

pub(crate) struct MoveMonitor<'a> {
    started: Instant,
    stop: &'a Stop,
    wants_reports: bool,
    /// The last principal variation reported.
    pub line: Vec<Move>,
    /// The last score reported, in centipawns.
    pub score: Option<Score>,
}

impl<'a> MoveMonitor<'a> {
    pub fn new(stop: &'a Stop, wants_reports: bool) -> Self {
        Self { started: Instant::now(), stop, wants_reports, line: Vec::new(), score: None }
    }
}

impl Monitor for MoveMonitor<'_> {
    fn elapsed(&mut self) -> Duration {
        self.started.elapsed()
    }

    fn interrupted(&mut self) -> bool {
        self.stop.is_raised()
    }

    fn wants_reports(&self) -> bool {
        self.wants_reports
    }

    fn report(&mut self, iteration: &Iteration<'_>) {
        iteration.pv.clone_into(&mut self.line);
        let Iteration { score, centipawns, .. } = *iteration;
        self.score = Some(score.mate_in().map_or(Score::of_position(centipawns), |_| score));
    }
}
