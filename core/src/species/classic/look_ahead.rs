//! The Look Ahead Gene: the time for a move, and its division among the replies.

use bytemuck::{Pod, Zeroable};

use super::genes::{LOOK_AHEAD, Values, Version};
use crate::search::moves_left;

/// The fractional bits of an estimate and of a speculation factor.
pub const FRACTION_BITS: u32 = 10;
/// Later moves use the last entry, as the estimate hardly changes by then.
const TABLED_MOVES: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct LookAhead {
    /// By the moves played.
    moves_left: [u32; TABLED_MOVES],
    /// By whether a move captures, and whether a reply could.
    speculation: [[u32; 2]; 2],
}

impl LookAhead {
    pub fn express(values: Values<'_>) -> Self {
        let get = |key| values.get(LOOK_AHEAD, key);
        // A negative factor saturates to 0, which never searches deeper.
        let fixed = |real: f64| libm::round(real * f64::from(1 << FRACTION_BITS)) as u32;
        let base = get("Speculation Constant");
        let speculation = match values.version {
            Version::October29 => {
                let will = get("Will Capture Speculation Constant");
                [[base, get("Can Capture Speculation Constant")], [will, will]]
            }
            Version::October31 => {
                let can = get("Can Capture Speculation Addition");
                let will = get("Will Capture Speculation Addition");
                [[base, base + can], [base + will, base + will + can]]
            }
        };
        let (median, spread) = (get("Mean Game Length"), get("Game Length Uncertainty"));
        Self {
            moves_left: core::array::from_fn(|played| fixed(moves_left(median, spread, played))),
            speculation: speculation.map(|pair| pair.map(fixed)),
        }
    }

    /// The expected moves left at `ply`, in fixed point.
    pub fn moves_left(&self, ply: usize) -> u64 {
        self.moves_left[(ply / 2).min(TABLED_MOVES - 1)].max(1 << FRACTION_BITS).into()
    }

    /// The multiplier on a move's equal share of the time.
    #[inline(always)]
    pub fn speculation(&self, captures: bool, can_capture: bool) -> u64 {
        self.speculation[usize::from(captures)][usize::from(can_capture)].into()
    }
}
