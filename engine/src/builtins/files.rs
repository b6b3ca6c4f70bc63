//! Files, folders, the environment and the clock. The host's permission is asked for each use.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use super::stream_control::file_error;
use super::text::{TextArgument, any_text, system_name, unify_number, unify_text};
use crate::machine::{Builtin, Machine, State};
use crate::syntax::TextType;
use crate::term::{Cell, Fault, Map, Number, Result};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    Builtin::inline("exists_file", "+File", "The file exists, and is no folder.", |m, a| Ok(readable(m, a[0])?.is_file())),
    Builtin::inline("exists_directory", "+Folder", "The folder exists.", |m, a| Ok(readable(m, a[0])?.is_dir())),
    Builtin::inline("access_file", "+File, +Mode", "The file can be used to `read`, `write`, `append`, `execute` or `search`, or does `exist`.", access_file),
    Builtin::inline("size_file", "+File, ?Bytes", "The size of a file.",
        |m, a| { let size = metadata(m, a[0])?.len(); Ok(unify_number(m, a[1], &Number::Int(size as i64))) }),
    Builtin::inline("time_file", "+File, ?Time", "When a file last changed, in seconds since 1970.", time_file),
    Builtin::inline("delete_file", "+File", "Deletes a file.", |m, a| change(m, a[0], "delete", "file", fs::remove_file)),
    Builtin::inline("rename_file", "+Old, +New", "Renames a file.",
        |m, a| { let new = entry(m, a[1])?; change(m, a[0], "rename", "file", |old| fs::rename(old, new)) }),
    Builtin::inline("make_directory", "+Folder", "Makes a folder.", |m, a| change(m, a[0], "create", "directory", fs::create_dir)),
    Builtin::inline("delete_directory", "+Folder", "Deletes an empty folder.", |m, a| change(m, a[0], "delete", "directory", fs::remove_dir)),
    Builtin::inline("directory_files", "+Folder, ?Names", "The names in a folder, with `.` and `..`.", directory_files),
    Builtin::inline("$current_directory", "-Folder", "The folder that relative names start from.", current_directory),
    Builtin::inline("tmp_file", "+Base, -File", "A new name for a temporary file.", tmp_file),
    Builtin::inline("getenv", "+Name, ?Value", "The value of an environment variable; fails if it is not set.", getenv),
    Builtin::inline("setenv", "+Name, +Value", "Sets an environment variable, for this engine alone.", |m, a| setenv(m, a[0], Some(a[1]))),
    Builtin::inline("unsetenv", "+Name", "Removes an environment variable, for this engine alone.", |m, a| setenv(m, a[0], None)),
    Builtin::inline("get_time", "-Time", "The time, in seconds since 1970.",
        |m, a| Ok(unify_number(m, a[0], &Number::Float(crate::limits::clock::wall_time())))),
    Builtin::inline("same_file", "+File, +Other", "The two names lead to one file.", same_file),
];

fn readable(m: &Machine, name: Cell) -> Result<PathBuf> {
    m.host.access.check_read(Path::new(&*system_name(any_text(m, name)?)?))
}

fn writable(m: &Machine, name: Cell) -> Result<PathBuf> {
    m.host.access.check_write(Path::new(&*system_name(any_text(m, name)?)?))
}

fn entry(m: &Machine, name: Cell) -> Result<PathBuf> {
    m.host.access.check_entry(Path::new(&*system_name(any_text(m, name)?)?))
}

fn metadata(m: &Machine, name: Cell) -> Result<fs::Metadata> {
    fs::metadata(readable(m, name)?).map_err(|error| file_error("read", "file", name, &error))
}

fn change(
    m: &Machine,
    name: Cell,
    action: &'static str,
    kind: &'static str,
    act: impl FnOnce(PathBuf) -> std::io::Result<()>,
) -> Result<bool> {
    act(entry(m, name)?).map(|()| true).map_err(|error| file_error(action, kind, name, &error))
}

