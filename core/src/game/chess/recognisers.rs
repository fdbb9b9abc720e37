//! Endgame recognisers: endings that an evaluation by material and squares gets wrong.
//!
//! Most scale the evaluation down and do not zero it, since each rule has exceptions that only a
//! search can find.

use super::{BLACK, Chess, Piece, WHITE};
use crate::primitives::{File, Rank, Side, Square, SquareSet};

/// With more knights, bishops, rooks and queens than this, no ending is recognised.
const MAX_PIECES: usize = 4;

/// The divisors of the evaluation, by how sure the draw is.
const DEAD_DRAW: i32 = 64;
const DRAW: i32 = 12;
const DRAWISH: i32 = 4;

impl Chess {
    /// The evaluation of a recognised ending, given the usual `eval` for the side to move and the
    /// value of a pawn.
    #[inline(always)]
    pub(super) fn recognise(&self, eval: i32, pawn: i32) -> Option<i32> {
        let strong = if eval > 0 { self.turn } else { !self.turn };
        let pawns = self.pieces(strong, Piece::Pawn);
        let could_match = self.non_pawns(WHITE).len() + self.non_pawns(BLACK).len() <= MAX_PIECES
            && (!pawns.more_than_one() || are_on_one_edge(pawns));
        if could_match { self.ending_eval(strong, eval, pawn) } else { None }
    }

    #[inline(never)]
    fn ending_eval(&self, strong: Side, eval: i32, pawn: i32) -> Option<i32> {
        if let Some(tenths) = self.bishop_and_knight_mate(strong) {
            return Some(tenths * pawn / 10 * if strong == self.turn { 1 } else { -1 });
        }
        let divisor = match self.pieces(strong, Piece::Pawn).first() {
            None => self.pawnless_divisor(strong),
            Some(pawn) => self.pawn_divisor(strong, pawn),
        };
        Some(eval / divisor?)
    }

    /// Knights, bishops, rooks and queens.
    #[inline(always)]
    fn non_pawns(&self, side: Side) -> SquareSet {
        self.by_side(side) - self.by_piece(Piece::Pawn) - self.by_piece(Piece::King)
    }

    /// Their value in pawns, on the scale 3, 3, 5, 9.
    fn non_pawn_material(&self, side: Side) -> usize {
        let [_, knights, bishops, rooks, queens, _] = self.each_piece(side);
        3 * (knights | bishops).len() + 5 * rooks.len() + 9 * queens.len()
    }

    fn is_bare_king(&self, side: Side) -> bool {
        !self.by_side(side).more_than_one()
    }

    /// KBNK, in tenths of a pawn. Mate is forced only in a corner of the bishop's colour, so the
    /// score rises with the lone king's distance from the long diagonal of the other colour.
    fn bishop_and_knight_mate(&self, strong: Side) -> Option<i32> {
        let [_, knights, bishops, ..] = self.each_piece(strong);
        let is_kbnk = self.is_bare_king(!strong)
            && (self.by_side(strong).len(), knights.len(), bishops.len()) == (3, 1, 1);
        let king = self.king(!strong);
        let seen = if bishops.intersects(SquareSet::DARK) { king } else { king.mirrored() };
        let from_diagonal = (seen.rank().index() + seen.file().index()).abs_diff(7);
        is_kbnk.then(|| (60 + 5 * from_diagonal - king.distance(self.king(strong))) as i32)
    }

    fn pawnless_divisor(&self, strong: Side) -> Option<i32> {
        let [_, knights, bishops, _, queens, _] = self.each_piece(strong);
        let pieces = self.non_pawns(strong);
        let (ours, theirs) = (self.non_pawn_material(strong), self.non_pawn_material(!strong));
        let has_bishop_pair =
            bishops.intersects(SquareSet::DARK) && bishops.intersects(!SquareSet::DARK);
        let faces_minors = !self.straight_sliders().intersects(self.by_side(!strong));
        if ours <= 3 || pieces == bishops && !has_bishop_pair {
            // No mating material.
            Some(DEAD_DRAW)
        } else if pieces == knights && ours == 6 {
            // Two knights can mate only if a pawn's moves avert stalemate.
            Some(if self.pieces(!strong, Piece::Pawn).is_empty() { DEAD_DRAW } else { DRAWISH })
        } else if ours == 9 && pieces == queens && self.is_queen_against_drawing_pawn(strong) {
            Some(DRAW)
        } else if faces_minors && !queens.is_empty()
            || has_bishop_pair && self.non_pawns(!strong) == self.pieces(!strong, Piece::Knight)
        {
            // The exceptions to the next rule: KQ against two minor pieces, and KBBKN.
            None
        } else {
            // A lead of a minor piece or less, as in KRKB or KRNKR.
            (ours <= theirs + 3).then_some(DRAW)
        }
    }

    /// KQKP: a rook's or bishop's pawn on the seventh rank draws by stalemate, if its king is by it
    /// and the other is far.
    fn is_queen_against_drawing_pawn(&self, strong: Side) -> bool {
        const DRAWING: SquareSet = SquareSet::named("a7 c7 f7 h7");
        let pawn = self.pieces(!strong, Piece::Pawn) & DRAWING.relative_to(!strong);
        pawn.first().is_some_and(|pawn| {
            self.by_side(!strong).len() == 2
                && self.king(!strong).distance(pawn) == 1
                && self.king(strong).distance(pawn) > 3
        })
    }

