//! All that a report shows of one run.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use broodmate_base::{Lines, Result};
use broodmate_core::genome::GenomeId;
use broodmate_formats::genomes::{self, Entry, Scanner};
use broodmate_model::{AnySpecies, Individual, SettingChange, SpeciesCatalogue, Step};
use broodmate_play::OPENINGS;
use broodmate_rating::{Elo, Pentanomial, Wdl};
use broodmate_store::{RunStore, collection_in, run_store_path};

use crate::census::{Census, Censuses, SAMPLE, sample};
use crate::epochs::Epochs;

/// How far back the champion's family tree goes.
const GENERATIONS: usize = 6;

/// A pair of games between the champion and `greedy`.
pub struct Gauge {
    pub games: u64,
    pub seconds: f64,
    pub half_points: u8,
}

pub struct RunHistory {
    pub name: String,
    pub species: AnySpecies,
    pub scheme: String,
    pub(super) settings: Vec<(String, String)>,
    /// Each with the games played before it.
    pub(super) changes: Vec<(u64, SettingChange)>,
    pub(super) steps: u64,
    pub(super) seconds: f64,
    pub epochs: Epochs,
    pub censuses: Censuses,
    pub(super) gauges: Vec<Gauge>,
    /// How each reference player fared, after so many of the run's games.
    pub(super) trials: BTreeMap<String, Vec<(u64, Wdl)>>,
    pub champion: Individual,
    pub pools: Vec<Vec<Individual>>,
    /// The best of each niche.
    pub(super) leaders: Vec<Individual>,
    /// Each child and parent, for one generation after another back from the champion.
    pub(super) lineage: Vec<Vec<[GenomeId; 2]>>,
}

impl RunHistory {
    pub fn of_run(folder: &Path, catalogue: &SpeciesCatalogue) -> Result<Self> {
        let read = || -> Result<Self> {
            let store = RunStore::read(folder, catalogue)?;
            let mut run = Self::new(folder, champion(&store, catalogue)?, store.settings()?);
            run.catch_up(folder, &store, catalogue)?;
            Ok(run)
        };
        read().map_err(|error| error.at(run_store_path(folder).display()))
    }

    pub fn new(path: &Path, champion: Individual, settings: Vec<(String, String)>) -> Self {
        let setting = |name| settings.iter().find(|(own, _)| own == name).map(|(_, value)| value);
        // Where there is a file of openings, it has the first moves.
        let random_plies = setting("opening plies").filter(|_| setting(OPENINGS).is_none());
        let random_plies = random_plies.and_then(|plies| plies.parse().ok());
        Self {
            name: path.display().to_string(),
            species: champion.species(),
            scheme: setting("scheme").map_or("pool".into(), String::clone),
            epochs: Epochs::new(champion.species().game(), random_plies.unwrap_or(0)),
            settings,
            changes: Vec::new(),
            steps: 0,
            seconds: 0.0,
            censuses: Censuses::default(),
            gauges: Vec::new(),
            trials: BTreeMap::new(),
            champion,
            pools: Vec::new(),
            leaders: Vec::new(),
            lineage: Vec::new(),
        }
    }

    /// Takes in what the run has added since it was last read.
    pub fn catch_up(
        &mut self,
        folder: &Path,
        store: &RunStore,
        catalogue: &SpeciesCatalogue,
    ) -> Result<()> {
        if store.settings()? != self.settings || store.progress()?.next_step.0 < self.steps {
            // Another run has taken the folder.
            *self = Self::new(folder, champion(store, catalogue)?, store.settings()?);
        }
        for step in store.step_costs_from(Step(self.steps))? {
            (self.steps, self.seconds) = (self.steps + 1, self.seconds + step.thread_seconds);
            let (games, seconds) = (step.first_game + step.games, self.seconds);
            self.gauges.extend(step.reference_half_points.map(|half_points| Gauge {
                games,
                seconds,
                half_points,
            }));
        }
        store.scan_games(self.epochs.games(), |game| self.epochs.add(game))?;
        for step in self.censuses.make_room(self.steps).into_iter().map(Step) {
            let members = store.archive().individuals(sample(store.generation(step)?, SAMPLE))?;
            self.censuses.add(step.0, Census::of(&members, store.games_before(step)?));
        }

        let dated = |change: SettingChange| Ok((store.games_before(change.step)?, change));
        self.changes = store.changes()?.into_iter().map(dated).collect::<Result<_>>()?;
        self.trials = store.trials_by_games()?;
        (self.champion, self.pools) = (champion(store, catalogue)?, store.population()?);
        self.leaders = leaders(folder, catalogue)?;
        self.lineage = lineage(self.champion.id, store)?;
        Ok(())
    }

    /// The champion's lead over `greedy`, as `evolve` reckons it: over the last third of the run.
    pub(super) fn strength(&self) -> Option<Elo> {
        let recent = self.gauges.iter().rev().take(self.gauges.len().div_ceil(3).max(8));
        recent.map(|gauge| gauge.half_points).collect::<Pentanomial>().elo()
    }

    pub fn games(&self) -> u64 {
        self.epochs.games()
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

/// An ancestor by several lines stands only in the nearest generation that has it.
fn lineage(champion: GenomeId, store: &RunStore) -> Result<Vec<Vec<[GenomeId; 2]>>> {
    let (mut lineage, mut children, mut seen) = (Vec::new(), vec![champion], BTreeSet::new());
    while lineage.len() < GENERATIONS {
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
