//! Runs and leagues on disk, over one SQLite layer; and finding the players that they hold.

mod columns;
mod database;
mod game_source;
mod league;
mod lookup;
mod run;

pub use database::Database;
pub use game_source::GameSource;
pub use league::{LeagueStore, PlayerId, Registration, RemovedPair, StoredGame, Term};
pub use lookup::{
    CHAMPION, champion_of, find_entrant, find_genome, find_genome_for, find_player, find_player_on,
    game_of_players, genome_of_run, player_name_of, provenance,
};
pub use run::{
    Archive, Command, GameSummary, Invocation, MirrorState, QueuedCommand, RUN_FORMAT,
    ReferenceResult, RewoundGame, RunProgress, RunStore, StepRecord, champion_in, collection_in,
    damaged, run_store_path, send_commands,
};
