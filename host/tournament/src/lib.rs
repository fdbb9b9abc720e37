//! Matches, leagues and trials.

mod contest;
mod league;
mod pgn_results;
mod trial;

pub use contest::{ClusterPlay, Contest, Lineup, Participant, Standings};
pub use league::{
    ContinuousLeague, Format, League, LeagueEvent, LeagueRules, LeagueSchedule, Tables, identity,
};
pub use pgn_results::PgnResults;
pub use trial::{ARCHETYPE, Generation, SCRAMBLED, generations, pairings, run_player};
