//! Who plays next in a league that never ends.
//!
//! The two players who have met least often go first, so a newcomer catches up. A player is in one
//! pair at a time, and a slow one rests afterwards. So it gets only a small share of one thread,
//! unless there is nothing else to play.

use std::time::{Duration, Instant};

/// A player's excess time is `own time - (2 * opponent's time + ALLOWANCE)`.
const ALLOWANCE: Duration = Duration::from_millis(500);
/// A player rests for this many times its excess time.
const REST_FACTOR: u32 = 8;

#[derive(Default)]
pub(crate) struct Scheduler {
    players: Vec<PlayerState>,
}

struct PlayerState {
    is_free: bool,
    rests_until: Instant,
    /// The pairs played against each earlier player.
    rounds: Vec<u64>,
}

impl Scheduler {
    /// Adds the next player, who may be known only from old games.
    pub fn add(&mut self, can_play: bool) {
        let rounds = vec![0; self.players.len()];
        self.players.push(PlayerState { is_free: can_play, rests_until: Instant::now(), rounds });
    }

    /// Notes that two players have played `round`.
    pub fn count(&mut self, [a, b]: [usize; 2], round: u64) {
        if let Some(rounds) = self.players[a.max(b)].rounds.get_mut(a.min(b)) {
            *rounds = (*rounds).max(round + 1);
        }
    }

    /// Two players, the earlier first, and their round. They are busy until they are released.
    pub fn take(&mut self, now: Instant) -> Option<([usize; 2], u64)> {
        let free = || self.players.iter().enumerate().filter(|(_, player)| player.is_free);
        let meetings = free().rev().flat_map(|(b, later)| {
            free().take_while(move |&(a, _)| a < b).map(move |(a, earlier)| {
                (now < earlier.rests_until.max(later.rests_until), later.rounds[a], [a, b])
            })
        });
        let (_, round, players) =
            meetings.min_by_key(|&(is_resting, round, _)| (is_resting, round))?;
        players.into_iter().for_each(|player| self.players[player].is_free = false);
        Some((players, round))
    }

    pub fn release(&mut self, players: [usize; 2], thinking_times: [Duration; 2], now: Instant) {
        for side in 0..2 {
            let excess =
                thinking_times[side].saturating_sub(2 * thinking_times[1 - side] + ALLOWANCE);
            let player = &mut self.players[players[side]];
            (player.is_free, player.rests_until) =
                (true, player.rests_until.max(now + REST_FACTOR * excess));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Plays `pairs` pairs on one thread. Returns who met, and the time that each player took.
    fn play(
        scheduler: &mut Scheduler,
        pairs: usize,
        millis: &[u64],
    ) -> (Vec<[usize; 2]>, Vec<Duration>) {
        let (mut now, mut met, mut spent) =
            (Instant::now(), Vec::new(), vec![Duration::ZERO; millis.len()]);
        for _ in 0..pairs {
            let (players, round) = scheduler.take(now).unwrap();
            let thinking_times = players.map(|player| Duration::from_millis(millis[player]));
            (0..2).for_each(|side| spent[players[side]] += thinking_times[side]);
            now += thinking_times[0] + thinking_times[1];
            scheduler.count(players, round);
            scheduler.release(players, thinking_times, now);
            met.push(players);
        }
        (met, spent)
    }

    fn of(players: usize) -> Scheduler {
        let mut scheduler = Scheduler::default();
        (0..players).for_each(|_| scheduler.add(true));
        scheduler
    }

    #[test]
    fn a_newcomer_plays_until_it_has_caught_up() {
        let mut scheduler = of(4);
        play(&mut scheduler, 3 * 6, &[0; 4]);
        scheduler.add(true);
        let (met, _) = play(&mut scheduler, 3 * 4 + 10, &[0; 5]);
        assert!(met[..12].iter().all(|players| players.contains(&4)));
        assert!(
            scheduler.players.iter().flat_map(|player| &player.rounds).all(|&rounds| rounds == 4)
        );
    }

    #[test]
    fn a_slow_player_has_a_small_share_of_one_thread() {
        let mut scheduler = of(4);
        let (_, spent) = play(&mut scheduler, 10_000, &[50, 50, 50, 20_000]);
        let share = spent[3].div_duration_f64(spent.iter().sum());
        assert!((0.05..0.15).contains(&share), "{share}");

        let mut scheduler = of(4);
        let taken = [(); 3].map(|()| scheduler.take(Instant::now()).map(|(players, _)| players));
        assert_eq!(taken, [Some([0, 3]), Some([1, 2]), None]);
    }
}
