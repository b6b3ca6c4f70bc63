//! The `oxylog` binary, driven as a user drives it.

mod batch;
mod files;
mod inspecting;
#[cfg(unix)]
mod jobs;
mod json;
mod loading;
#[cfg(unix)]
mod lost_output;
mod manual;
mod messages;
#[cfg(unix)]
mod terminal;

use std::io::Write;
use std::process::{Command, Stdio};

use tempfile::TempDir;

/// A scratch folder to run the command in.
struct Folder(TempDir);

#[derive(Debug, PartialEq)]
struct Run {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Folder {
    fn new() -> Folder {
        Folder(tempfile::tempdir().unwrap())
    }

    fn with(self, name: &str, content: impl AsRef<[u8]>) -> Folder {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
        self
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_oxylog"));
        command.args(arguments).current_dir(self.0.path());
        command
            .env("OXYLOG_CACHE", self.0.path().join("cache"))
            .env("OXYLOG_HISTORY", self.0.path().join("history"));
        command
    }

    fn pipe(&self, arguments: &[&str], input: &str) -> Run {
        let mut child = self
            .command(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        // The command may end without reading its input.
        child.stdin.take().unwrap().write_all(input.as_bytes()).ok();
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run {
            status: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    fn run(&self, arguments: &[&str]) -> Run {
        self.pipe(arguments, "")
    }
}

fn oxylog(arguments: &[&str]) -> Run {
    Folder::new().run(arguments)
}

/// A run that succeeds, prints this, and has no message.
fn prints(stdout: &str) -> Run {
    Run { status: 0, stdout: stdout.to_owned(), stderr: String::new() }
}
