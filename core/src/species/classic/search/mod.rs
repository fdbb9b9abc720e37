//! The search of Genetic Chess: fail-soft alpha-beta limited by time slices instead of depth.
//!
//! This file has the root, reuse of the last principal variation (PV), and reports.

mod node;
mod time;
mod value;
mod workspace;

use super::Phenotype;
use crate::game::chess::Chess;
use crate::game::{Game, PositionHash};
use crate::primitives::Random;
use crate::primitives::cpu::{Cpu, Task};
use crate::search::{Board, Choice, Iteration, Memory, Monitor, Player, Request, Ticks};
use node::{CapturesFirst, Node};
use time::TimeSlicer;
use value::{FULL_WINDOW, Value};
use workspace::{Line, Workspace};

/// The least nanoseconds between two reports of a new best move.
const REPORT_INTERVAL: u64 = 100_000_000;

/// The branch of the request's seed from which cut-offs are drawn.
const CUT_OFF_STREAM: u64 = 1;

struct Search<'a, C> {
    cpu: C,
    genes: &'a Phenotype,
    memory: Workspace<'a>,
    time: TimeSlicer<'a>,
    board: Option<&'static Board>,
    random: Random,
    /// The game's positions before the root.
    past: &'a [PositionHash],
    /// The ply limit, exclusive.
    horizon: usize,
    /// The highest ply reached.
    seldepth: usize,
    next_report: u64,
}

impl Player<Chess> for Phenotype {
    fn choose(
        &self,
        request: &Request<'_, Chess>,
        memory: Memory<'_>,
        monitor: &mut dyn Monitor,
    ) -> Choice {
        request.cpu.run(SearchTask { genes: self, request, memory, monitor })
    }
}

struct SearchTask<'a, 'm> {
    genes: &'a Phenotype,
    request: &'a Request<'a, Chess>,
    memory: Memory<'m>,
    monitor: &'a mut dyn Monitor,
}

impl Task for SearchTask<'_, '_> {
    type Output = Choice;

    fn run<C: Cpu>(self, cpu: C) -> Choice {
        let Self { genes, request, memory, monitor } = self;
        let mut search = Search {
            cpu,
            genes,
            memory: Workspace::new(memory.for_board(request.board)),
            time: TimeSlicer::new(genes, request, monitor),
            board: request.board,
            random: Random::new(
                request.seed.branch(CUT_OFF_STREAM).branch(request.record.position().hash().0),
            ),
            past: request.record.past(),
            horizon: 0,
            seldepth: 0,
            next_report: REPORT_INTERVAL,
        };
        let choice = search.decide(request);
        let meter = &search.time.meter;
        Choice { nodes: meter.nodes, ticks: Ticks(meter.ticks), ..choice }
    }
}

impl<C: Cpu> Search<'_, C> {
    fn decide(&mut self, request: &Request<'_, Chess>) -> Choice {
        let position = request.record.position();
        if self.memory.previous_pv.position != position.hash() {
            self.memory.previous_pv.line = Line::EMPTY;
        }
        let moves = self.init_root_moves(request);
        let mut choice = Choice::default();
        if moves == 1 && self.time.is_limited() {
            choice.best = Some(self.memory.moves[0]);
        } else if moves > 0 {
            choice = self.search_root(request, moves);
        }
        self.keep_pv(position, &choice);
        choice
    }

    /// Puts the root's moves at the bottom of the move stack, and counts them.
    #[inline(never)]
    fn init_root_moves(&mut self, request: &Request<'_, Chess>) -> usize {
        let moves = request.shuffled_moves();
        let mut ordering =
            CapturesFirst::new(request.record.position(), &mut self.memory.moves[..moves.len()]);
        moves.iter().for_each(|&mv| ordering.add(mv));
        moves.len()
    }

    /// Searches once or, with no limits, by iterative deepening until interrupted. Keeps the PV for
    /// the next search.
    fn search_root(&mut self, request: &Request<'_, Chess>, moves: usize) -> Choice {
        let most = self.memory.plies.len() - 1;
        let asked = request.limits.plies().map(|plies| usize::from(plies).clamp(1, most));
        let last = asked.unwrap_or(most);
        let first = if asked.is_some() || self.time.is_limited() { last } else { 1 };

        let mut choice = Choice::default();
        for horizon in first..=last {
            self.horizon = horizon;
            let root = Node {
                position: request.record.position(),
                ply: 0,
                moves: 0..moves,
                allowance: self.time.allowance(),
                on_previous_pv: true,
            };
            let value = self.visit(root, FULL_WINDOW);
            let line = self.memory.plies[0].line;
            // An interrupted iteration counts only if it is the first.
            if line.moves().is_empty() || self.time.meter.stopped && horizon > first {
                break;
            }
            self.report(value);
            self.memory.previous_pv.line = line;
            choice.best = line.moves().first().copied();
            (choice.score, choice.depth) =
                (Some(value.score(self.genes)), line.moves().len() as u8);
            if value.is_decisive() {
                break;
            }
        }
        Choice { best: choice.best.or(Some(self.memory.moves[0])), ..choice }
    }

    /// Keeps the rest of the PV for the position expected two plies on.
    fn keep_pv(&mut self, position: &Chess, choice: &Choice) {
        let previous_pv = &mut *self.memory.previous_pv;
        previous_pv.line = match *previous_pv.line.moves() {
            [ours, theirs, ref rest @ ..]
                if Some(ours) == choice.best && position.play(ours).is_legal(theirs) =>
            {
                previous_pv.position = position.play(ours).play(theirs).hash();
                Line::of(rest)
            }
            _ => Line::EMPTY,
        };
    }

    /// Reports a new best move, at most once in [`REPORT_INTERVAL`].
    #[cold]
    fn root_improved(&mut self, value: Value) {
        let now = self.time.now();
        if now >= self.next_report {
            self.next_report = now + REPORT_INTERVAL;
            self.report(value);
        }
    }

    fn report(&mut self, value: Value) {
        let (meter, line) = (&mut self.time.meter, self.memory.plies[0].line.moves());
        if meter.monitor.wants_reports() {
            let score = value.score(self.genes);
            meter.monitor.report(&Iteration {
                hashfull: 0,
                rank: 0,
                depth: line.len() as u8,
                seldepth: self.seldepth as u8,
                score,
                centipawns: score.to_bits().into(),
                nodes: meter.nodes,
                pv: line,
            });
        }
    }
}
