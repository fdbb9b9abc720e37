//! Hands the linker the memory map of the chosen board.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let features = env::var("CARGO_CFG_FEATURE").unwrap_or_default();
    let maps = features.split(',').map(|feature| Path::new("memory").join(format!("{feature}.x")));
    let maps: Vec<_> = maps.filter(|map| map.exists()).collect();
    let [map] = &maps[..] else {
        println!("cargo::error=choose exactly one board, as in `--features microbit`");
        return Ok(());
    };

    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it"));
    fs::copy(map, out.join("memory.x"))?;
    fs::copy("memory/player.x", out.join("player.x"))?;
    println!("cargo::rerun-if-changed=memory");
    println!("cargo::rustc-link-search={}", out.display());
    for argument in ["--nmagic", "-Tlink.x", "-Tplayer.x", "-Tdefmt.x"] {
        println!("cargo::rustc-link-arg-bins={argument}");
    }
    Ok(())
}
