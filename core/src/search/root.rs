//! The root: iterative deepening, aspiration windows, MultiPV and when to stop.

use super::desktop::{self, Desktop};
use super::level::Mistakes;
use super::meter::Meter;
use super::move_stack::ScoredMove;
use super::node::{Node, Search, Selectivity};
use super::solver::Solver;
use super::time::WHOLE_CLOCK;
use super::{
    Choice, Evaluator, Iteration, Memory, Monitor, Player, Request, Score, SearchOptions, Ticks,
    TimeBudget, Tuning, Window,
};
use crate::game::{Game, Move};
use crate::nnue::{self, Accumulator};
use crate::primitives::cpu::{Cpu, ON_MCU, Task};

/// Shallower scores are too unstable for aspiration windows.
pub(super) const MIN_ASPIRATION_DEPTH: u8 = 5;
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
        memory.for_board(request.board).lend_at(request.level, |memory| {
            request.cpu.run(SearchTask { evaluator: self, request, memory, monitor })
        })
    }

    #[cfg(not(target_os = "none"))]
    fn pawn_value(&self) -> i32 {
        self.tuning().pawn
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

/// What the compact search and the desktop search each do in their own way at the root.
pub(super) trait Tree<E: Evaluator> {
    /// Puts the static evaluation of a root that is not in check on the search stack.
    fn evaluate_root(&mut self, root: &Node<E>);

    /// Finds the best of the moves from `rank` on, in an aspiration window around the last score.
    /// The window widens after each fail high or fail low.
    fn aspiration_search(&mut self, root: &Node<E>, rank: usize, choice: &mut Choice);

    /// The score of `mv`, which follows `move_count` others and leads from the root to its child.
    fn search_root_move(
        &mut self,
        root_and_child: [&Node<E>; 2],
        mv: Move,
        move_count: i32,
        window: Window,
        depth: i32,
    ) -> Score;

    /// The factor on the soft time limit, given the results of the last two iterations.
    fn soft_limit_percent(&mut self, previous: &Choice, choice: &Choice) -> i32;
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

    fn run<C: Cpu>(mut self, cpu: C) -> Choice {
        let (request, mut tuning) = (self.request, *self.evaluator.tuning());
        if let Some(plies) = request.record.position().plies_left() {
            tuning.moves_ahead = tuning.moves_ahead.min(plies.max(6) as i32 / 2);
        }
        if E::HAS_DESKTOP_SEARCH && self.memory.is_ample() {
            let desktop = Desktop::new(&tuning, &mut self.memory);
            self.search(cpu, desktop::with_time_params(tuning, &request.limits), desktop)
        } else {
            self.search(cpu, tuning, ())
        }
    }
}

impl<E: Evaluator> SearchTask<'_, '_, E> {
    #[inline(always)]
    fn search<C: Cpu, X>(self, cpu: C, params: Tuning, desktop: X) -> Choice
    where
        for<'s> Search<'s, E, C, X>: Tree<E>,
    {
        let Self { evaluator, request, mut memory, monitor } = self;
        let has_ample_memory = memory.is_ample() && request.board.is_none();
        let solver = if has_ample_memory { Solver::new(request, &mut memory) } else { None };
        let position = *request.record.position();
        let SearchOptions { min_depth, clock_share, .. } = evaluator.habits(&position);
        let parts = if min_depth > 1 { Some(WHOLE_CLOCK) } else { clock_share };
        let budget = TimeBudget::new(&request.limits, request.timer, &params, parts);
        let mut search = Search {
            cpu,
            evaluator,
            params,
            selectivity: Selectivity::NONE,
            has_ample_memory,
            iteration: 0,
            seldepth: 0,
            mistakes: Mistakes::new(request.level, request.seed, position.hash(), params.pawn),
            network: request.network.filter(|_| nnue::ENABLED).map(Accumulator::new),
            memory: memory.divide(position.ply()),
            meter: Meter::new(budget, request, monitor),
            eval_cost: request.eval_cost(E::TICKS),
            past: request.record.past(),
            desktop,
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
            search.iterative_deepening(&root, request, solver, &mut choice);
        }
        Choice { nodes: search.meter.nodes, ticks: Ticks(search.meter.ticks), ..choice }
    }
}

impl<E: Evaluator, C: Cpu, X> Search<'_, E, C, X>
where
    Self: Tree<E>,
{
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
        mut solver: Option<Solver<'_>>,
        choice: &mut Choice,
    ) {
        let (limits, options) = (&request.limits, self.options(root));
        choice.best = Some(self.memory.moves[0].mv());
        if !root.position.in_check() {
            self.evaluate_root(root);
        }
        let exhaustive =
            limits.mate_plies().unwrap_or(if self.meter.is_ample() { MATE_IN_TWO } else { 0 });
        let root_moves = root.moves_start;
        let last = limits.plies().unwrap_or(u8::MAX).clamp(1, self.memory.stack.len() as u8 - 2);
        for depth in 1..=last {
            // Step 1. Choose whether this iteration prunes.
            self.selectivity = if depth <= exhaustive || !options.use_pruning {
                Selectivity::NONE
            } else {
                const { Selectivity::of::<E::Game>() }
            };
            (self.iteration, self.seldepth) = (depth, 0);

            // Step 2. Search for the best move, and then for each further MultiPV line.
            let previous = *choice;
            self.aspiration_search(root, 0, choice);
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
            let soft_limit_percent = self.soft_limit_percent(&previous, choice);
            let mate = choice.score.and_then(Score::mate_in);
            let settled =
                root_moves == 1 || mate.is_some_and(|moves| 4 * moves.abs() < depth.into());
            let is_done = self.meter.stopped
                || self.meter.has_used(soft_limit_percent)
                || settled && self.meter.is_on_a_clock();

            // Step 5. In Othello, solve the game as soon as that can be afforded.
            if !ON_MCU
                && let Some(solver) = &mut solver
                && solver.is_due(&self.meter, is_done || depth == last)
            {
                return solver.solve(&mut self.meter, choice);
            } else if is_done {
                break;
            }
        }
    }

    /// Searches the moves from `rank` on. One that raises alpha becomes the choice at once and moves
    /// to the front, so an aborted iteration still counts.
    #[inline(always)]
    pub fn search_root_moves(
        &mut self,
        root: &Node<E>,
        rank: usize,
        mut window: Window,
        depth: i32,
        choice: &mut Choice,
    ) -> Score {
        self.cpu.enable(
            #[inline(always)]
            move || {
                let mut best = -Score::INFINITE;
                for place in rank..root.moves_start {
                    let (mv, mut child) = (self.memory.moves[place].mv(), Node { ..*root });
                    if !self.make_move(root, mv, root.moves_start, &mut child) {
                        break;
                    }
                    let (move_count, noise) = ((place - rank) as i32, self.mistakes.noise(mv));
                    let (alpha, beta) =
                        (window.alpha.with_noise(-noise), window.beta.with_noise(-noise));
                    let score = match self.overlooked_score(root, mv, &child) {
                        Some(score) => score,
                        None => self.search_root_move(
                            [root, &child],
                            mv,
                            move_count,
                            Window { alpha, beta },
                            depth,
                        ),
                    };
                    let score = score.with_noise(noise);
                    if self.meter.stopped {
                        break;
                    }
                    best = best.max(score);
                    if score > window.alpha {
                        window.alpha = score;
                        (choice.best, choice.score) = (Some(mv), Some(score));
                        choice.depth = self.iteration;
                        self.memory.moves[rank..=place].rotate_right(1);
                    }
                    if score >= window.beta {
                        break;
                    }
                }
                best
            },
        )
    }

    /// In a level's oversight, a move is judged by material and squares alone. Only a check, or a
    /// move that loses the piece that makes it, is still searched.
    #[inline(always)]
    fn overlooked_score(&self, root: &Node<E>, mv: Move, child: &Node<E>) -> Option<Score> {
        let is_overlooked = self.mistakes.is_oversight
            && !child.position.in_check()
            && root.position.see_ge(self.cpu, mv, 0);
        if is_overlooked { self.lazy_eval(child).map(|score| -score) } else { None }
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
            seldepth: depth.max(self.seldepth as u8),
            hashfull: if ON_MCU { 0 } else { self.memory.tt.hashfull() },
            rank: rank as u8,
            score,
            centipawns,
            nodes,
            pv: &pv,
        });
    }
}
