//! A game as a pure function: a job goes in, an outcome comes out.

use broodmate_core::game::{Move, Reason, Verdict};
use broodmate_core::genome::GenomeId;
use broodmate_core::search::{Board, Score};
use broodmate_core::{Seed, Side};

use crate::files::openings::Opening;
use crate::players::AnyPlayer;
use crate::referee::{Fixture, Local, extend_at_random};
use crate::{AnyGame, AnySpecies, Control, Individual, Position, Stop};

/// One game to be played. On the work clock, its fields alone fix the outcome.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Job {
    /// The first side and the second.
    pub players: [Entrant; 2],
    /// Their limits.
    pub control: Control,
    /// Fixes the opening and breaks ties between moves.
    pub seed: Seed,
    /// Where the game starts, unless that is the usual place, as it is at first.
    pub start: Option<Position>,
    /// Legal moves from there, which are played for the players; none, at first.
    pub opening: Vec<Move>,
    /// How many random moves follow those; none, at first.
    pub opening_plies: usize,
    /// Whether the outcome should keep each move's score; not, at first.
    pub wants_scores: bool,
    /// Whether the outcome should keep the line that each move expected; not, at first.
    pub wants_lines: bool,
    /// The board whose memory and prices both players have; none, at first.
    pub board: Option<&'static Board>,

    /// Each player's memory, if it is not to follow from the limits.
    pub(crate) memory_words: Option<u32>,
}

impl Job {
    /// A game between two members of the run's species.
    pub fn new(players: [Individual; 2], control: Control, seed: Seed) -> Self {
        Self::between(players.map(Entrant::Member), control, seed)
    }

    pub(crate) fn between(players: [Entrant; 2], control: Control, seed: Seed) -> Self {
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

    /// Where the game starts, and the moves that are played for the players.
    pub(crate) fn whole_opening(&self, game: AnyGame) -> Opening {
        let start = self.start.clone().unwrap_or_else(|| game.start());
        let moves = extend_at_random(&start, &self.opening, self.opening_plies, self.seed);
        Opening { start, moves }
    }

    /// What its two searches take.
    pub(crate) fn memory_bytes(&self) -> usize {
        self.words().saturating_mul(2 * size_of::<u64>())
    }

    fn words(&self) -> usize {
        let given = self.memory_words.map(|words| words as usize);
        let given = given.or(self.board.map(|board| board.memory_words));
        given.unwrap_or_else(|| Workbench::words_for(&self.control))
    }
}

/// A player in a job.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Entrant {
    /// A member of the run.
    Member(Individual),
    /// The fixed reference that counts material.
    Greedy,
    /// Never in a run.
    #[doc(hidden)]
    Guest(Guest),
}

/// The other players of a match that think in this process.
#[derive(Clone, Debug)]
pub enum Guest {
    Twin(Individual, &'static Board),
    Random,
    Baseline,
    Turing,
    MonteCarlo,
}

impl Entrant {
    /// The same player, unless it is a person or another program.
    pub(crate) fn of(player: &AnyPlayer) -> Option<Self> {
        Some(Self::Guest(match player {
            AnyPlayer::Bred(member) => return Some(Self::Member(member.clone())),
            AnyPlayer::Greedy => return Some(Self::Greedy),
            AnyPlayer::Twin(member, board) => Guest::Twin(member.clone(), board),
            AnyPlayer::Random => Guest::Random,
            AnyPlayer::Baseline => Guest::Baseline,
            AnyPlayer::Turing => Guest::Turing,
            AnyPlayer::MonteCarlo => Guest::MonteCarlo,
            AnyPlayer::Human | AnyPlayer::Outside(_) => return None,
        }))
    }

