//! Matches, leagues, trials, tuning and analysis.

mod analysis;
mod contest;
mod league;
mod r#match;
mod pgn_results;
mod trial;
mod tuning;

pub use analysis::{Analyst, AnnotatedGame, Finding, Mistake, Problem};
pub use contest::{ClusterPlay, Contest, Lineup, Participant, Standings};
pub use league::{
    ContinuousLeague, Format, League, LeagueEvent, LeagueRules, LeagueSchedule, Tables, identity,
};
pub use r#match::Match;
pub use pgn_results::PgnResults;
pub use trial::{ARCHETYPE, Generation, SCRAMBLED, generations, pairings, run_player};
pub use tuning::{Tuned, Tuning};
