//! The layout of a network's block.

use core::ops::Range;

use super::{IS_NARROW, Lanes, PATTERNS_ENABLED, PatternSizes, Structure, Threats};
use crate::game::{Game, InputFeatures};

/// "NW". The version of the layout follows it: 1, plus 1 with hand-crafted inputs, plus 2 with
/// patterns.
const MAGIC: i16 = 0x574E;
const LANES: usize = size_of::<Lanes>() / size_of::<i16>();

/// A network's dimensions. Its block is a header, the hidden biases, a row of weights for each
/// [input](InputFeatures::input), the output weights of each bucket, the weights of any threat,
/// structure and other hand-crafted inputs, and the tables of any patterns. Offsets are in [`Lanes`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    piece_types: usize,
    lanes: usize,
    has_handcrafted: bool,
    patterns: PatternSizes,
}

impl Shape {
    /// The most hidden units in one perspective.
    pub const MAX_WIDTH: usize = if IS_NARROW { 32 } else { 512 };

    /// The [hand-crafted inputs](super::HandcraftedInputs) that are counts.
    pub const COUNT_INPUTS: usize = 256;

    /// Those that follow them and are motifs. A network of patterns has none.
    pub const MOTIF_INPUTS: usize = 3072;

    /// The shape for 1 to 7 piece types, if `width` is a multiple of 32 up to the maximum.
    pub fn new(piece_types: usize, width: usize) -> Option<Self> {
        let fits = (LANES..=Self::MAX_WIDTH).contains(&width) && width.is_multiple_of(LANES);
        (fits && (1..8).contains(&piece_types)).then_some(Self {
            piece_types,
            lanes: width / LANES,
            has_handcrafted: false,
            patterns: PatternSizes::default(),
        })
    }

    /// The same, with or without [hand-crafted inputs](super::HandcraftedInputs).
    #[must_use]
    pub fn with_handcrafted(self, has_handcrafted: bool) -> Self {
        Self { has_handcrafted, ..self }
    }

    /// The same, with [patterns](crate::game::Pattern) in place of piece-square inputs.
    #[must_use]
    pub fn with_patterns(self, patterns: PatternSizes) -> Self {
        Self { patterns, ..self }
    }

    /// The sizes of its pattern tables.
    #[inline(always)]
    pub fn patterns(self) -> PatternSizes {
        self.patterns
    }

    /// Whether its inputs are patterns.
    #[inline(always)]
    pub fn has_patterns(self) -> bool {
        PATTERNS_ENABLED && self.patterns.places > 0
    }

    /// Whether it has piece-square inputs and no others.
    pub fn has_only_pieces(self) -> bool {
        !self.has_handcrafted && self.patterns.places == 0
    }

    /// The inputs that it takes of `position`.
    #[inline(always)]
    pub fn features<G: Game>(self, position: &G) -> InputFeatures {
        let has_patterns = !G::PATTERNS.is_empty() && self.has_patterns();
        if has_patterns { position.pattern_features() } else { position.input_features() }
    }

    /// The rows of hidden weights, not counting hand-crafted inputs.
    #[inline(always)]
    pub fn inputs(self) -> usize {
        if self.has_patterns() { self.patterns.rows.into() } else { 128 * self.piece_types }
    }

    /// Whether it has threat, structure and motif inputs. They come with hand-crafted inputs, unless
    /// it has patterns.
    #[inline(always)]
    pub fn has_states(self) -> bool {
        self.has_handcrafted && !self.has_patterns()
    }

    /// The perspectives: that of the side to move and, without patterns, that of the other side.
    #[inline(always)]
    pub fn perspectives(self) -> usize {
        if self.has_patterns() { 1 } else { 2 }
    }

    /// The bits by which the output layer's sum is shifted right.
    #[inline(always)]
    pub fn output_shift(self) -> usize {
        13 + self.perspectives()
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
        self.pattern_tables().end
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

    /// A bucket's output weights, for each perspective.
    #[inline(always)]
    pub fn outputs(self, bucket: usize) -> Range<usize> {
        self.rows(1 + self.inputs() + self.perspectives() * bucket, self.perspectives())
    }

    /// The weights of the [threat inputs](Threats): one [`Lanes`] for each.
    #[inline(always)]
    pub fn threats(self) -> Range<usize> {
        let start = self.outputs(InputFeatures::BUCKETS).start;
        let pieces = usize::from(self.has_states()) * 128 * (self.piece_types - 1);
        start..start + Threats::STATES * pieces
    }

    /// The same for the [structure inputs](Structure).
    #[inline(always)]
    pub fn structure(self) -> Range<usize> {
        let start = self.threats().end;
        start..start + Structure::STATES * usize::from(self.has_states()) * 128 * self.piece_types
    }

    /// The weights of the other hand-crafted inputs: one [`Lanes`] for each or, with patterns, one
    /// for each of the side to move and then one for each of the other side.
    #[inline(always)]
    pub fn handcrafted(self) -> Range<usize> {
        let start = self.structure().end;
        let rest = if self.has_patterns() { Self::COUNT_INPUTS } else { Self::MOTIF_INPUTS };
        start..start + usize::from(self.has_handcrafted) * (Self::COUNT_INPUTS + rest)
    }

    /// The tables of its patterns. Everything before them is a weight, but for the header.
    #[inline(always)]
    pub fn pattern_tables(self) -> Range<usize> {
        let start = self.handcrafted().end;
        start..start + self.patterns.lanes()
    }

    #[inline(always)]
    fn rows(self, first: usize, count: usize) -> Range<usize> {
        let start = 1 + first * self.lanes;
        start..start + count * self.lanes
    }

    /// The first lanes of a block, for a network saved after `games` games.
    pub fn header(self, games: u32) -> Lanes {
        let version = 1 + i16::from(self.has_handcrafted) + 2 * i16::from(self.has_patterns());
        let (PatternSizes { places, fillings, rows }, mut header) = (self.patterns, [0; LANES]);
        header[6..9].copy_from_slice(&[places, fillings, rows].map(u16::cast_signed));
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
        let [MAGIC, version, piece_types, width, _, _, places, fillings, rows, ..] = *header else {
            return None;
        };
        let shape =
            Self::new(piece_types as usize, width as usize)?.with_handcrafted(version % 2 == 0);
        match version {
            1 | 2 => Some(shape),
            3 | 4 if PATTERNS_ENABLED && places > 0 => {
                let [places, fillings, rows] = [places, fillings, rows].map(i16::cast_unsigned);
                Some(shape.with_patterns(PatternSizes { places, fillings, rows }))
            }
            _ => None,
        }
    }
}

pub(super) fn games(header: &Lanes) -> u32 {
    u32::from(header[4].cast_unsigned()) | u32::from(header[5].cast_unsigned()) << 16
}
