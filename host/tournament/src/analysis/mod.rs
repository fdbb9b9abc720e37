//! Searching many positions with one player. Each search is a job of one move, so it runs on threads
//! or on a cluster, and starts from empty memory.

mod annotation;
mod journal;
mod suite;

use std::collections::VecDeque;

use broodmate_base::{Digest, Error, Result};
use broodmate_core::Side;
use broodmate_core::game::Move;
use broodmate_core::search::Score;
use broodmate_formats::blobs;
use broodmate_model::{AnyRecord, BuiltIn, Control, Outcome};
use broodmate_play::{Executor, Job, LocalExecutor, Opening, PlayerSpec};

pub use annotation::{AnnotatedGame, Mistake};
pub use suite::Problem;

use crate::contest::Contest;
use journal::Journal;

/// The searches in play, for each thread.
const SEARCHES_AHEAD: usize = 8;

/// What a search found.
#[derive(Clone, Debug, Default)]
pub struct Finding {
    /// The best move, and the rest of its line. Empty if the game is over.
    pub line: Vec<Move>,
    /// The score in centipawns for the first side, if the player gave one.
    pub score: Option<Score>,
    /// The depth searched.
    pub depth: u8,
    /// The nodes searched.
    pub nodes: u64,
}

/// The first player of a contest, set to search positions.
pub struct Analyst {
    contest: Contest,
    control: Control,
    executor: Box<dyn Executor>,
    journal: Journal,
}

impl Analyst {
    /// Starts the player. A stopped analysis of the same `subject`, with the same player and
    /// limits, is resumed.
    pub fn start(contest: Contest, subject: &str) -> Result<Self> {
        contest.check()?;
        let (lineup, [control, _]) = (&contest.lineup, contest.controls([0, 0]));
        let player = &lineup.players[0];
        if lineup.has_human() {
            return Err(Error::new("a human cannot analyse").help("name a player or an engine"));
        }
        let executor: Box<dyn Executor> = match &contest.remote {
            Some(remote) => Box::new(remote.coordinator(&contest)?),
            None => {
                let threads =
                    if player.is_board() { std::num::NonZeroUsize::MIN } else { contest.threads };
                let outside = player.engine().map(|own| own.for_executors(&lineup.engines));
                Box::new(LocalExecutor::with_outside(
                    contest.game,
                    threads,
                    lineup.stop.clone(),
                    outside,
                )?)
            }
        };
        let identity = player.identity()?.unwrap_or_default().with(subject);
        let journal = Journal::open(identity.with(crate::identity(&contest).to_string()));
        Ok(Self { contest, control, executor, journal })
    }

    /// Searches the end of each of `lines`, and calls `on_finding` in their order. Returns false if
    /// it was stopped.
    pub fn search(
        &mut self,
        lines: impl IntoIterator<Item = Opening>,
        mut on_finding: impl FnMut(Finding) -> Result<()>,
    ) -> Result<bool> {
        let (mut lines, mut open) = (lines.into_iter(), VecDeque::new());
        loop {
            let remote: usize = self.executor.credits().iter().map(|credit| credit.threads).sum();
            let room = (SEARCHES_AHEAD * remote.max(self.contest.threads.get()))
                .saturating_sub(open.len());
            for line in lines.by_ref().take(room) {
                open.push_back(self.submit(line));
            }
            let finding = match open.pop_front() {
                None => return Ok(true),
                Some((_, Some(known))) => known,
                Some((key, None)) => {
                    self.check_workers()?;
                    let Some((job, outcome)) = self.executor.collect().into_iter().flatten().next()
                    else {
                        self.journal.write();
                        return Ok(false);
                    };
                    let finding = self.finding(&job, outcome)?;
                    self.journal.add(key, &finding);
                    finding
                }
            };
            on_finding(finding)?;
        }
    }

    /// Ends a whole analysis, which then cannot be resumed.
    pub fn finish(mut self) -> Result<()> {
        self.journal.remove();
        let has_forgery = self.executor.finish().iter().any(|credit| credit.caught.is_some());
        if has_forgery { Err(forged()) } else { Ok(()) }
    }

    fn check_workers(&mut self) -> Result<()> {
        if self.executor.has_caught_worker() {
            self.journal.remove();
            return Err(forged());
        }
        Ok(())
    }

    /// Starts a search, unless its result is known. Returns its key, and any such result.
    fn submit(&mut self, Opening { start, moves }: Opening) -> (Digest, Option<Finding>) {
        let key = Digest::default().with(start.to_string()).with(blobs::from_moves(&moves));
        let record = AnyRecord::new(&start, &moves);
        let is_legal = |known: &&Finding| record.position().is_legal_line(&known.line);
        if let Some(verdict) = record.verdict() {
            let score = verdict.winner.map_or(0, |side| 32_000 * side.sign() as i16);
            return (
                key,
                Some(Finding { score: Some(Score::from_bits(score)), ..Finding::default() }),
            );
        } else if let Some(known) = self.journal.get(key).filter(is_legal) {
            return (key, Some(known.clone()));
        }
        // The other side never moves.
        let mut players =
            [self.contest.lineup.players[0].spec.clone(), PlayerSpec::BuiltIn(BuiltIn::Random)];
        players.rotate_left(usize::from(record.position().side_to_move() == Side::Second));
        let mut job = Job::between(players, self.control, self.contest.seed);
        job.adjudication.max_plies = Some(moves.len() as u32 + 1);
        (job.start, job.opening, job.wants_lines, job.wants_notes) =
            (Some(start), moves, true, true);
        job.memory_words = Some(self.contest.lineup.hash_words());
        self.executor.submit(vec![job]);
        (key, None)
    }

    fn finding(&self, job: &Job, outcome: Outcome) -> Result<Finding> {
        let ply = job.opening.len();
        let Some(&best) = outcome.moves.get(ply) else {
            let position = outcome.start_in(self.contest.game).after(&job.opening);
            let cause = outcome.remark.as_deref().unwrap_or("gave no move");
            let error = Error::new(format!("it {cause}, in {position}"));
            return Err(error
                .at(&self.contest.lineup.players[0].name)
                .help("--log shows what it said"));
        };
        Ok(Finding {
            line: [&[best], &outcome.lines[ply][..]].concat(),
            score: outcome.scores[ply],
            depth: outcome.notes[ply].map_or(0, |note| note.depth),
            nodes: outcome.nodes,
        })
    }
}

fn forged() -> Error {
    Error::new("a worker was caught forging, so this analysis cannot be trusted")
        .help("stop that worker and run the command again, with --verify 1 if in doubt")
}
