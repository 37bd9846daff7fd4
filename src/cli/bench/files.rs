//! The folder that results are written to.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::NamedTempFile;

/// Finds out before a long run, not after it, whether its results can be saved.
pub fn prepare(folder: &Path) -> Result<()> {
    let probe = std::fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
    probe
        .map(drop)
        .with_context(|| format!("can't write to {}", folder.display()))
}

/// Replaces each file atomically, and none until all are written, so a failure leaves the earlier results intact.
pub fn save(directory: &Path, files: &[(&str, &[u8])]) -> Result<()> {
    let replace_all = || {
        let staged = files
            .iter()
            .map(|(name, contents)| stage_file(directory.join(name), contents));
        let staged: Vec<_> = staged.collect::<io::Result<_>>()?;
        staged
            .into_iter()
            .try_for_each(|(file, path)| file.persist(path).map(drop).map_err(io::Error::from))
    };
    replace_all().with_context(|| format!("can't write to {}", directory.display()))
}

/// Writes `contents` to a temporary file beside `path`. Returns that file, and `path` with its links resolved.
fn stage_file(path: PathBuf, contents: &[u8]) -> io::Result<(NamedTempFile, PathBuf)> {
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    // `create_new` gives the permissions of an ordinary file, where `NamedTempFile::new_in` gives 0600.
    let mut file = tempfile::Builder::new().make_in(path.parent().unwrap_or(&path), |path| {
        std::fs::File::create_new(path)
    })?;
    file.write_all(contents)?;
    file.as_file().sync_all()?;
    Ok((file, path))
}
