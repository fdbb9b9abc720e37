//! The features that depend on what the pieces attack: mobility, threats and the king's safety.

use super::basis::centrality;
use super::genes::{self as slots, MOBILITY};
use super::pawns;
use super::tally::Tally;
use crate::chess::{BLACK, Chess, Piece, WHITE, attacks};
use crate::cpu::Cpu;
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
#[inline(always)]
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
        let mut ring_squares = 0;
        for square in position.pieces(self.us, piece) {
            let reach = attacks::of(cpu, piece, square, blockers);
            self.control.include(piece, reach);
            tally.add(self.us, MOBILITY[officer].at((reach & self.useful).len()), 1);
            ring_squares += (reach & self.ring).len();
            self.ring_attackers += usize::from(reach.meets(self.ring));
        }
        tally.add(self.us, slots::RING_SQUARES.at(officer), ring_squares);
    }
}

#[inline(always)]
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
    let on = |colour: SquareSet| (bishops & colour).len() * (pawns & colour).len();
    tally.add(us, slots::BISHOP_PAWNS, on(SquareSet::DARK) + on(!SquareSet::DARK));
    let outposts =
        ENEMY_HALF.seen_by(us) & (ours.by(Piece::Pawn) - their_pawns.ahead(!us).beside());
    tally.add(us, slots::OUTPOST, (knights & outposts).len());
    let covered = position.all(Piece::Pawn).forward(!us);
    tally.add(us, slots::BEHIND_PAWN, ((knights | bishops) & covered).len());

    let unblocked = rooks - pawns.ahead(!us);
    tally.add(us, slots::OPEN_FILE, (unblocked - their_pawns.ahead(!us)).len());
    tally.add(us, slots::HALF_OPEN_FILE, (unblocked & their_pawns.ahead(!us)).len());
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
    tally.add(us, slots::BY_PAWN.at(turn), (ours.by(Piece::Pawn) & (minors | majors)).len());
    tally.add(
        us,
        slots::BY_PAWN_PUSH.at(turn),
        (attacks::pawns(us, pushes) & (minors | majors)).len(),
    );
    tally.add(us, slots::MINOR_ON_MINOR.at(turn), (by_minor & minors).len());
    tally.add(
        us,
        slots::BY_LESSER.at(turn),
        (by_minor & majors | ours.by(Piece::Rook) & queens).len(),
    );
    tally.add(us, slots::HANGING_PIECE.at(turn), (hanging & (minors | majors)).len());
    tally.add(us, slots::HANGING_PAWN.at(turn), (hanging & pawns).len());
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
    tally.add(us, slots::WEAK_SQUARES, (guarded_by_king_alone & ours.all).len());

    let safe = (!theirs.all | guarded_by_king_alone & ours.twice) - position.army(us);
    let diagonal = attacks::bishop(cpu, king, position.occupied());
    let straight = attacks::rook(cpu, king, position.occupied());
    let checks = [attacks::knight(king), diagonal, straight, diagonal | straight];
    for (officer, checks) in checks.into_iter().enumerate() {
        let can_check = ours.by_piece[officer + 1].meets(checks & safe);
        tally.add(us, slots::SAFE_CHECK.at(2 * officer + turn(position, us)), can_check.into());
    }
}

#[inline(always)]
fn passers(position: &Chess, us: Side, theirs: &Control, tally: &mut impl Tally) {
    const ADVANCED: SquareSet = SquareSet::from_bits(u64::MAX << 24);
    let unaided =
        (position.army(!us) - position.all(Piece::Pawn)) == position.pieces(!us, Piece::King);
    for pawn in pawns::passed(position, us) & ADVANCED.seen_by(us) {
        let rank = pawn.seen_by(us).rank().index();
        let (stop, path) = (SquareSet::of(pawn).forward(us), SquareSet::of(pawn).ahead(us));
        let obstacles = position.occupied() | theirs.all;
        tally.add(us, slots::BLOCKED.at(rank), stop.meets(position.army(!us)).into());
        tally.add(us, slots::SAFE_STEP.at(rank), (!stop.meets(obstacles)).into());
        tally.add(us, slots::CLEAR_PATH.at(rank), (!path.meets(obstacles)).into());
        if unaided {
            let queening = pawn.offset(8 * (7 - rank as i8) * us.sign() as i8);
            let outruns = position.king(!us).distance(queening) > 7 - rank + turn(position, us);
            tally.add(us, slots::UNSTOPPABLE, outruns.into());
        }
    }
}

#[inline(always)]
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
