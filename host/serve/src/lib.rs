//! The web site of `broodmate serve`: a live dashboard, a game viewer and a league.
//!
//! Pages are rendered on the server, and their scripts fetch the parts that change. `routes` lists
//! every path. Only `http` is asynchronous: a handler is an ordinary function of a request.

mod dashboard;
mod guard;
mod http;
mod layout;
mod league;
mod routes;
mod upload;
mod viewer;

use broodmate_base::Error;
use broodmate_model::Individual;
use broodmate_run::RunCatalogue;
use broodmate_tournament::ContinuousLeague;
use hyper::StatusCode;

pub use dashboard::Dashboard;
pub use guard::Guard;
pub use http::listen;
pub use league::Submission;

use http::HttpError;

/// Everything that the server shows.
pub struct Site {
    /// The known species and schemes.
    pub catalogue: RunCatalogue,
    /// Access control.
    pub guard: Guard,
    /// The run to show, if any.
    pub dashboard: Option<Dashboard>,
    /// The league to host, if any.
    pub league: Option<ContinuousLeague>,
    /// Named genomes that the viewer offers as opponents.
    pub extra_players: Vec<(String, Individual)>,
}

impl Site {
    fn dashboard(&self) -> Result<&Dashboard, HttpError> {
        let absent = || Error::new("no run is being shown").help("start `broodmate serve RUN`");
        self.dashboard.as_ref().ok_or_else(|| HttpError(StatusCode::NOT_FOUND, absent()))
    }

    fn league(&self) -> Result<&ContinuousLeague, HttpError> {
        let absent =
            || Error::new("no league is being played").help("start `broodmate serve --league DIR`");
        self.league.as_ref().ok_or_else(|| HttpError(StatusCode::NOT_FOUND, absent()))
    }
}
