//! The `oxylog` command. It uses only the engine's public interface.

mod batch;
mod edit;
mod editor;
mod highlight;
mod history;
mod input;
mod interrupt;
mod json;
mod messages;
mod options;
mod screen;
mod toplevel;
mod wording;

use std::io::IsTerminal;
use std::process::ExitCode;

use clap::Parser;
use oxylog::{Engine, Error, ErrorKind, Severity};

use options::Options;

/// The name and text of each bundled program.
const EXAMPLES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/examples.rs"));

const FAILURE: u8 = 1;
const ERROR: u8 = 2;
/// What a shell reports for a program that SIGPIPE ended.
const CUT_OFF: u8 = 141;

/// The command is over, with this status unless errors that were reported make it [`ERROR`].
enum Exit {
    Status(u8),
    /// `halt(N)`, which only lost output overrides.
    Exactly(u8),
}

impl Exit {
    /// The exit for an error that ends the whole command, and not only its query.
    fn from_error(error: &Error) -> Option<Exit> {
        if error.kind() == ErrorKind::Cancelled && screen::is_cut_off() {
            return Some(Exit::Status(CUT_OFF));
        }
        let ErrorKind::Halt(status) = error.kind() else { return None };
        let is_plain = error.term().is_some_and(|goal| goal.as_str().is_some());
        Some(if is_plain { Exit::Status(0) } else { Exit::Exactly(status as u8) })
    }
}

fn main() -> ExitCode {
    // With this signal blocked, a write beyond the limit on a file's size fails like any other.
    #[cfg(unix)]
    nix::sys::signal::SigSet::from(nix::sys::signal::SIGXFSZ).thread_block().ok();
    let options = Options::parse();
    let is_interactive = !options.is_batch() && std::io::stdin().is_terminal();
    let mut engine = engine(&options);
    let exit = run(&mut engine, &options, is_interactive).err().unwrap_or(Exit::Status(0));
    let is_written = finish_writing(engine);
    ExitCode::from(match exit {
        _ if !is_written => ERROR,
        Exit::Status(_) if messages::has_shown_error() && !is_interactive => ERROR,
        Exit::Status(status) | Exit::Exactly(status) => status,
    })
}

/// Closes the files that the program left open. Reports lost output, and is then false.
fn finish_writing(mut engine: Engine) -> bool {
    let flushed = engine.flush().inspect_err(|error| messages::error(error, None));
    if let Some(cause) = screen::output_failure() {
        messages::say(Severity::Error, format!("cannot write the output: {cause}"));
        return false;
    }
    flushed.is_ok()
}

fn engine(options: &Options) -> Engine {
    let mut builder = Engine::builder()
        .iso(options.iso)
        .jit(!options.no_jit)
        .max_memory(options.max_memory)
        .arguments(&options.arguments)
        .input(input::GoalInput::default())
        .output(if options.json { screen::Stream::Error } else { screen::Stream::Output })
        .error_output(screen::Stream::Error)
        .terminal(!options.json && std::io::stdout().is_terminal())
        .threads(std::thread::available_parallelism().map_or(1, usize::from))
        .on_diagnostic(messages::diagnostic)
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
    interrupt::connect(engine, is_interactive);
    if is_interactive {
        input::use_terminal(engine).map_err(|error| {
            messages::say(Severity::Error, format!("cannot use the terminal: {error}"));
            Exit::Status(ERROR)
        })?;
    }
    if !options.sandbox {
        edit::register(engine);
    }
    if options.query.is_some() || !options.is_batch() {
        engine.run("set_prolog_flag(toplevel_residue_vars, true)").ok();
    }
    // The status must give the verdict of all the tests, even if nobody reads their report.
    screen::stop_when_closed(!options.test);
    for file in &options.files {
        // Every diagnostic has been shown as it happened.
        if let Some(exit) = engine.consult_file(file).err().as_ref().and_then(Exit::from_error) {
            return Err(exit);
        }
    }
    for goal in &options.goals {
        batch::goal(engine, goal)?;
    }
    if options.test && !batch::succeeds(engine, "run_tests")? {
        return Err(Exit::Status(FAILURE));
    }
    screen::stop_when_closed(true);
    match &options.query {
        Some(query) => batch::query(engine, query, options),
        None if options.is_batch() => Ok(()),
        None if is_interactive => toplevel::run(engine),
        None => batch::piped(engine),
    }
}