    fn player(&self) -> AnyPlayer {
        match self {
            Self::Member(member) => AnyPlayer::Bred(member.clone()),
            Self::Greedy => AnyPlayer::Greedy,
            Self::Guest(Guest::Twin(member, board)) => AnyPlayer::Twin(member.clone(), board),
            Self::Guest(Guest::Random) => AnyPlayer::Random,
            Self::Guest(Guest::Baseline) => AnyPlayer::Baseline,
            Self::Guest(Guest::Turing) => AnyPlayer::Turing,
            Self::Guest(Guest::MonteCarlo) => AnyPlayer::MonteCarlo,
        }
    }

    pub(crate) fn species(&self) -> Option<AnySpecies> {
        match self {
            Self::Member(member) | Self::Guest(Guest::Twin(member, _)) => Some(member.species()),
            _ => None,
        }
    }

    pub(crate) fn id(&self) -> Option<GenomeId> {
        match self {
            Self::Member(member) => Some(member.id),
            Self::Greedy | Self::Guest(_) => None,
        }
    }
}

/// A finished game.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// The [`start`](Job::start) of its job.
    pub start: Option<Position>,
    /// Every move, those of the opening included.
    pub moves: Vec<Move>,
    /// For each move, the score of the search that chose it, from the first side's view. Empty
    /// unless the job asked.
    pub scores: Vec<Option<Score>>,
    /// For each move, the moves that its player expected to follow it. Empty unless the job asked.
    pub lines: Vec<Vec<Move>>,
    /// How it ended.
    pub verdict: Verdict,
    /// The nodes that both players searched.
    pub nodes: u64,
    /// Who ran out of time, which a drawn verdict does not tell.
    pub(crate) flagged: Option<Side>,
    /// What a player did to forfeit.
    pub(crate) remark: Option<String>,
}

impl Outcome {
    pub(crate) fn new(
        moves: Vec<Move>,
        scores: Vec<Option<Score>>,
        verdict: Verdict,
        nodes: u64,
    ) -> Self {
        let (start, lines) = (None, Vec::new());
        Self { start, moves, scores, lines, verdict, nodes, flagged: None, remark: None }
    }

    /// Where it started, given its `game`.
    pub(crate) fn start_in(&self, game: AnyGame) -> Position {
        self.start.clone().unwrap_or_else(|| game.start())
    }

    /// The record of a game so far, whose verdict the referee has yet to fill in.
    pub(crate) fn after_opening(opening: &[Move]) -> Self {
        Self::new(opening.into(), vec![None; opening.len()], Verdict::draw(Reason::Forfeit), 0)
    }
}

/// One thread's means to play jobs, kept from game to game.
pub(crate) struct Workbench {
    memory: Vec<u64>,
    pub stop: Stop,
}

impl Workbench {
    /// 64 KiB stay in the processor's cache and hold a short game's whole tree.
    const MIN_WORDS: usize = 1 << 13;
    /// 16 MiB.
    const MAX_WORDS: usize = 1 << 21;

    pub fn new(stop: Stop) -> Self {
        Self { memory: Vec::new(), stop }
    }

    pub fn memory_bytes(&self) -> usize {
        size_of_val(&self.memory[..])
    }

    /// Plays `job`, unless it is stopped.
    pub fn play(&mut self, game: AnyGame, job: &Job) -> Option<Outcome> {
        let players = job
            .players
            .each_ref()
            .map(|entrant| game.thinker(&entrant.player()).expect("a job's players know its game"));
        let words = job.words();
        self.memory.resize(2 * words, 0);
        let (first, second) = self.memory.split_at_mut(words);

        let Opening { start, moves: opening } = job.whole_opening(game);
        let (control, seed, stop) = (job.control, job.seed, &self.stop);
        let wants_lines = job.wants_lines;
        let fixture = Fixture { start, opening: &opening, control, seed, wants_lines, stop };
        let mut outcome = fixture.play([
            &mut Local { thinker: &players[0], memory: first, board: job.board },
            &mut Local { thinker: &players[1], memory: second, board: job.board },
        ])?;
        if !job.wants_scores {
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
