//! Configuring an engine: its limits, its sandbox, and where its text goes.

use std::io::{BufRead, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::time::Duration;

use super::Engine;
use crate::arithmetic::Arithmetic;
use crate::builtins;
use crate::diagnostic::Diagnostic;
use crate::host::streams::{Id, Streams};
use crate::host::{Host, sandbox};
use crate::limits::Limits;
use crate::machine::{Jit, Machine};
use crate::syntax::Syntax;

/// Makes an [`Engine`]. With no settings, it has 1 GiB of memory, empty input, output to stdout,
/// and no access to files or to the environment.
///
/// ```
/// use std::time::Duration;
/// use oxylog::{Engine, ErrorKind, Limit};
///
/// let mut engine = Engine::builder().timeout(Duration::from_millis(10)).build();
/// assert_eq!(engine.run("repeat, fail").unwrap_err().kind(), ErrorKind::Limit(Limit::Time));
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Builder {
    limits: Limits,
    host: Host,
    iso: bool,
    jit: Jit,
}

impl Builder {
    /// The bytes that stacks, clauses, atoms, tables and searches may use together. Passing this
    /// throws a `resource_error`, which Prolog code may catch.
    pub fn max_memory(mut self, bytes: usize) -> Builder {
        self.limits.memory = bytes;
        self
    }

    /// The calls and retries that each query or directive may make.
    pub fn max_inferences(mut self, count: u64) -> Builder {
        self.limits.inferences = Some(count);
        self
    }

    /// How long each query or directive may run. The time between answers does not count.
    pub fn timeout(mut self, duration: Duration) -> Builder {
        self.limits.time = Some(duration);
        self
    }

    /// How long one call of [`Engine::consult_str`] or [`Engine::consult_file`] may take, with all
    /// its directives. The rest of the text is then left out.
    pub fn load_timeout(mut self, duration: Duration) -> Builder {
        self.limits.load_time = Some(duration);
        self
    }

    /// Strict ISO syntax, flags and error terms.
    pub fn iso(mut self, strict: bool) -> Builder {
        self.iso = strict;
        self
    }

    /// Whether hot predicates may be compiled to machine code, as they are by default. That needs the
    /// cargo feature `jit`, and changes nothing but speed.
    pub fn jit(mut self, allowed: bool) -> Builder {
        self.jit = if allowed { Jit::Hot } else { Jit::Off };
        self
    }

    /// Lets Prolog code read the files in a folder and below it. Neither `..` nor a link leads out.
    pub fn allow_read(self, folder: impl AsRef<Path>) -> Builder {
        self.allow(folder.as_ref(), false)
    }

    /// As [`Builder::allow_read`], and to write, make and delete files there.
    pub fn allow_write(self, folder: impl AsRef<Path>) -> Builder {
        self.allow(folder.as_ref(), true)
    }

    fn allow(mut self, folder: &Path, writable: bool) -> Builder {
        self.host.access.folders.extend(sandbox::resolve(folder).map(|folder| (folder, writable)));
        self
    }

    /// Lets Prolog code read and write every file that the process may.
    pub fn allow_all_files(mut self) -> Builder {
        self.host.access.all_files = true;
        self
    }

    /// Lets Prolog code read environment variables and the working folder.
    pub fn allow_environment(mut self) -> Builder {
        self.host.access.environment = true;
        self
    }

    /// What `user_input` reads.
    pub fn input(mut self, source: impl BufRead + Send + 'static) -> Builder {
        self.host.input = Arc::new(Mutex::new(source));
        self
    }

    /// Where `user_output` goes. It is flushed whenever the host gets control back.
    pub fn output(mut self, sink: impl Write + Send + 'static) -> Builder {
        self.host.output = Arc::new(Mutex::new(sink));
        self
    }

    /// Where `user_error` goes, in place of stderr.
    pub fn error_output(mut self, sink: impl Write + Send + 'static) -> Builder {
        self.host.errors = Arc::new(Mutex::new(sink));
        self
    }

    /// Receives every warning, and every error that loading skips, as it happens. Without this,
    /// those that no method returns are written to the error output.
    pub fn on_diagnostic(
        mut self,
        handler: impl Fn(&Diagnostic) + Send + Sync + 'static,
    ) -> Builder {
        self.host.reporter = Some(Arc::new(handler));
        self
    }

    /// Receives a line of progress from long searches now and then, and `None` when one ends.
    pub fn on_progress(
        mut self,
        handler: impl Fn(Option<&str>) + Send + Sync + 'static,
    ) -> Builder {
        self.host.progress = Some(Arc::new(handler));
        self
    }

    /// Says that a person watches the output: it is then flushed at each line, and puzzles animate.
    pub fn terminal(mut self, watched: bool) -> Builder {
        self.host.terminal = watched;
        self
    }

    /// How many threads a native search uses unless it is told otherwise. The default is one.
    pub fn threads(mut self, count: usize) -> Builder {
        self.host.threads = count.max(1);
        self
    }

    /// Where to keep large pattern tables between runs. By default they stay in memory.
    pub fn cache_folder(mut self, folder: impl Into<PathBuf>) -> Builder {
        self.host.cache = Some(folder.into());
        self
    }

    /// The value of the `argv` flag.
    pub fn arguments(mut self, arguments: impl IntoIterator<Item: Into<String>>) -> Builder {
        self.host.arguments = arguments.into_iter().map(Into::into).collect();
        self
    }

    /// Offers a program under a name of the form `group:name`, which `consult(group:name)` and
    /// [`Engine::consult_file`] load without touching a file. It replaces any of that name.
    pub fn bundle(mut self, name: impl Into<String>, text: impl Into<Arc<str>>) -> Builder {
        let name = name.into();
        self.host.bundled.retain(|(other, _)| *other != name);
        self.host.bundled.push((name, text.into()));
        self
    }

    /// Makes the engine.
    pub fn build(self) -> Engine {
        // Engines start as copies of one machine, and share its atoms and clauses.
        static FIRST: LazyLock<Mutex<Box<Machine>>> =
            LazyLock::new(|| Mutex::new(builtins::machine()));
        let mut machine = FIRST.lock().unwrap_or_else(PoisonError::into_inner).fork();
        self.apply(&mut machine);
        Engine { machine }
    }

    fn apply(self, machine: &mut Machine) {
        machine.limits = self.limits;
        machine.host = self.host;
        machine.flags.jit = self.jit;
        if self.iso != machine.syntax.iso {
            machine.arithmetic = Arithmetic::new(self.iso);
            machine.syntax = Syntax::new(&mut machine.atoms, self.iso);
        }
    }
}

impl Engine {
    /// Changes the settings and keeps the program, as when a clone needs limits or an output of its
    /// own. The closure is given the present settings. A change of [`Builder::iso`] also resets the
    /// operators and the flags of syntax and arithmetic. With a memory limit below
    /// [`Engine::memory_used`], queries run out of memory.
    ///
    /// ```
    /// let mut rules = oxylog::Engine::new();
    /// rules.consult_str("spin :- spin.")?;
    /// let mut request = rules.clone();
    /// request.configure(|settings| settings.max_inferences(1000).output(std::io::sink()));
    /// assert!(request.run("spin").is_err());
    /// # Ok::<(), oxylog::Error>(())
    /// ```
    pub fn configure(&mut self, change: impl FnOnce(Builder) -> Builder) {
        let m = &mut *self.machine;
        let (limits, host) = (m.limits.clone(), m.host.clone());
        let new = change(Builder { limits, host, iso: m.syntax.iso, jit: m.flags.jit });
        let kept = [
            (Id::INPUT, Arc::ptr_eq(&new.host.input, &m.host.input)),
            (Id::OUTPUT, Arc::ptr_eq(&new.host.output, &m.host.output)),
            (Id::ERROR, Arc::ptr_eq(&new.host.errors, &m.host.errors)),
        ];
        for (id, _) in kept.into_iter().filter(|(_, is_kept)| !is_kept) {
            m.state::<Streams>().renew(id);
        }
        new.apply(m);
    }
}
