//! The features that depend on what the pieces attack: mobility, threats and the king's safety.

use super::basis::centrality;
use super::genes::{self as slots, MOBILITY};
use super::pawns;
use super::tally::Tally;
use crate::chess::{BLACK, Chess, Piece, WHITE, attacks};
use crate::cpu::{Cpu, ON_CHIP};
use crate::game::Game;
use crate::{Side, SquareSet};

/// The squares that one side attacks.
struct Control {
    by_piece: [SquareSet; 6],
    all: SquareSet,
    twice: SquareSet,
}

impl Control {
    #[inline(always)]
    fn by(&self, piece: Piece) -> SquareSet {
        self.by_piece[piece.index()]
    }

    #[inline(always)]
    fn include(&mut self, piece: Piece, squares: SquareSet) {
        self.by_piece[piece.index()] |= squares;
        self.twice |= self.all & squares;
        self.all |= squares;
    }
}

#[inline(always)]
pub fn tally(cpu: impl Cpu, position: &Chess, tally: &mut impl Tally) {
    tally.add(position.side_to_move(), slots::TEMPO, 1);
    let white = activity(cpu, position, WHITE, tally);
    let black = activity(cpu, position, BLACK, tally);
    interplay(cpu, position, WHITE, &white, &black, tally);
    interplay(cpu, position, BLACK, &black, &white, tally);
}

/// Tallies mobility and the pressure on the enemy king, and returns the squares attacked.
#[cfg_attr(not(feature = "small-code"), inline(always))]
fn activity(cpu: impl Cpu, position: &Chess, us: Side, tally: &mut impl Tally) -> Control {
    let (our_pawns, occupied) = (position.pieces(us, Piece::Pawn), position.occupied());
    let mut control =
        Control { by_piece: [SquareSet::EMPTY; 6], all: SquareSet::EMPTY, twice: SquareSet::EMPTY };
    control.include(Piece::Pawn, attacks::pawns(us, our_pawns));
    control.include(Piece::King, attacks::king(position.king(us)));

    let stuck = our_pawns & occupied.forward(!us) | position.pieces(us, Piece::King);
    let useful = !(stuck | attacks::pawns(!us, position.pieces(!us, Piece::Pawn)));
    let around_king = attacks::king(position.king(!us));
    let ring = around_king | around_king.forward(!us);

    let mut survey = Survey { us, useful, ring, control, ring_attackers: 0 };

    // Sliders see through the friends that move as they do.
    let (rooks, queens) = (position.pieces(us, Piece::Rook), position.pieces(us, Piece::Queen));
    survey.officers(cpu, position, Piece::Knight, occupied, tally);
    survey.officers(cpu, position, Piece::Bishop, occupied - queens, tally);
    survey.officers(cpu, position, Piece::Rook, occupied - queens - rooks, tally);
    survey.officers(cpu, position, Piece::Queen, occupied, tally);
    let attackers = survey.ring_attackers;
    tally.add(us, slots::ATTACKERS.at(5 * usize::from(!queens.is_empty()) + attackers.min(4)), 1);
    survey.control
}

/// One side's pass over its officers.
struct Survey {
    us: Side,
    /// The squares that count towards mobility.
    useful: SquareSet,
    /// The squares around and in front of the enemy king.
    ring: SquareSet,
    control: Control,
    ring_attackers: usize,
}

impl Survey {
    #[inline(always)]
    fn officers(
        &mut self,
        cpu: impl Cpu,
        position: &Chess,
        piece: Piece,
        blockers: SquareSet,
        tally: &mut impl Tally,
    ) {
        let officer = piece.index() - 1;
        for square in position.pieces(self.us, piece) {
            let reach = attacks::of(cpu, piece, square, blockers);
            self.control.include(piece, reach);
            tally.add(self.us, MOBILITY[officer].at((reach & self.useful).len()), 1);
            if !ON_CHIP || reach.meets(self.ring) {
                tally.add_each(self.us, slots::RING_SQUARES.at(officer), reach & self.ring);
                self.ring_attackers += usize::from(reach.meets(self.ring));
            }
        }
    }
}

#[cfg_attr(not(feature = "small-code"), inline(always))]
fn interplay(
    cpu: impl Cpu,
    position: &Chess,
    us: Side,
    ours: &Control,
    theirs: &Control,
    tally: &mut impl Tally,
) {
    placement(position, us, ours, tally);
    threats(position, us, ours, theirs, tally);
    king_attack(cpu, position, us, ours, theirs, tally);
    passers(position, us, theirs, tally);
    ending(position, us, tally);
}

#[inline(always)]
fn placement(position: &Chess, us: Side, ours: &Control, tally: &mut impl Tally) {
    const ENEMY_HALF: SquareSet = SquareSet::from_bits(0x0000_FFFF_FF00_0000);
    let [pawns, knights, bishops, rooks, ..] = position.each_piece(us);
    let their_pawns = position.pieces(!us, Piece::Pawn);

    tally.add(us, slots::BISHOP_PAIR, usize::from(bishops.has_several()));
    for colour in [SquareSet::DARK, !SquareSet::DARK] {
        if !ON_CHIP || bishops.meets(colour) {
            tally.add_each_times(us, slots::BISHOP_PAWNS, bishops & colour, (pawns & colour).len());
        }
    }
    let advanced = knights & ENEMY_HALF.seen_by(us) & ours.by(Piece::Pawn);
    if !ON_CHIP || !advanced.is_empty() {
        tally.add_each(us, slots::OUTPOST, advanced - their_pawns.ahead(!us).beside());
    }
    let covered = position.all(Piece::Pawn).forward(!us);
    tally.add_each(us, slots::BEHIND_PAWN, (knights | bishops) & covered);

    let unblocked = rooks - pawns.ahead(!us);
    if ON_CHIP && unblocked.is_empty() {
        return;
    }
    tally.add_each(us, slots::OPEN_FILE, unblocked - their_pawns.ahead(!us));
    tally.add_each(us, slots::HALF_OPEN_FILE, unblocked & their_pawns.ahead(!us));
}

