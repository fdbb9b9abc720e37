//! Files that a release wrote must open, score the same and resume in every later version.
//!
//! `fixtures/RELEASE/make.sh` shows how that release wrote its folder. In `expected`, a `.txt` file
//! is a command and its output, a `.pgn` file a run's games, and a `.next` file the champion that
//! the release bred when it resumed that run.

use std::fs;
use std::path::{Path, PathBuf};

use broodmate::{Catalogue, Individual};

use crate::support::{Sandbox, single_quoted};

fn entries(folder: &Path) -> Vec<PathBuf> {
    let paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!paths.is_empty(), "{}", folder.display());
    paths
}

/// A copy of what release bf751d9 wrote.
pub fn released() -> Sandbox {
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
    copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/bf751d9"), &sandbox.path(""));
    sandbox
}

/// Runs the command of `expected/NAME.txt`. A later version may print more lines than it holds.
fn prints_what_it_did(sandbox: &Sandbox, name: &str) {
    let text = sandbox.read(&format!("expected/{name}.txt"));
    let (command, expected) = text.split_once('\n').unwrap();
    let printed = sandbox.run(command);
    let mut lines = printed.lines();
    for line in expected.lines() {
        assert!(
            lines.any(|own| single_quoted(own) == single_quoted(line)),
            "`{command}` no longer prints `{line}`"
        );
    }
}

#[test]
fn each_released_run_opens_whole_and_breeds_on() {
    let sandbox = released();
    for path in entries(&sandbox.path("runs")) {
        let name = path.file_name().unwrap().to_str().unwrap();
        for part in ["champion", "member", "steps"] {
            prints_what_it_did(&sandbox, &format!("{name}-{part}"));
        }
        // Lines may break elsewhere.
        let export = || sandbox.run(&format!("export runs/{name} --pgn")).replace('\n', " ");
        let games = sandbox.read(&format!("expected/{name}.pgn")).replace('\n', " ");
        assert!(export() == games, "{name}");

        // The first call migrates the store, and the second resumes the migrated store.
        for more in [1, 16] {
            let total = games.matches("[Result").count() + more;
            sandbox.run(&format!("evolve --out runs/{name} --games {total}"));
        }
        let champion = single_quoted(&sandbox.read(&format!("runs/{name}/champion.txt")));
        let expected = sandbox.read(&format!("expected/{name}.next"));
        // `lamarck` now trains differently, and the stone games search differently.
        let may_differ = ["network", "es", "crowding", "eigenrank"].contains(&name);
        assert!(may_differ || champion == expected, "{name}");
        let total = |text: &str| text.lines().next()?.rsplit(' ').next().map(String::from);
        assert_eq!(total(&champion), total(&expected), "{name}");
        assert!(export().starts_with(&games), "{name}");
        prints_what_it_did(&sandbox, &format!("{name}-member"));
    }
}

#[test]
fn a_released_network_is_trained_on_from_its_weights() {
    let sandbox = released();
    let weights = || {
        let path = sandbox.path("runs/network");
        let champion = Individual::load(path.to_str().unwrap(), &Catalogue::default()).unwrap();
        champion.weights().unwrap().block()[1..].as_flattened().to_vec()
    };
    let before = weights();
    sandbox.run("evolve --out runs/network --games 48");
    let changes = before.iter().zip(weights()).map(|(old, new)| (old - new).abs());
    // The weights themselves are about 12 in size.
    assert!(changes.max().is_some_and(|largest| (1..8).contains(&largest)));
}

#[test]
fn a_released_league_opens_whole_and_plays_on_as_the_release_did() {
    let sandbox = released();
    for name in ["league", "league-next"] {
        let text = sandbox.read(&format!("expected/{name}.txt"));
        let (command, expected) = text.split_once('\n').unwrap();
        let [printed, expected]: [serde_json::Value; 2] =
            [&sandbox.run(command), expected].map(|json| serde_json::from_str(json).unwrap());
        assert_eq!(printed["meetings"].as_array().unwrap().len(), 3);
        assert_eq!(printed["meetings"], expected["meetings"]);
    }
}

#[test]
fn a_released_book_has_the_same_moves() {
    prints_what_it_did(&released(), "book");
}
