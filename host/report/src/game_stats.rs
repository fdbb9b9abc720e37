//! Statistics of a run's games, counted in a bounded number of equal bins.

use std::collections::BTreeMap;

use broodmate_core::game::chess::{self, Chess, Piece};
use broodmate_core::game::{Move, Notation};
use broodmate_model::AnyGame;
use broodmate_store::GameSummary;

/// Beyond this many bins, neighbours are merged in pairs.
const MAX_BINS: usize = 32;
const INITIAL_WIDTH: u64 = 8;

/// Something that is counted about a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Event {
    /// A win for the side with this index.
    Win(usize),
    Draw,
    Ending(&'static str),
    Promotion(usize),
    /// The first move that a player chose, or the reply to it.
    Opening {
        reply: bool,
        mv: u16,
    },
}

/// The totals of a range of consecutive games.
#[derive(Clone, Default)]
pub(crate) struct Bin {
    /// The number of its first game, from 0.
    first: u64,
    games: u64,
    /// The games that the totals are of: all but restarts.
    counted: u64,
    plies: u64,
    events: BTreeMap<Event, u64>,
}

impl Bin {
    pub(crate) fn middle(&self) -> f64 {
        self.first as f64 + self.games as f64 / 2.0
    }

    pub(crate) fn per_hundred_games(&self, event: Event) -> f64 {
        100.0 * self.events.get(&event).map_or(0.0, |&count| count as f64)
            / self.counted.max(1) as f64
    }

    pub(crate) fn mean_plies(&self) -> f64 {
        self.plies as f64 / self.counted.max(1) as f64
    }

    /// The events that occurred, most frequent first.
    pub(crate) fn events(&self) -> Vec<Event> {
        let mut events = Vec::from_iter(self.events.keys().copied());
        events.sort_by_key(|event| std::cmp::Reverse(self.events[event]));
        events
    }

    fn merge(parts: &[Self]) -> Self {
        let mut whole =
            Self { first: parts.first().map_or(0, |part| part.first), ..Self::default() };
        for part in parts {
            whole.games += part.games;
            (whole.counted, whole.plies) = (whole.counted + part.counted, whole.plies + part.plies);
            for (&event, count) in &part.events {
                *whole.events.entry(event).or_default() += count;
            }
        }
        whole
    }
}

/// Results, endings, openings and lengths of the games of a run, but for its restarts.
pub struct GameStats {
    game: AnyGame,
    /// The number of random opening plies, by the first game that has it.
    pub(crate) random_plies: BTreeMap<u64, usize>,
    /// The games before the first bin, which the run has pruned.
    skipped: u64,
    width: u64,
    bins: Vec<Bin>,
    /// How many games had each number of plies.
    pub(crate) lengths: BTreeMap<usize, u64>,
    move_names: BTreeMap<Event, String>,
}

impl GameStats {
    pub(crate) fn new(game: AnyGame, random_plies: usize) -> Self {
        let (bins, lengths, move_names) = Default::default();
        let random_plies = [(0, random_plies)].into();
        Self { game, random_plies, skipped: 0, width: INITIAL_WIDTH, bins, lengths, move_names }
    }

    pub(crate) fn games(&self) -> u64 {
        self.bins.last().map_or(self.skipped, |last| last.first + last.games)
    }

    /// Starts again at game `first`, unless it has come that far.
    pub(crate) fn skip_to(&mut self, first: u64) {
        if self.games() < first {
            let random_plies = std::mem::take(&mut self.random_plies);
            *self = Self { skipped: first, random_plies, ..Self::new(self.game, 0) };
        }
    }

    /// Counts a game from its stored moves, without replaying it.
    pub fn add(
        &mut self,
        GameSummary { start, is_restart, moves, winner, reason }: GameSummary<'_>,
    ) {
        if is_restart {
            return self.current_bin().games += 1;
        }
        let mut events = vec![
            winner.map_or(Event::Draw, |side| Event::Win(side.index())),
            Event::Ending(reason.name()),
        ];
        if self.game.is::<Chess>() {
            let promotions = moves.iter().filter_map(|&mv| chess::promotion(mv));
            events.extend(promotions.map(|piece| Event::Promotion(piece.index())));
        }
        let random =
            self.random_plies.range(..=self.games()).next_back().map_or(0, |(_, &own)| own);
        // A reply to a random opening says nothing.
        for (ply, mv) in moves.iter().enumerate().skip(random).take(if random == 0 { 2 } else { 1 })
        {
            let event = Event::Opening { reply: ply > random, mv: mv.bits() };
            if !self.move_names.contains_key(&event) {
                self.move_names.insert(
                    event,
                    self.last_move_name(start, &moves[..=ply]).unwrap_or("?".into()),
                );
            }
            events.push(event);
        }
        *self.lengths.entry(moves.len()).or_default() += 1;

        let bin = self.current_bin();
        bin.games += 1;
        (bin.counted, bin.plies) = (bin.counted + 1, bin.plies + moves.len() as u64);
        events.into_iter().for_each(|event| *bin.events.entry(event).or_default() += 1);
    }

