//! The exact endgame solver of Othello, on a desktop.
//!
//! It is a null-window search to the end of the game, driven by MTD(f). Moves are tried fastest
//! first, which is by the fewest replies, and in the last plies by parity.

mod discs;
mod table;
#[cfg(test)]
mod tests;

use core::any::Any;

use super::meter::Meter;
use super::{Choice, Memory, Request, Score, Ticks};
use crate::game::Game;
use crate::game::stones::Othello;
use crate::primitives::cpu::CpuPath;
use discs::{Discs, squares};
use table::{Entry, Table};

/// With up to this many empty squares, sorting and the table cost more than they save.
const SHALLOW: u32 = 5;
/// From this many on, the table is asked about each child first (enhanced transposition cutoff).
const MIN_ETC_EMPTIES: u32 = 10;
/// The work clock's cost of a node in the last plies, and of sorting one move.
const SHALLOW_NODE_TICKS: u64 = 20;
const SORTING_TICKS: u64 = 30;
/// The heuristic search gets this fraction of the solver's expected work, for a move to fall back on.
const FALLBACK_SHARE: u64 = 16;
/// The score of a proven win, before its margin: above any evaluation, and no mate score.
const PROVEN_WIN: i32 = 20_000;

pub(super) struct Solver<'a> {
    root: Othello,
    table: Table<'a>,
    cpu: CpuPath,
    /// The nodes of the last plies that the meter has yet to count.
    uncounted: u64,
}

impl<'a> Solver<'a> {
    /// The solver, with half of `memory`, if this is a full-strength search of Othello that may
    /// use it. The memory must be a desktop's.
    #[inline(always)]
    pub fn new<G: Game>(request: &Request<'_, G>, memory: &mut Memory<'a>) -> Option<Self> {
        let root: Othello = *(request.record.position() as &dyn Any).downcast_ref()?;
        let table = Table(memory.take(memory.len() * 4 / size_of::<[Entry; 2]>()));
        let empties = root.mover.empty.len();
        let wants_one_move = request.candidates.is_empty() && request.multi_pv.get() == 1;
        let may_reach_end =
            request.limits.plies().is_none_or(|depth| usize::from(depth) >= empties);
        (wants_one_move && may_reach_end).then_some(Self {
            root,
            table,
            cpu: request.cpu,
            uncounted: 0,
        })
    }

    /// Whether to solve now. `is_last_chance` says that the heuristic search has ended.
    pub fn is_due(&self, meter: &Meter<'_>, is_last_chance: bool) -> bool {
        // Each empty square multiplies the work by about 2.5.
        let expected =
            (0..self.root.mover.empty.len()).fold(4, |ticks: u64, _| ticks.saturating_mul(5) / 2);
        let is_affordable = meter.can_afford(Ticks(expected), SHALLOW_NODE_TICKS);
        is_affordable
            && (meter.ticks >= expected / FALLBACK_SHARE || is_last_chance && expected < 1 << 40)
    }

    /// Proves the margin, and makes its move the choice. If it is stopped first, the choice changes
    /// only to a move that is proven not to lose.
    pub fn solve(&mut self, meter: &mut Meter<'_>, choice: &mut Choice) {
        let discs = Discs { own: self.root.mover.own.bits(), enemy: self.root.mover.enemy.bits() };
        let (mut lower, mut upper, mut guess, mut proven) = (-64, 64, 0, None);
        while lower < upper {
            // Margins are even.
            let beta = guess.max(lower + 2);
            let (margin, square) = self.search_moves(meter, discs, beta, None);
            if meter.stopped {
                return;
            } else if margin < beta {
                upper = margin;
            } else {
                lower = margin;
                let moves = self.root.legal_moves();
                let best = moves.iter().find(|mv| mv.to().index() == square as usize);
                proven = best.copied();
                choice.best = proven.filter(|_| margin >= 0).or(choice.best);
            }
            guess = margin;
        }
        let depth = discs.empty().count_ones() as u8;
        let score = Score::of_position(PROVEN_WIN * lower.signum() + 100 * lower);
        (choice.best, choice.score, choice.depth) = (proven.or(choice.best), Some(score), depth);
        Choice { nodes: meter.nodes, ..*choice }.announce_as(100 * lower, meter.monitor);
    }

