//! What every page has around it, and the files that pages load.

use broodmate_base::Error;
use broodmate_report::{STYLE, document};
use maud::{Markup, html};

use crate::http::{Answer, Refusal, Reply};

/// Each is at the path of its name, with a script of that name.
#[derive(Clone, Copy, PartialEq)]
pub enum Tab {
    Run,
    Viewer,
    League,
}

const TABS: [(Tab, &str, &str); 3] =
    [(Tab::Run, "run", "Run"), (Tab::Viewer, "viewer", "Board"), (Tab::League, "league", "League")];

pub fn page(tab: Option<Tab>, title: &str, content: Markup) -> Reply {
    let head = html! {
        link rel="stylesheet" href="/assets/report.css";
        link rel="stylesheet" href="/assets/site.css";
        @for (own, name, _) in TABS {
            @if tab == Some(own) { script type="module" src={ "/assets/" (name) ".js" } {} }
        }
    };
    let body = html! {
        header { nav {
            b { "Broodmate" }
            @for (own, name, label) in TABS {
                a href={ "/" (name) } aria-current=[(tab == Some(own)).then_some("page")] { (label) }
            }
        } }
        main { (content) }
        p #notice role="status" hidden {}
    };
    Reply::html(document(title, head, body))
}

pub fn apology(error: &Error) -> Reply {
    page(None, "Nothing here", html! { h1 { "Nothing here" } p.card.lines { (error) } })
}

pub fn asset(name: &str) -> Answer {
    let content = match name {
        "report.css" => STYLE,
        "site.css" => include_str!("assets/site.css"),
        "site.js" => include_str!("assets/site.js"),
        "run.js" => include_str!("assets/run.js"),
        "viewer.js" => include_str!("assets/viewer.js"),
        "board.js" => include_str!("assets/board.js"),
        "league.js" => include_str!("assets/league.js"),
        _ => return Err(Refusal::not_found()),
    };
    let kind = if name.ends_with(".js") {
        "text/javascript; charset=utf-8"
    } else {
        "text/css; charset=utf-8"
    };
    Ok(Reply::new(kind, content))
}
