//! Where each weight lies in a network's block.

use core::ops::Range;

use super::Lanes;

/// "NW", and the version of the layout.
const MARK: [i16; 2] = [0x574E, 1];
const LANES: usize = size_of::<Lanes>() / size_of::<i16>();

/// The sizes of a network. Its block is a header, the hidden units' biases, a row for each
/// [input](super::Scene::input), and the outputs of each stage. Places are counted in [`Lanes`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    kinds: usize,
    lanes: usize,
}

impl Shape {
    /// The most hidden units that a side can have.
    pub const MAX_WIDTH: usize =
        if cfg!(all(target_os = "none", feature = "narrow-network")) { 32 } else { 512 };
    /// The stages of a game, each with outputs of its own.
    pub const STAGES: usize = 8;

    /// The shape for 1 to 7 `kinds` of piece, if `width` is a multiple of 32 that is allowed.
    pub fn new(kinds: usize, width: usize) -> Option<Self> {
        let fits = (LANES..=Self::MAX_WIDTH).contains(&width) && width.is_multiple_of(LANES);
        (fits && (1..8).contains(&kinds)).then_some(Self { kinds, lanes: width / LANES })
    }

    /// The [kinds](crate::game::Game::KINDS) of piece that it knows.
    pub fn kinds(self) -> usize {
        self.kinds
    }

    /// The hidden units of each side.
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
        self.outputs(Self::STAGES).start
    }

    /// The sums of an empty board.
    #[inline(always)]
    pub fn biases(self) -> Range<usize> {
        self.rows(0, 1)
    }

    /// What an input adds to them.
    #[inline(always)]
    pub fn row(self, input: usize) -> Range<usize> {
        self.rows(1 + input, 1)
    }

    /// The weights of the mover's units, and then of the other side's.
    #[inline(always)]
    pub fn outputs(self, stage: usize) -> Range<usize> {
        self.rows(1 + 128 * self.kinds + 2 * stage, 2)
    }

    #[inline(always)]
    fn rows(self, first: usize, count: usize) -> Range<usize> {
        let start = 1 + first * self.lanes;
        start..start + count * self.lanes
    }

    /// The start of a block, for a network that is made after so many `games`.
    pub fn header(self, games: u32) -> Lanes {
        let ([name, version], mut header) = (MARK, [0; LANES]);
        let (kinds, width) = (self.kinds as i16, self.width() as i16);
        header[..6].copy_from_slice(&[
            name,
            version,
            kinds,
            width,
            games as i16,
            (games >> 16) as i16,
        ]);
        header
    }

    pub(super) fn read(header: &Lanes) -> Option<Self> {
        Self::new(header[2] as usize, header[3] as usize).filter(|_| header.starts_with(&MARK))
    }
}

pub(super) fn games(header: &Lanes) -> u32 {
    u32::from(header[4].cast_unsigned()) | u32::from(header[5].cast_unsigned()) << 16
}
