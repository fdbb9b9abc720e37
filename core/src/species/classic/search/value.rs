//! Scores of the classic search.

use core::ops::Neg;

use crate::search::{MAX_PLIES, Score};
use crate::species::classic::Phenotype;

/// An evaluation or a mate score, with a tie-break by ply in the low bits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Value(i64);

const LENGTHS: i64 = MAX_PLIES as i64 + 1;

impl Value {
    pub const DRAW: Self = Self(0);
    const WIN: i64 = 1 << 60;

    #[inline(always)]
    pub const fn win_in(plies: usize) -> Self {
        Self(Self::WIN - plies as i64)
    }

    /// An evaluation, moved towards zero by the tie-break `delay`.
    #[inline(always)]
    pub const fn of_total(total: i64, delay: usize) -> Self {
        Self(total * LENGTHS - total.signum() * delay as i64)
    }

    pub const fn is_decisive(self) -> bool {
        self.0.abs() > Self::WIN - LENGTHS
    }

    /// The same in centipawns, or as the distance to mate.
    pub fn score(self, genes: &Phenotype) -> Score {
        if self.is_decisive() {
            let win = Score::win_in((Self::WIN - self.0.abs()) as usize);
            return if self.0 > 0 { win } else { -win };
        }
        let centipawns = 100 * self.0 / (LENGTHS * i64::from(genes.pawn.max(1)));
        Score::of_position(centipawns.clamp(i16::MIN.into(), i16::MAX.into()) as i32)
    }
}

impl Neg for Value {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

pub(super) type Window = crate::search::Window<Value>;

pub(super) const FULL_WINDOW: Window =
    Window { alpha: Value(-Value::WIN), beta: Value(Value::WIN) };
