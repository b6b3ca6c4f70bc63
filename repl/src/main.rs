//! The `oxylog` command. It uses only the engine's public interface.

mod batch;
mod editor;
mod highlight;
mod input;
mod json;
mod options;
mod screen;
mod toplevel;

use std::io::IsTerminal;
use std::process::ExitCode;

use clap::Parser;
use oxylog::{Engine, Error, ErrorKind};

use options::Options;

/// The name and text of each bundled program.
const EXAMPLES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/examples.rs"));

const FAILURE: u8 = 1;
const ERROR: u8 = 2;

/// The command is over, with this status unless errors that were reported make it [`ERROR`].
enum Exit {
    Status(u8),
    /// `halt(N)`, which nothing overrides.
    Exactly(u8),
}

impl Exit {
    fn from_halt(error: &Error) -> Option<Exit> {
        let ErrorKind::Halt(status) = error.kind() else { return None };
        let is_plain = error.term().is_some_and(|goal| goal.as_str().is_some());
        Some(if is_plain { Exit::Status(0) } else { Exit::Exactly(status as u8) })
    }
}

fn main() -> ExitCode {
    let options = Options::parse();
    let is_interactive = !options.is_batch() && std::io::stdin().is_terminal();
    let mut engine = engine(&options, is_interactive);
    let exit = run(&mut engine, &options, is_interactive).err().unwrap_or(Exit::Status(0));
    // This closes the files that the program left open.
    drop(engine);
    ExitCode::from(match exit {
        Exit::Status(_) if screen::has_shown_error() && !is_interactive => ERROR,
        Exit::Status(status) | Exit::Exactly(status) => status,
    })
}

fn engine(options: &Options, is_interactive: bool) -> Engine {
    let mut builder = Engine::builder()
        .iso(options.iso)
        .max_memory(options.max_memory)
        .arguments(&options.arguments)
        .input(input::Input::new(is_interactive))
        .output(if options.json { screen::Stream::Error } else { screen::Stream::Output })
        .error_output(screen::Stream::Error)
        .terminal(!options.json && std::io::stdout().is_terminal())
        .threads(std::thread::available_parallelism().map_or(1, usize::from))
        .on_diagnostic(screen::diagnostic)
        .on_progress(screen::progress);
    if let Some(count) = options.max_inferences {
        builder = builder.max_inferences(count);
    }
    if let Some(duration) = options.timeout {
        builder = builder.timeout(duration);
    }
    if !options.sandbox {
        builder = builder.allow_all_files().allow_environment();
        let chosen =
            std::env::var_os("OXYLOG_CACHE").filter(|folder| !folder.is_empty()).map(Into::into);
        if let Some(folder) = chosen.or_else(|| Some(dirs::cache_dir()?.join("oxylog"))) {
            builder = builder.cache_folder(folder);
        }
    }
    EXAMPLES
        .iter()
        .fold(builder, |builder, (name, text)| builder.bundle(format!("example:{name}"), *text))
        .build()
}

fn run(engine: &mut Engine, options: &Options, is_interactive: bool) -> Result<(), Exit> {
    if is_interactive {
        input::connect(engine);
    }
    for file in &options.files {
        // Every diagnostic has been shown as it happened.
        if let Some(exit) = engine.consult_file(file).err().as_ref().and_then(Exit::from_halt) {
            return Err(exit);
        }
    }
    for goal in &options.goals {
        batch::goal(engine, goal)?;
    }
    if options.test && !batch::succeeds(engine, "run_tests")? {
        return Err(Exit::Status(FAILURE));
    }
    match &options.query {
        Some(query) => batch::query(engine, query, options),
        None if options.is_batch() => Ok(()),
        None if is_interactive => toplevel::run(engine),
        None => batch::piped(engine),
    }
}
