//! The web site of `broodmate serve`: a live dashboard, a game viewer and a league.
//!
//! Pages are rendered here, and their scripts fetch the parts that change. Only [`http`] is
//! asynchronous: every answer is an ordinary function of a request.

mod dashboard;
mod guard;
mod http;
mod league;
mod shell;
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

use http::{Answer, Refusal, Reply, Request};

pub struct Site {
    pub catalogue: RunCatalogue,
    pub guard: Guard,
    pub dashboard: Option<Dashboard>,
    pub league: Option<ContinuousLeague>,
    /// The genomes that the command line named for the viewer, each after its name.
    pub guests: Vec<(String, Individual)>,
}

impl Site {
    fn answer(&self, request: &Request) -> Answer {
        let path: Vec<&str> = request.path().split('/').skip(1).collect();
        match (request.method(), &path[..]) {
            ("GET", [""]) if self.dashboard.is_some() => self.answer_get(&["run"], request),
            ("GET", [""]) if self.league.is_some() => self.answer_get(&["league"], request),
            ("GET", [""]) => self.answer_get(&["viewer"], request),
            ("GET", path) => self.answer_get(path, request),
            ("POST", ["api", "run", action]) => {
                self.guard.check_token(request)?;
                self.dashboard()?.steer(action, request, &self.catalogue)
            }
            ("POST", ["api", "league", "players"]) => {
                self.guard.check_token(request)?;
                self.guard.check_rate(request.peer)?;
                league::submit(self.league()?, request.json()?, &self.catalogue)
            }
            ("POST", ["api", "viewer", action]) => viewer::answer(self, action, request),
            _ => Err(Refusal::not_found()),
        }
    }

    fn answer_get(&self, path: &[&str], request: &Request) -> Answer {
        let catalogue = &self.catalogue;
        match path {
            ["assets", name] => shell::asset(name),
            ["run"] => self.dashboard()?.page(catalogue),
            ["run", "status"] => self.dashboard()?.status(catalogue).map(Reply::fragment),
            ["run", "plots"] => self.dashboard()?.plots(request, catalogue).map(Reply::fragment),
            ["viewer"] => Ok(viewer::page()),
            ["league"] => Ok(league::page(self.league()?)),
            ["league", "standings"] => Ok(Reply::fragment(league::standings(self.league()?))),
            ["league", "cross-table"] => Ok(league::cross_table(self.league()?)),
            ["league", "games"] => league::games(self.league()?, request),
            ["api", "league"] => Ok(Reply::json(&self.league()?.tables())),
            ["api", "viewer", "roster"] => viewer::roster(self),
            ["api", "run", "games", number] => viewer::game_of_run(self, number),
            ["api", "league", "games", number] => viewer::game_of_league(self, number),
            _ => Err(Refusal::not_found()),
        }
    }

    fn dashboard(&self) -> Result<&Dashboard, Refusal> {
        let absent = || Error::new("no run is being shown").help("start `broodmate serve RUN`");
        self.dashboard.as_ref().ok_or_else(|| Refusal(StatusCode::NOT_FOUND, absent()))
    }

    fn league(&self) -> Result<&ContinuousLeague, Refusal> {
        let absent =
            || Error::new("no league is being played").help("start `broodmate serve --league DIR`");
        self.league.as_ref().ok_or_else(|| Refusal(StatusCode::NOT_FOUND, absent()))
    }
}
