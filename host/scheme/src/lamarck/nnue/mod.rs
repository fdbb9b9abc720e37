//! Growing a network: gradient descent on what the champion's linear genes miss.
//!
//! The linear genes go on learning the whole score by themselves, so they can play alone wherever a
//! network cannot. The network changes only in a lesson, every few thousand games, so that a run
//! stores few of them.
//!
//! Both learners chase the scores of games that both play. If the network made up for linear genes
//! older than those it plays with, each move of those genes would count twice, and feed the next, until
//! the run fell apart. So its examples are judged again as the champion moves on, and it plays with the
//! champion's weights.

mod adam;
mod backprop;
mod examples;

use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::ops::Range;

use broodmate_base::{Error, Result, parallel_map};
use broodmate_core::genome::GenomeId;
use broodmate_core::nnue::Shape;
use broodmate_core::{Random, Seed};
use broodmate_model::{Individual, Step, Weights};
use broodmate_store::{Archive, damaged};
use serde::{Deserialize, Serialize};

use super::buffer::TdTarget;
use crate::{Setup, decode, encode};
use adam::FloatNetwork;
use examples::{Example, examples};

const WIDTH: &str = "network width";
/// The first games in this many are left out, as their players knew least.
const STALE_PART: u64 = 8;
/// The older chapters that each lesson has its champion judge again.
const REVISED_CHAPTERS: usize = 3;
/// The rate has halved after three times this many games.
const COOLING_GAMES: f32 = 50_000.0;

/// The games between two lessons.
#[derive(Clone, Serialize, Deserialize)]
struct Shard {
    steps: Range<u64>,
    /// The champion whose linear score its examples hold.
    champion: u64,
}

/// What the store holds of a tutor.
#[derive(Default, Serialize, Deserialize)]
struct TrainerState {
    /// Those that are still learned from, oldest first.
    chapters: VecDeque<Shard>,
    pupil: Option<FloatNetwork>,
}

pub struct NnueTrainer {
    shape: Shape,
    step_games: u64,
    /// In steps, as are the next two.
    start: u64,
    interval: u64,
    buffer: u64,
    hindsight: TdTarget,
    reuse: usize,
    rate: f32,
    course: TrainerState,
    /// Those of each chapter; after a resume, none until the next lesson.
    examples: VecDeque<Vec<Example>>,
    /// The outcome of the last lesson.
    pub network: Option<Weights>,
    pub threads: NonZeroUsize,
}

impl NnueTrainer {
    /// The tutor that the settings ask for, if any, for steps of so many games.
    pub fn new(setup: &mut Setup<'_>, step_games: u64) -> Result<Option<Self>> {
        let Setup { species, board, ref mut settings, .. } = *setup;
        let usual = species.learning().network_width;
        let usual = board.map_or(usual, |board| usual.min(board.network_width));
        let width = settings.number(WIDTH, usual, 0..=Shape::MAX_WIDTH)?;
        let mut steps = |name, usual: u64, most: u64| {
            settings.number(name, usual, 1..=most).map(|games| games.div_ceil(step_games))
        };
        let start = steps("network start", 20_000, 1 << 40)?;
        let interval = steps("network interval", 2048, 100_000)?;
        let buffer = steps("network buffer", 32_000, 2_000_000)?;
        let lambda = settings.number("network lambda", species.learning().lambda, 0.0..=1.0)?;
        let result_share = settings.number("network result share", 0.1, 0.0..=1.0)?;
        let reuse = settings.number("network reuse", 12, 1..=1000)?;
        let rate = settings.number("network rate", 0.6, 0.0..=10.0)?;
        let Some(shape) = species.network_shape(width) else {
            let error = match species.network_shape(Shape::MAX_WIDTH) {
                _ if width == 0 => return Ok(None),
                Some(_) => {
                    Error::new(format!("`{WIDTH}` cannot be {width}")).help("give a multiple of 32")
                }
                None => Error::new(format!("{species:?} can have no network"))
                    .help("leave this setting out"),
            };
            return Err(settings.locate_error(WIDTH, error));
        };
        let (course, examples, network, threads) =
            (TrainerState::default(), VecDeque::new(), None, NonZeroUsize::MIN);
        Ok(Some(Self {
            shape,
            step_games,
            start,
            interval,
            buffer,
            hindsight: TdTarget { lambda, result_share },
            reuse,
            rate,
            course,
            examples,
            network,
            threads,
        }))
    }

