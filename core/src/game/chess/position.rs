//! The bitboard position, Zobrist hashing and copy-make.

use super::attacks;
use super::castling::{Wing, home_rank};
use super::piece::{Piece, moved_piece, placed_piece, tag};
use crate::game::{Move, PositionHash};
use crate::primitives::cpu::{Cpu, ON_MCU};
use crate::primitives::{Seed, Side, Square, SquareSet, table};

/// A legal chess position, ordinary or Chess960.
///
/// ```
/// use broodmate_core::game::{Game, Notation};
/// use broodmate_core::game::chess::Chess;
///
/// let position: Chess = "6k1/5ppp/8/8/8/8/8/R5K1 w - - 0 1".parse().unwrap();
/// let mate = position.parse_move("a1a8").unwrap();
/// assert_eq!(position.show_move(mate, Notation::Standard).to_string(), "Ra8#");
/// assert!(position.play(mate).verdict().is_some());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Chess {
    by_piece: [SquareSet; 6],
    by_side: [SquareSet; 2],
    /// The Zobrist hash of the pieces alone.
    piece_hash: u64,
    pub(super) checkers: SquareSet,
    pub(super) castling_rooks: SquareSet,
    pub(super) castled: [Option<Wing>; 2],
    /// Set only if the capture is legal, so that equal positions hash alike.
    pub(super) en_passant: Option<Square>,
    pub(super) turn: Side,
    pub(super) halfmove_clock: u8,
    pub(super) ply: u16,
}

static ZOBRIST: [[[u64; 64]; 6]; 2] = table!(2, [[0; 64]; 6], |side| {
    table!(6, [0; 64], |piece| {
        table!(64, 0, |square| Seed(side as u64).branch((piece * 64 + square) as u64).0)
    })
});

/// A piece added to or removed from a square, for incremental updates.
#[derive(Clone, Copy)]
pub(crate) struct Change {
    pub side: Side,
    pub piece: Piece,
    pub square: Square,
    /// 1 if added, -1 if removed.
    pub count: i32,
}

impl Chess {
    pub(super) const EMPTY: Self = Self {
        by_piece: [SquareSet::EMPTY; 6],
        by_side: [SquareSet::EMPTY; 2],
        piece_hash: 0,
        checkers: SquareSet::EMPTY,
        castling_rooks: SquareSet::EMPTY,
        castled: [None; 2],
        en_passant: None,
        turn: Side::First,
        halfmove_clock: 0,
        ply: 0,
    };

    /// The squares that hold a piece.
    #[inline(always)]
    pub fn occupied(&self) -> SquareSet {
        self.by_side[0] | self.by_side[1]
    }

    /// The squares that hold a piece of `side`.
    #[inline(always)]
    pub fn by_side(&self, side: Side) -> SquareSet {
        self.by_side[side.index()]
    }

    /// The squares that hold `piece`, of either side.
    #[inline(always)]
    pub fn by_piece(&self, piece: Piece) -> SquareSet {
        self.by_piece[piece.index()]
    }

    /// The squares where `side` has `piece`.
    #[inline(always)]
    pub fn pieces(&self, side: Side, piece: Piece) -> SquareSet {
        self.by_side(side) & self.by_piece(piece)
    }

    /// The squares of each piece of `side`, in the order of [`Piece::ALL`].
    #[inline(always)]
    pub(crate) fn each_piece(&self, side: Side) -> [SquareSet; 6] {
        // `array::map` is not inlined without link-time optimisation.
        table!(6, SquareSet::EMPTY, |piece| self.by_piece[piece] & self.by_side(side))
    }

    /// Where the king of `side` stands.
    #[inline(always)]
    pub fn king(&self, side: Side) -> Square {
        self.pieces(side, Piece::King).first_or_a1()
    }

    /// The square to XOR with for the perspective of `side`: its back rank first, and its king on
    /// files e to h.
    #[inline(always)]
    pub(crate) fn corner(&self, side: Side) -> Square {
        let corner = Square::from_index(0).relative_to(side);
        if self.king(side).file().index() < 4 { corner.mirrored() } else { corner }
    }

    /// What stands on `square`.
    pub fn piece_on(&self, square: Square) -> Option<(Side, Piece)> {
        let side = Side::BOTH.into_iter().find(|&side| self.by_side(side).contains(square))?;
        Some((side, self.piece_type_on(square)))
    }