    /// A fail-soft bound on the margin: a lower one if it reaches `beta`, and else an upper one.
    #[inline(always)]
    fn search(&mut self, meter: &mut Meter<'_>, discs: Discs, beta: i32) -> i32 {
        if discs.empty().count_ones() <= SHALLOW {
            return self.search_last_plies(discs, beta, false);
        }
        let entry = self.table.probe(discs);
        match entry {
            Some(Entry { lower, .. }) if i32::from(lower) >= beta => return lower.into(),
            Some(Entry { upper, .. }) if i32::from(upper) < beta => return upper.into(),
            _ => {}
        }
        let (margin, best) =
            self.search_moves(meter, discs, beta, entry.map(|own| own.best.into()));
        if !meter.stopped {
            self.table.store(
                discs,
                if margin >= beta { [margin, 64] } else { [-64, margin] },
                best,
            );
        }
        margin
    }

    /// The same without this position's entry, and with the square of the best move.
    fn search_moves(
        &mut self,
        meter: &mut Meter<'_>,
        discs: Discs,
        beta: i32,
        first: Option<u32>,
    ) -> (i32, u32) {
        self.cpu.enable(
            #[inline(always)]
            || {
                let (moves, nodes) = (discs.moves(), core::mem::take(&mut self.uncounted));
                meter.count_nodes(
                    nodes,
                    Ticks(
                        SHALLOW_NODE_TICKS * nodes + SORTING_TICKS * u64::from(moves.count_ones()),
                    ),
                );
                if !meter.count_node() || moves == 0 && discs.passed().moves() == 0 {
                    return (discs.margin(), 0);
                } else if moves == 0 {
                    return (-self.search(meter, discs.passed(), 2 - beta), 0);
                }

                let (mut keys, mut count, odd) = ([0; 64], 0, discs.odd_quadrants());
                for square in squares(moves) {
                    let child = discs.after(square, discs.flips(square));
                    if discs.empty().count_ones() >= MIN_ETC_EMPTIES
                        && let Some(entry) = self.table.probe(child)
                        && -i32::from(entry.upper) >= beta
                    {
                        return (-i32::from(entry.upper), square);
                    }
                    let cost = if first == Some(square) {
                        -1000
                    } else {
                        child.freedom() - 2 * (odd >> square & 1) as i32
                    };
                    (keys[count], count) = (cost << 6 | square as i32, count + 1);
                }
                keys[..count].sort_unstable();

                let mut best = (i32::MIN, 0);
                for square in keys[..count].iter().map(|&key| key as u32 % 64) {
                    let margin =
                        -self.search(meter, discs.after(square, discs.flips(square)), 2 - beta);
                    best = if margin > best.0 { (margin, square) } else { best };
                    if margin >= beta || meter.stopped {
                        break;
                    }
                }
                best
            },
        )
    }

    fn search_last_plies(&mut self, discs: Discs, beta: i32, has_passed: bool) -> i32 {
        self.cpu.enable(
            #[inline(always)]
            || {
                let (empty, odd, mut best) = (discs.empty(), discs.odd_quadrants(), None);
                for part in [empty & odd, empty & !odd] {
                    for square in squares(part) {
                        let flips = discs.flips(square);
                        if flips == 0 {
                            continue;
                        }
                        self.uncounted += 1;
                        let child = discs.after(square, flips);
                        let margin = match child.empty().is_power_of_two() {
                            true => -last_move(child),
                            false => -self.search_last_plies(child, 2 - beta, false),
                        };
                        if margin >= beta {
                            return margin;
                        }
                        best = best.max(Some(margin));
                    }
                }
                match best {
                    Some(margin) => margin,
                    None if has_passed => discs.margin(),
                    None => -self.search_last_plies(discs.passed(), 2 - beta, true),
                }
            },
        )
    }
}

/// The margin of a position with one empty square.
#[inline(always)]
fn last_move(discs: Discs) -> i32 {
    let (square, other) = (discs.empty().trailing_zeros(), discs.passed());
    match discs.flips(square) {
        0 => match other.flips(square) {
            0 => discs.margin(),
            flips => other.after(square, flips).margin(),
        },
        flips => -discs.after(square, flips).margin(),
    }
}
