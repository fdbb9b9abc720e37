//! The board, for watching games and playing them.
//!
//! The page holds the game and knows no rules. It sends the whole game with each question, so the
//! server keeps nothing between them.

mod records;
mod roster;
mod score;
mod thought;

use maud::html;

use crate::Site;
use crate::http::{Answer, Refusal, Reply, Request};
use crate::shell::{self, Tab};
pub use records::game_of_league;
pub use records::game_of_run;
pub use roster::roster;
use score::Score;

pub fn answer(site: &Site, action: &str, request: &Request) -> Answer {
    match action {
        "show" => Ok(Reply::json(&request.json::<Score>()?.show(&site.catalogue)?)),
        "look" => thought::look(site, request.json()?),
        "think" => thought::think(site, request.json()?),
        "load" => records::load(site, request.json()?),
        "save" => records::save(site, request.json()?),
        _ => Err(Refusal::not_found()),
    }
}

pub fn page() -> Reply {
    let steps = [
        ("first", "«", "Start (Home)"),
        ("back", "‹", "Back (←)"),
        ("run", "▶\u{FE0E}", "Play or pause (Space)"),
        ("next", "›", "Forward (→)"),
        ("last", "»", "End (End)"),
        ("flip", "⇅", "Turn the board (F)"),
    ];
    let content = html! {
        div.viewer {
            section.table {
                p #far.seat {}
                div #board role="group" aria-label="The board" {}
                p #near.seat {}
                div #choices.controls hidden {}
                div.steps { @for (id, sign, title) in steps { button id=(id) title=(title) aria-label=(title) { (sign) } } }
            }
            section.side {
                div.card { h3 #standing aria-live="polite" {} div #moves {} }
                div.card {
                    div.fields {
                        label { "Game" select #game {} }
                        label { "Time a move" select #pace {
                            @for (time, label) in [(10, "0.01 s"), (100, "0.1 s"), (1000, "1 s"), (5000, "5 s")] {
                                option value=(time) selected[time == 100] { (label) }
                            }
                        } }
                        @for side in 0..2 { label { span id={ "side" (side) } {} select id={ "seat" (side) } {} } }
                    }
                    div.controls {
                        button #new.primary { "New game" }
                        button #save { "Save" }
                        label.button { "Load games" input #load type="file"; }
                        label.button { "Add a genome" input #genome type="file"; }
                    }
                    div #shelf.controls hidden {
                        label { "Game " input #number type="number" min="1"; " of " span #count {} }
                        label #following { input #follow type="checkbox"; " follow the newest" }
                    }
                }
            }
            section.card.genes {
                label { h3 { "Each gene's say" } select #judge aria-label="Whose genes" {} }
                table #readings {}
                p #reading.note {}
            }
        }
    };
    shell::page(Some(Tab::Viewer), "Board", content)
}
