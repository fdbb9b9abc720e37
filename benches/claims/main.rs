//! The findings of the four published systems, each beside our own measurement. It writes
//! `docs/claims.md`.
//!
//! Every game is on the work clock or a limit of nodes, so the page comes out the same on any machine,
//! however busy. The runs are kept in `target/claims`; delete that after changing how anything plays.
//! `BROODMATE_DATA` must name the folder of reference data.

mod agent;
mod eigenrank;
mod finding;
mod genetic_chess;
mod lab;
mod phoenix;
mod virus;

use std::fs;
use std::process::ExitCode;

use broodmate_benches::root;

fn main() -> ExitCode {
    broodmate_benches::main(|| {
        let mut page = String::from(
            "# The papers' claims

`cargo bench --bench claims` writes this page, in about half an hour on two cores. It needs `BROODMATE_DATA`. Its runs are
[experiments](experiments.md), so to decide a finding, add seeds to its file and run the benchmark again.

Each measurement is the mean over the seeds, and half its 95% interval by Student's t. A finding is *confirmed* if that
interval lies within the criterion, and *not confirmed* if it lies outside. Otherwise it is
*undecided*, and the table says how many seeds would decide it if the mean and the spread stayed as they are.
Our games are thousands of times faster than the papers', so a finding that is not confirmed
here may still hold at theirs. Some rows test what a finding implies, and not its words.
"
        );
        for section in [genetic_chess::retest, agent::retest, phoenix::retest, virus::retest] {
            let text = section();
            println!("{text}");
            page += &format!("\n{text}");
        }
        fs::write(root().join("docs/claims.md"), page).unwrap();
    })
}
