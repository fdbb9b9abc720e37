use std::vec;

use super::*;
use crate::game::Record;
use crate::primitives::{Random, Seed};
use crate::search::{Limits, NoMonitor, Player};
use crate::species::simple::Greedy;

/// Plain minimax on the game's own rules.
fn margin(position: &Othello) -> i32 {
    match position.verdict() {
        Some(verdict) if verdict.winner == Some(position.side_to_move()) => verdict.margin.into(),
        Some(verdict) => -i32::from(verdict.margin),
        None => position.legal_moves().iter().map(|&mv| -margin(&position.play(mv))).max().unwrap(),
    }
}

#[test]
fn its_margin_and_its_move_are_those_of_minimax() {
    let (mut random, mut words) = (Random::new(Seed(1)), vec![0; 1 << 17]);
    for game in 0..220 {
        let mut position = Othello::start();
        while position.mover.empty.len() > 1 + game % 11 && position.verdict().is_none() {
            position = position.play(*random.pick(&position.legal_moves()).unwrap());
        }
        if position.verdict().is_none() {
            let (record, expected) = (Record::new(position), margin(&position));
            let request = Request::new(&record, Limits::nodes(1_000_000));
            let choice =
                Greedy::default().choose(&request, Memory::new(&mut words), &mut NoMonitor);
            let score = Score::of_position(PROVEN_WIN * expected.signum() + 100 * expected);
            assert_eq!(choice.score, Some(score), "{position}");
            assert_eq!(-margin(&position.play(choice.best.unwrap())), expected, "{position}");
        }
    }
}
