//! Batch sizes, and the timeout after which a slow batch is offered to other workers.

use std::time::Duration;

use super::registry::Capacity;

/// A batch keeps a worker busy for no longer than this, unless one game does.
const BATCH_TIME: Duration = Duration::from_millis(100);
const MAX_BATCH_SIZE: usize = 256;
/// Allows for network latency, and for the games that a worker has queued ahead of a batch.
const BASE_TIMEOUT: Duration = Duration::from_millis(50);
/// The assumed duration of a game until one has been played.
const DEFAULT_GAME_TIME: Duration = Duration::from_millis(250);

impl Capacity {
    /// The size of the next batch when `left` of `all` jobs remain, and its games per thread.
    /// Batches shrink as the jobs run out (guided self-scheduling), so that workers finish
    /// together.
    pub fn next_batch(self, all: usize, left: usize) -> (usize, u32) {
        let (unit, shares) = (self.min_threads, self.threads / self.min_threads);
        let in_time = BATCH_TIME.div_duration_f64(self.game_time()).max(1.0) as usize;
        let size = left.div_ceil(2 * shares).max(unit.min(all.div_ceil(shares)));
        let size = size.min(unit.saturating_mul(in_time)).min(MAX_BATCH_SIZE);
        (size, size.div_ceil(unit) as u32)
    }

    /// How long a batch of `games` games per thread may take before idle workers get it too.
    pub fn timeout(self, games: u32) -> Duration {
        BASE_TIMEOUT + 3 * games * self.game_time()
    }

    fn game_time(self) -> Duration {
        self.game_time.unwrap_or(DEFAULT_GAME_TIME)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sizes(all: usize, [threads, min_threads]: [usize; 2], millis: u64) -> Vec<usize> {
        let game_time = Some(Duration::from_millis(millis));
        let (capacity, mut left) = (Capacity { threads, min_threads, game_time }, all);
        let next = || {
            (left > 0)
                .then(|| capacity.next_batch(all, left).0.min(left))
                .inspect(|size| left -= size)
        };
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
