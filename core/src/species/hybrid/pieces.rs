//! The features that depend on attacks: mobility, threats and king safety.

use super::attack_map::AttackMap;
use super::basis::centrality;
use super::genes::{self as slots, MOBILITY};
use super::pawns::{self, ADVANCED};
use super::sink::FeatureSink;
use crate::game::Game;
use crate::game::chess::{BLACK, Chess, Piece, WHITE, attacks};
use crate::primitives::cpu::{Cpu, ON_MCU};
use crate::primitives::{Side, SquareSet};

#[inline(always)]
pub fn tally(cpu: impl Cpu, position: &Chess, sink: &mut impl FeatureSink) {
    tempo(position, sink);
    attack_features(cpu, position, sink);
}

#[inline(always)]
pub fn tempo(position: &Chess, sink: &mut impl FeatureSink) {
    sink.add(position.side_to_move(), slots::TEMPO, 1);
}

/// These are also hand-crafted inputs of a network. Returns each side's attacks.
#[inline(always)]
pub fn attack_features(
    cpu: impl Cpu,
    position: &Chess,
    sink: &mut impl FeatureSink,
) -> [AttackMap; 2] {
    let maps = [mobility(cpu, position, WHITE, sink), mobility(cpu, position, BLACK, sink)];
    attack_terms(cpu, position, WHITE, &maps[0], &maps[1], sink);
    attack_terms(cpu, position, BLACK, &maps[1], &maps[0], sink);
    maps
}

/// Adds mobility and attacks on the enemy king's ring, and returns the attack map.
#[cfg_attr(not(feature = "small-code"), inline(always))]
fn mobility(cpu: impl Cpu, position: &Chess, us: Side, sink: &mut impl FeatureSink) -> AttackMap {
    let (our_pawns, occupied) = (position.pieces(us, Piece::Pawn), position.occupied());
    let mut attacked = AttackMap::EMPTY;
    attacked.include(Piece::Pawn, attacks::pawns(us, our_pawns));
    attacked.include(Piece::King, attacks::king(position.king(us)));

    let stuck = our_pawns & occupied.forward(!us) | position.pieces(us, Piece::King);
    let mobility_area = !(stuck | attacks::pawns(!us, position.pieces(!us, Piece::Pawn)));
    let around_king = attacks::king(position.king(!us));
    let ring = around_king | around_king.forward(!us);

    let mut scan = MobilityScan { us, mobility_area, ring, attacked, ring_attackers: 0 };

    // Sliders x-ray through friendly sliders on the same line.
    let (rooks, queens) = (position.pieces(us, Piece::Rook), position.pieces(us, Piece::Queen));
    scan.pieces(cpu, position, Piece::Knight, occupied, sink);
    scan.pieces(cpu, position, Piece::Bishop, occupied - queens, sink);
    scan.pieces(cpu, position, Piece::Rook, occupied - queens - rooks, sink);
    scan.pieces(cpu, position, Piece::Queen, occupied, sink);
    let attackers = scan.ring_attackers;
    sink.add(us, slots::ATTACKERS.at(5 * usize::from(!queens.is_empty()) + attackers.min(4)), 1);
    scan.attacked
}

/// One side's pass over its knights, bishops, rooks and queens.
struct MobilityScan {
    us: Side,
    /// The squares that count towards mobility.
    mobility_area: SquareSet,
    /// The squares around and in front of the enemy king.
    ring: SquareSet,
    attacked: AttackMap,
    ring_attackers: usize,
}

impl MobilityScan {
    #[inline(always)]
    fn pieces(
        &mut self,
        cpu: impl Cpu,
        position: &Chess,
        piece: Piece,
        blockers: SquareSet,
        sink: &mut impl FeatureSink,
    ) {
        let piece_index = piece.index() - 1;
        for square in position.pieces(self.us, piece) {
            let reach = attacks::of(cpu, piece, square, blockers);
            self.attacked.include(piece, reach);
            sink.add(self.us, MOBILITY[piece_index].at((reach & self.mobility_area).len()), 1);
            if !ON_MCU || reach.intersects(self.ring) {
                sink.add_each(self.us, slots::RING_SQUARES.at(piece_index), reach & self.ring);
                self.ring_attackers += usize::from(reach.intersects(self.ring));
            }
        }
    }
}

#[cfg_attr(not(feature = "small-code"), inline(always))]
fn attack_terms(
    cpu: impl Cpu,
    position: &Chess,
    us: Side,
    ours: &AttackMap,
    theirs: &AttackMap,
    sink: &mut impl FeatureSink,
) {
    placement(position, us, ours, sink);
    threats(position, us, ours, theirs, sink);
    king_attack(cpu, position, us, ours, theirs, sink);
    passers(position, us, theirs, sink);
    ending(position, us, sink);
}

#[inline(always)]
fn placement(position: &Chess, us: Side, ours: &AttackMap, sink: &mut impl FeatureSink) {
    const ENEMY_HALF: SquareSet = SquareSet::from_bits(0x0000_FFFF_FF00_0000);
    let [pawns, knights, bishops, rooks, ..] = position.each_piece(us);
    let their_pawns = position.pieces(!us, Piece::Pawn);

    sink.add(us, slots::BISHOP_PAIR, usize::from(bishops.more_than_one()));
    for colour in [SquareSet::DARK, !SquareSet::DARK] {
        if !ON_MCU || bishops.intersects(colour) {
            sink.add_each_times(us, slots::BISHOP_PAWNS, bishops & colour, (pawns & colour).len());
        }
    }
    let advanced = knights & ENEMY_HALF.relative_to(us) & ours.by(Piece::Pawn);
    if !ON_MCU || !advanced.is_empty() {
        sink.add_each(us, slots::OUTPOST, advanced - their_pawns.front_span(!us).beside());
    }
    let covered = position.by_piece(Piece::Pawn).forward(!us);
    sink.add_each(us, slots::BEHIND_PAWN, (knights | bishops) & covered);

    let unblocked = rooks - pawns.front_span(!us);
    if ON_MCU && unblocked.is_empty() {
        return;
    }
    sink.add_each(us, slots::OPEN_FILE, unblocked - their_pawns.front_span(!us));
    sink.add_each(us, slots::HALF_OPEN_FILE, unblocked & their_pawns.front_span(!us));
}

