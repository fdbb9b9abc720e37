//! Legal move generation. Checks and pins become masks, so no move is tried and taken back.

use super::castling::home_rank;
use super::piece::{mover, tag};
use super::{BLACK, Chess, Piece, WHITE, attacks};
use crate::cpu::{Cpu, ON_CHIP};
use crate::game::{Move, MoveSink, Selection};
use crate::{Side, Square, SquareSet};

/// The rays from a king to the sliders that pin its pieces, those sliders included.
#[derive(Clone, Copy)]
struct Pins {
    diagonal: SquareSet,
    straight: SquareSet,
}

/// The squares that a side's pawns reach by one step from their start.
#[inline(always)]
fn third_rank(side: Side) -> SquareSet {
    home_rank(side).forward(side).forward(side)
}

impl Chess {
    /// Noisy moves are captures and queenings; an underpromotion is quiet even when it captures.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn moves(&self, cpu: impl Cpu, selection: Selection, sink: &mut impl MoveSink) {
        // A copy for each side makes every pawn shift a constant, where there is room for two.
        match self.turn {
            side if ON_CHIP => self.moves_of(side, cpu, selection, sink),
            WHITE => self.moves_of(WHITE, cpu, selection, sink),
            BLACK => self.moves_of(BLACK, cpu, selection, sink),
        }
    }

    #[inline(always)]
    fn moves_of(&self, us: Side, cpu: impl Cpu, selection: Selection, sink: &mut impl MoveSink) {
        let (king, occupied) = (self.king(us), self.occupied());
        let selected = match selection {
            Selection::All => !self.army(us),
            Selection::Noisy => self.army(!us),
            Selection::Quiet => !occupied,
        };

        let steps = attacks::king(king) & selected;
        if !steps.is_empty() {
            let safe = steps - self.guarded(cpu, !us, steps, occupied - king);
            sink.fan(king, safe, tag::plain(Piece::King));
        }

        let answers_check = match self.checkers.first() {
            None => SquareSet::ALL,
            Some(_) if self.checkers.has_several() => return,
            Some(checker) => attacks::between(king, checker) | checker,
        };
        let pins = Pins {
            diagonal: self.pin_rays(us, attacks::diagonals(king) & self.diagonal_sliders()),
            straight: self.pin_rays(us, attacks::straights(king) & self.straight_sliders()),
        };
        self.pawn_moves(us, selection, answers_check, pins, sink);
        self.officer_moves(us, cpu, selected & answers_check, pins, sink);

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

    /// The rays to those enemy `snipers` that a single piece keeps from our king.
    #[inline(always)]
    fn pin_rays(&self, us: Side, snipers: SquareSet) -> SquareSet {
        let mut rays = SquareSet::EMPTY;
        for sniper in snipers & self.army(!us) {
            let ray = attacks::between(self.king(us), sniper);
            if !(ray & self.occupied()).has_several() && ray.meets(self.army(us)) {
                rays |= ray | sniper;
            }
        }
        rays
    }

    #[inline(always)]
    fn officer_moves(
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
            tag::plain(if self.all(Piece::Queen).contains(from) { Piece::Queen } else { lesser })
        };
        for from in self.pieces(us, Piece::Knight) - pins.diagonal - pins.straight {
            sink.fan(from, attacks::knight(from) & targets, tag::plain(Piece::Knight));
        }
        for from in (self.army(us) & self.diagonal_sliders()) - pins.straight {
            let reach = attacks::bishop_hits(cpu, from, occupied, targets);
            if !ON_CHIP || !reach.is_empty() {
                sink.fan(from, reach & within(pins.diagonal, from), tag_of(from, Piece::Bishop));
            }
        }
        for from in (self.army(us) & self.straight_sliders()) - pins.diagonal {
            let reach = attacks::rook_hits(cpu, from, occupied, targets);
            if !ON_CHIP || !reach.is_empty() {
                sink.fan(from, reach & within(pins.straight, from), tag_of(from, Piece::Rook));
            }
        }
    }

    #[inline(always)]
    fn pawn_moves(
        &self,
        us: Side,
        selection: Selection,
        answers_check: SquareSet,
        pins: Pins,
        sink: &mut impl MoveSink,
    ) {
        let (pawns, empty) = (self.pieces(us, Piece::Pawn), !self.occupied());
        let (up, last_rank) = (8 * us.sign() as i8, home_rank(!us));
        let (noisy, quiet) = (selection != Selection::Quiet, selection != Selection::Noisy);

        let free = (pawns - pins.diagonal - pins.straight).forward(us);
        let stepped = (free | (pawns & pins.straight).forward(us) & pins.straight) & empty;
        let pinned = (pawns & pins.diagonal).forward(us);
        let prey = self.army(!us) & answers_check;
        let east = (free.east() | pinned.east() & pins.diagonal) & prey;
        let west = (free.west() | pinned.west() & pins.diagonal) & prey;
        let pushes = stepped & answers_check;

        if noisy {
            sink.parallel(up + 1, east - last_rank, tag::plain(Piece::Pawn));
            sink.parallel(up - 1, west - last_rank, tag::plain(Piece::Pawn));
        }
        if quiet {
            let doubles = (stepped & third_rank(us)).forward(us) & empty & answers_check;
            sink.parallel(up, pushes - last_rank, tag::plain(Piece::Pawn));
            sink.parallel(2 * up, doubles, tag::DOUBLE_STEP);
        }
        if last_rank.meets(east | west | pushes) {
            for (step, targets) in [(up + 1, east), (up - 1, west), (up, pushes)] {
                if noisy {
                    sink.parallel(step, targets & last_rank, tag::QUEENING);
                }
                if quiet {
                    for tag in tag::UNDERPROMOTIONS {
                        sink.parallel(step, targets & last_rank, tag);
                    }
                }
            }
        }
    }

    /// Whether [`moves`](Self::moves) would produce `mv`, without generating any.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn allows(&self, cpu: impl Cpu, mv: Move) -> bool {
        let (us, from, to, piece) = (self.turn, mv.from(), mv.to(), mover(mv));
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
            tag if piece == Piece::Pawn => self.pawn_reach(from, tag),
            _ => attacks::of(cpu, piece, from, self.occupied()) - self.army(us),
        };
        let king = if piece == Piece::King { to } else { self.king(us) };
        let occupied = (self.occupied() - from) | to;
        reach.contains(to) && (self.attackers(cpu, !us, king, occupied) - to).is_empty()
    }

    /// Where a pawn could go by a move tagged `tag`, if its king did not matter.
    #[inline(always)]
    fn pawn_reach(&self, from: Square, tag: u8) -> SquareSet {
        let (us, ahead) = (self.turn, SquareSet::of(from).forward(self.turn));
        let step = ahead - self.occupied();
        let single = step | ahead.beside() & self.army(!us);
        match tag {
            tag::DOUBLE_STEP => (step & third_rank(us)).forward(us) - self.occupied(),
            ..tag::DOUBLE_STEP => single - home_rank(!us),
            tag::EN_PASSANT..=tag::QUEENING => single & home_rank(!us),
            _ => SquareSet::EMPTY,
        }
    }
}
