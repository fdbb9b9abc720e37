//! The move loop: each move is either evaluated statically or searched with a slice of the time.

use core::ops::Range;

use super::Search;
use super::time::{Allowance, MOVEGEN_COST, REPLIES};
use super::value::{FULL_WINDOW, Value, Window};
use super::workspace::Line;
use crate::game::chess::Chess;
use crate::game::{Game, Move, Selection};
use crate::primitives::cpu::Cpu;
use crate::species::classic::move_summary::MoveSummary;
use crate::species::classic::phenotype::CUT_OFFS;

pub(super) struct Node<'p> {
    pub position: &'p Chess,
    /// The plies from the root.
    pub ply: usize,
    /// Where its moves lie on the move stack, captures first.
    pub moves: Range<usize>,
    pub allowance: Allowance,
    /// Whether this node is on the previous search's PV.
    pub on_previous_pv: bool,
}

/// Fills a list of the right length with captures from its front and other moves from its back.
pub(super) struct CapturesFirst<'a> {
    position: &'a Chess,
    list: &'a mut [Move],
    unfilled: Range<usize>,
}

impl<'a> CapturesFirst<'a> {
    #[inline(always)]
    pub fn new(position: &'a Chess, list: &'a mut [Move]) -> Self {
        Self { position, unfilled: 0..list.len(), list }
    }

    #[inline(always)]
    pub fn add(&mut self, mv: Move) {
        // Branchless: write to both ends, and keep one.
        let captures = self.position.captures(mv);
        self.list[self.unfilled.start] = mv;
        self.list[self.unfilled.end - 1] = mv;
        self.unfilled.start += usize::from(captures);
        self.unfilled.end -= usize::from(!captures);
    }
}

impl<C: Cpu> Search<'_, C> {
    /// Searches a node that has moves, and stores its PV at its ply.
    pub(super) fn visit(&mut self, node: Node<'_>, window: Window) -> Value {
        self.cpu.enable(
            #[inline(always)]
            move || self.try_moves(node, window),
        )
    }

    #[inline(always)]
    fn try_moves(&mut self, node: Node<'_>, mut window: Window) -> Value {
        let Node { position, ply, ref moves, .. } = node;
        self.memory.plies[ply].position = position.hash();
        self.memory.plies[ply].line = Line::EMPTY;
        self.seldepth = self.seldepth.max(ply + 1);
        let mut on_previous_pv = node.on_previous_pv && self.order_pv_move_first(&node);
        let (mut best, mut child) = (FULL_WINDOW.alpha, *position);

        for place in moves.clone() {
            if !self.time.meter.count_node() {
                break;
            }
            let mv = self.memory.moves[place];
            position.play_into(self.cpu, mv, &mut child);
            let replies = self.count_replies(&child);
            if replies.moves == 0 && child.in_check() {
                self.memory.plies[ply].line = Line::of(&[mv]);
                return Value::win_in(ply + 1);
            } else if window.alpha >= Value::win_in(ply + 3) {
                // Mate distance pruning: only an immediate mate would be faster.
                best = best.max(window.alpha);
                continue;
            }

            let factor = self.genes.look_ahead.speculation(
                position.captures(mv),
                replies.can_capture(&child, position.side_to_move()),
            );
            let (value, descended) = if self.is_drawn(&child, &replies, ply + 1) {
                (Value::DRAW, false)
            } else if ply + 1 < self.horizon
                && let Some(allowance) = self.time.slice(
                    node.allowance,
                    factor,
                    moves.end - place,
                    replies.moves,
                    on_previous_pv,
                )
                && let Some(moves) = self.expand(&child, moves.end, &replies)
            {
                let node =
                    Node { position: &child, ply: ply + 1, moves, allowance, on_previous_pv };
                (-self.visit(node, -window), true)
            } else {
                (-self.evaluate(&child, &replies, ply + 1), false)
            };
            if self.time.meter.stopped {
                break;
            }
            on_previous_pv = false;

            best = best.max(value);
            if value > window.alpha {
                window.alpha = value;
                if value >= window.beta {
                    break;
                }
                let rest = if descended { self.memory.plies[ply + 1].line } else { Line::EMPTY };
                self.memory.plies[ply].line = rest.after(mv);
                if ply == 0 {
                    self.root_improved(value);
                }
            }
        }
        best
    }

    /// Moves the previous PV's move to the front, and returns whether there is one.
    #[inline(always)]
    fn order_pv_move_first(&mut self, node: &Node<'_>) -> bool {
        let moves = &mut self.memory.moves[node.moves.clone()];
        let pv_move = self.memory.previous_pv.line.moves().get(node.ply);
        let place = pv_move.and_then(|pv_move| moves.iter().position(|mv| mv == pv_move));
        place.map(|place| moves[..=place].rotate_right(1)).is_some()
    }

    #[inline(always)]
    fn count_replies(&mut self, position: &Chess) -> MoveSummary {
        self.time.meter.charge(REPLIES);
        let cpu = self.cpu;
        cpu.enable(
            #[inline(always)]
            move || MoveSummary::of_mover(cpu, position),
        )
    }

    /// Lists a position's moves on the stack from `start`, if there is room.
    #[inline(always)]
    fn expand(
        &mut self,
        position: &Chess,
        start: usize,
        summary: &MoveSummary,
    ) -> Option<Range<usize>> {
        let (cpu, moves) = (self.cpu, start..start + summary.moves);
        let mut ordering = CapturesFirst::new(position, self.memory.moves.get_mut(moves.clone())?);
        self.time.meter.charge(MOVEGEN_COST);
        cpu.enable(
            #[inline(always)]
            move || {
                position.generate(cpu, Selection::All, &mut (|mv| ordering.add(mv)));
            },
        );
        Some(moves)
    }

    /// The value for the side to move of a position that is `ply` from the root.
    #[inline(always)]
    fn evaluate(&mut self, position: &Chess, mover: &MoveSummary, ply: usize) -> Value {
        let (cpu, genes, cut_off) = (self.cpu, self.genes, self.random.below(CUT_OFFS as usize));
        let cache = &mut self.memory.pawns;
        let (total, price) = cpu.enable(
            #[inline(always)]
            move || genes.evaluate(cpu, position, mover, cut_off as u32, cache),
        );
        self.time.meter.charge(self.board.map_or(price, |board| board.eval_cost(price)));
        Value::of_total(total, ply * genes.prefers_short_lines as usize)
    }

    #[inline(always)]
    fn is_drawn(&self, position: &Chess, replies: &MoveSummary, ply: usize) -> bool {
        // A threefold repetition takes at least this many plies.
        const TWO_ROUND_TRIPS: usize = 8;
        replies.moves == 0
            || position.verdict_by_rule().is_some()
            || position.reversible_plies() >= TWO_ROUND_TRIPS
                && self.occurrences(position, ply) >= 2
    }

    /// How often the position has arisen before, in the game and on the line to it.
    fn occurrences(&self, position: &Chess, ply: usize) -> usize {
        let line = self.memory.plies[..ply].iter().map(|earlier| earlier.position);
        let earlier = self.past.iter().copied().chain(line).rev().take(position.reversible_plies());
        let hash = position.hash();
        earlier.filter(|&other| other == hash).count()
    }
}