/// The table index: 0 if `us` is to move, else 1.
#[inline(always)]
fn turn(position: &Chess, us: Side) -> usize {
    usize::from(position.side_to_move() != us)
}

#[inline(always)]
fn threats(
    position: &Chess,
    us: Side,
    ours: &AttackMap,
    theirs: &AttackMap,
    sink: &mut impl FeatureSink,
) {
    let [pawns, knights, bishops, rooks, queens, _] = position.each_piece(!us);
    let (minors, majors) = (knights | bishops, rooks | queens);
    let by_minor = ours.by_minor();
    let pushes =
        position.pieces(us, Piece::Pawn).forward(us) - position.occupied() - theirs.by(Piece::Pawn);
    let hanging = ours.all - theirs.all;

    let turn = turn(position, us);
    sink.add_each(us, slots::BY_PAWN.at(turn), ours.by(Piece::Pawn) & (minors | majors));
    sink.add_each(us, slots::BY_PAWN_PUSH.at(turn), attacks::pawns(us, pushes) & (minors | majors));
    sink.add_each(us, slots::MINOR_ON_MINOR.at(turn), by_minor & minors);
    sink.add_each(us, slots::BY_LESSER.at(turn), by_minor & majors | ours.by(Piece::Rook) & queens);
    sink.add_each(us, slots::HANGING_PIECE.at(turn), hanging & (minors | majors));
    sink.add_each(us, slots::HANGING_PAWN.at(turn), hanging & pawns);
}

#[inline(always)]
fn king_attack(
    cpu: impl Cpu,
    position: &Chess,
    us: Side,
    ours: &AttackMap,
    theirs: &AttackMap,
    sink: &mut impl FeatureSink,
) {
    let king = position.king(!us);
    sink.add_each(us, slots::WEAK_SQUARES, theirs.by_king_alone() & ours.all);

    let safe = ours.safe_from(theirs) - position.by_side(us);
    let reached_by = |piece| safe & (ours.by(piece) | ours.by(Piece::Queen));
    let diagonal = attacks::bishop_hits(cpu, king, position.occupied(), reached_by(Piece::Bishop));
    let straight = attacks::rook_hits(cpu, king, position.occupied(), reached_by(Piece::Rook));
    let checks = [attacks::knight(king) & safe, diagonal, straight, diagonal | straight];
    for (piece_index, checks) in checks.into_iter().enumerate() {
        let can_check = ours.by_piece[piece_index + 1].intersects(checks);
        sink.add(us, slots::SAFE_CHECK.at(2 * piece_index + turn(position, us)), can_check.into());
    }
}

#[cfg_attr(not(feature = "small-code"), inline(always))]
fn passers(position: &Chess, us: Side, theirs: &AttackMap, sink: &mut impl FeatureSink) {
    if ON_MCU && !position.pieces(us, Piece::Pawn).intersects(ADVANCED.relative_to(us)) {
        return;
    }
    for pawn in pawns::passed(position, us) & ADVANCED.relative_to(us) {
        let rank = pawn.relative_to(us).rank().index();
        let (stop, path) = (SquareSet::of(pawn).forward(us), SquareSet::of(pawn).front_span(us));
        let obstacles = position.occupied() | theirs.all;
        sink.add(us, slots::BLOCKED.at(rank), stop.intersects(position.by_side(!us)).into());
        sink.add(us, slots::SAFE_STEP.at(rank), (!stop.intersects(obstacles)).into());
        sink.add(us, slots::CLEAR_PATH.at(rank), (!path.intersects(obstacles)).into());
        if position.by_side(!us) - position.by_piece(Piece::Pawn)
            == position.pieces(!us, Piece::King)
        {
            let queening = pawn.offset(8 * (7 - rank as i8) * us.sign() as i8);
            let outruns = position.king(!us).distance(queening) > 7 - rank + turn(position, us);
            sink.add(us, slots::UNSTOPPABLE, outruns.into());
        }
    }
}

#[cfg_attr(not(feature = "small-code"), inline(always))]
fn ending(position: &Chess, us: Side, sink: &mut impl FeatureSink) {
    let (pawns, bishops) = (position.pieces(us, Piece::Pawn), position.by_piece(Piece::Bishop));
    let pieces =
        position.occupied() - position.by_piece(Piece::Pawn) - position.by_piece(Piece::King);
    let ours = pieces & position.by_side(us);
    if ours.more_than_one() {
        return;
    }
    if pawns.is_empty() {
        let king = position.king(us);
        sink.add(
            us,
            slots::LONE_MINOR,
            ours.intersects(bishops | position.by_piece(Piece::Knight)).into(),
        );
        sink.add(us, slots::KING_CENTRE, centrality(king));
        sink.add(us, slots::KING_DISTANCE, king.distance(position.king(!us)));
    } else if pieces == bishops
        && ours.len() == 1
        && bishops.len() == 2
        && (bishops & SquareSet::DARK).len() == 1
    {
        sink.add(us, slots::OPPOSITE_BISHOPS, pawns.len());
    }
}
