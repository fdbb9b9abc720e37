//! Finds the firmware's manifest, which describes the boards. `firmware.toml` links to it, so that a
//! package has a copy; a checkout on Windows may have no links.

use std::path::{Path, absolute};

fn main() -> std::io::Result<()> {
    let original = Path::new("../../firmware-example/Cargo.toml");
    let path = if original.exists() { original } else { Path::new("firmware.toml") };
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-env=FIRMWARE_MANIFEST={}", absolute(path)?.display());
    Ok(())
}
