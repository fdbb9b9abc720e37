//! The frame around every page, and the static assets.

use broodmate_base::Error;
use broodmate_report::{STYLE, document};
use maud::{Markup, html};

use crate::http::{HttpError, HttpResult, Response};

/// A top-level page.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Tab {
    Run,
    Viewer,
    League,
}

/// Each tab, the name of its path and its script, and its label.
const TABS: [(Tab, &str, &str); 3] =
    [(Tab::Run, "run", "Run"), (Tab::Viewer, "viewer", "Board"), (Tab::League, "league", "League")];

pub(crate) fn page(tab: Option<Tab>, title: &str, content: Markup) -> Response {
    let head = html! {
        link rel="stylesheet" href="/assets/report.css";
        link rel="stylesheet" href="/assets/site.css";
        @if tab == Some(Tab::Viewer) { link rel="stylesheet" href="/assets/viewer.css"; }
        @for (entry, name, _) in TABS {
            @if tab == Some(entry) { script type="module" src={ "/assets/" (name) ".js" } {} }
        }
    };
    let body = html! {
        header { nav {
            b { "Broodmate" }
            @for (entry, name, label) in TABS {
                a href={ "/" (name) } aria-current=[(tab == Some(entry)).then_some("page")] { (label) }
            }
        } }
        main { (content) }
        p #notice role="status" hidden {}
    };
    Response::html(document(title, head, body))
}

pub(crate) fn error_page(error: &Error) -> Response {
    page(None, "Nothing here", html! { h1 { "Nothing here" } p.card.lines { (error) } })
}

/// Pairs each file's name with its content.
macro_rules! assets {
    ($($name:literal)+) => { &[("report.css", STYLE), $(($name, include_str!(concat!("assets/", $name)))),+] };
}

const ASSETS: &[(&str, &str)] = assets! {
    "site.css" "viewer.css" "site.js" "run.js" "league.js" "viewer.js"
    "viewer/analysis.js" "viewer/board.js" "viewer/game.js" "viewer/moves.js" "viewer/pieces.js"
    "viewer/play.js" "viewer/players.js" "viewer/records.js" "viewer/setup.js" "viewer/state.js"
};

pub(crate) fn asset(name: &str) -> HttpResult {
    let &(_, content) =
        ASSETS.iter().find(|(own, _)| *own == name).ok_or_else(HttpError::not_found)?;
    let is_css = name.ends_with(".css");
    let kind = if is_css { "text/css; charset=utf-8" } else { "text/javascript; charset=utf-8" };
    Ok(Response::new(kind, content))
}