fn access_file(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    any_text(m, a[0])?;
    let is_open =
        |path: &Path| fs::metadata(path).is_ok_and(|found| !found.permissions().readonly());
    Ok(match m.atoms.text(m.atom_argument(a[1])?) {
        "none" => true,
        "exist" => readable(m, a[0]).is_ok_and(|path| path.exists()),
        "read" => readable(m, a[0])
            .is_ok_and(|path| path.is_dir() || path.is_file() && fs::File::open(path).is_ok()),
        "write" | "append" => writable(m, a[0]).is_ok_and(|path| match path.exists() {
            true => is_open(&path),
            false => Path::new(".").join(path).parent().is_some_and(is_open),
        }),
        "execute" | "search" => readable(m, a[0]).is_ok_and(|path| is_executable(&path)),
        _ => return Err(Fault::domain("io_mode", a[1])),
    })
}

fn is_executable(path: &Path) -> bool {
    #[cfg(unix)]
    return fs::metadata(path)
        .is_ok_and(|file| std::os::unix::fs::MetadataExt::mode(&file) & 0o111 != 0);
    #[cfg(not(unix))]
    path.exists()
}

fn time_file(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let changed =
        metadata(m, a[0])?.modified().map_err(|e| file_error("read", "file", a[0], &e))?;
    let seconds = changed.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs_f64();
    Ok(unify_number(m, a[1], &Number::Float(seconds)))
}

fn directory_files(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let entries = fs::read_dir(readable(m, a[0])?);
    let entries = entries.map_err(|error| file_error("read", "directory", a[0], &error))?;
    let mut names: Vec<String> =
        entries.flatten().map(|entry| entry.file_name().to_string_lossy().into()).collect();
    names.extend([".".into(), "..".into()]);
    names.sort_unstable();
    let list = m.heap.list(names.iter().map(|name| m.atoms.cell(name)));
    Ok(m.unify(a[1], list))
}

fn current_directory(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (access, here) = (&m.host.access, Path::new("."));
    let folder =
        access.check_read(here).or_else(|_| access.check_environment().map(|()| here.into()))?;
    let folder = std::path::absolute(&folder).unwrap_or(folder);
    unify_text(m, a[0], TextType::Atom, &folder.to_string_lossy())
}

fn tmp_file(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    // A name that others could guess would not be safe in a shared folder.
    let unique = crate::arithmetic::Random::from_entropy().next_u64();
    let folder = if cfg!(target_family = "wasm") { "/tmp".into() } else { std::env::temp_dir() };
    let path = folder.join(format!("oxylog_{}_{unique:x}", &*system_name(any_text(m, a[0])?)?));
    m.host.access.check_write(&path)?;
    unify_text(m, a[1], TextType::Atom, &path.to_string_lossy())
}

/// The variables that this engine has set or removed. The process's own are never changed, as
/// other threads may be reading them.
#[derive(Clone, Default)]
struct Environment(Map<String, Option<String>>);

impl State for Environment {
    fn bytes(&self) -> usize {
        self.0
            .iter()
            .map(|(name, value)| 64 + name.len() + value.as_ref().map_or(0, String::len))
            .sum()
    }
}

/// The value of an environment variable, as this engine sees it.
pub fn variable(m: &mut Machine, name: &str) -> Result<Option<String>> {
    m.host.access.check_environment()?;
    let inherited = || std::env::var_os(name).map(|value| value.to_string_lossy().into_owned());
    Ok(m.state::<Environment>().0.get(name).cloned().unwrap_or_else(inherited))
}

fn getenv(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let name = system_name(any_text(m, a[0])?)?;
    match variable(m, &name)? {
        Some(value) => unify_text(m, a[1], TextType::Atom, &value),
        None => Ok(false),
    }
}

fn setenv(m: &mut Machine, name: Cell, value: Option<Cell>) -> Result<bool> {
    let name = system_name(any_text(m, name)?)?.into_string();
    let value = value.map(|value| any_text(m, value).map(TextArgument::into_string)).transpose()?;
    m.host.access.check_environment()?;
    m.state::<Environment>().0.insert(name, value);
    Ok(true)
}

fn same_file(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let real = |name| readable(m, name).map(|path| path.canonicalize().unwrap_or(path));
    Ok(real(a[0])? == real(a[1])?)
}
