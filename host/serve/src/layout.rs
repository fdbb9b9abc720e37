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

pub(crate) fn asset(name: &str) -> HttpResult {
    const CSS: &str = "text/css; charset=utf-8";
    const JAVASCRIPT: &str = "text/javascript; charset=utf-8";
    let (content_type, content) = match name {
        "report.css" => (CSS, STYLE),
        "site.css" => (CSS, include_str!("assets/site.css")),
        "site.js" => (JAVASCRIPT, include_str!("assets/site.js")),
        "run.js" => (JAVASCRIPT, include_str!("assets/run.js")),
        "viewer.js" => (JAVASCRIPT, include_str!("assets/viewer.js")),
        "board.js" => (JAVASCRIPT, include_str!("assets/board.js")),
        "league.js" => (JAVASCRIPT, include_str!("assets/league.js")),
        _ => return Err(HttpError::not_found()),
    };
    Ok(Response::new(content_type, content))
}
