//! Ending a game early, by the players' scores or by its length. The rules are cutechess-cli's.

use std::fmt;
use std::str::FromStr;

use broodmate_base::{Error, Result};
use broodmate_core::Side;
use broodmate_core::game::{Reason, Verdict};
use broodmate_core::search::Score;
use broodmate_model::Position;
use serde::{Deserialize, Serialize};

use crate::keys::{flag, key_values, number, unknown_key};

/// The rules that may end a game. The default has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Adjudication {
    /// When a level game is drawn.
    pub draw: Option<DrawRule>,
    /// When a lost game is resigned.
    pub resign: Option<ResignRule>,
    /// The game is drawn once it has this many plies, its opening included.
    pub max_plies: Option<u32>,
}

/// Written like `movenumber=40 movecount=8 score=10`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DrawRule {
    /// The moves that each side must have made.
    pub move_number: u16,
    /// The moves of each side that must all be level and reversible.
    pub move_count: u16,
    /// The largest score that is level.
    pub score: u16,
}

/// Written like `movecount=3 score=600 twosided=true`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ResignRule {
    /// The moves in a row with which a side must see itself lost.
    pub move_count: u16,
    /// The smallest deficit that is lost.
    pub score: u16,
    /// Whether its opponent must agree.
    pub is_two_sided: bool,
}

impl Adjudication {
    /// For breeding. On the scale that `lamarck` learns, a draw's score is an expected result of
    /// 55% at most, and a win's of 92%.
    pub const BREEDING: Self = Self {
        draw: Some(DrawRule { move_number: 0, move_count: 6, score: 99 }),
        resign: Some(ResignRule { move_count: 2, score: 1100, is_two_sided: true }),
        max_plies: None,
    };

    /// For breeding in a game whose scores foretell little: a draw after 32 reversible plies.
    pub const STALLED: Self = Self {
        draw: Some(DrawRule { move_number: 0, move_count: 16, score: 30_000 }),
        resign: None,
        max_plies: None,
    };

    /// Whether any rule reads the scores.
    pub fn needs_scores(self) -> bool {
        self.draw.is_some() || self.resign.is_some()
    }

    /// The result, if a rule ends the game after `plies` moves that led to `position`. Their
    /// `scores` are from the first side's view.
    pub fn verdict(
        self,
        position: &Position,
        plies: usize,
        scores: &[Option<Score>],
    ) -> Option<Verdict> {
        // The last `count` scores, taking every `step`th.
        let last_are = |count: usize, step: usize, holds: &dyn Fn(i32) -> bool| {
            let holding = scores.iter().rev().step_by(step).take(count);
            let holds =
                |score: &&Option<Score>| score.is_some_and(|own| holds(own.to_bits().into()));
            holding.take_while(holds).count() == count
        };
        let winner = self.resign.and_then(|ResignRule { move_count, score, is_two_sided }| {
            let (count, step) = if is_two_sided { (2, 1) } else { (1, 2) };
            let leads = |side: &Side| {
                let is_won = |own: i32| own * side.sign() >= score.into();
                // A side resigns by its own scores, so just after its move.
                (is_two_sided || *side == position.side_to_move())
                    && last_are(count * usize::from(move_count), step, &is_won)
            };
            Side::BOTH.into_iter().find(leads)
        });
        let is_level = self.draw.is_some_and(|DrawRule { move_number, move_count, score }| {
            let count = 2 * usize::from(move_count);
            plies >= 2 * usize::from(move_number)
                && last_are(count, 1, &|own| own.abs() <= score.into())
                && position.reversible_plies() >= count
        });
        let is_too_long = self.max_plies.is_some_and(|most| plies >= most as usize);
        let draw = (is_level || is_too_long).then_some(Verdict::draw(Reason::Adjudication));
        winner.map(|side| Verdict::win(side, Reason::Adjudication)).or(draw)
    }
}

impl FromStr for DrawRule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut rule = Self { move_number: 40, move_count: 8, score: 10 };
        for (key, value) in key_values(text)? {
            match &*key {
                "movenumber" => rule.move_number = number(&key, &value, 0..=10_000)?,
                "movecount" => rule.move_count = number(&key, &value, 1..=50)?,
                "score" => rule.score = number(&key, &value, 0..=30_000)?,
                _ => return Err(unknown_key(&key, ["movenumber", "movecount", "score"])),
            }
        }
        Ok(rule)
    }
}

impl FromStr for ResignRule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut rule = Self { move_count: 3, score: 600, is_two_sided: false };
        for (key, value) in key_values(text)? {
            match &*key {
                "movecount" => rule.move_count = number(&key, &value, 1..=1000)?,
                "score" => rule.score = number(&key, &value, 1..=30_000)?,
                "twosided" => rule.is_two_sided = flag(&key, &value)?,
                _ => return Err(unknown_key(&key, ["movecount", "score", "twosided"])),
            }
        }
        Ok(rule)
    }
}

impl fmt::Display for DrawRule {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { move_number, move_count, score } = self;
        write!(out, "movenumber={move_number} movecount={move_count} score={score}")
    }
}

impl fmt::Display for ResignRule {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { move_count, score, is_two_sided } = self;
        write!(out, "movecount={move_count} score={score} twosided={is_two_sided}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The winner with White to move, if the game is over.
    fn winner(rules: Adjudication, halfmove_clock: u8, scores: &[i16]) -> Option<Option<Side>> {
        let fen = format!("4k3/r7/8/8/8/8/R7/4K3 w - - {halfmove_clock} 40");
        let scores = Vec::from_iter(scores.iter().map(|&bits| Some(Score::from_bits(bits))));
        let position = Position::from_chess(fen.parse().unwrap());
        rules.verdict(&position, scores.len(), &scores).map(|verdict| verdict.winner)
    }

    #[test]
    fn in_breeding_both_players_must_agree_for_some_moves() {
        let winner = |clock, scores: &[i16]| winner(Adjudication::BREEDING, clock, scores);
        assert_eq!(winner(0, &[0, 1100, 1200, 31_990, 1100]), Some(Some(Side::First)));
        assert_eq!(winner(0, &[-1100; 4]), Some(Some(Side::Second)));
        assert_eq!(winner(0, &[1100; 3]), None);
        assert_eq!(winner(0, &[1100, -1100, 1100, -1100]), None);
        assert_eq!(winner(12, &[-99; 12]), Some(None));
        assert_eq!(winner(11, &[0; 12]), None);
        assert_eq!(winner(12, &[i16::MIN, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]), None);
    }

    #[test]
    fn a_side_resigns_by_its_own_scores_alone() {
        let resign = "movecount=2 score=500".parse().ok();
        let rules = Adjudication { resign, ..Adjudication::default() };
        assert_eq!(winner(rules, 0, &[500, 0, 500]), Some(Some(Side::First)));
        assert_eq!(winner(rules, 0, &[499, 900, 500]), None);
        // Black's own belief that it wins ends nothing.
        assert_eq!(winner(rules, 0, &[-900, 0, -900]), None);
    }

    #[test]
    fn a_draw_waits_for_its_move_number_and_a_long_game_is_drawn() {
        let draw = "movenumber=3, movecount=1, score=0".parse().ok();
        let rules = Adjudication { draw, max_plies: Some(8), resign: None };
        assert_eq!([5, 6].map(|plies| winner(rules, 9, &[0; 6][..plies])), [None, Some(None)]);
        assert_eq!([7, 8].map(|plies| winner(rules, 9, &[1; 8][..plies])), [None, Some(None)]);
    }
}
