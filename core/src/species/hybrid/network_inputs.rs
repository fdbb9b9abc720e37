//! The inputs that only a network takes: threats, the pawn structure and motifs.

use super::attack_map::AttackMap;
use super::motifs::Motifs;
use super::pawns;
use crate::game::chess::{BLACK, Chess, Piece, WHITE, attacks};
use crate::nnue::{InputSink, Structure, Threats};
use crate::primitives::cpu::Cpu;
use crate::primitives::{Side, SquareSet};

#[inline(always)]
pub fn add(
    cpu: impl Cpu,
    position: &Chess,
    [white, black]: &[AttackMap; 2],
    inputs: &mut impl InputSink,
) {
    let threats = threats(position, white, black);
    let ([w0, w1, w2, w3], [b0, b1, b2, b3]) =
        (structure(position, WHITE), structure(position, BLACK));
    inputs.set_structure(Structure::new([w0 | b0, w1 | b1, w2 | b2, w3 | b3]));
    inputs.set_threats(threats);
    Motifs { cpu, position, us: WHITE, ours: white, theirs: black, inputs }.add_all(&threats);
    Motifs { cpu, position, us: BLACK, ours: black, theirs: white, inputs }.add_all(&threats);
}

/// The classes of attacker are pawns, minor pieces, rooks, and queens and kings.
#[inline(always)]
fn threats(position: &Chess, white: &AttackMap, black: &AttackMap) -> Threats {
    let kings = position.by_piece(Piece::King);
    let (whites, blacks) = (position.by_side(WHITE) - kings, position.by_side(BLACK) - kings);
    let by = |piece| white.by(piece) & blacks | black.by(piece) & whites;
    let (by_minor, by_any) =
        (by(Piece::Knight) | by(Piece::Bishop), white.all & blacks | black.all & whites);
    let defended = white.all & whites | black.all & blacks;
    Threats::new([by(Piece::Pawn), by_minor, by(Piece::Rook), by_any], defended)
}

/// The bit planes of one side's states.
///
/// | Bits | A pawn is | Another piece has |
/// |---|---|---|
/// | 0, 1 | Opposed, rammed, on a half-open file, or passed | An own pawn ahead; no enemy pawn ahead |
/// | 2, 3 | Connected, supportable, backward, or isolated | A pawn's defence; no pawn to fear |
#[inline(always)]
fn structure(position: &Chess, us: Side) -> [SquareSet; 4] {
    let (ours, theirs) = (position.pieces(us, Piece::Pawn), position.pieces(!us, Piece::Pawn));
    let (pieces, defended) = (position.by_side(us) - ours, attacks::pawns(us, ours));
    let (behind_ours, opposed) = (ours.front_span(!us), theirs.front_span(!us));
    let supportable = (ours | ours.front_span(us)).beside();
    let isolated = ours - supportable - behind_ours.beside();
    [
        ours & theirs.forward(!us) | pawns::passed(position, us) | pieces & behind_ours,
        position.by_side(us) - opposed,
        ((ours & supportable) - defended - ours.beside()) | isolated | pieces & defended,
        (ours - supportable) | (pieces - opposed.beside()),
    ]
}

#[cfg(test)]
pub(super) mod tests {
    use std::vec::Vec;

    use super::*;
    use crate::game::Game;
    use crate::nnue::HandcraftedInputs;
    use crate::primitives::Square;
    use crate::primitives::cpu::Portable;
    use crate::species::hybrid::pieces::attack_features;
    use crate::species::hybrid::sink::FeatureList;

    pub fn inputs_of(position: &Chess) -> HandcraftedInputs {
        let maps = attack_features(Portable, position, &mut FeatureList(&mut |_| {}));
        let mut inputs = HandcraftedInputs::default();
        add(Portable, position, &maps, &mut inputs);
        inputs
    }

    #[test]
    fn a_threat_input_has_the_least_attacker_and_the_defence() {
        let position: Chess = "4k3/8/2p5/3n3b/4P3/1Q3r2/6P1/3R2K1 w - - 0 1".parse().unwrap();
        let (threats, pieces) = (inputs_of(&position).threats, position.input_features());
        let found = threats.inputs(&pieces).map(|[white, _]| (white / 8 % 64, white % 8));
        // The loose queen on b3 by a rook; the defended rook on f3 and knight on d5 by pawns.
        assert_eq!(Vec::from_iter(found), [(17, 4), (21, 1), (35, 1)]);
    }

    #[test]
    fn each_piece_has_its_place_in_the_pawn_structure() {
        let position = "6k1/5ppp/3p4/P2Np3/4P3/3P4/6P1/R1R3K1 w - - 0 1".parse().unwrap();
        let structure = inputs_of(&position).structure;
        for (square, low, high) in [
            ("a5", 3, 3), // Passed and isolated.
            ("e4", 1, 0), // Rammed and connected.
            ("d3", 0, 2), // Opposed and backward.
            ("f7", 2, 0), // On a half-open file, and connected.
            ("d5", 0, 3), // An outpost.
            ("a1", 3, 2), // Behind its own passed pawn.
            ("c1", 2, 0), // On an open file.
        ] {
            assert_eq!(structure.state(Square::parse(square).unwrap()), low + 4 * high, "{square}");
        }
    }
}
