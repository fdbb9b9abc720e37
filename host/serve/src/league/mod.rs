//! The pages of a league, and the way into it.

mod games;
mod tables;

use broodmate_base::{Error, single_spaced};
use broodmate_formats::genomes;
use broodmate_run::RunCatalogue;
use broodmate_tournament::ContinuousLeague;
use maud::{Markup, html};
use serde::{Deserialize, Serialize};

use crate::http::{Answer, Reply};
use crate::shell::{self, Tab};
pub use games::games;
pub use tables::cross_table;
pub use tables::standings;

const LONGEST_NAME: usize = 40;

#[derive(Serialize, Deserialize)]
pub struct Submission {
    pub name: String,
    /// The text of a genome file. Nothing in it is ever taken for a path or a command.
    pub genome: String,
}

pub fn submit(
    league: &ContinuousLeague,
    Submission { name, genome }: Submission,
    catalogue: &RunCatalogue,
) -> Answer {
    // These would turn round the text that follows a name, in a terminal or a PGN viewer.
    let is_unfit = |letter: char| {
        letter.is_control() || matches!(letter, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
    };
    let name = single_spaced(&name);
    if !(1..=LONGEST_NAME).contains(&name.chars().count()) || name.contains(is_unfit) {
        let error = Error::new("this cannot be a player's name");
        return Err(error
            .help(format!("give 1 to {LONGEST_NAME} characters that can be printed"))
            .into());
    }
    league.admit(&name, genomes::from_text("the genome", &genome, catalogue)?)?;
    Ok(Reply::json(&name))
}

pub fn page(league: &ContinuousLeague) -> Reply {
    let content = html! {
        div #standings { (standings(league)) }
        h2 { "Submit a player" }
        form #submission.card {
            div.fields {
                label { "Name" input name="name" required maxlength=(LONGEST_NAME) autocomplete="off"; }
                label { "Genome file, like a run's champion.txt" input name="genome" type="file" required; }
            }
            button.primary { "Submit" }
        }
        p.note { "Or from a terminal: " code { "broodmate submit PLAYER --name NAME --to " span #address {} } }
    };
    within(league, "/league", content)
}

/// A page of the league, which is at `path`.
fn within(league: &ContinuousLeague, path: &str, content: Markup) -> Reply {
    let terms = &league.rules;
    let parts = [
        ("/league", "Standings"),
        ("/league/cross-table", "Cross-table"),
        ("/league/games", "Games"),
    ];
    let content = html! {
        h1 { "League" }
        p.lead { "Players of " b { (terms.game) } " search " b { (terms.depth) " plies" } ", with " b { (terms.clock) " s" } " each for a game." }
        nav.parts { @for (own, label) in parts { a href=(own) aria-current=[(own == path).then_some("page")] { (label) } } }
        (content)
    };
    shell::page(Some(Tab::League), "League", content)
}
