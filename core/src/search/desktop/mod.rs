//! The desktop search: many more techniques than the compact one has, whose tables and code a board
//! has no room for.

mod bonuses;
mod correction;
mod eval;
mod history;
mod move_loop;
mod move_picker;
mod params;
mod pruning;
mod pvs;
mod qsearch;
mod reductions;
mod root;
mod singular;
mod stack;

use super::node::Search;
use super::{Memory, Tuning};
use correction::CorrectionHistory;
use history::Histories;
use params::Params;
pub(super) use params::with_time_params;
use root::RootStats;
use stack::Stack;

type DesktopSearch<'s, 'a, E, C> = Search<'s, E, C, Desktop<'a>>;

/// What it adds to a [`Search`].
pub(super) struct Desktop<'a> {
    params: Params,
    histories: Histories<'a>,
    correction: CorrectionHistory<'a>,
    stack: Stack,
    root: RootStats,
    /// Null moves are tried only from this ply on.
    min_null_move_ply: usize,
}

impl<'a> Desktop<'a> {
    /// Takes its tables from `memory`.
    pub fn new(tuning: &Tuning, memory: &mut Memory<'a>) -> Self {
        Self {
            params: Params::new(tuning),
            histories: Histories::new(memory),
            correction: CorrectionHistory::new(memory),
            stack: Stack::default(),
            root: RootStats::default(),
            min_null_move_ply: 0,
        }
    }
}
