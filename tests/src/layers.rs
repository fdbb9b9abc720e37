//! The layers of docs/architecture.md: each imports only from the rows before its own.

use std::fs;
use std::path::{Path, PathBuf};

const CORE: [&[&str]; 7] = [
    &["primitives"],
    &["game"],
    &["genome", "nnue"],
    &["search"],
    &["species"],
    &["embed", "uci"],
    &["terminal"],
];

const HOST: [&[&str]; 10] = [
    &["base", "champions"],
    &["model"],
    &["formats", "rating", "trainer"],
    &["play"],
    &["protocol", "store"],
    &["scheme", "cluster"],
    &["run", "tournament"],
    &["report", "flash"],
    &["serve", "experiment"],
    &["cli"],
];

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

fn row(rows: &[&[&str]], layer: &str) -> usize {
    rows.iter()
        .position(|row| row.contains(&layer))
        .unwrap_or_else(|| panic!("{layer} is in no row"))
}

fn subfolders(folder: &Path) -> impl Iterator<Item = (String, PathBuf)> + use<> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths
        .filter(|path| path.is_dir())
        .map(|path| (path.file_name().unwrap().display().to_string(), path))
}

/// The Rust source under `path`, without tests or comments.
fn code(path: &Path) -> String {
    if path.is_dir() {
        return fs::read_dir(path).unwrap().map(|entry| code(&entry.unwrap().path())).collect();
    } else if path.extension() != Some("rs".as_ref()) || path.ends_with("tests.rs") {
        return String::new();
    }
    let text = fs::read_to_string(path).unwrap();
    let lines = text.lines().take_while(|&line| line != "mod tests {");
    lines
        .filter(|line| !line.trim_start().starts_with("//"))
        .flat_map(|line| [line, "\n"])
        .collect()
}

/// The identifier that follows each `prefix` in `text`.
fn after<'a>(text: &'a str, prefix: &'a str) -> impl Iterator<Item = &'a str> {
    text.split(prefix).skip(1).filter_map(|rest| rest.split(|c: char| !c.is_alphanumeric()).next())
}

#[test]
fn the_modules_of_the_core_import_only_downwards() {
    for (layer, folder) in subfolders(&root().join("core/src")) {
        // A macro's `$crate` paths are for its users.
        let code = code(&folder).replace("$crate", "");
        for import in after(&code, "crate::").filter(|&import| import != layer) {
            assert!(row(&CORE, import) < row(&CORE, &layer), "{layer} imports {import}");
        }
    }
}

#[test]
fn the_crates_of_the_host_depend_only_downwards() {
    let mut checked = 0;
    for (layer, folder) in subfolders(&root().join("host")) {
        let Ok(manifest) = fs::read_to_string(folder.join("Cargo.toml")) else { continue };
        for import in after(&manifest, "\nbroodmate-").filter(|&import| import != "core") {
            assert!(row(&HOST, import) < row(&HOST, &layer), "{layer} depends on {import}");
        }
        checked += 1;
    }
    assert_eq!(checked, HOST.concat().len());
}

/// Outside `host/model`, these calls would compile the search again, perhaps without optimisation.
#[test]
fn only_the_model_instantiates_games_and_species() {
    for layer in HOST.concat().into_iter().filter(|&layer| layer != "model") {
        let code = code(&root().join("host").join(layer));
        for call in ["AnyGame::of", "AnySpecies::of", "Position::from("] {
            assert!(!code.contains(call), "{layer} calls {call}");
        }
    }
}
