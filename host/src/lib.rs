//! Breeds game players by self-play.
//!
//! Work flows one way. [`Settings`] name a species and a [`Scheme`](scheme::Scheme) from a
//! [`Catalogue`]. The scheme proposes [`Job`]s, threads play them, their [`Outcome`]s come back in
//! order, the scheme breeds, and the [`Run`] commits it all to its folder. Games, genomes and the
//! search are in `broodmate_core`.
//!
//! This crate only gathers the public interface. The code is in one crate for each layer.
//!
//! ```
//! use broodmate::{Catalogue, Effort, Individual, Run, Settings};
//!
//! # let scratch = tempfile::tempdir()?;
//! # let folder = scratch.path();
//! let (catalogue, mut settings, mut effort) =
//!     (Catalogue::default(), Settings::default(), Effort::default());
//! settings.set("seed", 7);
//! effort.games = Some(64);
//!
//! let run = Run::open(folder, settings, &catalogue)?;
//! let run = run.evolve(&effort, |run| println!("{} games", run.games()))?;
//! assert_eq!(run.games(), 64);
//!
//! let champion = Individual::load(&folder.to_string_lossy(), &catalogue)?;
//! assert_eq!(champion.genome(), run.champion().genome());
//! # Ok::<(), broodmate::Error>(())
//! ```

pub use broodmate_base::{Error, Result, Stop};
pub use broodmate_cli::Catalogue;
pub use broodmate_cluster::{Cluster, Worker};
pub use broodmate_model::{
    AnyGame, AnySpecies, BuiltIn, Control, Genome, Individual, Outcome, Position, Settings,
    SharedPlayer, TimeControl,
};
pub use broodmate_play::{Credit, Job, PlayerSpec};
pub use broodmate_rating::Elo;
pub use broodmate_run::{Effort, Run, Strength};

/// Matches and leagues.
///
/// ```
/// use broodmate::Catalogue;
/// use broodmate::tournament::{Contest, League, Match};
///
/// let mut contest = Contest::among(&["champion", "random"], &Catalogue::default())?;
/// contest.lineup.limits = "nodes=200".parse()?;
/// let mut league = League::open(contest, None)?;
/// let standings = Match { games: 4, sprt: None }.play(&mut league, |_, _| {})?;
/// assert_eq!(standings.wins, 4);
/// # Ok::<(), broodmate::Error>(())
/// ```
pub mod tournament {
    pub use broodmate_model::LimitChoice;
    pub use broodmate_play::{Adjudication, DrawRule, Entrant, Openings, PlayedGame, ResignRule};
    pub use broodmate_rating::{Anchor, EloModel, Hypothesis, Pentanomial, Sprt, Table};
    pub use broodmate_tournament::{
        ClusterPlay, Contest, Format, League, LeagueEvent, LeagueSchedule, Lineup, Match,
        Standings, Tables,
    };
}

/// Comparing variants of settings over several seeds.
pub mod experiment {
    pub use broodmate_experiment::{Budget, Difference, Experiment, Findings, Row, Stage, Variant};
}

/// The command line.
pub mod cli {
    pub use broodmate_cli::main;
}

/// What it takes to write a breeding scheme.
pub mod scheme {
    pub use broodmate_model::{Recipe, Step};
    pub use broodmate_scheme::{Scheme, Setup, Start};
    pub use broodmate_store::Archive;
}
