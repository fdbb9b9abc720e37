//! Breeding an experiment's runs, and taking their champions at the checkpoints.

use std::path::{Path, PathBuf};

use broodmate_base::{Error, Result};
use broodmate_model::{AnyGame, Individual, Settings, Step};
use broodmate_run::{Effort, Plan, Run, RunCatalogue};
use broodmate_store::{RunStore, run_store_path};

use crate::file::{Budget, Experiment, Variant, folder_name};
use crate::findings::Findings;
use crate::outputs::Outputs;

/// What an experiment is doing.
pub enum Stage<'a> {
    /// Breeding one of its runs.
    Breeding {
        /// The variant's name.
        variant: &'a str,
        /// The seed.
        seed: u64,
        /// The run's games.
        games: u64,
        /// The share of all runs' budgets that is spent.
        done: f64,
    },
    /// Rating the champions.
    Rating {
        /// The games played.
        played: u64,
        /// The games in all.
        total: u64,
    },
}

/// A run's champion at a checkpoint.
pub(crate) struct Champion {
    pub step: Step,
    pub games: u64,
    pub cpu_seconds: f64,
    pub genome: Individual,
}

impl Experiment {
    /// Does what is not yet done in `folder`, and writes the results there. Of `effort` it takes the
    /// threads, the cluster and the stop. Returns `None` if it was stopped.
    pub fn run(
        &self,
        folder: &Path,
        effort: &Effort,
        catalogue: &RunCatalogue,
        mut on_progress: impl FnMut(Stage<'_>),
    ) -> Result<Option<Findings>> {
        let game = self.check(folder, catalogue)?;
        let anchor = self.find_anchor(game, effort, catalogue)?;
        let outputs = Outputs::check(folder)?;
        let (mut champions, count) = (Vec::new(), self.seeds.len() * self.variants.len());
        // Seed by seed, so that a machine that slows down affects all variants alike.
        for (seed, variant) in self.runs() {
            let (path, budget) =
                (Self::run_folder(folder, &variant.name, seed), self.budget_of(variant));
            let mut on_step = |run: &Run| {
                let spent = match budget {
                    Budget::Games(games) => run.games() as f64 / games as f64,
                    Budget::CpuTime(time) => run.cpu_time().div_duration_f64(time),
                };
                let done = (champions.len() as f64 + spent.min(1.0)) / count as f64;
                on_progress(Stage::Breeding {
                    variant: &variant.name,
                    seed,
                    games: run.games(),
                    done,
                });
            };
            let mut effort = Effort { games: None, time: None, cpu_time: None, ..effort.clone() };
            match budget {
                Budget::Games(games) => effort.games = Some(games),
                Budget::CpuTime(time) => effort.cpu_time = Some(time),
            }
            Run::open_with(&path, variant.settings_for(seed), catalogue, &effort, &mut |_| {})?
                .evolve(&effort, &mut on_step)?;
            if effort.stop.is_raised() {
                return Ok(None);
            }
            let own = self.champions(&path, budget, catalogue);
            champions.push(own.map_err(|error| error.at(run_store_path(&path).display()))?);
        }
        let Some(rows) =
            self.rate(folder, anchor, &champions, effort, catalogue, &mut on_progress)?
        else {
            return Ok(None);
        };
        let findings = Findings::new(self, rows);
        outputs.write(&findings)?;
        Ok(Some(findings))
    }

    /// The folder of one run, within an experiment's `folder`.
    pub fn run_folder(folder: &Path, variant: &str, seed: u64) -> PathBuf {
        folder.join("runs").join(format!("{}-{seed}", folder_name(variant)))
    }

    /// Each run, in the order bred.
    pub(crate) fn runs(&self) -> impl Iterator<Item = (u64, &Variant)> {
        self.seeds.iter().flat_map(|&seed| self.variants.iter().map(move |variant| (seed, variant)))
    }

    /// Checks the settings of every run before any is bred, and returns their game.
    fn check(&self, folder: &Path, catalogue: &RunCatalogue) -> Result<AnyGame> {
        let mut games = Vec::new();
        for (index, (seed, variant)) in self.runs().enumerate() {
            let (path, mut settings) =
                (Self::run_folder(folder, &variant.name, seed), variant.settings_for(seed));
            if let Ok(store) = RunStore::read(&path, catalogue) {
                settings.resume(store.settings()?);
                settings.on_conflict("give this variant another name, or choose another --out");
            } else if index >= self.variants.len() {
                continue;
            }
            games.push(Plan::new(&path, settings, catalogue)?.game());
        }
        match (games.first(), games.iter().find(|&game| Some(game) != games.first())) {
            (Some(&game), None) => Ok(game),
            _ => {
                Err(Error::new("the variants must all play one game")
                    .help("make a file for each game"))
            }
        }
    }

    /// At each checkpoint, the last champion that the run stored by the step that reached it.
    fn champions(
        &self,
        path: &Path,
        budget: Budget,
        catalogue: &RunCatalogue,
    ) -> Result<Vec<Champion>> {
        let store = RunStore::read(path, catalogue)?;
        let totals = store.step_costs_from(Step(0))?.into_iter().scan(0.0, |seconds, step| {
            *seconds += step.thread_seconds;
            Some((step.first_game + step.games, *seconds))
        });
        let totals: Vec<_> = totals.collect();
        let champion = |checkpoint: u32| {
            let share = f64::from(checkpoint) / f64::from(self.checkpoints);
            let step = totals.partition_point(|&(games, seconds)| match budget {
                Budget::Games(most) => (games as f64) < share * most as f64,
                Budget::CpuTime(most) => seconds < share * most.as_secs_f64(),
            });
            let last = totals.len().saturating_sub(1);
            let (step, genome) = store.champion_at(Step(step.min(last) as u64), catalogue)?;
            let (games, cpu_seconds) = totals[step.0 as usize];
            Ok(Champion { step, games, cpu_seconds, genome })
        };
        (1..=self.checkpoints).map(champion).collect()
    }
}

impl Variant {
    fn settings_for(&self, seed: u64) -> Settings {
        let mut settings = self.settings.clone();
        settings.set("seed", seed);
        settings
    }
}
