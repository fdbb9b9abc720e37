//! A position of any game of stones.

use core::fmt;

use super::{Rules, View};
use crate::game::{
    Game, InputFeatures, MOVE_LIMIT, Move, MoveError, MoveSink, Notation, Occupant, Pattern,
    PositionHash, Reason, Selection, Symmetry, Verdict,
};
use crate::primitives::cpu::Cpu;
use crate::primitives::{Side, Square, SquareSet};

/// The tag of a placement, whose origin equals its destination.
pub(super) const PLACE: u8 = 1;
pub(super) const JUMP: u8 = 2;
pub(super) const PASS: Move = Move::new(Square::from_index(0), Square::from_index(0), 3);

/// A position of the game with the rules `R`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stones<R> {
    pub(crate) mover: View<R>,
    pub(super) turn: Side,
    /// Jumps and passes since a stone was last placed, in a game with jumps.
    pub(super) halfmove_clock: u16,
    pub(super) ply: u16,
}

impl<R: Rules> Stones<R> {
    /// The board as `side` sees it.
    #[inline(always)]
    pub fn view(&self, side: Side) -> View<R> {
        if side == self.turn { self.mover } else { self.mover.opposite() }
    }

    /// Black's stones less White's.
    #[inline(always)]
    fn lead(&self) -> i32 {
        (self.mover.own.len() as i32 - self.mover.enemy.len() as i32) * self.turn.sign()
    }

    #[inline(always)]
    fn is_wiped_out(&self) -> bool {
        self.mover.own.is_empty() || self.mover.enemy.is_empty()
    }

    /// The endings that need no move generation.
    #[inline(always)]
    fn is_over_by_rule(&self) -> bool {
        self.is_wiped_out() || self.mover.empty.is_empty() || self.reversible_plies() >= MOVE_LIMIT
    }

    fn is_stuck(view: View<R>) -> bool {
        view.targets().is_empty()
    }

    fn must_pass(&self) -> bool {
        Self::is_stuck(self.mover) && !Self::is_stuck(self.mover.opposite())
    }
}

