//! Finding the file that a name means.

use std::path::{Path, PathBuf};

use crate::term::{Fault, Result};

const EXTENSIONS: [&str; 2] = [".pl", ".prolog"];

/// The file that `name` means, with or without its extension, in `folder` or else the working one.
/// `check` is the sandbox, which is asked before anything shows whether a file exists.
pub fn locate(
    name: &Path,
    folder: Option<&Path>,
    check: impl Fn(&Path) -> Result<PathBuf>,
) -> Result<PathBuf> {
    let mut is_permitted = false;
    for base in folder.map(|folder| folder.join(name)).into_iter().chain([name.to_owned()]) {
        is_permitted |= check(&base).is_ok();
        let mut endings = Vec::from(EXTENSIONS);
        endings.insert(usize::from(base.extension().is_none()), "");
        for ending in endings {
            let mut candidate = base.clone();
            candidate.as_mut_os_string().push(ending);
            if check(&candidate).is_ok_and(|path| path.exists() && !path.is_dir()) {
                return Ok(candidate);
            }
        }
    }
    let missing = Fault::existence("source_sink", name.display().to_string());
    match check(name) {
        Err(refusal) if !is_permitted => Err(refusal),
        Ok(_) if name.is_dir() => Err(missing.because("it is a folder")),
        _ => Err(missing),
    }
}
