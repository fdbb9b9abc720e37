//! A game as a pure function: a job goes in, an outcome comes out.

use broodmate_base::Stop;
use broodmate_core::Seed;
use broodmate_core::game::Move;
use broodmate_core::search::Board;
use broodmate_model::{AnyGame, Control, Individual, Outcome, Position};

use crate::openings::Opening;
use crate::player_spec::PlayerSpec;
use crate::referee::{GameSetup, LocalPlayer};

/// One game to be played. On the work clock, its fields alone fix the outcome.
#[derive(Clone, Debug)]
pub struct Job {
    /// The first side and the second.
    pub players: [PlayerSpec; 2],
    /// The clock and the search limits of both.
    pub control: Control,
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
            seed,
            start: None,
            opening: Vec::new(),
            opening_plies: 0,
            wants_scores: false,
            wants_lines: false,
            board: None,
            memory_words: None,
        }
    }

    /// The same game with the sides exchanged.
    #[must_use]
    pub fn reversed(&self) -> Self {
        let mut job = self.clone();
        job.players.reverse();
        job
    }

    /// The starting position and all opening moves, the random ones included.
    pub fn full_opening(&self, game: AnyGame) -> Opening {
        let start = self.start.clone().unwrap_or_else(|| game.start());
        let moves = start.extend_at_random(&self.opening, self.opening_plies, self.seed);
        Opening { start, moves }
    }

    /// Whether the outcome has scores: if they are wanted, or needed to check an adjudication.
    pub fn keeps_scores(&self) -> bool {
        self.wants_scores || self.control.adjudicates
    }

    /// The memory that both players' searches take.
    pub fn memory_bytes(&self) -> usize {
        self.words().saturating_mul(2 * size_of::<u64>())
    }

    fn words(&self) -> usize {
        let given = self.memory_words.map(|words| words as usize);
        let given = given.or(self.board.map(|board| board.memory_words));
        given.unwrap_or_else(|| JobRunner::words_for(&self.control))
    }
}

/// Plays jobs on one thread, and reuses its search memory between games.
pub struct JobRunner {
    memory: Vec<u64>,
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
        Self { memory: Vec::new(), stop }
    }

    /// Plays `job`, unless it is stopped.
    pub fn play(&mut self, game: AnyGame, job: &Job) -> Option<Outcome> {
        let players = job
            .players
            .each_ref()
            .map(|player| player.searcher(game).expect("a job's players know its game"));
        let words = job.words();
        self.memory.resize(2 * words, 0);
        let (first, second) = self.memory.split_at_mut(words);

        let Opening { start, moves: opening } = job.full_opening(game);
        let (control, seed, stop) = (job.control, job.seed, &self.stop);
        let wants_lines = job.wants_lines;
        let setup = GameSetup { start, opening: &opening, control, seed, wants_lines, stop };
        let mut outcome = setup.play([
            &mut LocalPlayer { searcher: &players[0], memory: first, board: job.board },
            &mut LocalPlayer { searcher: &players[1], memory: second, board: job.board },
        ])?;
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