    /// The piece type on `square`; a pawn if it is empty, which suits en passant.
    #[inline(always)]
    pub(crate) fn piece_type_on(&self, square: Square) -> Piece {
        if ON_MCU && self.by_piece(Piece::Pawn).contains(square) {
            return Piece::Pawn;
        }
        // Branchless: builds the type's index bit by bit.
        let [_, knights, bishops, rooks, queens, kings] = self.by_piece;
        let bit = |set: SquareSet| usize::from(set.contains(square));
        let index =
            bit(knights | rooks | kings) | bit(bishops | rooks) << 1 | bit(queens | kings) << 2;
        const KINDS: &[Piece; 8] = &table!(8, Piece::King, |index| Piece::ALL[index % 6]);
        KINDS[index]
    }

    /// Bishops and queens.
    #[inline(always)]
    pub(super) fn diagonal_sliders(&self) -> SquareSet {
        self.by_piece(Piece::Bishop) | self.by_piece(Piece::Queen)
    }

    /// Rooks and queens.
    #[inline(always)]
    pub(super) fn straight_sliders(&self) -> SquareSet {
        self.by_piece(Piece::Rook) | self.by_piece(Piece::Queen)
    }

    /// The pieces of `side` that attack `square`, with `occupied` as blockers.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(crate) fn attackers(
        &self,
        cpu: impl Cpu,
        side: Side,
        square: Square,
        occupied: SquareSet,
    ) -> SquareSet {
        let ours = self.by_side(side);
        let mut attackers = attacks::pawn(!side, square) & self.by_piece(Piece::Pawn);
        attackers |= attacks::knight(square) & self.by_piece(Piece::Knight);
        attackers |= attacks::king(square) & self.by_piece(Piece::King);
        attackers &= ours;
        attackers |= attacks::bishop_hits(cpu, square, occupied, ours & self.diagonal_sliders());
        attackers | attacks::rook_hits(cpu, square, occupied, ours & self.straight_sliders())
    }

    /// The squares of `zone` that `side` attacks, with `occupied` as blockers.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn attacked(
        &self,
        cpu: impl Cpu,
        side: Side,
        zone: SquareSet,
        occupied: SquareSet,
    ) -> SquareSet {
        let ours = self.by_side(side);
        let mut attacked = attacks::pawns(side, ours & self.by_piece(Piece::Pawn));
        attacked |= attacks::king(self.king(side));
        for knight in ours & self.by_piece(Piece::Knight) {
            attacked |= attacks::knight(knight);
        }
        let (straight, diagonal) = (ours & self.straight_sliders(), ours & self.diagonal_sliders());
        (attacked | attacks::sliders(cpu, straight, diagonal, occupied)) & zone
    }

    #[inline(always)]
    pub(super) fn full_hash(&self) -> PositionHash {
        // The rest of the state is packed into a word and hashed by an odd multiplier, a bijection.
        let wing = |side: usize| self.castled[side].map_or(2, |wing| wing as u64);
        let state = self.castling_rooks.bits().rotate_left(8)
            | self.en_passant.map_or(0, |square| square.index() as u64) << 16
            | (self.turn as u64) << 24
            | wing(0) << 25
            | wing(1) << 27;
        let spread = state.wrapping_mul(0x9E37_79B9_7F4A_7C15);
        PositionHash(self.piece_hash ^ spread ^ spread >> 32)
    }

    /// Puts a piece on a square, or takes it off.
    #[inline(always)]
    pub(super) fn toggle(&mut self, side: Side, piece: Piece, square: Square) {
        self.by_piece[piece.index()] ^= square;
        self.by_side[side.index()] ^= square;
        self.piece_hash ^= ZOBRIST[side.index()][piece.index()][square.index()];
    }

    /// Reports each piece that a legal move removes or adds.
    #[inline(always)]
    pub(crate) fn changes(&self, mv: Move, mut report: impl FnMut(Change)) {
        let (us, from, to) = (self.turn, mv.from(), mv.to());
        report(Change { side: us, piece: moved_piece(mv), square: from, count: -1 });
        if mv.tag() == tag::CASTLING {
            let (king_to, rook_to) = Wing::of(from, to).destinations(from.rank());
            report(Change { side: us, piece: Piece::Rook, square: to, count: -1 });
            report(Change { side: us, piece: Piece::King, square: king_to, count: 1 });
            report(Change { side: us, piece: Piece::Rook, square: rook_to, count: 1 });
            return;
        }
        if self.by_side(!us).contains(to) {
            report(Change { side: !us, piece: self.piece_type_on(to), square: to, count: -1 });
        } else if mv.tag() == tag::EN_PASSANT {
            let square = Square::new(to.file(), from.rank());
            report(Change { side: !us, piece: Piece::Pawn, square, count: -1 });
        }
        report(Change { side: us, piece: placed_piece(mv), square: to, count: 1 });
    }

    /// Copy-make: writes the position after a legal move to `next`.
    #[cfg_attr(not(feature = "small-code"), inline(always))]
    pub(super) fn make_move(&self, cpu: impl Cpu, mv: Move, next: &mut Self) {
        let (us, from, to) = (self.turn, mv.from(), mv.to());
        *next = Self { turn: !us, ply: self.ply.wrapping_add(1), en_passant: None, ..*self };
        self.changes(
            mv,
            #[inline(always)]
            |change| next.toggle(change.side, change.piece, change.square),
        );

        let reversible = (moved_piece(mv) != Piece::Pawn) & !self.by_side(!us).contains(to);
        next.halfmove_clock = self.halfmove_clock.saturating_add(1) * u8::from(reversible);
        let king_moved =
            if moved_piece(mv) == Piece::King { home_rank(us) } else { SquareSet::EMPTY };
        next.castling_rooks -= king_moved | from | to;
        let king = self.king(!us);
        next.checkers = match self.could_check(mv, king) {
            true => next.attackers(cpu, us, king, next.occupied()),
            false => SquareSet::EMPTY,
        };

        if mv.tag() == tag::CASTLING {
            next.castled[us.index()] = Some(Wing::of(from, to));
        } else if mv.tag() == tag::DOUBLE_PUSH {
            next.set_en_passant_if_legal(cpu, Square::from_index((from.index() + to.index()) / 2));
        }
    }

    /// A cheap filter by empty-board attacks: false only if `mv` gives no check, direct or
    /// discovered.
    #[inline(always)]
    fn could_check(&self, mv: Move, king: Square) -> bool {
        let (bishop_rays, rook_rays) = (attacks::bishop_rays(king), attacks::rook_rays(king));
        let check_squares = match mv.tag() {
            tag::EN_PASSANT | tag::CASTLING => return true,
            _ => match placed_piece(mv) {
                Piece::Pawn => attacks::pawn(!self.turn, king),
                Piece::Knight => attacks::knight(king),
                Piece::Bishop => bishop_rays,
                Piece::Rook => rook_rays,
                Piece::Queen => bishop_rays | rook_rays,
                Piece::King => SquareSet::EMPTY,
            },
        };
        check_squares.contains(mv.to()) || (bishop_rays | rook_rays).contains(mv.from())
    }

    /// The same pieces with the other side to move.
    #[inline(always)]
    pub(super) fn after_null_move(&self) -> Self {
        let ply = self.ply.wrapping_add(1);
        Self { turn: !self.turn, ply, en_passant: None, halfmove_clock: 0, ..*self }
    }

    /// The position with `side` to move, for generating its moves only. Out of turn they may
    /// capture the king, so they must not be played.
    #[inline(always)]
    pub(crate) fn with_side_to_move(&self, side: Side) -> Self {
        if side == self.turn {
            *self
        } else {
            Self { checkers: SquareSet::EMPTY, ..self.after_null_move() }
        }
    }

    /// Whether a legal move takes a piece.
    #[inline(always)]
    pub(crate) fn captures(&self, mv: Move) -> bool {
        self.by_side(!self.turn).contains(mv.to()) | (mv.tag() == tag::EN_PASSANT)
    }

    /// Records that a pawn has just passed over `target`, if it can be taken there.
    #[inline(always)]
    pub(super) fn set_en_passant_if_legal(&mut self, cpu: impl Cpu, target: Square) {
        if !self.en_passant_capturers(cpu, target).is_empty() {
            self.en_passant = Some(target);
        }
    }

    /// The pawns that may legally capture en passant on `target`.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn en_passant_capturers(&self, cpu: impl Cpu, target: Square) -> SquareSet {
        let us = self.turn;
        let victim = SquareSet::of(target).forward(!us);
        let mut capturers = victim.beside() & self.pieces(us, Piece::Pawn);
        for pawn in capturers {
            // Two pawns leave one rank at once, which pin masks miss, so test the king directly.
            let occupied = (self.occupied() - pawn - victim) | target;
            if self.attackers(cpu, !us, self.king(us), occupied).intersects(!victim) {
                capturers -= pawn;
            }
        }
        capturers
    }
}
