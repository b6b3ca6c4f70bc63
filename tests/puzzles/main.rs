//! The puzzle libraries and the bundled programs, through the real binary, or through the one that
//! `OXYLOG_COMMAND` names.

mod clauses;
mod gallery;
mod tiles;
mod unfolding;
mod workbench;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};

/// A folder of one test's own, for its files and its cache, with the arguments of each run.
struct Session {
    folder: PathBuf,
    arguments: Vec<String>,
}

struct Run {
    status: Option<i32>,
    output: String,
    messages: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Run {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run {
            status: output.status.code(),
            output: text(output.stdout),
            messages: text(output.stderr),
        }
    }
}

impl Session {
    fn new() -> Session {
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        let name =
            format!("puzzles-{}-{}", std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        fs::create_dir_all(&folder).unwrap();
        Session { folder, arguments: Vec::new() }
    }

    /// Loads a file of the project.
    fn loading(mut self, path: &str) -> Session {
        self.arguments.push(format!("{}/../{path}", env!("CARGO_MANIFEST_DIR")));
        self
    }

    /// Loads a new file.
    fn with(mut self, name: &str, text: &str) -> Session {
        fs::write(self.folder.join(name), text).unwrap();
        self.arguments.push(name.to_owned());
        self
    }

    fn with_memory(mut self, limit: &str) -> Session {
        self.arguments.extend(["--max-memory".to_owned(), limit.to_owned()]);
        self
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let other = std::env::var_os("OXYLOG_COMMAND");
        let mut command = Command::new(other.unwrap_or(env!("CARGO_BIN_EXE_oxylog").into()));
        command.args(&self.arguments).args(arguments).stdin(Stdio::null());
        command.current_dir(&self.folder).env("OXYLOG_CACHE", self.folder.join("cache"));
        command
    }

    fn run(&self, goal: &str) -> Run {
        self.command(&["-g", goal]).output().unwrap().into()
    }

    #[track_caller]
    fn proves(&self, goal: &str) -> Run {
        let run = self.run(goal);
        assert_eq!(run.status, Some(0), "{goal}\n{}{}", run.output, run.messages);
        run
    }

    /// The goal must raise `error(Formal, _)`, and left uncaught must mention `words`.
    #[track_caller]
    fn raises(&self, goal: &str, formal: &str, words: &str) {
        self.proves(&format!(
            "catch((({goal}), fail), error(Caught, _), (print(Caught), subsumes_term({formal}, Caught)))"
        ));
        let run = self.run(goal);
        assert!(run.status == Some(2) && run.messages.contains(words), "{goal}\n{}", run.messages);
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.folder);
    }
}
