//! The sandbox: which files and which parts of the process Prolog code may reach.
//!
//! A path is judged after every link and `..` in it is resolved, and the caller must then use the
//! resolved path.

use std::path::{Component, Path, PathBuf};

use crate::term::{Fault, Result};

#[derive(Clone, Default)]
pub struct Sandbox {
    pub all_files: bool,
    /// Each resolved folder, and whether it may be written.
    pub folders: Vec<(PathBuf, bool)>,
    pub environment: bool,
}

impl Sandbox {
    pub fn check_read(&self, path: &Path) -> Result<PathBuf> {
        self.check(path, false)
    }

    pub fn check_write(&self, path: &Path) -> Result<PathBuf> {
        self.check(path, true)
    }

    /// For deleting or renaming a name, which may be a link: it is the link that changes.
    pub fn check_entry(&self, path: &Path) -> Result<PathBuf> {
        let target = self.check_write(path)?;
        let place = path.parent().zip(path.file_name()).filter(|_| !self.all_files);
        let Some((folder, name)) = place else { return Ok(target) };
        let entry = resolve(&Path::new(".").join(folder)).map(|folder| folder.join(name));
        self.granted(path, entry, true)
    }

    /// The environment variables and the working folder.
    pub fn check_environment(&self) -> Result<()> {
        if self.environment {
            return Ok(());
        }
        Err(Fault::permission("access", "environment", "process".to_owned())
            .because("the sandbox does not allow it"))
    }

    fn check(&self, path: &Path, write: bool) -> Result<PathBuf> {
        if self.all_files {
            return Ok(path.to_owned());
        }
        let resolved = if self.folders.is_empty() { None } else { resolve(path) };
        self.granted(path, resolved, write)
    }

    fn granted(&self, path: &Path, resolved: Option<PathBuf>, write: bool) -> Result<PathBuf> {
        let is_granted = |path: &PathBuf| {
            self.folders
                .iter()
                .any(|(folder, writable)| path.starts_with(folder) && (*writable || !write))
        };
        resolved.filter(is_granted).ok_or_else(|| {
            Fault::permission("open", "source_sink", path.display().to_string())
                .because("the sandbox does not allow it")
        })
    }
}

/// The real path of a file that need not exist. `None` where that depends on what is made later:
/// for a dangling link, or `..` after a missing folder.
pub fn resolve(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    let existing = path.ancestors().find(|ancestor| ancestor.symlink_metadata().is_ok())?;
    let missing = path.strip_prefix(existing).ok()?;
    let mut resolved = existing.canonicalize().ok()?;
    resolved.extend(missing);
    missing.components().all(|part| matches!(part, Component::Normal(_))).then_some(resolved)
}
