//! The findings of the four published systems, each beside our own measurement. It writes
//! `docs/claims.md`.
//!
//! Every game is on the work clock or a limit of nodes, so the page comes out the same on any machine,
//! however busy. The runs are kept in `target/claims`; delete that after changing how anything plays.
//! `BROODMATE_DATA` must name the folder of reference data. Name any of `genetic-chess`, `agent`,
//! `phoenix` and `virus` to rewrite only those sections.

mod agent;
mod eigenrank;
mod finding;
mod genetic_chess;
mod lab;
mod phoenix;
mod virus;

use std::fs;
use std::process::ExitCode;

use broodmate_benches::{is_chosen, root};

const SECTIONS: [&str; 4] = ["genetic-chess", "agent", "phoenix", "virus"];

fn main() -> ExitCode {
    broodmate_benches::main(|| {
        let mut page = String::from(
            "# The papers' claims

`cargo bench --bench claims` writes this page, in about two hours on two cores. It needs `BROODMATE_DATA`. Its runs are
[experiments](experiments.md), so to decide a finding, add seeds to its file and run the benchmark again.

Each measurement is the mean over the seeds, and half its 95% interval by Student's t. A finding is *confirmed* if that
interval lies within the criterion, and *not confirmed* if it lies outside. Otherwise it is
*undecided*, and the table says how many seeds would decide it if the mean and the spread stayed as they are.
Seeds were added where a finding was undecided, so a verdict that only just holds is less sure than 95%.
Our games are thousands of times faster than the papers', so a finding that is not confirmed
here may still hold at theirs. Some rows test what a finding implies, and not its words.
"
        );
        let path = root().join("docs/claims.md");
        let old_page = fs::read_to_string(&path).unwrap();
        let mut old_sections = old_page.split("\n## ").skip(1).map(|text| format!("## {text}"));
        let retests = [genetic_chess::retest, agent::retest, phoenix::retest, virus::retest];
        for (name, retest) in SECTIONS.into_iter().zip(retests) {
            let kept = old_sections.next().filter(|_| !is_chosen(name, &SECTIONS));
            let text = kept.unwrap_or_else(retest);
            println!("{text}");
            page += &format!("\n{text}");
        }
        fs::write(path, page).unwrap();
    })
}
