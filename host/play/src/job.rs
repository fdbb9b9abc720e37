//! A game as a pure function: a job goes in, an outcome comes out.

use std::sync::Arc;

use broodmate_base::Stop;
use broodmate_core::Seed;
use broodmate_core::game::Move;
use broodmate_core::search::Board;
use broodmate_model::{AnyGame, Control, Individual, Outcome, Position};

use crate::adjudication::Adjudication;
use crate::local_player::LocalPlayer;
use crate::openings::Opening;
use crate::player_spec::PlayerSpec;
use crate::referee::{GamePlayer, GameSetup};

/// One game to be played. On the work clock, its fields alone fix the outcome.
#[derive(Clone, Debug)]
pub struct Job {
    /// The first side and the second.
    pub players: [PlayerSpec; 2],
    /// The clock and the search limits of both.
    pub control: Control,
    /// Those of the second side, if they differ. Default: `None`.
    pub second_control: Option<Control>,
    /// The rules that may end the game early. Default: none.
    pub adjudication: Adjudication,
    /// Fixes the opening and breaks ties between moves.
    pub seed: Seed,
    /// The starting position. Default: `None`, the game's usual one.
    pub start: Option<Position>,
    /// Legal opening moves, played before the players take over. Default: none.
    pub opening: Vec<Move>,
    /// How many random moves follow the opening. Default: 0.
    pub opening_plies: usize,
    /// Whether the outcome keeps each move's score. Default: no.
    pub wants_scores: bool,
    /// Whether the outcome keeps each move's principal variation. Default: no.
    pub wants_lines: bool,
    /// Whether the outcome keeps each move's depth, time and score in centipawns. Default: no.
    pub wants_notes: bool,
    /// The board whose memory size and work costs both players have. Default: none.
    pub board: Option<&'static Board>,
    /// Each player's search memory in 64-bit words. Default: derived from the limits.
    pub memory_words: Option<u32>,
}

impl Job {
    /// A game between two members of the run's species.
    pub fn new(players: [Individual; 2], control: Control, seed: Seed) -> Self {
        Self::between(players.map(PlayerSpec::Genome), control, seed)
    }

    /// A game between any two local players.
    pub fn between(players: [PlayerSpec; 2], control: Control, seed: Seed) -> Self {
        Self {
            players,
            control,
            second_control: None,
            adjudication: Adjudication::default(),
            seed,
            start: None,
            opening: Vec::new(),
            opening_plies: 0,
            wants_scores: false,
            wants_lines: false,
            wants_notes: false,
            board: None,
            memory_words: None,
        }
    }

    /// The same game with the sides exchanged.
    #[must_use]
    pub fn reversed(&self) -> Self {
        let mut job = self.clone();
        job.players.reverse();
        job.second_control.iter_mut().for_each(|second| std::mem::swap(second, &mut job.control));
        job
    }

    /// The limits of the first side and the second.
    pub fn controls(&self) -> [Control; 2] {
        [self.control, self.second_control.unwrap_or(self.control)]
    }

    /// The starting position and all opening moves, the random ones included.
    pub fn full_opening(&self, game: AnyGame) -> Opening {
        let start = self.start.clone().unwrap_or_else(|| game.start());
        let moves = start.extend_at_random(&self.opening, self.opening_plies, self.seed);
        Opening { start, moves }
    }

    /// Whether the outcome has scores: if they are wanted, or needed to check an adjudication.
    pub fn keeps_scores(&self) -> bool {
        self.wants_scores || self.wants_notes || self.adjudication.needs_scores()
    }

    /// The memory that both players' searches take.
    pub fn memory_bytes(&self) -> usize {
        self.words().saturating_mul(2 * size_of::<u64>())
    }

    fn words(&self) -> usize {
        let given = self.memory_words.map(|words| words as usize);
        let given = given.or(self.board.map(|board| board.memory_words));
        let [first, second] = self.controls().map(|control| JobRunner::words_for(&control));
        given.unwrap_or(first.max(second))
    }
}

/// Makes one thread's instance of the outside engine that plays in some jobs.
pub type OutsidePlayer = Arc<dyn Fn(Stop) -> Box<dyn GamePlayer + Send> + Send + Sync>;

/// Plays jobs on one thread, and reuses its search memory between games.
pub struct JobRunner {
    memory: Vec<u64>,
    /// Plays for a job's player that is not local.
    outside: Option<Box<dyn GamePlayer + Send>>,
    /// Ends the game in play, unfinished.
    pub stop: Stop,
}

impl JobRunner {
    /// 64 KiB stay in the processor's cache and hold a short game's whole tree.
    const MIN_WORDS: usize = 1 << 13;
    /// 16 MiB.
    const MAX_WORDS: usize = 1 << 21;

    /// A runner that allocates its memory on first use.
    pub fn new(stop: Stop) -> Self {
        Self::with_outside(stop, None)
    }

    pub(crate) fn with_outside(stop: Stop, outside: Option<&OutsidePlayer>) -> Self {
        Self { memory: Vec::new(), outside: outside.map(|make| make(stop.clone())), stop }
    }

    /// Plays `job`, unless it is stopped.
    pub fn play(&mut self, game: AnyGame, job: &Job) -> Option<Outcome> {
        let searchers = job.players.each_ref().map(|player| player.searcher(game).ok());
        let (words, board) = (job.words(), job.board);
        self.memory.resize(2 * words, 0);
        let mut memories = self.memory.chunks_mut(words);
        let mut locals = searchers.each_ref().map(|searcher| {
            Some(LocalPlayer { memory: memories.next()?, searcher: searcher.as_ref()?, board })
        });
        let mut outside = self.outside.as_deref_mut();
        let players = locals.each_mut().map(|local| match local {
            Some(local) => local as &mut dyn GamePlayer,
            None => outside.take().expect("a job's players know its game"),
        });

        let Opening { start, moves } = job.full_opening(game);
        let Job { adjudication, seed, wants_lines, wants_notes, .. } = *job;
        let (opening, controls, stop) = (&*moves, job.controls(), &self.stop);
        let setup = GameSetup {
            start,
            opening,
            controls,
            adjudication,
            seed,
            wants_lines,
            wants_notes,
            stop,
        };
        let mut outcome = setup.play(players)?;
        if !job.keeps_scores() {
            outcome.scores = Vec::new();
        }
        Some(Outcome { start: job.start.clone(), ..outcome })
    }

    /// About a word for each microsecond of a game's clock. It depends on the job alone, because
    /// the size of a search's memory changes its moves.
    fn words_for(control: &Control) -> usize {
        let from_clock = control.clock.map(|clock| (clock.time + 40 * clock.increment).as_micros());
        let wanted = from_clock.or(control.each_move.nodes.map(|nodes| 8 * u128::from(nodes)));
        wanted.unwrap_or(u128::MAX).clamp(Self::MIN_WORDS as u128, Self::MAX_WORDS as u128) as usize
    }
}
