//! Playing games: the player specification, openings, the referee, jobs and their executor.

mod adjudication;
mod advice;
mod entrant;
mod executor;
mod job;
pub mod keys;
mod local_player;
mod openings;
mod played;
mod player_spec;
mod referee;
mod repeats;

pub use adjudication::{Adjudication, DrawRule, ResignRule};
pub use advice::Advice;
pub use entrant::{Entrant, PlayerKeys};
pub use executor::{Credit, Executor, LocalExecutor};
pub use job::{Job, JobRunner, OutsidePlayer};
pub use local_player::LocalPlayer;
pub use openings::{
    OPENINGS, OPENINGS_DIGEST, Opening, OpeningFile, Openings, OpeningsSetting, game_of_openings,
    read_openings,
};
pub use played::PlayedGame;
pub use player_spec::{EngineAddress, EngineOption, EngineSpec, OUTSIDER, PlayerSpec, Protocol};
pub use referee::{Forfeit, GamePlayer, GameSetup, MoveReply, Turn};
pub use repeats::{Novelty, SeenGames};