    /// The bins. A last bin under half full is merged into the one before, as it would be noisy.
    pub(crate) fn bins(&self) -> Vec<Bin> {
        match &self.bins[..] {
            [earlier @ .., _, last] if 2 * last.games < self.width => {
                [earlier, &[Bin::merge(&self.bins[earlier.len()..])]].concat()
            }
            all => all.into(),
        }
    }

    pub(crate) fn whole(&self) -> Bin {
        Bin::merge(&self.bins)
    }

    pub(crate) fn name(&self, event: Event) -> String {
        match event {
            Event::Win(side) => format!("{} wins", self.game.sides()[side]),
            Event::Draw => "Draw".into(),
            Event::Ending(reason) => reason.into(),
            Event::Promotion(piece) => format!("{:?}", Piece::ALL[piece]),
            Event::Opening { .. } => self.move_names[&event].clone(),
        }
    }

    /// The mean and the standard deviation of the logarithm of a game's plies.
    pub(crate) fn log_normal(&self) -> Option<[f64; 2]> {
        let lengths =
            || self.lengths.range(1..).map(|(&plies, &n)| ((plies as f64).ln(), n as f64));
        let games: f64 = lengths().map(|(_, count)| count).sum();
        let mean = lengths().map(|(log, count)| log * count).sum::<f64>() / games;
        let squares: f64 = lengths().map(|(log, count)| (log - mean).powi(2) * count).sum();
        (lengths().count() > 1).then(|| [mean, (squares / games).sqrt()])
    }

    fn current_bin(&mut self) -> &mut Bin {
        let (first, binned) = (self.games(), self.games() - self.skipped);
        if binned == MAX_BINS as u64 * self.width {
            self.bins = self.bins.chunks(2).map(Bin::merge).collect();
            self.width *= 2;
        }
        if binned.is_multiple_of(self.width) {
            self.bins.push(Bin { first, ..Bin::default() });
        }
        &mut self.bins[(binned / self.width) as usize]
    }

    /// Uses coordinates unless all games share a start, since SAN depends on the position.
    fn last_move_name(&self, start: Option<&str>, moves: &[Move]) -> Option<String> {
        let is_standard_start =
            self.random_plies.values().all(|&plies| plies == 0) && start.is_none();
        let notation = if is_standard_start { Notation::Standard } else { Notation::Coordinates };
        let start = start.map_or(Some(self.game.start()), |fen| self.game.parse(fen).ok())?;
        let (&last, earlier) = moves.split_last()?;
        start.is_legal_line(moves).then(|| start.after(earlier).show_move(last, notation))
    }
}

#[cfg(test)]
mod tests {
    use broodmate_core::Side;
    use broodmate_core::game::Reason;

    use super::*;

    #[test]
    fn merging_loses_no_game_and_keeps_their_order() {
        let mut stats = GameStats::new(AnyGame::chess(), 0);
        for game in 0..100_001 {
            let winner = (game < 25_000).then_some(Side::First);
            stats.add(GameSummary {
                start: None,
                is_restart: false,
                moves: &[],
                winner,
                reason: Reason::Time,
            });
        }
        let bins = stats.bins();
        assert!((MAX_BINS / 2..=MAX_BINS).contains(&bins.len()));
        assert_eq!(Bin::merge(&bins).events[&Event::Win(0)], 25_000);
        assert_eq!(
            [&bins[0], &bins[bins.len() - 1]].map(|bin| bin.per_hundred_games(Event::Draw)),
            [0.0, 100.0]
        );
    }

    #[test]
    fn a_restart_takes_its_place_in_the_run_but_is_not_counted() {
        let mut stats = GameStats::new(AnyGame::chess(), 0);
        for game in 0..100 {
            let (is_restart, reason) = (game % 4 > 0, Reason::Time);
            let winner = is_restart.then_some(Side::First);
            stats.add(GameSummary { start: None, is_restart, moves: &[], winner, reason });
        }
        assert_eq!((stats.games(), stats.lengths[&0]), (100, 25));
        assert_eq!(stats.whole().per_hundred_games(Event::Draw), 100.0);
    }

    #[test]
    fn the_fit_is_of_the_logarithms() {
        let mut stats = GameStats::new(AnyGame::chess(), 0);
        stats.lengths = [(0, 9), (10, 5), (1000, 5)].into();
        let [mean, deviation] = stats.log_normal().unwrap();
        assert!((mean.exp() - 100.0).abs() < 1e-9 && (deviation.exp() - 10.0).abs() < 1e-9);
    }
}
