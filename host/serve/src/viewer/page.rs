//! The markup of the board page, which its scripts fill in.

use broodmate_core::search::Level;
use maud::{Markup, html};

use crate::http::Response;
use crate::layout::{self, Tab};

/// A level that a casual player can beat.
const USUAL_LEVEL: u8 = 4;

/// The seconds for a game, the increment, and the most for a machine's move.
const CLOCKS: [(&str, &str); 9] = [
    ("0 0 1", "None"),
    ("60 0 5", "1 min"),
    ("180 2 5", "3 min + 2 s"),
    ("300 3 5", "5 min + 3 s"),
    ("600 5 5", "10 min + 5 s"),
    ("900 10 5", "15 min + 10 s"),
    ("1800 20 5", "30 min + 20 s"),
    ("0 0 0.1", "None, quick replies"),
    ("0 0 5", "None, slow replies"),
];

pub(crate) fn page() -> Response {
    let content = html! {
        div.viewer {
            section.table { (table()) }
            section.side { div.card { (game()) } div.card { (setup()) } }
            section.side { div.card { (analysis()) } div.card { (files()) } }
        }
    };
    layout::page(Some(Tab::Viewer), "Board", content)
}

fn table() -> Markup {
    let steps = [
        ("first", "«", "Start (Home)"),
        ("back", "‹", "Back (←)"),
        ("run", "▶\u{FE0E}", "Play or pause (Space)"),
        ("next", "›", "Forward (→)"),
        ("last", "»", "End (End)"),
        ("flip", "⇅", "Flip the board (F)"),
    ];
    let nameplate =
        |id| html! { p.nameplate id=(id) { bdi {} small {} span.clock role="timer" hidden {} } };
    html! {
        (nameplate("far"))
        div.squares { div #bar hidden {} div #board role="group" aria-label="The board" {} }
        (nameplate("near"))
        div.steps { @for (id, sign, title) in steps { button id=(id) title=(title) aria-label=(title) { (sign) } } }
    }
}

fn game() -> Markup {
    html! {
        h3 #result aria-live="polite" {}
        div #moves {}
        div.controls {
            button #undo { "Take back" } button #hint { "Hint" } button #draw { "Offer draw" } button #resign { "Resign" }
        }
        form #typing {
            input #typed placeholder="Type a move" aria-label="Type a move" required autocomplete="off" autocapitalize="off";
        }
        div #picker.controls hidden {
            label { "Game " input #number type="number" min="1"; " of " span #count {} }
            label #following { input #follow type="checkbox"; " follow the newest" }
        }
    }
}

fn setup() -> Markup {
    html! {
        div #setup.fields {
            label { "Game" select #game {} }
            label { "You play" select #side {
                option value="0" {} option value="1" {}
                option value="random" { "Either side" } option value="both" { "Both sides" } option value="none" { "Neither: watch" }
            } }
            label { span #opponent-label {} select #opponent {} }
            label hidden { span #rival-label {} select #rival {} }
            label { "Level" select #level {
                @for level in (1..).map_while(Level::new) {
                    option value=(level) selected[level.number() == USUAL_LEVEL] {
                        (level) @if level == Level::LOWEST { ", beginner" } @else if level == Level::FULL { ", full strength" }
                    }
                }
            } }
            label { "Clock" select #clock { @for (value, label) in CLOCKS { option value=(value) { (label) } } } }
        }
        label #past hidden { small #history-label {} input #history type="range" min="0"; }
        div.controls {
            button #new.primary { "New game" }
            button #from-here { "Play from here" }
            button #own hidden { "Back to your last game" }
        }
    }
}

fn analysis() -> Markup {
    html! {
        div.switch { h3 { "Analysis" } label { input #analyse type="checkbox"; " search" } }
        select #analyst aria-label="The genome that analyses" {}
        div #findings hidden {
            p { b #score {} small #depth {} }
            div #line {}
            div #graph title="The expected score along the game" { svg viewBox="0 0 100 100" preserveAspectRatio="none" {} }
        }
        table #readings {}
        p #reading.note {}
    }
}

fn files() -> Markup {
    html! {
        form #pasting {
            textarea #pasted rows="2" placeholder="Paste a FEN or a PGN" aria-label="A FEN or a PGN" required {}
            div.controls {
                button { "Show" }
                label.button { "Load games" input #load type="file"; }
                button #save type="button" { "Save" }
                label.button { "Add a genome" input #genome type="file"; }
            }
        }
        code #fen title="The position as FEN" {}
    }
}
