//! Starting anywhere, experiments, matches with odds, tuning, data and analysis.

mod analysis;
mod data;
pub mod experiments;
mod origins;
mod seating;
mod tuning;

use crate::support::PROGRAM;

/// Our own program as an outside engine, with more `keys`, quoted for a command line.
fn outside(keys: &str) -> String {
    format!("'cmd=\"{PROGRAM}\" {keys}'")
}

/// A genome's text without its comments and its ID.
fn genes(text: &str) -> &str {
    &text[text.find("Species:").unwrap()..]
}

/// The text of one gene.
fn gene<'a>(text: &'a str, name: &str) -> &'a str {
    text.split("Name: ").find(|block| block.starts_with(name)).unwrap()
}
