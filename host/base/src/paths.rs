//! Paths: resolving them, and finding a file again after folders have moved.

use std::fs;
use std::path::{Path, PathBuf};

/// Where to look for a path from a run's settings: under the current folder, then under the run's
/// `folder` and each of its ancestors.
pub fn candidate_paths(named: &Path, folder: &Path) -> Vec<PathBuf> {
    let folder = resolved(folder);
    [named.into()].into_iter().chain(folder.ancestors().map(|base| base.join(named))).collect()
}

/// The absolute path, with symbolic links resolved in the part that exists.
pub fn resolved(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let from = |base: &Path| {
        let (mut canonical, rest) = (fs::canonicalize(base).ok()?, path.strip_prefix(base).ok()?);
        canonical.extend(rest);
        Some(canonical)
    };
    path.ancestors().find_map(from).unwrap_or_else(|| path.clone())
}

/// `path` with `suffix` appended to its file name.
pub fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}
