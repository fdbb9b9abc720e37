//! The species that this firmware can play.

use broodmate_core::embed::LoadedPlayer;
use broodmate_core::embed::image::{Edition, Fault, Manifest, Stored};
use broodmate_core::nnue::Shape;
use broodmate_core::search::Board;
use broodmate_core::species::Species;
use bytemuck::Pod;

/// The game of every species here.
pub type OwnGame = cfg_select! {
    feature = "virus" => broodmate_core::game::stones::Virus,
    feature = "ataxx" => broodmate_core::game::stones::Ataxx,
    feature = "othello" => broodmate_core::game::stones::Othello,
    _ => broodmate_core::game::chess::Chess,
};

const REPERTOIRE: &[Entry] = cfg_select! {
    feature = "virus" => &[Entry::of::<broodmate_core::species::stones::VirusSpecies>()],
    feature = "ataxx" => &[Entry::of::<broodmate_core::species::stones::AtaxxSpecies>()],
    feature = "othello" => &[Entry::of::<broodmate_core::species::stones::OthelloSpecies>()],
    _ => &[
        Entry::of::<broodmate_core::species::hybrid::Hybrid>(),
        #[cfg(feature = "all-species")]
        Entry::of::<broodmate_core::species::classic::Classic>(),
        #[cfg(feature = "all-species")]
        Entry::of::<broodmate_core::species::classic::ClassicOct29>(),
        #[cfg(feature = "all-species")]
        Entry::of::<broodmate_core::species::agent::Agent>(),
        #[cfg(feature = "all-species")]
        Entry::of::<broodmate_core::species::phoenix::Phoenix>(),
    ],
};

type Loaded = Result<LoadedPlayer<'static, OwnGame>, Fault>;

struct Entry {
    edition: Edition,
    load: fn(&Stored<'static>) -> Loaded,
}

impl Entry {
    const fn of<S: Species<Game = OwnGame, Phenotype: Pod>>() -> Self {
        Self { edition: Edition::of::<S>(), load: Stored::load::<S> }
    }
}

/// The player in `section`.
pub fn load(section: &'static [u8]) -> Loaded {
    let stored = Stored::read(section)?;
    defmt::info!("a {=str} player", stored.edition().species());
    let mut attempts = REPERTOIRE.iter().map(|entry| (entry.load)(&stored));
    attempts.find(|loaded| !matches!(loaded, Err(Fault::Foreign))).unwrap_or(Err(Fault::Foreign))
}

/// What tells `broodmate flash` the name and the species of this firmware.
pub const fn manifest(name: &str, board: &Board) -> Manifest {
    assert!(board.network_width <= Shape::MAX_WIDTH, "drop `narrow-network`");
    let (mut manifest, mut entries) = (Manifest::new(name), REPERTOIRE);
    while let [entry, rest @ ..] = entries {
        (manifest, entries) = (manifest.with(entry.edition), rest);
    }
    manifest
}
