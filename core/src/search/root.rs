//! The root: iterative deepening, aspiration windows, and the decision to move.

use super::limits::WHOLE_CLOCK;
use super::meter::Meter;
use super::moves::HUNDREDTHS;
use super::node::{Node, Search, Selectivity};
use super::picker::Ranked;
use super::score::Window;
use super::{Budget, Evaluator, Habits, Iteration, Memory, Monitor, Score, Ticks};
use crate::cpu::{Cpu, ON_CHIP, Task};
use crate::game::{Game, Move};
use crate::network::{self, Accumulator};
use crate::player::{Choice, Player, Request};

/// Shallower scores swing too widely to aim a window at.
const FIRST_ASPIRING_DEPTH: u8 = 5;
/// With time to spare, iterations up to this depth prune nothing, so no such mate is overlooked.
const MATE_IN_TWO: u8 = 3;
/// The longest line that is reported.
const REPORTED_PLIES: usize = 24;

impl<E: Evaluator> Player<E::Game> for E {
    fn choose(
        &self,
        request: &Request<'_, E::Game>,
        memory: Memory<'_>,
        monitor: &mut dyn Monitor,
    ) -> Choice {
        request.cpu.run(Think { evaluator: self, request, memory, monitor })
    }
}

/// How an iteration's nodes were shared between the favourite and the other moves.
#[derive(Clone, Copy, Default)]
struct Focus {
    favourite: u64,
    all: u64,
}

impl Focus {
    fn count(&mut self, nodes: u64, is_favourite: bool) {
        self.favourite += nodes * u64::from(is_favourite);
        self.all += nodes;
    }

    fn percent(self) -> i32 {
        (100 * self.favourite / self.all.max(1)) as i32
    }
}

struct Think<'a, 'm, E: Evaluator> {
    evaluator: &'a E,
    request: &'a Request<'a, E::Game>,
    memory: Memory<'m>,
    monitor: &'a mut dyn Monitor,
}

impl<E: Evaluator> Task for Think<'_, '_, E> {
    type Output = Choice;

    const USES_PEXT: bool = E::Game::USES_PEXT;

    fn run<C: Cpu>(self, cpu: C) -> Choice {
        let Self { evaluator, request, memory, monitor } = self;
        let (position, memory) = (*request.record.position(), memory.fitted_to(request.board));
        let Habits { least_depth, clock_share, .. } = evaluator.habits(&position);
        let parts = if least_depth > 1 { Some(WHOLE_CLOCK) } else { clock_share };
        let budget = match memory.is_roomy() {
            true => Budget::new(
                &request.limits,
                request.timer,
                &evaluator.tuning().with_reserve(),
                parts,
            ),
            false => Budget::new(&request.limits, request.timer, evaluator.tuning(), parts),
        };
        let mut search = Search {
            cpu,
            evaluator,
            tuning: *evaluator.tuning(),
            selectivity: Selectivity::NONE,
            iteration: 0,
            network: request.network.filter(|_| network::IS_BUILT).map(Accumulator::new),
            memory: memory.divide(position.ply()),
            meter: Meter::new(budget, request, monitor),
            evaluation_price: request.evaluation_price(E::TICKS),
            past: request.record.past(),
        };
        let moves = search.lay_out_root(request);
        let root = Node {
            position,
            hash: position.hash(),
            state: evaluator.state(&position),
            ply: 0,
            stack: moves,
        };
        let mut choice = Choice::default();
        if moves > 0 {
            search.deepen(&root, request, &mut choice);
        }
        Choice { nodes: search.meter.nodes, ticks: Ticks(search.meter.ticks), ..choice }
    }
}

