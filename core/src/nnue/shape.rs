//! The layout of a network's block.

use core::ops::Range;

use super::{IS_NARROW, Lanes};
use crate::game::InputFeatures;

/// "NW". The version of the layout follows it: 2 with hand-crafted inputs, and else 1.
const MAGIC: i16 = 0x574E;
const LANES: usize = size_of::<Lanes>() / size_of::<i16>();

/// A network's dimensions. Its block is a header, the hidden biases, a row of weights for each
/// [input](InputFeatures::input), the output weights of each bucket, and the weights of any
/// hand-crafted inputs. Offsets are in [`Lanes`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    piece_types: usize,
    lanes: usize,
    has_handcrafted: bool,
}

impl Shape {
    /// The most hidden units in one perspective.
    pub const MAX_WIDTH: usize = if IS_NARROW { 32 } else { 512 };

    /// The hand-crafted inputs of a network that has them.
    pub const HANDCRAFTED_INPUTS: usize = 256;

    /// The shape for 1 to 7 piece types, if `width` is a multiple of 32 up to the maximum.
    pub fn new(piece_types: usize, width: usize) -> Option<Self> {
        let fits = (LANES..=Self::MAX_WIDTH).contains(&width) && width.is_multiple_of(LANES);
        (fits && (1..8).contains(&piece_types)).then_some(Self {
            piece_types,
            lanes: width / LANES,
            has_handcrafted: false,
        })
    }

    /// The same, with or without [hand-crafted inputs](super::HandcraftedInputs).
    #[must_use]
    pub fn with_handcrafted(self, has_handcrafted: bool) -> Self {
        Self { has_handcrafted, ..self }
    }

    /// Whether it has hand-crafted inputs.
    #[inline(always)]
    pub fn has_handcrafted(self) -> bool {
        self.has_handcrafted
    }

    /// The number of [piece types](crate::game::Game::PIECE_TYPES).
    pub fn piece_types(self) -> usize {
        self.piece_types
    }

    /// The hidden units in one perspective.
    pub fn width(self) -> usize {
        self.lanes * LANES
    }

    /// The length of a row.
    #[inline(always)]
    pub fn lanes(self) -> usize {
        self.lanes
    }

    /// The length of a block.
    pub fn size(self) -> usize {
        self.handcrafted().end
    }

    /// The hidden biases.
    #[inline(always)]
    pub fn biases(self) -> Range<usize> {
        self.rows(0, 1)
    }

    /// The hidden weights of one input.
    #[inline(always)]
    pub fn row(self, input: usize) -> Range<usize> {
        self.rows(1 + input, 1)
    }

    /// A bucket's output weights: for the side to move, then for the other side.
    #[inline(always)]
    pub fn outputs(self, bucket: usize) -> Range<usize> {
        self.rows(1 + 128 * self.piece_types + 2 * bucket, 2)
    }

    /// The weights of the hand-crafted inputs: one [`Lanes`] for each.
    #[inline(always)]
    pub fn handcrafted(self) -> Range<usize> {
        let start = self.outputs(InputFeatures::BUCKETS).start;
        start..start + Self::HANDCRAFTED_INPUTS * usize::from(self.has_handcrafted)
    }

    #[inline(always)]
    fn rows(self, first: usize, count: usize) -> Range<usize> {
        let start = 1 + first * self.lanes;
        start..start + count * self.lanes
    }

    /// The first lanes of a block, for a network saved after `games` games.
    pub fn header(self, games: u32) -> Lanes {
        let (version, mut header) = (1 + i16::from(self.has_handcrafted), [0; LANES]);
        let (piece_types, width) = (self.piece_types as i16, self.width() as i16);
        header[..6].copy_from_slice(&[
            MAGIC,
            version,
            piece_types,
            width,
            games as i16,
            (games >> 16) as i16,
        ]);
        header
    }

    pub(super) fn read(header: &Lanes) -> Option<Self> {
        let [MAGIC, version @ (1 | 2), piece_types, width, ..] = *header else { return None };
        Some(Self::new(piece_types as usize, width as usize)?.with_handcrafted(version == 2))
    }
}

pub(super) fn games(header: &Lanes) -> u32 {
    u32::from(header[4].cast_unsigned()) | u32::from(header[5].cast_unsigned()) << 16
}
