//! Neighbours, flood fill and connected groups. Squares are *adjacent* if a king's step apart.

use core::iter::{from_fn, successors};

use super::{Side, Square, SquareSet, table};

static ADJACENT: [SquareSet; 64] = table!(64, SquareSet::EMPTY, |index| {
    let square = 1 << index;
    let row = square | SquareSet::from_bits(square).beside().bits();
    SquareSet::from_bits((row | row << 8 | row >> 8) ^ square)
});

impl SquareSet {
    /// The squares adjacent to `square`.
    ///
    /// ```
    /// # use broodmate_core::{Square, SquareSet};
    /// assert_eq!(SquareSet::around(Square::parse("a1").unwrap()), SquareSet::named("b1 a2 b2"));
    /// ```
    #[inline(always)]
    pub fn around(square: Square) -> Self {
        ADJACENT[square.index()]
    }

    /// The set and all squares adjacent to it (dilation).
    ///
    /// ```
    /// # use broodmate_core::SquareSet;
    /// assert_eq!(SquareSet::named("h8").spread(), SquareSet::named("g7 h7 g8 h8"));
    /// ```
    #[cfg_attr(not(feature = "small-code"), inline(always))]
    pub fn spread(self) -> Self {
        let wide = self | self.beside();
        wide | wide.forward(Side::First) | wide.forward(Side::Second)
    }

    /// The squares outside it that are adjacent to one inside.
    ///
    /// ```
    /// # use broodmate_core::SquareSet;
    /// assert_eq!(SquareSet::named("a1 b1").neighbours(), SquareSet::named("c1 a2 b2 c2"));
    /// ```
    #[inline(always)]
    pub fn neighbours(self) -> Self {
        self.spread() - self
    }

    /// Breadth-first layers: the set itself, then the squares at distance 1, 2, 3… by steps within
    /// `through`. It ends before the first empty ring.
    ///
    /// ```
    /// # use broodmate_core::SquareSet;
    /// let (stone, corridor) = (SquareSet::named("a1"), SquareSet::named("a2 b2 c3 h8"));
    /// let rings: Vec<_> = stone.rings(corridor).collect();
    /// assert_eq!(rings, ["a1", "a2 b2", "c3"].map(SquareSet::named));
    /// ```
    #[inline(always)]
    pub fn rings(self, through: Self) -> impl Iterator<Item = Self> {
        let mut unvisited = through;
        successors(Some(self), move |&ring| {
            unvisited -= ring;
            Some(ring.spread() & unvisited).filter(|next| !next.is_empty())
        })
    }

    /// The one of its [`rings`](Self::rings) that is `steps` away.
    ///
    /// ```
    /// # use broodmate_core::SquareSet;
    /// let ring = SquareSet::named("a1").ring(2, !SquareSet::named("b1 b2"));
    /// assert_eq!(ring, SquareSet::named("a3 b3"));
    /// ```
    #[inline(always)]
    pub fn ring(self, steps: usize, through: Self) -> Self {
        let Some(fewer) = steps.checked_sub(1) else { return self };
        let inner = self.within(fewer, through);
        (inner.spread() & through) - inner
    }

    /// The union of its [`rings`](Self::rings) up to `steps` away, itself included.
    ///
    /// ```
    /// # use broodmate_core::SquareSet;
    /// assert_eq!(SquareSet::named("a1").within(2, SquareSet::ALL).len(), 9);
    /// ```
    #[inline(always)]
    pub fn within(mut self, steps: usize, through: Self) -> Self {
        for _ in 0..steps {
            self |= self.spread() & through;
        }
        self
    }

    /// Flood fill: the union of all its [`rings`](Self::rings).
    ///
    /// ```
    /// # use broodmate_core::SquareSet;
    /// let reached = SquareSet::named("a1").flood(SquareSet::named("b2 c3 e5"));
    /// assert_eq!(reached, SquareSet::named("a1 b2 c3"));
    /// ```
    #[inline(always)]
    pub fn flood(mut self, through: Self) -> Self {
        loop {
            let wider = self.within(1, through);
            if wider == self {
                return self;
            }
            self = wider;
        }
    }

    /// The connected component that holds `square`; empty if the set does not.
    ///
    /// ```
    /// # use broodmate_core::{Square, SquareSet};
    /// let stones = SquareSet::named("a1 b2 d2");
    /// assert_eq!(stones.group(Square::parse("a1").unwrap()), SquareSet::named("a1 b2"));
    /// ```
    #[inline(always)]
    pub fn group(self, square: Square) -> Self {
        (self & square).flood(self)
    }

    /// Each of its connected [`group`](Self::group)s.
    ///
    /// ```
    /// # use broodmate_core::SquareSet;
    /// let sizes: Vec<_> = SquareSet::named("a1 b2 d2").groups().map(SquareSet::len).collect();
    /// assert_eq!(sizes, [2, 1]);
    /// ```
    #[inline(always)]
    pub fn groups(mut self) -> impl Iterator<Item = Self> {
        from_fn(move || {
            let group = self.group(self.first()?);
            self -= group;
            Some(group)
        })
    }
}