    /// Whether a lesson is due once `step` is bred.
    pub fn is_due(&self, step: Step) -> bool {
        step.0
            >= self.course.chapters.back().map_or(self.start, |last| last.steps.end + self.interval)
    }

    /// Learns from the games before `step`. The caller must keep `champion` in the archive.
    pub fn teach(
        &mut self,
        step: Step,
        champion: &Individual,
        seed: Seed,
        archive: &Archive,
    ) -> Result<()> {
        let fresh = self.turn_to(step, champion, archive)?;
        let (shape, mut random) = (self.shape, Random::new(seed));
        let games = u32::try_from(step.0 * self.step_games).unwrap_or(u32::MAX);
        let rate = self.rate / (1.0 + games as f32 / COOLING_GAMES).sqrt();
        let pupil = self.course.pupil.get_or_insert_with(|| FloatNetwork::new(shape, &mut random));
        let draw = || {
            let chapter = self.examples.get(random.below(self.examples.len()))?;
            random.pick(chapter)
        };
        pupil.study(shape, fresh * self.reuse, draw, rate, self.threads);
        self.network = Weights::new(&pupil.network(shape, games));
        archive.set_course(&encode(&self.course)?)
    }

    /// Brings the chapters and their examples up to `step`, and counts the examples that are new.
    fn turn_to(&mut self, step: Step, champion: &Individual, archive: &Archive) -> Result<usize> {
        let (chapters, oldest) = (
            &mut self.course.chapters,
            (step.0 / STALE_PART).max(step.0.saturating_sub(self.buffer)),
        );
        let first_new = chapters.back().map_or(oldest, |last| last.steps.end);
        let count = (step.0 - first_new).div_ceil(self.interval);
        let edge = |place: u64| first_new + (step.0 - first_new) * place / count;
        chapters.extend(
            (0..count).map(|place| Shard {
                steps: edge(place)..edge(place + 1),
                champion: champion.id.0,
            }),
        );
        while chapters.pop_front_if(|first| first.steps.end <= oldest).is_some() {
            self.examples.pop_front();
        }

        let older = chapters.iter().take_while(|chapter| chapter.steps.start < first_new).count();
        let mut stalest: Vec<usize> = (0..older).collect();
        stalest.sort_by_key(|&place| chapters[place].champion);
        for &place in stalest.iter().take(REVISED_CHAPTERS) {
            chapters[place].champion = champion.id.0;
        }

        let known = self.examples.len();
        self.examples.resize_with(chapters.len(), Vec::new);
        for (place, chapter) in self.course.chapters.iter().enumerate() {
            if chapter.champion == champion.id.0 {
                self.examples[place] = self.read(chapter, champion, archive)?;
            } else if place >= known {
                let judge = archive.individual(GenomeId(chapter.champion))?;
                self.examples[place] = self.read(chapter, &judge, archive)?;
            }
        }
        Ok(self.examples.range(older..).map(Vec::len).sum())
    }

    fn read(&self, chapter: &Shard, judge: &Individual, archive: &Archive) -> Result<Vec<Example>> {
        let mut games = Vec::new();
        for step in chapter.steps.clone() {
            games.extend(archive.outcomes(Step(step))?);
        }
        let (shares, hindsight) =
            (games.chunks(games.len().div_ceil(self.threads.get()).max(1)), self.hindsight);
        Ok(parallel_map(shares, |share| examples(judge, share, hindsight)).concat())
    }

    pub fn restore(&mut self, archive: &Archive) -> Result<()> {
        let Some(state) = archive.course()? else { return Ok(()) };
        self.course = decode(&state)?;
        let fits = self.course.pupil.as_ref().is_some_and(|pupil| pupil.has_shape(self.shape));
        let last = self
            .course
            .chapters
            .back()
            .filter(|_| fits)
            .ok_or_else(|| damaged("its network's learner"))?;
        self.network = archive.individual(GenomeId(last.champion))?.weights().cloned();
        Ok(())
    }
}
