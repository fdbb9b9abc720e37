//! What is counted of each member and each pool.

use broodmate_core::Side;
use serde::{Deserialize, Serialize};

/// One member's results. A member that a swap has put in two pools has one tally for both.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Tally {
    pub wins: u64,
    pub win_streak: u64,
    pub draws: u64,
    pub draw_streak: u64,
    /// Whether one of its parents was a stranger.
    pub new_blood: bool,
    /// The pool it was born in.
    pub home: usize,
}

impl Tally {
    pub fn win(&mut self) {
        *self =
            Self { wins: self.wins + 1, win_streak: self.win_streak + 1, draw_streak: 0, ..*self };
    }

    pub fn draw(&mut self) {
        *self = Self {
            draws: self.draws + 1,
            draw_streak: self.draw_streak + 1,
            win_streak: 0,
            ..*self
        };
    }

    pub fn merit(&self) -> i64 {
        self.wins.cast_signed() - self.draws.cast_signed()
    }
}

/// One pool's results, over the whole run.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Annals {
    /// By side.
    pub wins: [u64; 2],
    pub draws: u64,
    pub new_blood: u64,
    pub most_wins: Record,
    /// The most games survived.
    pub longest_lived: Record,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Record {
    pub count: u64,
    pub holder: u64,
}

impl Annals {
    pub fn add_game(&mut self, winner: Option<Side>) {
        *winner.map_or(&mut self.draws, |side| &mut self.wins[side.index()]) += 1;
    }

    /// Gives `holder` each record that it breaks or equals.
    pub fn challenge(&mut self, holder: u64, tally: &Tally) {
        let claims = [
            (&mut self.most_wins, tally.wins),
            (&mut self.longest_lived, tally.wins + tally.draws),
        ];
        for (record, count) in claims.into_iter().filter(|(record, count)| *count >= record.count) {
            *record = Record { count, holder };
        }
    }
}
