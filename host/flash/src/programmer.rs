//! Programming a real board.

use std::path::{Path, PathBuf};
use std::{fs, io};

use broodmate_base::{Error, Result};
use broodmate_model::Programmer;

use crate::firmware::Firmware;
use crate::formats::Format;
use crate::tool::Tool;

/// Writes the firmware to the board that is plugged in, and starts it.
pub fn program(firmware: &Firmware) -> Result<()> {
    match firmware.tools.programmer {
        Programmer::Probe(chip) | Programmer::EspIdf(chip) => {
            let file = firmware.temporary_file()?;
            probe("download", chip, Some(&file))?;
            probe("reset", chip, None)
        }
        Programmer::Drive { id, .. } => {
            let path = find_drive(id, mount_points())?.join("broodmate.uf2");
            let bytes = firmware.encode(Format::of(&path, firmware.tools)?)?;
            // Written in place, with no rename, since the board restarts on the last block.
            fs::write(&path, bytes).map_err(|error| Error::file(&path, error))
        }
    }
}

fn probe(action: &str, chip: &str, file: Option<&Path>) -> Result<()> {
    let mut command = Tool::PROBE_RS.command();
    command.args([action, "--chip", chip]).args(file).stdout(io::stderr());
    if command.status().map_err(|error| Tool::PROBE_RS.start_error(error))?.success() {
        return Ok(());
    }
    Err(Error::new(format!("probe-rs could not {action}")).help(
        "plug the board and its probe in, and check that `probe-rs list` shows it; with no board, \
         add --emulate",
    ))
}

fn find_drive(id: &str, candidates: impl IntoIterator<Item = PathBuf>) -> Result<PathBuf> {
    let is_board = |folder: &PathBuf| {
        let info = fs::read_to_string(folder.join("INFO_UF2.TXT")).unwrap_or_default();
        info.lines()
            .any(|line| line.strip_prefix("Board-ID:").is_some_and(|found| found.trim() == id))
    };
    candidates.into_iter().find(is_board).ok_or_else(|| {
        Error::new(format!("no {id} drive is mounted")).help(format!(
            "hold BOOTSEL while you plug the board in; if Linux does not mount it, run \
             `udisksctl mount -b /dev/disk/by-label/{id}`"
        ))
    })
}

/// The folders where removable drives are usually mounted.
fn mount_points() -> Vec<PathBuf> {
    if cfg!(windows) {
        return ('D'..='Z').map(|letter| format!("{letter}:\\").into()).collect();
    }
    let user = std::env::var_os("USER").unwrap_or_default();
    let shared = ["/Volumes", "/media", "/mnt"].map(PathBuf::from);
    let per_user = ["/media", "/run/media"].map(|parent| Path::new(parent).join(&user));
    let entries = shared.iter().chain(&per_user).flat_map(fs::read_dir).flatten().flatten();
    entries.map(|entry| entry.path()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_drive_of_the_right_boot_loader_is_chosen() {
        let drives = [None, Some("RP2350"), Some("RPI-RP2")].map(|id| {
            let drive = tempfile::tempdir().unwrap();
            if let Some(id) = id {
                let info = format!("UF2 Bootloader v3.0\r\nBoard-ID: {id}\r\n");
                fs::write(drive.path().join("INFO_UF2.TXT"), info).unwrap();
            }
            drive
        });
        let paths = drives.each_ref().map(|drive| drive.path().to_owned());
        assert_eq!(find_drive("RPI-RP2", paths.clone()).unwrap(), paths[2]);
        let error = find_drive("RPI-RP2", paths[..2].to_vec()).unwrap_err();
        assert!(error.to_string().contains("hold BOOTSEL"));
    }
}
