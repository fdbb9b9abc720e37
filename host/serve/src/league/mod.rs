//! The pages of a league, and the submission of players.

mod games;
mod tables;

use broodmate_base::{Error, single_spaced};
use broodmate_formats::genomes;
use broodmate_run::RunCatalogue;
use broodmate_tournament::ContinuousLeague;
use maud::{Markup, html};
use serde::{Deserialize, Serialize};

use crate::http::{HttpResult, Response};
use crate::layout::{self, Tab};
pub(crate) use games::games;
pub(crate) use tables::{cross_table, standings};

const MAX_NAME_CHARS: usize = 40;

/// The JSON body of a request to join the league.
#[derive(Serialize, Deserialize)]
pub struct Submission {
    /// The player's name in the league.
    pub name: String,
    /// The text of a genome file. It is never treated as a path or a command.
    pub genome: String,
}

pub(crate) fn submit(
    league: &ContinuousLeague,
    Submission { name, genome }: Submission,
    catalogue: &RunCatalogue,
) -> HttpResult {
    // Bidirectional overrides would reverse the text after a name, in a terminal or a PGN viewer.
    let is_forbidden = |letter: char| {
        letter.is_control() || matches!(letter, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
    };
    let name = single_spaced(&name);
    if !(1..=MAX_NAME_CHARS).contains(&name.chars().count()) || name.contains(is_forbidden) {
        let error = Error::new("this cannot be a player's name");
        return Err(error
            .help(format!("give 1 to {MAX_NAME_CHARS} characters that can be printed"))
            .into());
    }
    league.admit(&name, genomes::from_text("the genome", &genome, catalogue)?)?;
    Ok(Response::json(&name))
}

pub(crate) fn page(league: &ContinuousLeague) -> Response {
    let content = html! {
        div #standings { (standings(league)) }
        h2 { "Submit a player" }
        form #submission.card {
            div.fields {
                label { "Name" input name="name" required maxlength=(MAX_NAME_CHARS) autocomplete="off"; }
                label { "Genome file, like a run's champion.txt" input name="genome" type="file" required; }
            }
            button.primary { "Submit" }
        }
        p.note { "Or from a terminal: " code { "broodmate submit PLAYER --name NAME --to " span #address {} } }
    };
    league_page(league, "/league", content)
}

/// Wraps `content` in the league's heading and navigation, with `path` marked as current.
fn league_page(league: &ContinuousLeague, path: &str, content: Markup) -> Response {
    let rules = &league.rules;
    let parts = [
        ("/league", "Standings"),
        ("/league/cross-table", "Cross-table"),
        ("/league/games", "Games"),
    ];
    let content = html! {
        h1 { "League" }
        p.lead { "Players of " b { (rules.game) } " search " b { (rules.depth) " plies" } ", with " b { (rules.clock) " s" } " each for a game." }
        nav.parts { @for (href, label) in parts { a href=(href) aria-current=[(href == path).then_some("page")] { (label) } } }
        (content)
    };
    layout::page(Some(Tab::League), "League", content)
}
