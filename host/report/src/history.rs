//! The data that a report shows of one run.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use broodmate_base::{Digest, Lines, Result};
use broodmate_core::genome::GenomeId;
use broodmate_formats::genomes::{self, Entry, Scanner};
use broodmate_model::{AnySpecies, Individual, SettingChange, SpeciesCatalogue, Step};
use broodmate_play::OPENINGS;
use broodmate_rating::{Elo, Wdl};
use broodmate_store::{ReferenceResult, RunStore, collection_in, run_store_path};

use crate::game_stats::GameStats;
use crate::snapshots::{SAMPLE_SIZE, Snapshot, Snapshots, sample};

/// The depth of the champion's family tree.
const LINEAGE_DEPTH: usize = 6;
const OPENING_PLIES: &str = "opening plies";

/// A pair of games of the champion, and how far the run had come.
pub(crate) struct Measurement {
    pub(crate) games: u64,
    pub(crate) seconds: f64,
    pub(crate) result: ReferenceResult,
}

/// What a champion's strength is measured against.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Scale {
    Ladder,
    Greedy,
}

impl Scale {
    /// The ladder if each of `runs` has played on it. Only chess has one, and version 0.1.0 had none.
    pub fn of(runs: &[&RunHistory]) -> Self {
        let has_ladder = runs.iter().all(|run| run.strength(Self::Ladder).is_some());
        if has_ladder { Self::Ladder } else { Self::Greedy }
    }

    pub fn label(self) -> &'static str {
        if self == Self::Ladder { "Elo on the ladder" } else { "Elo over greedy" }
    }

    pub fn includes(self, measurement: &Measurement) -> bool {
        measurement.result.level.is_some() == (self == Self::Ladder)
    }

    pub fn estimate<'a>(
        self,
        measurements: impl IntoIterator<Item = &'a Measurement>,
    ) -> Option<Elo> {
        let results = measurements.into_iter().map(|measurement| measurement.result);
        if self == Self::Ladder {
            ReferenceResult::rating(results)
        } else {
            ReferenceResult::lead(results)
        }
    }
}

/// The data that a report shows of one run.
pub struct RunHistory {
    pub(crate) name: String,
    /// The species that is bred.
    pub species: AnySpecies,
    /// The name of the scheme.
    pub scheme: String,
    pub(crate) settings: Vec<(String, String)>,
    /// Each change of setting, with the number of games played before it.
    pub(crate) changes: Vec<(u64, SettingChange)>,
    pub(crate) steps: u64,
    pub(crate) seconds: f64,
    /// The mark of the last step that was read.
    last_mark: Option<Digest>,
    /// Statistics of the games.
    pub game_stats: GameStats,
    /// Statistics of the genes.
    pub snapshots: Snapshots,
    pub(crate) measurements: Vec<Measurement>,
    /// For each player of `trial`, its results by the number of games that the run had played.
    pub(crate) trials: BTreeMap<String, Vec<(u64, Wdl)>>,
    /// The current best genome.
    pub champion: Individual,
    /// The current population.
    pub pools: Vec<Vec<Individual>>,
    /// The best member of each niche.
    pub(crate) leaders: Vec<Individual>,
    /// The `[child, parent]` edges of each generation, going back from the champion.
    pub(crate) lineage: Vec<Vec<[GenomeId; 2]>>,
}

impl RunHistory {
    /// Reads the run in `folder`.
    pub fn of_run(folder: &Path, catalogue: &SpeciesCatalogue) -> Result<Self> {
        let read = || -> Result<Self> {
            let store = RunStore::read(folder, catalogue)?;
            let mut run = Self::new(folder, champion(&store, catalogue)?, store.settings()?);
            run.update(folder, &store, catalogue)?;
            Ok(run)
        };
        read().map_err(|error| error.at(run_store_path(folder).display()))
    }

    /// A history with no games or steps yet.
    pub fn new(path: &Path, champion: Individual, settings: Vec<(String, String)>) -> Self {
        let setting = |name| settings.iter().find(|(key, _)| key == name).map(|(_, value)| value);
        // A file of openings replaces the random plies.
        let random_plies = setting(OPENING_PLIES).filter(|_| setting(OPENINGS).is_none());
        let random_plies = random_plies.and_then(|plies| plies.parse().ok());
        Self {
            name: path.display().to_string(),
            species: champion.species(),
            scheme: setting("scheme").cloned().unwrap_or_default(),
            game_stats: GameStats::new(champion.species().game(), random_plies.unwrap_or(0)),
            settings,
            changes: Vec::new(),
            steps: 0,
            seconds: 0.0,
            last_mark: None,
            snapshots: Snapshots::default(),
            measurements: Vec::new(),
            trials: BTreeMap::new(),
            champion,
            pools: Vec::new(),
            leaders: Vec::new(),
            lineage: Vec::new(),
        }
    }

