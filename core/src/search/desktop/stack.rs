//! The desktop search's part of the search stack.

use core::ops::{Index, IndexMut};

use super::history::ButterflyIndex;
use crate::game::Move;
use crate::search::MAX_PLIES;

/// A node, and the move that is being searched from it.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    /// [`Move::NONE`] for a null move.
    pub mv: Move,
    /// `None` unless the move is quiet.
    pub butterfly: Option<ButterflyIndex>,
    /// The plies by which the move is reduced.
    pub reduction: i8,
    /// The double extensions between the root and the move's child.
    pub double_extensions: u8,
}

/// How far before the root a frame may be asked for.
const MARGIN: usize = 2;

/// Indexed by ply.
pub(super) struct Stack([Frame; MAX_PLIES + MARGIN]);

impl Default for Stack {
    fn default() -> Self {
        let frame = Frame { mv: Move::NONE, butterfly: None, reduction: 0, double_extensions: 0 };
        Self([frame; _])
    }
}

impl Stack {
    /// The frame `back` plies before `ply`. Before the root, it has a null move.
    #[inline(always)]
    pub fn before(&self, ply: usize, back: usize) -> Frame {
        self.0[ply % MAX_PLIES + MARGIN - back]
    }

    /// Records the move that is searched next at `ply`.
    #[inline(always)]
    pub fn push(&mut self, ply: usize, mv: Move, butterfly: Option<ButterflyIndex>) {
        let double_extensions = self.before(ply, 1).double_extensions;
        self[ply] = Frame { mv, butterfly, reduction: 0, double_extensions };
    }
}

impl Index<usize> for Stack {
    type Output = Frame;

    #[inline(always)]
    fn index(&self, ply: usize) -> &Frame {
        &self.0[ply % MAX_PLIES + MARGIN]
    }
}

impl IndexMut<usize> for Stack {
    #[inline(always)]
    fn index_mut(&mut self, ply: usize) -> &mut Frame {
        &mut self.0[ply % MAX_PLIES + MARGIN]
    }
}
