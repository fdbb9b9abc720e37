//! Lists the files that firmware is built from, so that the program can carry them.
//!
//! `source` has a link to each, so that a package has copies. Cargo would leave out a folder with a
//! `Cargo.toml`, so those end in `.in`. A checkout on Windows may have no links.

use std::path::{Path, PathBuf, absolute};
use std::{env, fs, io};

const PATHS: [&str; 10] = [
    "Cargo.toml",
    "core/Cargo.toml",
    "core/build.rs",
    "core/src",
    "firmware-example/.cargo",
    "firmware-example/Cargo.lock",
    "firmware-example/Cargo.toml",
    "firmware-example/build.rs",
    "firmware-example/player.x",
    "firmware-example/src",
];

fn main() -> io::Result<()> {
    let is_checkout = Path::new("../../firmware-example/Cargo.toml").exists();
    let mut entries = Vec::new();
    for name in PATHS {
        let path = match is_checkout {
            true => format!("../../{name}"),
            false => format!("source/{name}").replace("Cargo.toml", "Cargo.toml.in"),
        };
        println!("cargo::rerun-if-changed={path}");
        list(name, &absolute(path)?, &mut entries)?;
    }
    entries.sort();
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it"));
    fs::write(out.join("files.rs"), format!("&[{}]", entries.concat()))
}

fn list(name: &str, path: &Path, entries: &mut Vec<String>) -> io::Result<()> {
    if path.is_file() {
        entries.push(format!("({name:?}, include_bytes!({path:?})),"));
        return Ok(());
    }
    fs::read_dir(path)?.try_for_each(|entry| {
        let entry = entry?;
        list(&format!("{name}/{}", entry.file_name().display()), &entry.path(), entries)
    })
}
