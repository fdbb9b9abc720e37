//! Win, draw and loss odds from a score, for `UCI_ShowWDL`.
//!
//! The chance of a win is `sigmoid((centipawns - centre) / spread)`, and a loss is its mirror image.
//! Both constants are linear in the number of pieces. The `wdl` benchmark fits them to games of the
//! shipped champion against itself.

use crate::search::Score;

/// The centre with no pieces, and with all 32.
const CENTRE: [f32; 2] = [243.0, 53.0];
/// The spread likewise.
const SPREAD: [f32; 2] = [64.0, 107.0];

/// The thousandths of wins, draws and losses for the side to move.
pub(super) fn odds(score: Score, centipawns: i32, pieces: usize) -> [u16; 3] {
    if let Some(moves) = score.mate_in() {
        return if moves > 0 { [1000, 0, 0] } else { [0, 0, 1000] };
    }
    let fullness = pieces.min(32) as f32 / 32.0;
    let [centre, spread] = [CENTRE, SPREAD].map(|[bare, full]| bare + (full - bare) * fullness);
    let wins = |lead: i32| (1000.0 / (1.0 + libm::expf((centre - lead as f32) / spread))) as u16;
    let (won, lost) = (wins(centipawns), wins(-centipawns));
    [won, 1000 - won - lost, lost]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_odds_are_symmetric_and_rise_with_the_score() {
        for pieces in [2, 16, 32, 40] {
            let at = |centipawns| odds(Score::DRAW, centipawns, pieces);
            for centipawns in (0..30_000).step_by(37) {
                let [won, drawn, lost] = at(centipawns);
                assert_eq!(at(-centipawns), [lost, drawn, won]);
                assert!(won >= lost && at(centipawns + 37)[0] >= won);
            }
            assert_eq!(at(30_000), [1000, 0, 0]);
        }
    }
}
