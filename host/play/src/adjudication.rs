//! Ending a game once both players' scores agree on its result.

use broodmate_core::Side;
use broodmate_core::game::{Reason, Verdict};
use broodmate_core::search::Score;
use broodmate_model::Position;

/// On the scale that `lamarck` learns, this is an expected score of 92%.
const WIN_SCORE: i16 = 1100;
const WIN_PLIES: usize = 4;
/// On that scale, this is an expected score of 55%.
const DRAW_SCORE: i16 = 100;
const DRAW_PLIES: usize = 12;

/// The result, if the last `scores` are all won for one side, or all level with no irreversible
/// move among them. They are from the first side's view, and their moves led to `position`.
pub fn adjudicate(position: &Position, scores: &[Option<Score>]) -> Option<Verdict> {
    let last_are = |plies: usize, holds: fn(i16) -> bool| {
        let holds = |score: &Option<Score>| score.is_some_and(|score| holds(score.to_bits()));
        scores.len() >= plies && scores.iter().rev().take(plies).all(holds)
    };
    if last_are(WIN_PLIES, |score| score >= WIN_SCORE) {
        Some(Verdict::win(Side::First, Reason::Adjudication))
    } else if last_are(WIN_PLIES, |score| score <= -WIN_SCORE) {
        Some(Verdict::win(Side::Second, Reason::Adjudication))
    } else {
        let is_level = last_are(DRAW_PLIES, |score| -DRAW_SCORE < score && score < DRAW_SCORE);
        (is_level && position.reversible_plies() >= DRAW_PLIES)
            .then_some(Verdict::draw(Reason::Adjudication))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_players_must_agree_for_some_moves() {
        let winner = |halfmove_clock: u8, scores: &[i16]| {
            let fen = format!("4k3/r7/8/8/8/8/R7/4K3 w - - {halfmove_clock} 40");
            let scores = Vec::from_iter(scores.iter().map(|&bits| Some(Score::from_bits(bits))));
            let position = Position::from_chess(fen.parse().unwrap());
            adjudicate(&position, &scores).map(|verdict| verdict.winner)
        };
        assert_eq!(winner(0, &[0, 1100, 1200, 31_990, 1100]), Some(Some(Side::First)));
        assert_eq!(winner(0, &[-1100; 4]), Some(Some(Side::Second)));
        assert_eq!(winner(0, &[1100; 3]), None);
        assert_eq!(winner(0, &[1100, -1100, 1100, -1100]), None);
        assert_eq!(winner(12, &[-99; 12]), Some(None));
        assert_eq!(winner(11, &[0; 12]), None);
        assert_eq!(winner(12, &[i16::MIN, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]), None);
    }
}
