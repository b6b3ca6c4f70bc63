//! Bundles the files in `programs/` into the binary, as `example:NAME`.

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    // The first is a link to the second, for packaging. Not every checkout keeps links.
    let folder =
        ["programs", "../programs"].map(PathBuf::from).into_iter().find(|path| path.is_dir());
    let folder = std::path::absolute(folder.ok_or(io::ErrorKind::NotFound)?)?;
    println!("cargo::rerun-if-changed={}", folder.display());
    let mut files =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    files.retain(|path| path.extension().is_some_and(|extension| extension == "pl"));
    files.sort();
    let row = |path: &PathBuf| {
        format!("({:?}, include_str!({path:?})),", path.file_stem().unwrap_or_default())
    };
    let table = format!("&[{}]", files.iter().map(row).collect::<String>());
    fs::write(
        PathBuf::from(env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?).join("examples.rs"),
        table,
    )
}
