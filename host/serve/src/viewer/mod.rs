//! The board, for watching games and playing them.
//!
//! The page holds the game but knows no rules. It sends the whole game with each request, so the
//! server is stateless.

mod analysis;
mod players;
mod records;
mod state;

use maud::html;

use crate::http::Response;
use crate::layout::{self, Tab};

pub(crate) use analysis::{best_move, evaluate};
pub(crate) use players::list_players;
pub(crate) use records::{game_of_league, game_of_run, load, save};
pub(crate) use state::show;

pub(crate) fn page() -> Response {
    let steps = [
        ("first", "«", "Start (Home)"),
        ("back", "‹", "Back (←)"),
        ("run", "▶\u{FE0E}", "Play or pause (Space)"),
        ("next", "›", "Forward (→)"),
        ("last", "»", "End (End)"),
        ("flip", "⇅", "Flip the board (F)"),
    ];
    let content = html! {
        div.viewer {
            section.table {
                p #far.nameplate {}
                div #board role="group" aria-label="The board" {}
                p #near.nameplate {}
                div #choices.controls hidden {}
                div.steps { @for (id, sign, title) in steps { button id=(id) title=(title) aria-label=(title) { (sign) } } }
            }
            section.side {
                div.card { h3 #result aria-live="polite" {} div #moves {} }
                div.card {
                    div.fields {
                        label { "Game" select #game {} }
                        label { "Time per move" select #movetime {
                            @for (time, label) in [(10, "0.01 s"), (100, "0.1 s"), (1000, "1 s"), (5000, "5 s")] {
                                option value=(time) selected[time == 100] { (label) }
                            }
                        } }
                        @for side in 0..2 { label { span id={ "side" (side) } {} select id={ "player" (side) } {} } }
                    }
                    div.controls {
                        button #new.primary { "New game" }
                        button #save { "Save" }
                        label.button { "Load games" input #load type="file"; }
                        label.button { "Add a genome" input #genome type="file"; }
                    }
                    div #picker.controls hidden {
                        label { "Game " input #number type="number" min="1"; " of " span #count {} }
                        label #following { input #follow type="checkbox"; " follow the newest" }
                    }
                }
            }
            section.card.genes {
                label { h3 { "Gene contributions" } select #evaluator aria-label="Genome to explain" {} }
                table #readings {}
                p #reading.note {}
            }
        }
    };
    layout::page(Some(Tab::Viewer), "Board", content)
}
