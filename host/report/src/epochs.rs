//! Every game of a run, counted into a bounded number of equal stretches.

use std::collections::BTreeMap;

use broodmate_core::game::chess::{self, Chess, Piece};
use broodmate_core::game::{Move, Notation};
use broodmate_model::AnyGame;
use broodmate_store::GameSummary;

/// When there are more epochs than this, each two become one.
const MOST: usize = 32;
const FIRST_WIDTH: u64 = 8;

/// What is counted of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Event {
    /// By the first side or the second.
    Win(usize),
    Draw,
    Ending(&'static str),
    Promotion(usize),
    /// The first move that a player chose, or the reply, as its bits.
    Opening {
        reply: bool,
        mv: u16,
    },
}

#[derive(Clone, Default)]
pub struct Epoch {
    /// How many games came before it.
    first: u64,
    games: u64,
    plies: u64,
    events: BTreeMap<Event, u64>,
}

impl Epoch {
    pub fn middle(&self) -> f64 {
        self.first as f64 + self.games as f64 / 2.0
    }

    pub fn per_hundred(&self, event: Event) -> f64 {
        100.0 * self.events.get(&event).map_or(0.0, |&count| count as f64) / self.games as f64
    }

    pub fn mean_plies(&self) -> f64 {
        self.plies as f64 / self.games as f64
    }

    /// What happened in it, the commonest first.
    pub fn events(&self) -> Vec<Event> {
        let mut events = Vec::from_iter(self.events.keys().copied());
        events.sort_by_key(|event| std::cmp::Reverse(self.events[event]));
        events
    }

    fn of(parts: &[Self]) -> Self {
        let mut whole =
            Self { first: parts.first().map_or(0, |part| part.first), ..Self::default() };
        for part in parts {
            (whole.games, whole.plies) = (whole.games + part.games, whole.plies + part.plies);
            for (&event, count) in &part.events {
                *whole.events.entry(event).or_default() += count;
            }
        }
        whole
    }
}

pub struct Epochs {
    game: AnyGame,
    /// The plies that no player chose.
    pub random_plies: usize,
    width: u64,
    epochs: Vec<Epoch>,
    /// How many games had each number of plies.
    pub lengths: BTreeMap<usize, u64>,
    move_names: BTreeMap<Event, String>,
}

impl Epochs {
    pub fn new(game: AnyGame, random_plies: usize) -> Self {
        let (epochs, lengths, move_names) = Default::default();
        Self { game, random_plies, width: FIRST_WIDTH, epochs, lengths, move_names }
    }

    pub fn games(&self) -> u64 {
        self.epochs.last().map_or(0, |last| last.first + last.games)
    }

    /// Counts a game from its moves as they stand, without playing them.
    pub fn add(&mut self, GameSummary { start, moves, winner, reason }: GameSummary<'_>) {
        let mut events = vec![
            winner.map_or(Event::Draw, |side| Event::Win(side.index())),
            Event::Ending(reason.name()),
        ];
        if self.game.is::<Chess>() {
            let promotions = moves.iter().filter_map(|&mv| chess::promotion(mv));
            events.extend(promotions.map(|piece| Event::Promotion(piece.index())));
        }
        for (ply, mv) in moves.iter().enumerate().skip(self.random_plies).take(2) {
            let event = Event::Opening { reply: ply > self.random_plies, mv: mv.bits() };
            if !self.move_names.contains_key(&event) {
                self.move_names
                    .insert(event, self.name_of_last(start, &moves[..=ply]).unwrap_or("?".into()));
            }
            events.push(event);
        }
        *self.lengths.entry(moves.len()).or_default() += 1;

        let epoch = self.open_epoch();
        (epoch.games, epoch.plies) = (epoch.games + 1, epoch.plies + moves.len() as u64);
        events.into_iter().for_each(|event| *epoch.events.entry(event).or_default() += 1);
    }

    /// The epochs, with a last one that is too short to trust joined to the one before.
    pub fn each(&self) -> Vec<Epoch> {
        match &self.epochs[..] {
            [earlier @ .., _, last] if 2 * last.games < self.width => {
                [earlier, &[Epoch::of(&self.epochs[earlier.len()..])]].concat()
            }
            all => all.into(),
        }
    }

    pub fn whole(&self) -> Epoch {
        Epoch::of(&self.epochs)
    }

    pub fn name(&self, event: Event) -> String {
        match event {
            Event::Win(side) => format!("{} wins", self.game.sides()[side]),
            Event::Draw => "Draw".into(),
            Event::Ending(reason) => reason.into(),
            Event::Promotion(piece) => format!("{:?}", Piece::ALL[piece]),
            Event::Opening { .. } => self.move_names[&event].clone(),
        }
    }

    /// The mean and the standard deviation of the logarithm of a game's plies.
    pub fn log_normal(&self) -> Option<[f64; 2]> {
        let lengths =
            || self.lengths.range(1..).map(|(&plies, &n)| ((plies as f64).ln(), n as f64));
        let games: f64 = lengths().map(|(_, count)| count).sum();
        let mean = lengths().map(|(log, count)| log * count).sum::<f64>() / games;
        let squares: f64 = lengths().map(|(log, count)| (log - mean).powi(2) * count).sum();
        (lengths().count() > 1).then(|| [mean, (squares / games).sqrt()])
    }

    fn open_epoch(&mut self) -> &mut Epoch {
        let first = self.games();
        if first == MOST as u64 * self.width {
            self.epochs = self.epochs.chunks(2).map(Epoch::of).collect();
            self.width *= 2;
        }
        if first.is_multiple_of(self.width) {
            self.epochs.push(Epoch { first, ..Epoch::default() });
        }
        &mut self.epochs[(first / self.width) as usize]
    }

    /// From differing positions, only coordinates mean the same in every game.
    fn name_of_last(&self, start: Option<&str>, moves: &[Move]) -> Option<String> {
        let is_usual = self.random_plies == 0 && start.is_none();
        let notation = if is_usual { Notation::Standard } else { Notation::Coordinates };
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
        let mut epochs = Epochs::new(AnyGame::chess(), 0);
        for game in 0..100_001 {
            let winner = (game < 25_000).then_some(Side::First);
            epochs.add(GameSummary { start: None, moves: &[], winner, reason: Reason::Time });
        }
        let each = epochs.each();
        assert!((MOST / 2..=MOST).contains(&each.len()));
        assert_eq!(Epoch::of(&each).events[&Event::Win(0)], 25_000);
        assert_eq!(
            [&each[0], &each[each.len() - 1]].map(|own| own.per_hundred(Event::Draw)),
            [0.0, 100.0]
        );
    }

    #[test]
    fn the_fit_is_of_the_logarithms() {
        let mut epochs = Epochs::new(AnyGame::chess(), 0);
        epochs.lengths = [(0, 9), (10, 5), (1000, 5)].into();
        let [mean, deviation] = epochs.log_normal().unwrap();
        assert!((mean.exp() - 100.0).abs() < 1e-9 && (deviation.exp() - 10.0).abs() < 1e-9);
    }
}
