//! The root: iterative deepening, aspiration windows, MultiPV and when to stop.

use super::meter::Meter;
use super::move_loop::LMR_SCALE;
use super::move_picker::ScoredMove;
use super::node::{Node, Search, Selectivity};
use super::time::WHOLE_CLOCK;
use super::{
    Choice, Evaluator, Iteration, Memory, Monitor, Player, Request, Score, SearchOptions, Ticks,
    TimeBudget, Window,
};
use crate::game::{Game, Move};
use crate::nnue::{self, Accumulator};
use crate::primitives::cpu::{Cpu, ON_MCU, Task};

/// Shallower scores are too unstable for aspiration windows.
const MIN_ASPIRATION_DEPTH: u8 = 5;
/// With ample time, iterations up to this depth prune nothing, so no mate in two is missed.
const MATE_IN_TWO: u8 = 3;
const MAX_PV_LENGTH: usize = 24;

impl<E: Evaluator> Player<E::Game> for E {
    fn choose(
        &self,
        request: &Request<'_, E::Game>,
        memory: Memory<'_>,
        monitor: &mut dyn Monitor,
    ) -> Choice {
        request.cpu.run(SearchTask { evaluator: self, request, memory, monitor })
    }

    #[cfg(not(target_os = "none"))]
    fn static_eval(
        &self,
        position: &E::Game,
        inputs: &mut nnue::HandcraftedInputs,
    ) -> Option<Score> {
        use crate::primitives::cpu::{CpuPath, Portable};
        let (state, cache) = (self.state(position), &mut super::Cache(&mut [0]));
        Some(CpuPath::best().enable(
            #[inline(always)]
            || self.evaluate_with_inputs(Portable, position, &state, cache, inputs),
        ))
    }
}

/// The share of an iteration's nodes spent on the first root move.
#[derive(Clone, Copy, Default)]
struct NodeEffort {
    best_move: u64,
    total: u64,
}

impl NodeEffort {
    fn count(&mut self, nodes: u64, is_first: bool) {
        self.best_move += nodes * u64::from(is_first);
        self.total += nodes;
    }

    fn percent(self) -> i32 {
        (100 * self.best_move / self.total.max(1)) as i32
    }
}

struct SearchTask<'a, 'm, E: Evaluator> {
    evaluator: &'a E,
    request: &'a Request<'a, E::Game>,
    memory: Memory<'m>,
    monitor: &'a mut dyn Monitor,
}

impl<E: Evaluator> Task for SearchTask<'_, '_, E> {
    type Output = Choice;

    const USES_PEXT: bool = E::Game::USES_PEXT;

    fn run<C: Cpu>(self, cpu: C) -> Choice {
        let Self { evaluator, request, memory, monitor } = self;
        let (position, memory) = (*request.record.position(), memory.for_board(request.board));
        let SearchOptions { min_depth, clock_share, .. } = evaluator.habits(&position);
        let parts = if min_depth > 1 { Some(WHOLE_CLOCK) } else { clock_share };
        let budget = match memory.has_large_tables() {
            true => TimeBudget::new(
                &request.limits,
                request.timer,
                &evaluator.tuning().with_reserve(),
                parts,
            ),
            false => TimeBudget::new(&request.limits, request.timer, evaluator.tuning(), parts),
        };
        let mut search = Search {
            cpu,
            evaluator,
            params: *evaluator.tuning(),
            selectivity: Selectivity::NONE,
            iteration: 0,
            min_null_move_ply: 0,
            network: request.network.filter(|_| nnue::ENABLED).map(Accumulator::new),
            memory: memory.divide(position.ply()),
            meter: Meter::new(budget, request, monitor),
            eval_cost: request.eval_cost(E::TICKS),
            handcrafted: nnue::HandcraftedInputs::default(),
            past: request.record.past(),
        };
        let moves = search.init_root_moves(request);
        let root = Node {
            position,
            hash: position.hash(),
            state: evaluator.state(&position),
            ply: 0,
            moves_start: moves,
        };
        let mut choice = Choice::default();
        if moves > 0 {
            search.iterative_deepening(&root, request, &mut choice);
        }
        Choice { nodes: search.meter.nodes, ticks: Ticks(search.meter.ticks), ..choice }
    }
}

