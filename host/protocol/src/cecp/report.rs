//! Thinking output.

use std::time::Instant;

use broodmate_core::game::{Game, Move, Notation};
use broodmate_core::search::Iteration;

use super::{Port, move_text};

/// Mate in N is reported as `MATE + N`, as CECP specifies.
const MATE: i32 = 100_000;
const MAX_CENTIPAWNS: i32 = 30_000;

/// Tracks the latest search, and sends its thinking output.
pub(crate) struct Reporter {
    pub posts: bool,
    pub notation: Notation,
    latest: Progress,
}

struct Progress {
    started: Instant,
    legal_moves: usize,
    depth: u8,
    centipawns: i32,
    nodes: u64,
}

impl Progress {
    fn new(legal_moves: usize) -> Self {
        Self { started: Instant::now(), legal_moves, depth: 0, centipawns: 0, nodes: 0 }
    }
}

impl Reporter {
    pub fn new() -> Self {
        Self { posts: false, notation: Notation::Coordinates, latest: Progress::new(0) }
    }

    /// Resets the progress for a search of `position`.
    pub fn begin(&mut self, position: &impl Game) {
        self.latest = Progress::new(position.legal_moves().len());
    }

    pub fn centipawns(&self) -> i32 {
        self.latest.centipawns
    }

    pub fn report_iteration(
        &mut self,
        position: &impl Game,
        iteration: &Iteration<'_>,
        port: &mut impl Port,
    ) {
        let Iteration { depth, seldepth, nodes, pv: line, .. } = *iteration;
        let centipawns = match iteration.score.mate_in() {
            Some(moves @ 1..) => MATE + moves,
            Some(moves) => moves - MATE,
            None => iteration.centipawns.clamp(-MAX_CENTIPAWNS, MAX_CENTIPAWNS),
        };
        self.latest = Progress { depth, centipawns, nodes, ..self.latest };
        if self.posts {
            let micros = self.latest.started.elapsed().as_micros().max(1);
            let (time, speed) = (micros / 10_000, u128::from(nodes) * 1_000_000 / micros);
            let line = line_text(*position, line, self.notation);
            // The last number before the tab is read as tablebase hits.
            port.send(format_args!(
                "{depth} {centipawns} {time} {nodes} {seldepth} {speed} 0\t{line}"
            ));
        }
    }

    /// Answers `.` for the last finished depth, at which no move is left to try.
    pub fn send_status(&self, port: &mut impl Port) {
        let Progress { started, nodes, depth, legal_moves, .. } = self.latest;
        let centiseconds = started.elapsed().as_millis() / 10;
        port.send(format_args!("stat01: {centiseconds} {nodes} {depth} 0 {legal_moves}"));
    }
}

fn line_text<G: Game>(mut position: G, line: &[Move], notation: Notation) -> String {
    let texts = line.iter().map(|&mv| {
        let text = move_text(&position, mv, notation);
        position = position.play(mv);
        text
    });
    texts.collect::<Vec<_>>().join(" ")
}
