//! Legal move generation, with check and pin masks.

use super::castling::home_rank;
use super::piece::{moved_piece, tag};
use super::{BLACK, Chess, Piece, WHITE, attacks};
use crate::game::{Move, MoveSink, Selection};
use crate::primitives::cpu::{Cpu, ON_MCU};
use crate::primitives::{Side, Square, SquareSet};

/// Pin masks: the rays from the king to each pinning slider, that slider included.
#[derive(Clone, Copy)]
struct Pins {
    diagonal: SquareSet,
    straight: SquareSet,
}

/// The rank that a side's pawns reach by a single push from their start.
#[inline(always)]
fn third_rank(side: Side) -> SquareSet {
    home_rank(side).forward(side).forward(side)
}

impl Chess {
    /// Noisy moves are captures and queen promotions. Underpromotions are quiet, even as captures.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn moves(&self, cpu: impl Cpu, selection: Selection, sink: &mut impl MoveSink) {
        // One copy for each side makes the pawn shifts constant. An MCU has no flash for two.
        match self.turn {
            side if ON_MCU => self.moves_of(side, cpu, selection, sink),
            WHITE => self.moves_of(WHITE, cpu, selection, sink),
            BLACK => self.moves_of(BLACK, cpu, selection, sink),
        }
    }

    #[inline(always)]
    fn moves_of(&self, us: Side, cpu: impl Cpu, selection: Selection, sink: &mut impl MoveSink) {
        let (king, occupied) = (self.king(us), self.occupied());
        let selected = match selection {
            Selection::All => !self.by_side(us),
            Selection::Noisy => self.by_side(!us),
            Selection::Quiet => !occupied,
        };

        // King moves. The king is no blocker, so it cannot retreat along a checking ray.
        let steps = attacks::king(king) & selected;
        if !steps.is_empty() {
            let safe = steps - self.attacked(cpu, !us, steps, occupied - king);
            sink.fan(king, safe, tag::plain(Piece::King));
        }

        // Other pieces must capture or block a single checker, and stay on their pin rays.
        let check_mask = match self.checkers.first() {
            None => SquareSet::ALL,
            Some(_) if self.checkers.more_than_one() => return,
            Some(checker) => attacks::between(king, checker) | checker,
        };
        let pins = Pins {
            diagonal: self.pin_rays(us, attacks::bishop_rays(king) & self.diagonal_sliders()),
            straight: self.pin_rays(us, attacks::rook_rays(king) & self.straight_sliders()),
        };
        self.pawn_moves(us, selection, check_mask, pins, sink);
        self.piece_moves(us, cpu, selected & check_mask, pins, sink);

        if let Some(target) = self.en_passant.filter(|_| selection != Selection::Quiet) {
            for pawn in self.en_passant_capturers(cpu, target) {
                sink.one(Move::new(pawn, target, tag::EN_PASSANT));
            }
        }
        if selection != Selection::Noisy && self.checkers.is_empty() {
            for rook in self.castling_rooks(us) {
                if let Some(castling) = self.castle_with(cpu, us, rook) {
                    sink.one(castling);
                }
            }
        }
    }

    /// The rays to the enemy `snipers` that pin one of our pieces.
    #[inline(always)]
    fn pin_rays(&self, us: Side, snipers: SquareSet) -> SquareSet {
        let mut rays = SquareSet::EMPTY;
        for sniper in snipers & self.by_side(!us) {
            let ray = attacks::between(self.king(us), sniper);
            if !(ray & self.occupied()).more_than_one() && ray.intersects(self.by_side(us)) {
                rays |= ray | sniper;
            }
        }
        rays
    }

    #[inline(always)]
    fn piece_moves(
        &self,
        us: Side,
        cpu: impl Cpu,
        targets: SquareSet,
        pins: Pins,
        sink: &mut impl MoveSink,
    ) {
        let occupied = self.occupied();
        let within =
            |rays: SquareSet, from| if rays.contains(from) { rays } else { SquareSet::ALL };
        let tag_of = |from, lesser| {
            tag::plain(if self.by_piece(Piece::Queen).contains(from) {
                Piece::Queen
            } else {
                lesser
            })
        };
        for from in self.pieces(us, Piece::Knight) - pins.diagonal - pins.straight {
            sink.fan(from, attacks::knight(from) & targets, tag::plain(Piece::Knight));
        }
        for from in (self.by_side(us) & self.diagonal_sliders()) - pins.straight {
            let reach = attacks::bishop_hits(cpu, from, occupied, targets);
            if !ON_MCU || !reach.is_empty() {
                sink.fan(from, reach & within(pins.diagonal, from), tag_of(from, Piece::Bishop));
            }
        }
        for from in (self.by_side(us) & self.straight_sliders()) - pins.diagonal {
            let reach = attacks::rook_hits(cpu, from, occupied, targets);
            if !ON_MCU || !reach.is_empty() {
                sink.fan(from, reach & within(pins.straight, from), tag_of(from, Piece::Rook));
            }
        }
    }

    #[inline(always)]
    fn pawn_moves(
        &self,
        us: Side,
        selection: Selection,
        check_mask: SquareSet,
        pins: Pins,
        sink: &mut impl MoveSink,
    ) {
        let (pawns, empty) = (self.pieces(us, Piece::Pawn), !self.occupied());
        let (up, last_rank) = (8 * us.sign() as i8, home_rank(!us));
        let (noisy, quiet) = (selection != Selection::Quiet, selection != Selection::Noisy);

        let free = (pawns - pins.diagonal - pins.straight).forward(us);
        let stepped = (free | (pawns & pins.straight).forward(us) & pins.straight) & empty;
        let pinned = (pawns & pins.diagonal).forward(us);
        let enemies = self.by_side(!us) & check_mask;
        let east = (free.east() | pinned.east() & pins.diagonal) & enemies;
        let west = (free.west() | pinned.west() & pins.diagonal) & enemies;
        let pushes = stepped & check_mask;

        if noisy {
            sink.parallel(up + 1, east - last_rank, tag::plain(Piece::Pawn));
            sink.parallel(up - 1, west - last_rank, tag::plain(Piece::Pawn));
        }
        if quiet {
            let doubles = (stepped & third_rank(us)).forward(us) & empty & check_mask;
            sink.parallel(up, pushes - last_rank, tag::plain(Piece::Pawn));
            sink.parallel(2 * up, doubles, tag::DOUBLE_PUSH);
        }
        if last_rank.intersects(east | west | pushes) {
            for (step, targets) in [(up + 1, east), (up - 1, west), (up, pushes)] {
                if noisy {
                    sink.parallel(step, targets & last_rank, tag::QUEEN_PROMOTION);
                }
                if quiet {
                    for tag in tag::UNDERPROMOTIONS {
                        sink.parallel(step, targets & last_rank, tag);
                    }
                }
            }
        }
    }

    /// Whether [`moves`](Self::moves) would generate `mv`, for moves from the tables of the search.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn is_legal_move(&self, cpu: impl Cpu, mv: Move) -> bool {
        let (us, from, to, piece) = (self.turn, mv.from(), mv.to(), moved_piece(mv));
        if !self.pieces(us, piece).contains(from) {
            return false;
        }
        let reach = match mv.tag() {
            tag::CASTLING => {
                return self.checkers.is_empty()
                    && self.castling_rooks(us).contains(to)
                    && self.castle_with(cpu, us, to).is_some();
            }
            tag::EN_PASSANT => {
                return self.en_passant == Some(to)
                    && self.en_passant_capturers(cpu, to).contains(from);
            }
            tag if piece == Piece::Pawn => self.pawn_targets(from, tag),
            _ => attacks::of(cpu, piece, from, self.occupied()) - self.by_side(us),
        };
        let king = if piece == Piece::King { to } else { self.king(us) };
        let occupied = (self.occupied() - from) | to;
        reach.contains(to) && (self.attackers(cpu, !us, king, occupied) - to).is_empty()
    }

    /// The pseudo-legal targets of a pawn move with this `tag`.
    #[inline(always)]
    fn pawn_targets(&self, from: Square, tag: u8) -> SquareSet {
        let (us, ahead) = (self.turn, SquareSet::of(from).forward(self.turn));
        let step = ahead - self.occupied();
        let single = step | ahead.beside() & self.by_side(!us);
        match tag {
            tag::DOUBLE_PUSH => (step & third_rank(us)).forward(us) - self.occupied(),
            ..tag::DOUBLE_PUSH => single - home_rank(!us),
            tag::EN_PASSANT..=tag::QUEEN_PROMOTION => single & home_rank(!us),
            _ => SquareSet::EMPTY,
        }
    }
}
