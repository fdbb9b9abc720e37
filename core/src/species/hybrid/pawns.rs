//! The features of pawns and kings alone, which the pawn hash table caches.

use super::genes as slots;
use super::sink::FeatureSink;
use crate::game::chess::{BLACK, Chess, Piece, WHITE, attacks};
use crate::primitives::{File, Side, SquareSet};

/// The ranks, from White's view, on which a passed pawn's path matters.
pub const ADVANCED: SquareSet = SquareSet::from_bits(u64::MAX << 24);

/// The pawn hash key: pawns and kings.
#[inline(always)]
pub fn key(position: &Chess) -> u64 {
    // Pawns never stand on the first rank, which leaves a byte for the king's square.
    let mixed = |side: Side, multiplier: u64| {
        let bits = position.pieces(side, Piece::Pawn).bits() | position.king(side).index() as u64;
        let product = (bits ^ bits >> 29).wrapping_mul(multiplier);
        product ^ product >> 32
    };
    mixed(WHITE, 0xBF58_476D_1CE4_E5B9).wrapping_add(mixed(BLACK, 0x94D0_49BB_1331_11EB))
}

/// The passed pawns of `us`.
#[inline(always)]
pub fn passed(position: &Chess, us: Side) -> SquareSet {
    let (ours, theirs) = (position.pieces(us, Piece::Pawn), position.pieces(!us, Piece::Pawn));
    ours - (position.by_piece(Piece::Pawn) | theirs.beside()).front_span(!us)
}

#[inline(always)]
pub fn tally(position: &Chess, sink: &mut impl FeatureSink) {
    structure(position, WHITE, sink);
    structure(position, BLACK, sink);
    king(position, WHITE, sink);
    king(position, BLACK, sink);
}

#[cfg_attr(not(feature = "small-code"), inline(always))]
fn structure(position: &Chess, us: Side, sink: &mut impl FeatureSink) {
    let (ours, theirs) = (position.pieces(us, Piece::Pawn), position.pieces(!us, Piece::Pawn));
    let supportable = (ours | ours.front_span(us)).beside();
    let isolated = ours - supportable - ours.front_span(!us).beside();
    let backward = (ours - supportable - isolated) & attacks::pawns(!us, theirs).forward(!us);
    sink.add_each(us, slots::ISOLATED, isolated);
    sink.add_each(us, slots::BACKWARD, backward);
    sink.add_each(us, slots::EXPOSED, (isolated | backward) - theirs.front_span(!us));
    sink.add_each(us, slots::DOUBLED, ours & ours.front_span(us));

    for pawn in ours & attacks::pawns(us, ours) {
        sink.add(us, slots::DEFENDED.at(pawn.relative_to(us).rank().index()), 1);
    }
    for pawn in ours & ours.east() {
        sink.add(us, slots::ABREAST.at(pawn.relative_to(us).rank().index()), 1);
    }
    for pawn in passed(position, us) {
        let (rank, stop) = (pawn.relative_to(us).rank().index(), pawn.offset(8 * us.sign() as i8));
        sink.add(us, slots::PASSED.at(rank), 1);
        sink.add(us, slots::OWN_KING_DISTANCE.at(rank), position.king(us).distance(stop));
        sink.add(us, slots::ENEMY_KING_DISTANCE.at(rank), position.king(!us).distance(stop));
    }
}

#[cfg_attr(not(feature = "small-code"), inline(always))]
fn king(position: &Chess, us: Side, sink: &mut impl FeatureSink) {
    let king = position.king(us).relative_to(us);
    let not_behind = SquareSet::from_bits(u64::MAX << (8 * king.rank().index()));
    let ours = position.pieces(us, Piece::Pawn).relative_to(us) & not_behind;
    let theirs = position.pieces(!us, Piece::Pawn).relative_to(us) & not_behind;

    let own = king.file().index().clamp(1, 6);
    let inner_to_outer = if own < 4 { [own + 1, own, own - 1] } else { [own - 1, own, own + 1] };
    for (place, file) in inner_to_outer.into_iter().enumerate() {
        let file = SquareSet::file(File::from_index(file));
        let nearest_rank = |pawns: SquareSet| (pawns & file).first_or_a1().rank().index();
        sink.add(us, slots::SHIELD.at(8 * place + nearest_rank(ours)), 1);
        sink.add(us, slots::STORM.at(8 * place + nearest_rank(theirs)), 1);
    }

    if position.pieces(us, Piece::Pawn).is_empty() {
        sink.add(us, slots::NO_PAWNS, 1);
    }
}