/// The place in a table of the side to move, or of the side that waits.
#[inline(always)]
fn turn(position: &Chess, us: Side) -> usize {
    usize::from(position.side_to_move() != us)
}

#[inline(always)]
fn threats(position: &Chess, us: Side, ours: &Control, theirs: &Control, tally: &mut impl Tally) {
    let [pawns, knights, bishops, rooks, queens, _] = position.each_piece(!us);
    let (minors, majors) = (knights | bishops, rooks | queens);
    let by_minor = ours.by(Piece::Knight) | ours.by(Piece::Bishop);
    let pushes =
        position.pieces(us, Piece::Pawn).forward(us) - position.occupied() - theirs.by(Piece::Pawn);
    let hanging = ours.all - theirs.all;

    let turn = turn(position, us);
    tally.add_each(us, slots::BY_PAWN.at(turn), ours.by(Piece::Pawn) & (minors | majors));
    tally.add_each(
        us,
        slots::BY_PAWN_PUSH.at(turn),
        attacks::pawns(us, pushes) & (minors | majors),
    );
    tally.add_each(us, slots::MINOR_ON_MINOR.at(turn), by_minor & minors);
    tally.add_each(
        us,
        slots::BY_LESSER.at(turn),
        by_minor & majors | ours.by(Piece::Rook) & queens,
    );
    tally.add_each(us, slots::HANGING_PIECE.at(turn), hanging & (minors | majors));
    tally.add_each(us, slots::HANGING_PAWN.at(turn), hanging & pawns);
}

#[inline(always)]
fn king_attack(
    cpu: impl Cpu,
    position: &Chess,
    us: Side,
    ours: &Control,
    theirs: &Control,
    tally: &mut impl Tally,
) {
    let king = position.king(!us);
    let guarded_by_king_alone = theirs.by(Piece::King) - theirs.twice;
    tally.add_each(us, slots::WEAK_SQUARES, guarded_by_king_alone & ours.all);

    let safe = (!theirs.all | guarded_by_king_alone & ours.twice) - position.army(us);
    let reached_by = |piece| safe & (ours.by(piece) | ours.by(Piece::Queen));
    let diagonal = attacks::bishop_hits(cpu, king, position.occupied(), reached_by(Piece::Bishop));
    let straight = attacks::rook_hits(cpu, king, position.occupied(), reached_by(Piece::Rook));
    let checks = [attacks::knight(king) & safe, diagonal, straight, diagonal | straight];
    for (officer, checks) in checks.into_iter().enumerate() {
        let can_check = ours.by_piece[officer + 1].meets(checks);
        tally.add(us, slots::SAFE_CHECK.at(2 * officer + turn(position, us)), can_check.into());
    }
}

#[cfg_attr(not(feature = "small-code"), inline(always))]
fn passers(position: &Chess, us: Side, theirs: &Control, tally: &mut impl Tally) {
    const ADVANCED: SquareSet = SquareSet::from_bits(u64::MAX << 24);
    if ON_CHIP && !position.pieces(us, Piece::Pawn).meets(ADVANCED.seen_by(us)) {
        return;
    }
    for pawn in pawns::passed(position, us) & ADVANCED.seen_by(us) {
        let rank = pawn.seen_by(us).rank().index();
        let (stop, path) = (SquareSet::of(pawn).forward(us), SquareSet::of(pawn).ahead(us));
        let obstacles = position.occupied() | theirs.all;
        tally.add(us, slots::BLOCKED.at(rank), stop.meets(position.army(!us)).into());
        tally.add(us, slots::SAFE_STEP.at(rank), (!stop.meets(obstacles)).into());
        tally.add(us, slots::CLEAR_PATH.at(rank), (!path.meets(obstacles)).into());
        if position.army(!us) - position.all(Piece::Pawn) == position.pieces(!us, Piece::King) {
            let queening = pawn.offset(8 * (7 - rank as i8) * us.sign() as i8);
            let outruns = position.king(!us).distance(queening) > 7 - rank + turn(position, us);
            tally.add(us, slots::UNSTOPPABLE, outruns.into());
        }
    }
}

#[cfg_attr(not(feature = "small-code"), inline(always))]
fn ending(position: &Chess, us: Side, tally: &mut impl Tally) {
    let (pawns, bishops) = (position.pieces(us, Piece::Pawn), position.all(Piece::Bishop));
    let officers = position.occupied() - position.all(Piece::Pawn) - position.all(Piece::King);
    let ours = officers & position.army(us);
    if ours.has_several() {
        return;
    }
    if pawns.is_empty() {
        let king = position.king(us);
        tally.add(us, slots::LONE_MINOR, ours.meets(bishops | position.all(Piece::Knight)).into());
        tally.add(us, slots::KING_CENTRE, centrality(king));
        tally.add(us, slots::KING_DISTANCE, king.distance(position.king(!us)));
    } else if officers == bishops
        && ours.len() == 1
        && bishops.len() == 2
        && (bishops & SquareSet::DARK).len() == 1
    {
        tally.add(us, slots::OPPOSITE_BISHOPS, pawns.len());
    }
}
