//! Flat Monte Carlo: scores each move by random playouts.

use crate::game::{Game, MAX_MOVES, Move, Record};
use crate::primitives::{Random, Side};
use crate::search::{
    Choice, Memory, Meter, Monitor, Player, Request, Score, Ticks, TimeBudget, moves_left,
};

/// The playouts for each move when the only limit is a depth.
const UNTIMED_PLAYOUTS: u32 = 20;
/// The median length of a game in moves, and the spread of its logarithm.
const GAME_LENGTH: (f64, f64) = (50.0, 0.5);

/// `montecarlo`: gives each move equal time for playouts, and plays the best. Its score is wins
/// less losses per 100 playouts.
#[derive(Clone, Copy, Debug, Default)]
pub struct MonteCarlo;

/// One move's playouts so far.
struct Trial {
    mv: Move,
    games: u32,
    /// Wins less losses.
    lead: i32,
    nodes: u64,
}

impl Trial {
    /// Wins less losses per million playouts.
    fn rate(&self) -> i64 {
        1_000_000 * i64::from(self.lead) / i64::from(self.games.max(1))
    }
}

impl<G: Game> Player<G> for MonteCarlo {
    fn choose(&self, request: &Request<'_, G>, _: Memory<'_>, monitor: &mut dyn Monitor) -> Choice {
        let (limits, position) = (request.limits, request.record.position());
        let budget = TimeBudget { soft: u64::MAX, hard: time_for(request) };
        let mut meter = Meter::new(budget, request, monitor);
        let moves = request.shuffled_moves();
        let wins = |&&mv: &&Move| {
            position
                .play(mv)
                .verdict()
                .is_some_and(|end| end.winner == Some(position.side_to_move()))
        };

        let (best, score) = if let Some(&winning) = moves.iter().find(wins) {
            (Some(winning), Score::win_in(1))
        } else {
            let mut trials: heapless::Vec<Trial, MAX_MOVES> =
                moves.iter().map(|&mv| Trial { mv, games: 0, lead: 0, nodes: 0 }).collect();
            let untimed =
                budget.hard == u64::MAX && limits.nodes.is_none() && limits.plies().is_some();
            if trials.len() > 1 {
                sample(
                    request,
                    &mut trials,
                    if untimed { UNTIMED_PLAYOUTS } else { i32::MAX as u32 },
                    &mut meter,
                );
            }
            let best = trials.iter().min_by_key(|trial| -trial.rate());
            let percent = best.map_or(0, |trial| trial.rate() / 10_000);
            (best.map(|trial| trial.mv), Score::of_position(percent as i32))
        };
        let choice = Choice {
            best,
            score: Some(score),
            depth: 1,
            nodes: meter.nodes,
            ticks: Ticks(meter.ticks),
        };
        choice.announce(meter.monitor)
    }
}

/// In the ticks of the request's timer.
fn time_for<G: Game>(request: &Request<'_, G>) -> u64 {
    let share = request.limits.clock.map(|clock| {
        let expected =
            moves_left(GAME_LENGTH.0, GAME_LENGTH.1, request.record.position().ply() / 2);
        let moves = clock.moves_to_go.map_or(u32::MAX, u32::from).min(expected as u32);
        clock.remaining / moves / 100 * 99
    });
    let time = share.into_iter().chain(request.limits.move_time).min();
    time.map_or(u64::MAX, |time| request.timer.ticks(time))
}

/// Gives each playout to the move with the fewest nodes, so that shares are equal at any stop.
fn sample<G: Game>(
    request: &Request<'_, G>,
    trials: &mut [Trial],
    most_games: u32,
    meter: &mut Meter<'_>,
) {
    let position = request.record.position();
    let mut random = Random::new(request.seed.branch(1).branch(position.hash().0));
    while let Some(trial) =
        trials.iter_mut().filter(|trial| trial.games < most_games).min_by_key(|trial| trial.nodes)
    {
        let before = meter.nodes;
        let (record, side) = (request.record.clone(), position.side_to_move());
        let Some(lead) = play_out(record, trial.mv, side, &mut random, meter) else { return };
        trial.games += 1;
        trial.lead += lead;
        trial.nodes += meter.nodes - before;
    }
}

/// 1, 0 or -1 for `side`, unless the time runs out first.
fn play_out<G: Game>(
    mut record: Record<G>,
    mut mv: Move,
    side: Side,
    random: &mut Random,
    meter: &mut Meter<'_>,
) -> Option<i32> {
    while meter.count_node() {
        record.play(mv);
        if let Some(verdict) = record.verdict() {
            return Some(i32::from(verdict.half_points(side)) - 1);
        }
        mv = *random.pick(&record.position().legal_moves())?;
    }
    None
}
