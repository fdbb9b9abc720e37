//! Motifs: one-hot network inputs for attacked pieces, pins, forks, checks, trapped pieces and
//! passed pawns. Each is a conjunction of a few facts, which a small network could not learn from
//! squares alone. No gene weighs them.

use super::attack_map::AttackMap;
use super::pawns;
use crate::game::Game;
use crate::game::chess::{Chess, Piece, attacks};
use crate::nnue::{InputSink, Shape, Threats};
use crate::primitives::cpu::Cpu;
use crate::primitives::{Side, Square, SquareSet};

/// The inputs of one motif: a table with a dimension for each fact.
#[derive(Clone, Copy)]
struct Table<const FACTS: usize> {
    start: usize,
    sizes: [usize; FACTS],
}

impl<const FACTS: usize> Table<FACTS> {
    const fn end(self) -> usize {
        let (mut size, mut fact) = (1, 0);
        while fact < FACTS {
            (size, fact) = (size * self.sizes[fact], fact + 1);
        }
        self.start + size
    }

    #[inline(always)]
    fn at(self, facts: [usize; FACTS]) -> u16 {
        let mut index = 0;
        for (&fact, &size) in facts.iter().zip(&self.sizes) {
            debug_assert!(fact < size);
            index = index * size + fact;
        }
        (self.start + index) as u16
    }
}

/// Piece, least attacker, least defender, attacked twice, defended twice, beside its king, turn.
const ATTACKED: Table<7> = Table { start: 0, sizes: [5, 4, 4, 2, 2, 2, 2] };
/// [`XRay`], diagonal or straight, the piece between, whether that is the slider's own, turn.
const X_RAY: Table<5> = Table { start: ATTACKED.end(), sizes: [3, 2, 6, 2, 2] };
/// Piece, what it could safely attack next (see `fork_and_check`), turn.
const FORK: Table<3> = Table { start: X_RAY.end(), sizes: [4, 4, 2] };
/// Piece, its best check, the king's flight squares, turn.
const CHECK: Table<4> = Table { start: FORK.end(), sizes: [4, 5, 4, 2] };
/// Piece, its safe moves, the danger where it stands, in the enemy's half, turn.
const TRAPPED: Table<5> = Table { start: CHECK.end(), sizes: [4, 3, 3, 2, 2] };
/// Rank from the fourth, its stop square, the kings' race to that, the enemy's best piece,
/// defended, connected.
const PASSER: Table<6> = Table { start: TRAPPED.end(), sizes: [4, 4, 5, 4, 2, 2] };
const _: () = assert!(PASSER.end() <= Shape::MOTIF_INPUTS);

/// A slider, and what it would attack but for one piece.
#[derive(Clone, Copy)]
enum XRay {
    OnKing,
    QueenOnKing,
    OnQueen,
}

#[inline(always)]
fn bit(set: SquareSet, square: Square) -> usize {
    set.contains(square).into()
}

/// The index of the first of `sets` that is not empty, or `N`. Without a branch.
#[inline(always)]
fn first_not_empty<const N: usize>(sets: [SquareSet; N]) -> usize {
    let mut found = 1 << N;
    for (index, set) in sets.iter().enumerate() {
        found |= u32::from(!set.is_empty()) << index;
    }
    found.trailing_zeros() as usize
}

/// Finds the motifs of one side.
pub struct Motifs<'a, C, I> {
    pub cpu: C,
    pub position: &'a Chess,
    pub us: Side,
    pub ours: &'a AttackMap,
    pub theirs: &'a AttackMap,
    pub inputs: &'a mut I,
}

