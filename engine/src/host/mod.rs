//! What the host lends the machine: the three standard streams, a place for messages, and a few
//! settings. Clones of an engine share the streams, and each has its own buffer.

pub mod sandbox;
pub mod streams;

use std::io::{self, BufRead, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard};

use self::sandbox::Sandbox;
use crate::diagnostic::Diagnostic;

pub type SharedWriter = Arc<Mutex<dyn Write + Send>>;
pub type SharedReader = Arc<Mutex<dyn BufRead + Send>>;
pub type Reporter = Arc<dyn Fn(&Diagnostic) + Send + Sync>;
/// Shows a line of progress, or with `None` removes it.
pub type Progress = Arc<dyn Fn(Option<&str>) + Send + Sync>;

const BUFFER: usize = 8192;

/// A failure of the host's code that no goal could be given at once.
#[derive(Clone)]
pub enum HostFailure {
    Panic(String),
    LostOutput(String),
}

/// Runs the host's code, and turns a panic into the text `panicked: Message`.
pub fn guarded<T>(code: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(code)).map_err(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied());
        format!("panicked: {}", text.unwrap_or("no message"))
    })
}

/// Runs the host's code, and notes a panic of it.
fn call_host<T>(
    failure: &mut Option<HostFailure>,
    name: &str,
    code: impl FnOnce() -> T,
) -> io::Result<T> {
    guarded(code).map_err(|panic| {
        let message = format!("the host's {name} {panic}");
        *failure = Some(HostFailure::Panic(message.clone()));
        io::Error::other(message)
    })
}

#[derive(Clone)]
pub struct Host {
    pub access: Sandbox,
    pub output: SharedWriter,
    pub errors: SharedWriter,
    pub input: SharedReader,
    pub reporter: Option<Reporter>,
    pub progress: Option<Progress>,
    /// Whether a person watches the output.
    pub terminal: bool,
    pub threads: usize,
    pub cache: Option<PathBuf>,
    pub arguments: Vec<String>,
    /// Programs that load by name, with no file access.
    pub bundled: Vec<(String, Arc<str>)>,
    /// While the host loads a program, the messages to give it afterwards.
    pub collected: Option<Vec<Diagnostic>>,
    pub failure: Option<HostFailure>,
    buffer: Vec<u8>,
    checks_since_flush: u32,
}

impl Default for Host {
    fn default() -> Host {
        Host {
            access: Sandbox::default(),
            output: Arc::new(Mutex::new(io::stdout())),
            errors: Arc::new(Mutex::new(io::stderr())),
            input: Arc::new(Mutex::new(io::empty())),
            reporter: None,
            progress: None,
            terminal: false,
            threads: 1,
            cache: None,
            arguments: Vec::new(),
            bundled: Vec::new(),
            collected: None,
            failure: None,
            buffer: Vec::new(),
            checks_since_flush: 0,
        }
    }
}

/// A panic in another engine's use of a stream is no reason to stop using it.
fn lock<T: ?Sized>(stream: &Mutex<T>) -> MutexGuard<'_, T> {
    stream.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

impl Host {
    pub fn bundled(&self, name: &str) -> Option<String> {
        self.bundled.iter().find(|(bundled, _)| bundled == name).map(|(_, text)| text.to_string())
    }

    pub fn write_output(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.buffer.extend_from_slice(bytes);
        if self.buffer.len() >= BUFFER || self.terminal && bytes.contains(&b'\n') {
            self.flush()
        } else {
            Ok(())
        }
    }

    pub fn write_error(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.flush()?;
        let mut errors = lock(&self.errors);
        call_host(&mut self.failure, "error output", || {
            errors.write_all(bytes).and_then(|()| errors.flush())
        })?
    }

    pub fn flush(&mut self) -> io::Result<()> {
        if self.buffer.is_empty() {
            return Ok(());
        }
        self.checks_since_flush = 0;
        let mut output = lock(&self.output);
        let result = call_host(&mut self.failure, "output", || {
            output.write_all(&self.buffer).and_then(|()| output.flush())
        });
        self.buffer.clear();
        self.buffer.shrink_to(2 * BUFFER);
        result?
    }

    /// For a flush that no goal asked for. A failure ends the query a little later.
    pub fn flush_aside(&mut self) {
        if let Err(error) = self.flush() {
            self.failure.get_or_insert(HostFailure::LostOutput(error.to_string()));
        }
    }

    pub fn show_progress(&mut self, line: Option<&str>) {
        self.flush_aside();
        let show = || self.progress.iter().for_each(|show| show(line));
        call_host(&mut self.failure, "handler of progress", show).ok();
    }

    /// Keeps output from waiting long in the buffer while a program computes.
    pub(super) fn flush_if_stale(&mut self) {
        self.checks_since_flush += u32::from(!self.buffer.is_empty());
        if self.checks_since_flush > 256 {
            self.flush_aside();
        }
    }

    /// Appends a line of input, with its newline. Gives 0 at the end of the input.
    pub fn read_line(&mut self, line: &mut Vec<u8>) -> io::Result<usize> {
        self.flush()?;
        call_host(&mut self.failure, "input", || lock(&self.input).read_until(b'\n', line))?
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.flush_aside();
        match (&self.reporter, &self.collected) {
            (Some(reporter), _) => {
                _ = call_host(&mut self.failure, "handler of diagnostics", || reporter(&diagnostic))
            }
            (None, None) => _ = self.write_error(format!("{diagnostic}\n").as_bytes()),
            (None, Some(_)) => {}
        }
        // A program that reports without end must not fill the host's memory.
        if let Some(collected) =
            self.collected.as_mut().filter(|collected| collected.len() < 10_000)
        {
            collected.push(diagnostic);
        }
    }
}
