//! Runs the user's editor, for `edit/1`.

use std::process::Command;

use oxylog::Engine;

use crate::screen::Stream;

pub fn register(engine: &mut Engine) {
    engine.register("$edit", |file: String, line: i64| run(&file, line)).ok();
}

/// The editor's name may be followed by arguments, as in `code --wait`.
fn run(file: &str, line: i64) -> Result<bool, String> {
    let chosen = ["VISUAL", "EDITOR"].into_iter().filter_map(|name| std::env::var(name).ok());
    let editor = chosen.into_iter().find(|editor| !editor.trim().is_empty());
    let editor = editor.ok_or("set VISUAL or EDITOR to the name of your editor")?;
    let mut words = editor.split_whitespace();
    let mut command = Command::new(words.next().unwrap_or_default());
    // An absolute path cannot be taken for an option.
    let file = std::path::absolute(file).map_err(|error| error.to_string())?;
    command.args(words).args((line > 1).then(|| format!("+{line}"))).arg(file);
    Stream::Output.end_line();
    match command.status() {
        Ok(status) if status.success() => Ok(true),
        Ok(status) => Err(format!("{editor} ended with {status}")),
        Err(error) => Err(format!("cannot run {editor}: {error}")),
    }
}