/// The finaliser of SplitMix64, less its last shift.
#[inline(always)]
fn mixed(bits: u64) -> u64 {
    let bits = (bits ^ bits >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    (bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB)
}

impl<R: Rules> Game for Stones<R> {
    const NAME: &'static str = R::NAME;
    const SIZE: usize = R::SIZE;
    const SIDES: [&'static str; 2] = ["Black", "White"];
    const REPETITION_DRAWS: bool = false;
    const PIECE_TYPES: usize = 1;
    const PATTERNS: &'static [Pattern] = R::PATTERNS;
    const SYMMETRIES: &'static [Symmetry] = R::SYMMETRIES;
    // Nearly every move captures, so a quiescence search would never end.
    const HAS_NOISY_MOVES: bool = false;
    const MOVE_EXAMPLES: &'static str =
        if R::JUMPING.is_some() { "b6 or a7c5, or 0000 to pass" } else { "c4, or 0000 to pass" };

    fn start() -> Self {
        let [black, white] = R::START;
        let mover = View::new(black, white, View::<R>::BOARD - black - white);
        Self { mover, turn: Side::First, halfmove_clock: 0, ply: 0 }
    }

    #[inline(always)]
    fn side_to_move(&self) -> Side {
        self.turn
    }

    /// Part of the opening book format: it must never change.
    #[inline(always)]
    fn hash(&self) -> PositionHash {
        let View { own, enemy, empty, .. } = self.mover;
        let mut hash = mixed(own.bits()).wrapping_add(self.turn as u64);
        if R::BLOCKS {
            hash ^= mixed(empty.bits()).rotate_left(21);
        }
        hash = mixed(hash.rotate_left(32) ^ mixed(enemy.bits()));
        PositionHash(hash ^ hash >> 31)
    }

    #[inline(always)]
    fn ply(&self) -> usize {
        self.ply.into()
    }

    #[inline(always)]
    fn reversible_plies(&self) -> usize {
        if R::JUMPING.is_some() { self.halfmove_clock.into() } else { 0 }
    }

    #[inline(always)]
    fn plies_left(&self) -> Option<usize> {
        R::JUMPING.is_none().then(|| self.mover.empty.len())
    }

    #[inline(always)]
    fn generate(&self, _: impl Cpu, selection: Selection, sink: &mut impl MoveSink) {
        if selection == Selection::Noisy || self.is_over_by_rule() {
            return;
        }
        let placements = R::placements(self.mover);
        sink.parallel(0, placements, PLACE);
        if R::JUMPING.is_some() {
            for from in R::jumpers(self.mover) {
                sink.fan(from, R::jumps(self.mover, from), JUMP);
            }
        }
        if placements.is_empty() && self.must_pass() {
            sink.one(PASS);
        }
    }

    #[inline(always)]
    fn play_into(&self, _: impl Cpu, mv: Move, next: &mut Self) {
        let View { own, enemy, empty, .. } = self.mover;
        let (mut moved, mut flips) = (SquareSet::EMPTY, SquareSet::EMPTY);
        if mv != PASS {
            (moved, flips) = (SquareSet::of(mv.from()) | mv.to(), R::flips(self.mover, mv.to()));
        }
        *next = Self {
            mover: View::new(enemy ^ flips, own ^ flips ^ moved, empty ^ moved),
            turn: !self.turn,
            halfmove_clock: if mv.tag() == PLACE { 0 } else { self.halfmove_clock + 1 },
            ply: self.ply.saturating_add(1),
        };
    }

    fn verdict_without_moves(&self) -> Verdict {
        let reason = if self.is_wiped_out() {
            Reason::Elimination
        } else if Self::is_stuck(self.mover) && !self.must_pass() {
            Reason::Count
        } else {
            return Verdict::draw(Reason::MoveLimit);
        };
        let spare = if R::WINNER_TAKES_EMPTY { self.mover.empty.len() as u8 } else { 0 };
        match self.lead() {
            0 => Verdict::draw(reason),
            lead @ 1.. => Verdict::win(Side::First, reason).by(lead as u8 + spare),
            lead => Verdict::win(Side::Second, reason).by(-lead as u8 + spare),
        }
    }

    #[inline(always)]
    fn verdict_by_rule(&self) -> Option<Verdict> {
        self.is_over_by_rule().then(|| self.verdict_without_moves())
    }

    #[inline(always)]
    fn material_lead(&self) -> i32 {
        100 * self.lead()
    }

    #[inline(always)]
    fn quiet_bonus(&self, mv: Move) -> i16 {
        R::move_order(self.mover, mv.from(), mv.to()).clamp(0, 1 << 14) as i16
    }

    fn occupant(&self, square: Square) -> Option<Occupant> {
        let black = self.view(Side::First);
        if black.own.contains(square) {
            Some(Occupant::new('x', Some(Side::First)))
        } else if black.enemy.contains(square) {
            Some(Occupant::new('o', Some(Side::Second)))
        } else {
            (!black.empty.contains(square)).then_some(Occupant::new('-', None))
        }
    }

    #[inline(always)]
    fn input_features(&self) -> InputFeatures {
        let stones = self.mover.own | self.mover.enemy;
        InputFeatures::new(
            self.turn,
            self.view(Side::Second).own,
            [stones, SquareSet::EMPTY, SquareSet::EMPTY],
        )
        .with_bucket(stones.len() * InputFeatures::BUCKETS / R::SIZE.pow(2))
    }

    /// A blocked square counts as a stone of the side with more stones around it. Were it empty,
    /// it would look like a hole. A tie goes by the square's colour.
    #[inline(always)]
    fn pattern_features(&self) -> InputFeatures {
        let (View { own, enemy, empty, .. }, mut filled) = (self.mover, *self);
        if R::BLOCKS {
            for square in View::<R>::BOARD - own - enemy - empty {
                let around = SquareSet::around(square);
                let wins_tie = SquareSet::DARK.contains(square) == (self.turn == Side::First);
                if (around & own).len() + usize::from(wins_tie) > (around & enemy).len() {
                    filled.mover.own |= SquareSet::of(square);
                } else {
                    filled.mover.enemy |= SquareSet::of(square);
                }
            }
        }
        filled.input_features()
    }

    fn parse_move(&self, text: &str) -> Result<Move, MoveError> {
        self.read_move(text)
    }

    fn write_move(&self, mv: Move, _: Notation, out: &mut dyn fmt::Write) -> fmt::Result {
        super::notation::write(mv, out)
    }

    #[inline(always)]
    fn is_legal_on(&self, _: impl Cpu, mv: Move) -> bool {
        let (from, to) = (mv.from(), mv.to());
        !self.is_over_by_rule()
            && match mv.tag() {
                PLACE => from == to && R::placements(self.mover).contains(to),
                JUMP => self.mover.own.contains(from) && R::jumps(self.mover, from).contains(to),
                _ => mv == PASS && self.must_pass(),
            }
    }
}
