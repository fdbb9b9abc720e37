//! Playing games: the player specification, openings, the referee, jobs and their executor.

mod adjudication;
mod executor;
mod job;
mod openings;
mod played;
mod player_spec;
mod referee;
mod repeats;

pub use adjudication::adjudicate;
pub use executor::{Credit, Executor, LocalExecutor};
pub use job::{Job, JobRunner};
pub use openings::{
    OPENINGS, OPENINGS_DIGEST, Opening, OpeningFile, Openings, OpeningsSetting, read_openings,
};
pub use played::PlayedGame;
pub use player_spec::{EngineAddress, PlayerSpec, Protocol};
pub use referee::{Forfeit, GamePlayer, GameSetup, LocalPlayer, MoveReply, Turn};
pub use repeats::{Novelty, SeenGames};
