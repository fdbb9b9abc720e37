//! Matches, leagues and trials.

mod contest;
mod league;
mod pgn_results;
mod trial;

pub use contest::{ClusterPlay, Contest, Lineup, Participant, Standings};
pub use league::{Continuous, Format, League, LeagueRules, Schedule, Tables, identity};
pub use pgn_results::PgnResults;
pub use trial::{ARCHETYPE, Generation, SCRAMBLED, generations, own_player, pairings};