    /// `strong` has only `pawn`, or only pawns on its rook's file.
    fn pawn_divisor(&self, strong: Side, pawn: Square) -> Option<i32> {
        let (pawns, defender) = (self.pieces(strong, Piece::Pawn), self.king(!strong));
        let queening = Square::new(pawn.file(), Rank::from_index(7)).relative_to(strong);
        let colour =
            if SquareSet::DARK.contains(queening) { SquareSet::DARK } else { !SquareSet::DARK };
        let wrong_bishops = self.pieces(strong, Piece::Bishop) - colour;
        if are_on_one_edge(pawns)
            && self.non_pawns(strong) == wrong_bishops
            && defender.distance(queening) <= 1
        {
            // Nothing can drive the king from the corner.
            Some(DEAD_DRAW)
        } else if pawns.more_than_one() {
            None
        } else if self.occupied().len() == 3 {
            (!self.is_kpk_won(strong, pawn, queening)).then_some(DRAW)
        } else {
            // The king blockades the only pawn, with equal pieces, as in Philidor's KRPKR.
            let (ours, theirs) = (self.non_pawn_material(strong), self.non_pawn_material(!strong));
            (ours > 0 && ours <= theirs && pawns.front_span(strong).contains(defender))
                .then_some(DRAWISH)
        }
    }

    /// KPK, by the rule of the square and by key squares. Other wins lead to these in a few moves.
    fn is_kpk_won(&self, strong: Side, pawn: Square, queening: Square) -> bool {
        let rank = pawn.relative_to(strong).rank().index();
        let steps = (7 - rank).min(5) + usize::from(self.turn != strong);
        let outruns = self.king(!strong).distance(queening) > steps;

        let on_rank = |rank: usize| {
            SquareSet::of(Square::new(pawn.file(), Rank::from_index(rank)).relative_to(strong))
        };
        let key_squares = if are_on_one_edge(SquareSet::of(pawn)) {
            (on_rank(6) | on_rank(7)).beside()
        } else {
            let ahead = on_rank((rank + 2).min(7))
                | on_rank(if rank < 4 { rank + 2 } else { (rank + 1).min(6) });
            ahead | ahead.beside()
        };
        outruns || key_squares.contains(self.king(strong))
    }
}

/// Whether `pawns` are all on the a-file, or all on the h-file.
#[inline(always)]
fn are_on_one_edge(pawns: SquareSet) -> bool {
    let all_on = |file| (pawns - SquareSet::file(File::from_index(file))).is_empty();
    all_on(0) || all_on(7)
}

#[cfg(test)]
mod tests {
    use std::format;

    use super::*;

    /// The recognised score of a position that White seems to lead by 1200, for White to move and,
    /// with the colours reversed, for Black.
    fn recognised(board: &str) -> Option<i32> {
        let swap = |letter: char| match letter.is_lowercase() {
            true => letter.to_ascii_uppercase(),
            false => letter.to_ascii_lowercase(),
        };
        let ranks = std::vec::Vec::from_iter(board.split('/').rev());
        let reversed: std::string::String = ranks.join("/").chars().map(swap).collect();
        let [white, black] = [format!("{board} w - -"), format!("{reversed} b - -")]
            .map(|fen| fen.parse::<Chess>().unwrap().recognise(1200, 100));
        assert_eq!(white, black, "{board}");
        white
    }

    #[test]
    fn textbook_draws_are_scaled_down() {
        for (board, name) in [
            ("4k3/8/8/8/8/8/8/1N2K1N1", "KNNK"),
            ("4k3/p7/8/8/8/8/8/4KB2", "KBKP"),
            ("1k6/8/8/P7/8/2B5/8/4K3", "wrong bishop"),
            ("6k1/8/8/7P/7P/3B4/8/4K3", "wrong bishop, two pawns"),
            ("1k6/8/8/P7/P7/8/8/4K3", "rook's pawns"),
            ("4k3/4b3/8/8/8/8/8/R3K3", "KRKB"),
            ("3rk3/8/8/8/8/8/8/RN2K3", "KRNKR"),
            ("4k3/4n3/8/8/8/8/8/1N2KB2", "KBNKN"),
            ("8/8/4k3/8/4P3/4K3/8/8", "KPK, behind the pawn"),
            ("K7/8/8/8/8/8/1kp4Q/8", "KQKP, bishop's pawn"),
        ] {
            assert!(recognised(board).is_some_and(|score| (0..=100).contains(&score)), "{name}");
        }
    }

    #[test]
    fn textbook_wins_keep_their_score() {
        for (board, name) in [
            ("4k3/8/8/8/8/8/8/R3K3", "KRK"),
            ("4k3/8/8/8/8/8/8/2B1KB2", "KBBK"),
            ("3rk3/8/8/8/8/8/8/Q3K3", "KQKR"),
            ("1n2kb2/8/8/8/8/8/8/Q3K3", "KQKBN"),
            ("1n2k3/8/8/8/8/8/8/2B1KB2", "KBBKN"),
            ("1k6/8/8/P7/8/3B4/8/4K3", "right bishop"),
            ("8/4k3/8/4K3/8/4P3/8/8", "KPK, on a key square"),
            ("8/8/8/P4k2/8/8/8/4K3", "KPK, outside the square"),
            ("K7/8/8/8/8/8/2kp3Q/8", "KQKP, centre pawn"),
        ] {
            assert_eq!(recognised(board), None, "{name}");
        }
    }

    #[test]
    fn bishop_and_knight_drive_the_king_to_the_bishops_corner() {
        let [right, wrong] = ["7k/8/8/8/8/8/8/1NB1K3", "k7/8/8/8/8/8/8/1NB1K3"].map(recognised);
        assert!(right > wrong && wrong > Some(500));
    }
}
