//! How large a batch is, and how long it may take.

use std::time::Duration;

use super::roster::Capacity;

/// A batch keeps a worker busy for no longer than this, unless one game does.
const BATCH_TIME: Duration = Duration::from_millis(100);
const LARGEST_BATCH: usize = 256;
/// Covers the network, and the games that a worker holds ahead of a batch.
const LEAST_PATIENCE: Duration = Duration::from_millis(50);
/// Stands in for the time of a game until one has been played.
const FIRST_GUESS: Duration = Duration::from_millis(250);

impl Capacity {
    /// The size of the next batch when of `all` jobs some are `left`, and the games that it gives
    /// each thread. Batches shrink as the jobs run out, so that the workers finish together.
    pub fn cut(self, all: usize, left: usize) -> (usize, u32) {
        let (unit, shares) = (self.fewest_threads, self.threads / self.fewest_threads);
        let in_time = BATCH_TIME.div_duration_f64(self.game_time()).max(1.0) as usize;
        let size = left.div_ceil(2 * shares).max(unit.min(all.div_ceil(shares)));
        let size = size.min(unit.saturating_mul(in_time)).min(LARGEST_BATCH);
        (size, size.div_ceil(unit) as u32)
    }

    /// How long a batch of so many `games` a thread may be out before idle workers get it too.
    pub fn patience(self, games: u32) -> Duration {
        LEAST_PATIENCE + 3 * games * self.game_time()
    }

    fn game_time(self) -> Duration {
        self.game_time.unwrap_or(FIRST_GUESS)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sizes(all: usize, [threads, fewest_threads]: [usize; 2], millis: u64) -> Vec<usize> {
        let game_time = Some(Duration::from_millis(millis));
        let (capacity, mut left) = (Capacity { threads, fewest_threads, game_time }, all);
        let next =
            || (left > 0).then(|| capacity.cut(all, left).0.min(left)).inspect(|size| left -= size);
        std::iter::from_fn(next).collect()
    }

    #[test]
    fn batches_shrink_but_fill_a_worker_and_leave_none_idle() {
        assert_eq!(sizes(32, [2, 1], 5), [8, 6, 5, 4, 3, 2, 1, 1, 1, 1]);
        assert_eq!(sizes(64, [16, 8], 5), [16, 12, 9, 8, 8, 8, 3]);
        assert_eq!(sizes(8, [32, 8], 5), [2; 4]);
        assert_eq!(sizes(4, [1, 1], 60_000), [1; 4]);
        assert_eq!(sizes(4, [1, 1], 0), [2, 1, 1]);
    }
}
