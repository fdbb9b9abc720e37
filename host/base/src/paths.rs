//! Paths: resolving them, and finding a file again after folders have moved.

use std::fs;
use std::path::{Path, PathBuf};

/// Where a path in a run's settings may lead: from the current folder, or from one above the run's.
pub fn candidate_paths(named: &Path, folder: &Path) -> Vec<PathBuf> {
    let folder = resolved(folder);
    [named.into()].into_iter().chain(folder.ancestors().map(|base| base.join(named))).collect()
}

/// The absolute path with no links, as far as its folders exist.
pub fn resolved(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let from = |base: &Path| {
        let (mut whole, rest) = (fs::canonicalize(base).ok()?, path.strip_prefix(base).ok()?);
        whole.extend(rest);
        Some(whole)
    };
    path.ancestors().find_map(from).unwrap_or_else(|| path.clone())
}

/// `path` with `suffix` added to its last part.
pub fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}
