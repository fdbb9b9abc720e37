//! The settings that say what a run starts from: `from`, `data`, `head start` and `freeze`.

use std::path::Path;

use broodmate_base::{Error, Result};
use broodmate_core::search::Board;
use broodmate_model::{AnySpecies, Frozen, Settings, SpeciesCatalogue};
use broodmate_scheme::{Pretrainer, Start};

use crate::pinned::{ORIGIN, Pinned};

pub(crate) const FROM: &str = "from";
pub(crate) const DATA: &str = "data";
const FREEZE: &str = "freeze";
/// The head start of a genome that does not say how it was bred.
const UNKNOWN_GAMES: u64 = 100_000;

pub(crate) struct Origin {
    /// The genome that `from` names, or what was learned from `data`.
    pub pinned: Option<Pinned>,
    /// The file of `data`, if the run has yet to learn from it.
    pub unread_data: Option<String>,
}

impl Origin {
    /// Asks for `from` and `data`. `known` is the origin, if it has been read or learned already.
    pub fn ask(
        folder: &Path,
        settings: &mut Settings,
        known: Option<&Pinned>,
        catalogue: &SpeciesCatalogue,
    ) -> Result<Self> {
        let (from, data) = (settings.text(FROM)?, settings.text(DATA)?);
        let kept = known
            .cloned()
            .map_or_else(|| ORIGIN.read_copy(folder, settings, catalogue), |own| Ok(Some(own)))?;
        let unread_data = data.filter(|_| kept.is_none());
        if unread_data.is_some() && settings.stored(ORIGIN.digest).is_some() {
            let error =
                Error::new("what this run learned from its data is missing").at(folder.display());
            return Err(error.help("put back its file whose name starts with `origin-`"));
        }
        let named = || from.map(|name| Pinned::find(&name, catalogue)).transpose();
        let pinned = kept.map_or_else(named, |kept| Ok(Some(kept)))?;
        match &pinned {
            // This is checked once the data has been read.
            _ if unread_data.is_some() => {
                settings.take_with(ORIGIN.digest, "", |_| Some(()))?;
            }
            Some(pinned) => ORIGIN.record(pinned, folder, settings)?,
            None => {}
        }
        Ok(Self { pinned, unread_data })
    }

    pub fn species(&self) -> Option<AnySpecies> {
        self.pinned.as_ref().map(|pinned| pinned.genome.species())
    }

    /// Asks for the other settings. A network that the `board` cannot take is left behind.
    pub fn start(
        &self,
        species: AnySpecies,
        board: Option<&Board>,
        settings: &mut Settings,
    ) -> Result<Start> {
        let mut start = Start::default();
        if let Some(Pinned { genome, .. }) = &self.pinned {
            if genome.species().blueprint().name != species.blueprint().name {
                let error =
                    Error::new(format!("this is a {:?} genome, not {species:?}", genome.species()));
                return Err(
                    settings.locate_error(FROM, error.help("leave out the species and the game"))
                );
            }
            let fits =
                genome.network().zip(board).is_none_or(|(network, board)| board.takes(&network));
            start.origin =
                Some(genome.clone().with_network(genome.weights().filter(|_| fits).cloned()));
        }
        if self.pinned.is_some() || self.unread_data.is_some() {
            start.games = settings.number("head start", self.games(), 0..=1 << 32)?;
        }
        let names = settings.text(FREEZE)?.unwrap_or_default();
        let (genome, mut frozen) = (start.genome(species), Frozen::default());
        for name in names.split([';', ',']).map(str::trim).filter(|name| !name.is_empty()) {
            if ["network", "network gene"].contains(&&*name.to_lowercase()) {
                start.freezes_network = true;
                continue;
            }
            let indices =
                species.find_values(name).map_err(|error| settings.locate_error(FREEZE, error))?;
            frozen.0.extend(indices.into_iter().map(|index| (index, genome.values()[index])));
        }
        Ok(Start { frozen, ..start })
    }

    /// The games behind the origin, as its comments give them.
    fn games(&self) -> u64 {
        let Some(Pinned { genome, provenance }) = &self.pinned else { return 0 };
        let games = |line: &String| match line.strip_suffix(" positions") {
            Some(start) => start
                .rsplit(' ')
                .next()?
                .parse()
                .ok()
                .map(|count: u32| Pretrainer::games_in(count.into())),
            None => line.split_once("Bred by: ")?.1.rsplit_once(" --games ")?.1.parse().ok(),
        };
        let told = provenance.iter().filter_map(games).reduce(u64::saturating_add);
        let of_network = genome.network().map(|network| network.games().into());
        told.or(of_network).unwrap_or(UNKNOWN_GAMES).min(1 << 32)
    }
}
