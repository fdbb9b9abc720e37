//! What users stored with each format must open whole, and score alike, in every later version.
//!
//! Each file of `fixtures/format-N/expected` holds a command on its first line, and below that what
//! it printed when the format was new. Add to them; never write them again.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::Sandbox;

fn entries(folder: &Path) -> Vec<PathBuf> {
    let paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!paths.is_empty(), "{}", folder.display());
    paths
}

/// A copy, since opening a store may change it.
fn copy_of(format: &str) -> Sandbox {
    fn copy(from: &Path, to: &Path) {
        fs::create_dir_all(to).unwrap();
        for path in entries(from) {
            let copied = to.join(path.file_name().unwrap());
            if path.is_dir() {
                copy(&path, &copied)
            } else {
                fs::copy(&path, copied).map(drop).unwrap()
            }
        }
    }
    let sandbox = Sandbox::new();
    copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(format), &sandbox.path(""));
    sandbox
}

const FORMATS: [&str; 2] = ["format-1", "format-2"];

/// Runs the commands whose file's name ends in `ending`.
fn says_what_it_always_has(sandbox: &Sandbox, ending: &str) {
    for path in entries(&sandbox.path("expected"))
        .iter()
        .filter(|path| path.to_string_lossy().ends_with(ending))
    {
        let text = fs::read_to_string(path).unwrap();
        let (command, expected) = text.split_once('\n').unwrap();
        // A later version may say more, such as the score of a new gene.
        let printed = sandbox.run(command);
        let mut lines = printed.lines();
        for line in expected.lines() {
            assert!(lines.any(|own| own == line), "`{command}` no longer prints `{line}`");
        }
    }
}

#[test]
fn stored_genomes_runs_books_and_leagues_say_what_they_always_have() {
    FORMATS.into_iter().for_each(|format| says_what_it_always_has(&copy_of(format), ".txt"));
}

#[test]
fn a_stored_run_of_each_scheme_breeds_on_and_keeps_its_members() {
    for sandbox in FORMATS.map(copy_of) {
        for path in entries(&sandbox.path("runs")) {
            let run = format!("runs/{}", path.file_name().unwrap().display());
            // The first call migrates the store, and the second resumes what that made.
            for _ in 0..2 {
                let before = sandbox.run(&format!("export {run} --pgn"));
                sandbox.run(&format!(
                    "evolve --out {run} --games {}",
                    before.matches("[Result").count() + 1
                ));
                let after = sandbox.run(&format!("export {run} --pgn"));
                assert!(after.len() > before.len() && after.starts_with(&before), "{run}");
            }
        }
        says_what_it_always_has(&sandbox, "-member.txt");
    }
}
