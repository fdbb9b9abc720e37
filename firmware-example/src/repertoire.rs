//! The species that this firmware can play.

use broodmate_core::embed::image::{Edition, Fault, Manifest, Stored};
use broodmate_core::search::{Player, WithNetwork};
use broodmate_core::species::Species;
use broodmate_core::uci::Console;
use bytemuck::Pod;

use crate::{BOARD, Words, converse};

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

struct Entry {
    edition: Edition,
    play: fn(&Stored<'_>, &mut Console<'_>, &mut Words) -> Result<(), Fault>,
}

impl Entry {
    const fn of<S: Species<Phenotype: Pod>>() -> Self {
        Self {
            edition: Edition::of::<S>(),
            play: |stored, console, memory| {
                let (linear, network) = (stored.player::<S>()?, stored.network::<S>());
                let wired = network.map(|network| WithNetwork::new(linear, network));
                let player = wired.as_ref().map_or(linear as &dyn Player<S::Game>, |wired| wired);
                converse(Ok(player), console, memory);
                Ok(())
            },
        }
    }
}

/// Runs one UCI session with the player in `section`.
pub fn play(section: &[u8], console: &mut Console<'_>, memory: &mut Words) -> Result<(), Fault> {
    let stored = Stored::read(section)?;
    let entry = REPERTOIRE.iter().find(|entry| entry.edition == stored.edition());
    defmt::info!("a {=str} player on {=str}", stored.edition().species(), BOARD.name);
    (entry.ok_or(Fault::Foreign)?.play)(&stored, console, memory)
}

#[used]
#[expect(unsafe_code, reason = "`memory/player.x` gives it a section that nothing else is in")]
#[unsafe(link_section = ".manifest")]
static MANIFEST: Manifest = {
    let (mut manifest, mut entries) = (Manifest::new(&BOARD), REPERTOIRE);
    while let [entry, rest @ ..] = entries {
        (manifest, entries) = (manifest.with(entry.edition), rest);
    }
    manifest
};