impl<C: Cpu, I: InputSink> Motifs<'_, C, I> {
    #[inline(always)]
    pub fn add_all(mut self, threats: &Threats) {
        self.attacked_pieces(threats);
        self.x_rays();
        self.forks_and_checks();
        self.trapped(Piece::Knight);
        self.trapped(Piece::Bishop);
        self.trapped(Piece::Rook);
        self.trapped(Piece::Queen);
        self.passers();
    }

    /// 0 if this side is to move, else 1.
    #[inline(always)]
    fn turn(&self) -> usize {
        usize::from(self.position.side_to_move() != self.us)
    }

    #[inline(always)]
    fn add_if(&mut self, is_present: bool, input: u16) {
        self.inputs.add_motif(self.us, input, is_present);
    }

    #[inline(always)]
    fn attacked_pieces(&mut self, threats: &Threats) {
        let Self { position, ours, theirs, .. } = *self;
        // The bit planes of the least defender: none, a pawn, a minor piece or a rook, or another.
        let high = ours.all - ours.by(Piece::Pawn);
        let odd = ours.all - (high & (ours.by_minor() | ours.by(Piece::Rook)));
        for at in (position.by_side(self.us) - position.by_piece(Piece::King)) & theirs.all {
            let input = ATTACKED.at([
                position.piece_type_on(at).index(),
                threats.state(at) / 2,
                2 * bit(high, at) + bit(odd, at),
                bit(theirs.twice, at),
                bit(ours.twice, at),
                bit(ours.by(Piece::King), at),
                self.turn(),
            ]);
            self.add_if(true, input);
        }
    }

    /// Pins and discovered attacks, on the enemy's king and on its first queen.
    #[inline(always)]
    fn x_rays(&mut self) {
        let Self { position, us, .. } = *self;
        let [_, _, bishops, rooks, queens, _] = position.each_piece(us);
        let aiming = |at, diagonal, straight| {
            attacks::bishop_rays(at) & diagonal | attacks::rook_rays(at) & straight
        };
        let king = position.king(!us);
        for slider in aiming(king, bishops | queens, rooks | queens) {
            let kind = if queens.contains(slider) { XRay::QueenOnKing } else { XRay::OnKing };
            self.x_ray(kind, slider, king);
        }
        if let Some(queen) = position.pieces(!us, Piece::Queen).first() {
            for slider in aiming(queen, bishops, rooks) {
                self.x_ray(XRay::OnQueen, slider, queen);
            }
        }
    }

    #[inline(always)]
    fn x_ray(&mut self, kind: XRay, slider: Square, target: Square) {
        let between = attacks::between(slider, target) & self.position.occupied();
        let blocker = between.first_or_a1();
        let input = X_RAY.at([
            kind as usize,
            bit(attacks::rook_rays(target), slider),
            self.position.piece_type_on(blocker).index(),
            bit(self.position.by_side(self.us), blocker),
            self.turn(),
        ]);
        self.add_if(between.len() == 1, input);
    }

    #[inline(always)]
    fn forks_and_checks(&mut self) {
        let Self { cpu, position, us, theirs, .. } = *self;
        let (king, queens) = (position.king(!us), position.pieces(!us, Piece::Queen));
        let diagonal = attacks::bishop(cpu, king, position.occupied());
        let straight = attacks::rook(cpu, king, position.occupied());
        let (on_queen, lines) = (theirs.by(Piece::Queen), attacks::rook_rays(queens.first_or_a1()));
        self.fork_and_check(Piece::Knight, attacks::knight(king), attacks::knights(queens));
        self.fork_and_check(Piece::Bishop, diagonal, on_queen - lines);
        self.fork_and_check(Piece::Rook, straight, on_queen & lines);
        self.fork_and_check(Piece::Queen, diagonal | straight, SquareSet::EMPTY);
    }

    /// `piece` would attack the king from `on_king`, and a queen from `on_queen`.
    #[inline(always)]
    fn fork_and_check(&mut self, piece: Piece, on_king: SquareSet, on_queen: SquareSet) {
        let Self { position, us, ours, theirs, .. } = *self;
        let moves = ours.by(piece) - position.by_side(us);
        let safe = moves & ours.safe_from(theirs);
        let (checks, safe_checks, on_queen) = (moves & on_king, safe & on_king, safe & on_queen);
        if (checks | on_queen).is_empty() {
            return;
        }

        // A fork of the king and queen, of either and another piece, or an attack on the queen alone.
        let on_other = self.on_other_targets(piece);
        let fork =
            first_not_empty([on_queen & on_king, safe_checks & on_other, on_queen & on_other]);
        let input = FORK.at([piece.index() - 1, fork, self.turn()]);
        self.add_if(fork < 3 || !on_queen.is_empty(), input);

        // A safe contact check, two safe checks, one, a check with more attackers, or any other.
        let check = first_not_empty([
            safe_checks & theirs.by(Piece::King),
            safe_checks - safe_checks.first_or_a1(),
            safe_checks,
            checks & (ours.twice - theirs.twice),
        ]);
        let flights = theirs.by(Piece::King) - position.by_side(!us) - ours.all;
        let input = CHECK.at([piece.index() - 1, check, flights.len().min(3), self.turn()]);
        self.add_if(!checks.is_empty(), input);
    }

    /// The squares from which `piece` would attack a loose piece, or a rook that is worth more.
    #[inline(always)]
    fn on_other_targets(&self, piece: Piece) -> SquareSet {
        let [_, knights, bishops, rooks, ..] = self.position.each_piece(!self.us);
        let (loose, none) = ((knights | bishops | rooks) - self.theirs.all, SquareSet::EMPTY);
        let (straight, diagonal) = match piece {
            Piece::Knight => return attacks::knights(rooks | (loose - knights)),
            Piece::Bishop => (none, rooks | loose),
            Piece::Rook => (loose - rooks, none),
            _ => (loose, loose),
        };
        attacks::sliders(self.cpu, straight, diagonal, self.position.occupied())
    }

    /// Pieces with fewer than three safe moves.
    #[inline(always)]
    fn trapped(&mut self, piece: Piece) {
        const ENEMY_HALF: SquareSet = SquareSet::from_bits(u64::MAX << 32);
        let Self { cpu, position, us, ours, theirs, .. } = *self;
        let by_lesser = match piece {
            Piece::Queen => theirs.by(Piece::Pawn) | theirs.by_minor() | theirs.by(Piece::Rook),
            Piece::Rook => theirs.by(Piece::Pawn) | theirs.by_minor(),
            _ => theirs.by(Piece::Pawn),
        };
        let closed = position.by_side(us) | by_lesser | (theirs.all - ours.twice);
        let en_prise = by_lesser | (theirs.all - ours.all);
        for at in position.pieces(us, piece) {
            let moves = (attacks::of(cpu, piece, at, position.occupied()) - closed).len();
            let input = TRAPPED.at([
                piece.index() - 1,
                moves.min(2),
                bit(theirs.all, at) + bit(en_prise, at),
                bit(ENEMY_HALF.relative_to(us), at),
                self.turn(),
            ]);
            self.add_if(moves < 3, input);
        }
    }

    #[inline(always)]
    fn passers(&mut self) {
        let Self { position, us, ours, theirs, .. } = *self;
        let passed = pawns::passed(position, us);
        let connected = (passed | passed.forward(us) | passed.forward(!us)).beside();
        let [_, knights, bishops, rooks, queens, _] = position.each_piece(!us);
        for pawn in passed & pawns::ADVANCED.relative_to(us) {
            let stop = pawn.offset(8 * us.sign() as i8);
            let (ahead, distance) =
                (SquareSet::of(stop), |side| position.king(side).distance(stop));
            let input = PASSER.at([
                pawn.relative_to(us).rank().index() - 3,
                first_not_empty([
                    ahead & position.occupied(),
                    ahead - theirs.all,
                    ahead - ours.all,
                ]),
                (2 + distance(!us)).saturating_sub(distance(us)).min(4),
                first_not_empty([queens, rooks, knights | bishops]),
                bit(ours.all, pawn),
                bit(connected, pawn),
            ]);
            self.add_if(true, input);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::vec::Vec;

    use super::*;
    use crate::game::chess::{BLACK, WHITE};
    use crate::species::hybrid::network_inputs::tests::inputs_of;

    /// The facts of each input of `table` that `side` has.
    fn found<const N: usize>(table: Table<N>, side: Side, fen: &str) -> Vec<[usize; N]> {
        let inputs = inputs_of(&fen.parse().unwrap());
        let all =
            inputs.of(side).iter().map(|&(input, _)| usize::from(input) - Shape::COUNT_INPUTS);
        let facts = |input: usize| {
            let place = |fact: usize| table.sizes[fact + 1..].iter().product::<usize>();
            core::array::from_fn(|fact| (input - table.start) / place(fact) % table.sizes[fact])
        };
        all.filter(|input| (table.start..table.end()).contains(input)).map(facts).collect()
    }

    #[test]
    fn an_attacked_piece_has_its_attackers_and_defenders() {
        // The knight on d5 is attacked by a bishop and a rook, and defended by a pawn.
        let fen = "6k1/8/2p5/3n4/8/8/6B1/3R2K1 w - - 0 1";
        assert_eq!(found(ATTACKED, BLACK, fen), [[1, 1, 1, 1, 0, 0, 1]]);
        // The pawn on f7 is attacked by the queen, and defended by the king alone.
        let fen = "6k1/5p2/8/7Q/8/8/8/6K1 b - - 0 1";
        assert_eq!(found(ATTACKED, BLACK, fen), [[0, 3, 3, 0, 0, 1, 0]]);
    }

    #[test]
    fn an_x_ray_passes_exactly_one_piece() {
        // The bishop pins a knight, and the rook is aimed at the queen through its own knight.
        let fen = "3qk3/8/2n5/1B6/3N4/8/8/3R2K1 w - - 0 1";
        assert_eq!(found(X_RAY, WHITE, fen), [[0, 0, 1, 0, 0], [2, 1, 1, 1, 0]]);
        assert!(found(X_RAY, WHITE, "3qk3/3p4/2n5/1B6/3N4/8/8/3R2K1 w - - 0 1").is_empty());
    }

    #[test]
    fn a_fork_needs_a_safe_square() {
        assert_eq!(found(FORK, WHITE, "q3k3/8/8/3N4/8/8/8/6K1 w - - 0 1"), [[0, 0, 0]]);
        assert_eq!(found(FORK, WHITE, "r3k3/8/8/3N4/8/8/8/6K1 b - - 0 1"), [[0, 1, 1]]);
        assert!(found(FORK, WHITE, "r2bk3/8/8/3N4/8/8/8/6K1 w - - 0 1").is_empty());
    }

    #[test]
    fn a_check_has_its_safety_and_the_flight_squares() {
        // The king may go to f8 and h8.
        assert_eq!(found(CHECK, WHITE, "6k1/5ppp/8/8/8/8/8/R5K1 w - - 0 1"), [[2, 2, 2, 0]]);
        assert_eq!(found(CHECK, WHITE, "6k1/1b3ppp/8/8/8/8/8/R5K1 w - - 0 1"), [[2, 4, 2, 0]]);
    }

    #[test]
    fn a_trapped_piece_has_few_safe_moves() {
        // The bishop that took on a7 is attacked, and both its moves lose it.
        let fen = "8/Bkp5/1p6/8/8/8/8/6K1 w - - 0 1";
        assert_eq!(found(TRAPPED, WHITE, fen), [[1, 0, 2, 1, 0]]);
        assert!(found(TRAPPED, WHITE, "8/B1p5/2k5/8/8/8/8/6K1 w - - 0 1").is_empty());
    }

    #[test]
    fn passed_pawns_have_their_paths_and_the_race() {
        // The rook guards b7 and blocks c7. Its king is far from both.
        let fen = "7k/2r5/1PP5/1K6/8/8/8/8 b - - 0 1";
        assert_eq!(found(PASSER, WHITE, fen), [[2, 3, 4, 1, 1, 1], [2, 0, 4, 1, 1, 1]]);
    }
}
