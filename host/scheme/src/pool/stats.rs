//! Statistics of each member and each pool.

use broodmate_core::Side;
use serde::{Deserialize, Serialize};

/// One member's results. A migrant has one record for both of its pools.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct MemberStats {
    pub wins: u64,
    pub win_streak: u64,
    pub draws: u64,
    pub draw_streak: u64,
    /// Whether it was born of a draw kill, with an outsider as one parent.
    pub new_blood: bool,
    /// The pool it was born in.
    pub home: usize,
}

impl MemberStats {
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

    pub fn fitness(&self) -> i64 {
        self.wins.cast_signed() - self.draws.cast_signed()
    }
}

/// One pool's results, over the whole run.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct PoolStats {
    /// The wins of each side.
    pub wins: [u64; 2],
    pub draws: u64,
    pub new_blood: u64,
    pub most_wins: Record,
    /// The most games survived.
    pub longest_lived: Record,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Record {
    pub count: u64,
    pub holder: u64,
}

impl PoolStats {
    pub fn add_game(&mut self, winner: Option<Side>) {
        *winner.map_or(&mut self.draws, |side| &mut self.wins[side.index()]) += 1;
    }

    /// Gives `holder` each record that its `stats` break or equal.
    pub fn update_records(&mut self, holder: u64, stats: &MemberStats) {
        let candidates = [
            (&mut self.most_wins, stats.wins),
            (&mut self.longest_lived, stats.wins + stats.draws),
        ];
        for (record, count) in
            candidates.into_iter().filter(|(record, count)| *count >= record.count)
        {
            *record = Record { count, holder };
        }
    }
}