impl<E: Evaluator, C: Cpu> Search<'_, E, C> {
    /// Puts the root's moves at the bottom of the move stack, best guess first, and counts them.
    // This and `report` are out of line so that their lists are not on the stack during a search.
    #[inline(never)]
    fn lay_out_root(&mut self, request: &Request<'_, E::Game>) -> usize {
        let (position, moves) = (request.record.position(), request.shuffled_moves());
        let remembered = self.memory.table.probe(position.hash()).map(|entry| entry.best());
        let stack = &mut self.memory.moves[..moves.len()];
        for (place, &mv) in moves.iter().enumerate() {
            let guess = position.noise(mv).unwrap_or((position.promise(mv) >> 7) as u8);
            let promise = if Some(mv) == remembered { u8::MAX } else { guess };
            // Sorted by insertion, because the library's sort takes 4 KiB of a chip's flash.
            let (entry, mut free) =
                (Ranked::new(mv, u16::from_be_bytes([promise, place as u8])), place);
            while free > 0 && stack[free - 1] < entry {
                (stack[free], free) = (stack[free - 1], free - 1);
            }
            stack[free] = entry;
        }

        self.memory.plies[0].hash = position.hash();
        self.memory.plies[0].evaluation = i16::MAX;
        self.memory.plies[0].surplus = 0;
        self.memory.plies[1].killers = [Move::NONE; 2];
        moves.len()
    }

    fn deepen(&mut self, root: &Node<E>, request: &Request<'_, E::Game>, choice: &mut Choice) {
        let (limits, habits) = (&request.limits, self.habits(root));
        choice.best = Some(self.memory.moves[0].mv());
        if !root.position.in_check() {
            self.evaluate(root);
        }
        let exhaustive =
            limits.mate_plies().unwrap_or(if self.meter.is_ample() { MATE_IN_TWO } else { 0 });
        let last = limits.plies().unwrap_or(u8::MAX);
        for depth in 1..=last.clamp(1, self.memory.plies.len() as u8 - 2) {
            self.selectivity = if depth <= exhaustive || !habits.prunes {
                Selectivity::NONE
            } else {
                Selectivity::USUAL
            };
            self.iteration = depth.into();
            let favourite = choice.best;
            let focus = self.aspire(root, 0, choice);
            self.report(root, 0, choice);
            let lines = if ON_CHIP { 1 } else { root.stack.min(request.lines.get().into()) };
            for rank in 1..lines {
                let mut runner_up = Choice::default();
                self.aspire(root, rank, &mut runner_up);
                if !self.meter.stopped {
                    self.report(root, rank, &runner_up);
                }
            }
            if depth > 1 && depth == habits.least_depth {
                self.meter.hold_to(Budget::new(
                    limits,
                    request.timer,
                    &self.tuning,
                    habits.clock_share,
                ));
            }

            let patience = self.patience(favourite, choice, focus, habits);
            let mate = choice.score.and_then(Score::mate_in);
            let settled =
                root.stack == 1 || mate.is_some_and(|moves| 4 * moves.abs() < depth.into());
            if self.meter.stopped
                || self.meter.has_used(patience)
                || settled && self.meter.is_on_a_clock()
            {
                break;
            }
        }
    }

    /// The percentage of the move's share of the clock after which no iteration starts.
    fn patience(
        &self,
        favourite: Option<Move>,
        choice: &Choice,
        focus: Focus,
        habits: Habits,
    ) -> i32 {
        const USUAL_FOCUS: i32 = 70;
        let tuning = &self.tuning;
        let doubt = if choice.best == favourite { 100 } else { tuning.doubt_percent };
        let heeds_focus = self.memory.experience().is_some()
            && habits.clock_share.is_none()
            && choice.depth >= FIRST_ASPIRING_DEPTH;
        if !heeds_focus {
            return doubt;
        }
        doubt * (100 + tuning.focus_percent * (USUAL_FOCUS - focus.percent()) / 100) / 100
    }

    /// Finds the best of the moves from `rank` on. It searches in a narrow window around the last
    /// score, and widens that until the score is inside.
    fn aspire(&mut self, root: &Node<E>, rank: usize, choice: &mut Choice) -> Focus {
        let (mut width, depth, mut focus) =
            (self.tuning.aspiration, self.iteration as u8, Focus::default());
        let mut window = match choice.score {
            Some(last) if depth >= FIRST_ASPIRING_DEPTH && !last.is_decided() => {
                Window { alpha: last - width, beta: last + width }
            }
            _ => Window::FULL,
        };
        loop {
            window.alpha = window.alpha.max(Window::FULL.alpha);
            window.beta = window.beta.min(Window::FULL.beta);
            let score = self.cpu.enable(
                #[inline(always)]
                || self.try_root_moves(root, rank, window, choice, &mut focus),
            );
            width *= 2;
            if self.meter.stopped {
                return focus;
            } else if score <= window.alpha {
                window.alpha = score - width;
            } else if score >= window.beta {
                window.beta = score + width;
            } else {
                return focus;
            }
        }
    }

    /// Each move that beats the window becomes the choice at once and moves to the front, so an
    /// iteration that is cut off still counts as far as it got.
    #[inline(always)]
    fn try_root_moves(
        &mut self,
        root: &Node<E>,
        rank: usize,
        mut window: Window,
        choice: &mut Choice,
        focus: &mut Focus,
    ) -> Score {
        let (mut best, plies) = (-Score::INFINITE, self.iteration as i32);
        for tried in 0..root.stack - rank {
            let (mv, nodes) = (self.memory.moves[rank + tried].mv(), self.meter.nodes);
            let mut child = Node { ..*root };
            if !self.make(root, mv, root.stack, &mut child) {
                break;
            }
            let late =
                plies >= self.selectivity.deep && tried >= 3 && root.position.noise(mv).is_none();
            let reduction = if late && !child.position.in_check() {
                (self.late_move_reduction(plies, tried as i32) / HUNDREDTHS - 1).clamp(0, plies - 2)
            } else {
                0
            };
            self.descend(root, mv, tried > 0, 0);
            let score = self.score_move(&child, window, plies - 1, reduction, tried == 0);
            if self.meter.stopped {
                break;
            }
            best = best.max(score);
            if !ON_CHIP {
                focus.count(self.meter.nodes - nodes, tried == 0);
            }
            if score > window.alpha {
                window.alpha = score;
                (choice.best, choice.score, choice.depth) = (Some(mv), Some(score), plies as u8);
                self.memory.moves[rank..=rank + tried].rotate_right(1);
            }
            if score >= window.beta {
                break;
            }
        }
        best
    }

    /// Tells the monitor of the choice, with the line that the table expects to follow it.
    #[inline(never)]
    fn report(&mut self, root: &Node<E>, rank: usize, choice: &Choice) {
        let Some(score) = choice.score.filter(|_| self.meter.monitor.wants_reports()) else {
            return;
        };
        let mut line = heapless::Vec::<Move, REPORTED_PLIES>::new();
        let (mut position, mut next) = (root.position, choice.best);
        while let Some(mv) = next.filter(|&mv| position.is_legal(mv))
            && line.len() <= choice.depth.into()
            && line.push(mv).is_ok()
        {
            position = position.play(mv);
            let hash = position.hash();
            self.memory.plies[line.len()].hash = hash;
            let drawn = position.verdict_by_rule().is_some()
                || self.repeats(hash, line.len(), position.reversible_plies());
            next = self.memory.table.probe(hash).map(|entry| entry.best()).filter(|_| !drawn);
        }
        let centipawns = score.above(Score::DRAW) * 100 / self.tuning.pawn;
        let (depth, nodes) = (choice.depth, self.meter.nodes);
        self.meter.monitor.report(&Iteration {
            depth,
            deepest: depth,
            rank: rank as u8,
            score,
            centipawns,
            nodes,
            line: &line,
        });
    }
}
