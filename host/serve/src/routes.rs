//! The table of routes.

use std::sync::LazyLock;

use matchit::Router;

use crate::http::{HttpError, HttpResult, Request, Response};
use crate::{Site, layout, league, viewer};

/// The last argument is the path's `{param}` segment, or empty if it has none.
type Handler = fn(&Site, &Request, &str) -> HttpResult;

const ROUTES: &[(&str, Handler)] = &[
    ("GET /", |site, _, _| home(site)),
    ("GET /assets/{param}", |_, _, name| layout::asset(name)),
    ("GET /assets/viewer/{param}", |_, _, name| layout::asset(&format!("viewer/{name}"))),
    ("GET /run", |site, _, _| site.dashboard()?.page(&site.catalogue)),
    ("GET /run/status", |site, _, _| {
        Ok(Response::fragment(site.dashboard()?.status(&site.catalogue)?))
    }),
    ("GET /run/plots", |site, request, _| {
        site.dashboard()?.plots(request, &site.catalogue).map(Response::fragment)
    }),
    ("GET /api/run/games/{param}", |site, _, number| viewer::game_of_run(site, number)),
    ("POST /api/run/{param}", |site, request, action| {
        site.guard.check_token(request)?;
        site.dashboard()?.steer(action, request, &site.catalogue)
    }),
    ("GET /league", |site, _, _| Ok(league::page(site.league()?))),
    ("GET /league/standings", |site, _, _| {
        Ok(Response::fragment(league::standings(site.league()?)))
    }),
    ("GET /league/cross-table", |site, _, _| Ok(league::cross_table(site.league()?))),
    ("GET /league/games", |site, request, _| league::games(site.league()?, request)),
    ("GET /api/league", |site, _, _| Ok(Response::json(&site.league()?.tables()))),
    ("GET /api/league/games/{param}", |site, _, number| viewer::game_of_league(site, number)),
    ("POST /api/league/players", |site, request, _| {
        site.guard.check_token(request)?;
        site.guard.check_rate(request.peer)?;
        league::submit(site.league()?, request.json()?, &site.catalogue)
    }),
    ("POST /api/text", |_, request, _| crate::upload::text(request.json()?)),
    ("GET /viewer", |_, _, _| Ok(viewer::page())),
    ("GET /api/viewer/roster", |site, _, _| viewer::list_players(site)),
    ("POST /api/viewer/genome", |site, request, _| viewer::game_of_genome(site, request.json()?)),
    ("POST /api/viewer/look", |site, request, _| viewer::look(site, request.json()?)),
    ("POST /api/viewer/read", |site, request, _| viewer::read(site, request.json()?)),
    ("POST /api/viewer/explain", |site, request, _| viewer::explain(site, request.json()?)),
    ("POST /api/viewer/think", |site, request, _| viewer::think(site, request.json()?)),
    ("POST /api/viewer/load", |site, request, _| viewer::load(site, request.json()?)),
    ("POST /api/viewer/save", |site, request, _| viewer::save(site, request.json()?)),
];

static ROUTER: LazyLock<Router<Handler>> = LazyLock::new(|| {
    let mut router = Router::new();
    for &(route, handler) in ROUTES {
        // `matchit` does not match an empty last segment, which the handler should get to reject.
        for route in [route].into_iter().chain(route.strip_suffix("{param}")) {
            router.insert(route, handler).expect("no two routes conflict");
        }
    }
    router
});

/// Calls the handler for the request's method and path.
pub(crate) fn dispatch(site: &Site, request: &Request) -> HttpResult {
    let route = format!("{} {}", request.method(), request.path());
    let found = ROUTER.at(&route).map_err(|_| HttpError::not_found())?;
    (found.value)(site, request, found.params.get("param").unwrap_or_default())
}

/// The page of the run, or else of the league, or else the viewer.
fn home(site: &Site) -> HttpResult {
    match (&site.dashboard, &site.league) {
        (Some(dashboard), _) => dashboard.page(&site.catalogue),
        (None, Some(league)) => Ok(league::page(league)),
        (None, None) => Ok(viewer::page()),
    }
}

#[cfg(test)]
mod tests {
    use super::ROUTER;

    #[test]
    fn a_route_needs_its_method_and_its_whole_path() {
        let param = |route| ROUTER.at(route).ok().map(|found| found.params.get("param"));
        assert_eq!(param("GET /api/run/games/last"), Some(Some("last")));
        assert_eq!(param("GET /api/run/games/"), Some(None));
        for route in ["GET /api/run/pause", "POST /run", "GET /run/", "GET /assets/a/site.js"] {
            assert_eq!(param(route), None, "{route}");
        }
    }
}