impl<E: Evaluator, C: Cpu> Search<'_, E, C> {
    /// Puts the root moves at the bottom of the move stack, in order, and returns their number.
    // This and `report` are not inlined, so that their lists are off the stack during the search.
    #[inline(never)]
    fn init_root_moves(&mut self, request: &Request<'_, E::Game>) -> usize {
        let (position, moves) = (request.record.position(), request.shuffled_moves());
        let tt_move = self.memory.tt.probe(position.hash()).map(|entry| entry.best());
        let stack = &mut self.memory.moves[..moves.len()];
        for (place, &mv) in moves.iter().enumerate() {
            let order = position.capture_order(mv).unwrap_or((position.quiet_bonus(mv) >> 7) as u8);
            let order = if Some(mv) == tt_move { u8::MAX } else { order };
            // Insertion sort, because the library's sort takes 4 KiB of flash.
            let (entry, mut free) =
                (ScoredMove::new(mv, u16::from_be_bytes([order, place as u8])), place);
            while free > 0 && stack[free - 1] < entry {
                (stack[free], free) = (stack[free - 1], free - 1);
            }
            stack[free] = entry;
        }

        self.memory.stack[0].hash = position.hash();
        self.memory.stack[0].static_eval = i16::MAX;
        self.memory.stack[0].eval_offset = 0;
        self.memory.stack[1].killers = [Move::NONE; 2];
        moves.len()
    }

    fn iterative_deepening(
        &mut self,
        root: &Node<E>,
        request: &Request<'_, E::Game>,
        choice: &mut Choice,
    ) {
        let (limits, options) = (&request.limits, self.options(root));
        choice.best = Some(self.memory.moves[0].mv());
        if !root.position.in_check() {
            self.static_eval(root);
        }
        let exhaustive =
            limits.mate_plies().unwrap_or(if self.meter.is_ample() { MATE_IN_TWO } else { 0 });
        let root_moves = root.moves_start;
        let last = limits.plies().unwrap_or(u8::MAX);
        for depth in 1..=last.clamp(1, self.memory.stack.len() as u8 - 2) {
            // Step 1. Choose whether this iteration prunes.
            self.selectivity = if depth <= exhaustive || !options.use_pruning {
                Selectivity::NONE
            } else {
                Selectivity::DEFAULT
            };
            self.iteration = depth.into();

            // Step 2. Search for the best move, and then for each further MultiPV line.
            let previous_best = choice.best;
            let effort = self.aspiration_search(root, 0, choice);
            self.report(root, 0, choice);
            let multi_pv = if ON_MCU { 1 } else { root_moves.min(request.multi_pv.get().into()) };
            for rank in 1..multi_pv {
                let mut runner_up = Choice::default();
                self.aspiration_search(root, rank, &mut runner_up);
                if !self.meter.stopped {
                    self.report(root, rank, &runner_up);
                }
            }

            // Step 3. Once the minimum depth is done, the usual time limits apply.
            if depth > 1 && depth == options.min_depth {
                self.meter.set_budget(TimeBudget::new(
                    limits,
                    request.timer,
                    &self.params,
                    options.clock_share,
                ));
            }

            // Step 4. Stop at the soft time limit or, on a clock, with a forced move or a mate.
            let soft_limit_percent =
                self.soft_limit_percent(previous_best, choice, effort, options);
            let mate = choice.score.and_then(Score::mate_in);
            let settled =
                root_moves == 1 || mate.is_some_and(|moves| 4 * moves.abs() < depth.into());
            if self.meter.stopped
                || self.meter.has_used(soft_limit_percent)
                || settled && self.meter.is_on_a_clock()
            {
                break;
            }
        }
    }

    /// Scales the soft time limit, in percent: up if the best move changed, and down the more of
    /// the nodes it took.
    fn soft_limit_percent(
        &self,
        previous_best: Option<Move>,
        choice: &Choice,
        effort: NodeEffort,
        options: SearchOptions,
    ) -> i32 {
        const TYPICAL_EFFORT: i32 = 70;
        let params = &self.params;
        let instability =
            if choice.best == previous_best { 100 } else { params.instability_percent };
        let use_effort = self.memory.large().is_some()
            && options.clock_share.is_none()
            && choice.depth >= MIN_ASPIRATION_DEPTH;
        if !use_effort {
            return instability;
        }
        instability * (100 + params.effort_percent * (TYPICAL_EFFORT - effort.percent()) / 100)
            / 100
    }

    /// Finds the best of the moves from `rank` on, in an aspiration window around the last score.
    /// The window widens after each fail high or fail low.
    fn aspiration_search(
        &mut self,
        root: &Node<E>,
        rank: usize,
        choice: &mut Choice,
    ) -> NodeEffort {
        let (mut delta, depth, mut effort) =
            (self.params.aspiration_delta, self.iteration as u8, NodeEffort::default());
        let mut window = match choice.score {
            Some(last) if depth >= MIN_ASPIRATION_DEPTH && !last.is_decisive() => {
                Window { alpha: last - delta, beta: last + delta }
            }
            _ => Window::FULL,
        };
        loop {
            window.alpha = window.alpha.max(Window::FULL.alpha);
            window.beta = window.beta.min(Window::FULL.beta);
            let score = self.cpu.enable(
                #[inline(always)]
                || self.search_root_moves(root, rank, window, choice, &mut effort),
            );
            delta *= 2;
            if self.meter.stopped {
                return effort;
            } else if score <= window.alpha {
                window.alpha = score - delta;
            } else if score >= window.beta {
                window.beta = score + delta;
            } else {
                return effort;
            }
        }
    }

    /// A move that raises alpha becomes the choice at once and moves to the front, so an aborted
    /// iteration still counts.
    #[inline(always)]
    fn search_root_moves(
        &mut self,
        root: &Node<E>,
        rank: usize,
        mut window: Window,
        choice: &mut Choice,
        effort: &mut NodeEffort,
    ) -> Score {
        let (mut best, plies, root_moves) =
            (-Score::INFINITE, self.iteration as i32, root.moves_start);
        for move_count in 0..root_moves - rank {
            let (mv, nodes) = (self.memory.moves[rank + move_count].mv(), self.meter.nodes);
            let mut child = Node { ..*root };
            if !self.make_move(root, mv, root.moves_start, &mut child) {
                break;
            }

            // Late move reductions, one ply less than in the tree.
            let late = plies >= self.selectivity.min_reduction_depth
                && move_count >= 3
                && root.position.capture_order(mv).is_none();
            let reduction = if late && !child.position.in_check() {
                (self.lmr_base_reduction(plies, move_count as i32) / LMR_SCALE - 1)
                    .clamp(0, plies - 2)
            } else {
                0
            };
            self.set_child_info(root, mv, move_count > 0, 0);
            let score = self.search_child(&child, window, plies - 1, reduction, move_count == 0);
            if self.meter.stopped {
                break;
            }
            best = best.max(score);
            if !ON_MCU {
                effort.count(self.meter.nodes - nodes, move_count == 0);
            }
            if score > window.alpha {
                window.alpha = score;
                (choice.best, choice.score, choice.depth) = (Some(mv), Some(score), plies as u8);
                self.memory.moves[rank..=rank + move_count].rotate_right(1);
            }
            if score >= window.beta {
                break;
            }
        }
        best
    }

    /// Reports the choice, with a PV read from the transposition table.
    #[inline(never)]
    fn report(&mut self, root: &Node<E>, rank: usize, choice: &Choice) {
        let Some(score) = choice.score.filter(|_| self.meter.monitor.wants_reports()) else {
            return;
        };
        let mut pv = heapless::Vec::<Move, MAX_PV_LENGTH>::new();
        let (mut position, mut next) = (root.position, choice.best);
        while let Some(mv) = next.filter(|&mv| position.is_legal(mv))
            && pv.len() <= choice.depth.into()
            && pv.push(mv).is_ok()
        {
            position = position.play(mv);
            let hash = position.hash();
            self.memory.stack[pv.len()].hash = hash;
            let drawn = position.verdict_by_rule().is_some()
                || self.is_repetition(hash, pv.len(), position.reversible_plies());
            next = self.memory.tt.probe(hash).map(|entry| entry.best()).filter(|_| !drawn);
        }
        let centipawns = score.above(Score::DRAW) * 100 / self.params.pawn;
        let (depth, nodes) = (choice.depth, self.meter.nodes);
        self.meter.monitor.report(&Iteration {
            depth,
            seldepth: depth,
            rank: rank as u8,
            score,
            centipawns,
            nodes,
            pv: &pv,
        });
    }
}