    /// Reads what the run has added since the last call.
    pub fn update(
        &mut self,
        folder: &Path,
        store: &RunStore,
        catalogue: &SpeciesCatalogue,
    ) -> Result<()> {
        let last_mark =
            |steps: u64| steps.checked_sub(1).map_or(Ok(None), |last| store.mark(Step(last)));
        if store.settings()? != self.settings || last_mark(self.steps)? != self.last_mark {
            // The run has gone back, or another has replaced it in this folder.
            *self = Self::new(folder, champion(store, catalogue)?, store.settings()?);
        }
        for step in store.step_costs_from(Step(self.steps))? {
            (self.steps, self.seconds) = (self.steps + 1, self.seconds + step.thread_seconds);
            let (games, seconds) = (step.first_game + step.games, self.seconds);
            self.measurements.extend(step.reference.map(|result| Measurement {
                games,
                seconds,
                result,
            }));
        }
        self.last_mark = last_mark(self.steps)?;
        let with_games = |change: SettingChange| Ok((store.games_before(change.step)?, change));
        self.changes = store.changes()?.into_iter().map(with_games).collect::<Result<_>>()?;
        if self.settings.iter().all(|(name, _)| name != OPENINGS) {
            let due = self
                .changes
                .iter()
                .filter(|(_, own)| own.name == OPENING_PLIES && own.step.0 < self.steps);
            let plies =
                due.filter_map(|(games, own)| Some((*games, own.value.parse::<usize>().ok()?)));
            self.game_stats.random_plies.extend(plies);
        }
        self.game_stats.skip_to(store.first_game());
        store.scan_games(self.game_stats.games(), |game| self.game_stats.add(game))?;
        for step in self.snapshots.thin_out(self.steps).into_iter().map(Step) {
            let members =
                store.archive().individuals(sample(store.generation(step)?, SAMPLE_SIZE))?;
            self.snapshots.add(step.0, Snapshot::of(&members, store.games_before(step)?));
        }

        self.trials = store.trials_by_games()?;
        (self.champion, self.pools) = (champion(store, catalogue)?, store.population()?);
        self.leaders = leaders(folder, catalogue)?;
        self.lineage = lineage(self.champion.id, store)?;
        Ok(())
    }

    /// The champion's strength in the last third of the run, as `evolve` reports it.
    pub(crate) fn strength(&self, scale: Scale) -> Option<Elo> {
        scale.estimate(ReferenceResult::recent(&self.measurements))
    }

    pub(crate) fn games(&self) -> u64 {
        self.game_stats.games()
    }
}

fn champion(store: &RunStore, catalogue: &SpeciesCatalogue) -> Result<Individual> {
    genomes::from_text("its champion", &store.champion_text()?, catalogue)
}

fn leaders(folder: &Path, catalogue: &SpeciesCatalogue) -> Result<Vec<Individual>> {
    let (path, mut leaders) = (collection_in(folder), Vec::new());
    if path.exists() {
        for entry in Scanner::new(Lines::open(&path)?)? {
            if let Entry::Genome(block) = entry? {
                leaders.push(block.parse(&path.to_string_lossy(), catalogue)?);
            }
        }
    }
    Ok(leaders)
}

/// Breadth-first search of the ancestors. Each is expanded only in the nearest generation.
fn lineage(champion: GenomeId, store: &RunStore) -> Result<Vec<Vec<[GenomeId; 2]>>> {
    let (mut lineage, mut children, mut seen) = (Vec::new(), vec![champion], BTreeSet::new());
    while lineage.len() < LINEAGE_DEPTH {
        let mut links = Vec::new();
        for &child in &children {
            links.extend(store.parents(child)?.into_iter().map(|parent| [child, parent]));
        }
        if links.is_empty() {
            break;
        }
        children = links.iter().map(|&[_, parent]| parent).filter(|&id| seen.insert(id)).collect();
        lineage.push(links);
    }
    Ok(lineage)
}
