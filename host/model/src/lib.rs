//! Games, species and genomes whose type is known at run time; settings; time controls.
//!
//! The search is compiled here, once for each built-in species.

mod board;
mod catalogue;
mod frozen;
mod game;
mod gene_names;
mod individual;
mod limit_choice;
mod network;
pub mod network_text;
mod outcome;
mod recipe;
mod search_memory;
mod settings;
mod species;
mod step;
mod time_control;

pub use board::{BoardTools, Machine, Programmer};
pub use catalogue::SpeciesCatalogue;
pub use frozen::Frozen;
pub use game::{
    AnyGame, AnyRecord, BuiltIn, OpeningBook, Position, SearchRequest, Searcher, is_transcript,
    split_obf,
};
pub use individual::{GenomeLookup, Individual};
pub use limit_choice::{ClockChoice, LimitChoice};
pub use network::{CacheLine, NETWORK_GENE, Weights};
pub use outcome::{MoveNote, Outcome};
pub use recipe::{Recipe, Variation};
pub use search_memory::SearchMemory;
pub use settings::{ResolvedSetting, Settings, config_line};
pub use species::{AnySpecies, Genome, PlayerImage, SharedPlayer, StaticEval};
pub use step::{SettingChange, Step};
pub use time_control::{Control, TimeControl};
