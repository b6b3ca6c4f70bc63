//! The command line.

use std::path::PathBuf;
use std::time::Duration;

const STATUSES: &str = "Exit status: 0 for success; 1 if a goal or test failed, or a query had no answer; 2 for an \
                        error, a limit or bad usage; 141 if a closed pipe stopped a goal; N after halt(N).";

/// A small, very fast Prolog. Loads the files and opens the REPL; with piped input, it reads
/// queries and prints every answer.
#[derive(clap::Parser)]
#[command(name = "oxylog", version, after_help = format!("Bundled programs: {}\n\n{STATUSES}", example_names()))]
pub struct Options {
    /// Files to load, in order. `example:NAME` is a bundled program
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,

    /// Run a goal once, then exit. May be repeated
    #[arg(short = 'g', long = "goal", value_name = "GOAL", allow_hyphen_values = true)]
    pub goals: Vec<String>,

    /// Print the answers to a goal, then exit
    #[arg(long, value_name = "GOAL", allow_hyphen_values = true)]
    pub query: Option<String>,

    /// Stop after this many answers
    #[arg(long, value_name = "N", requires = "query", value_parser = clap::value_parser!(u64).range(1..))]
    pub limit: Option<u64>,

    /// Print each answer as a line of JSON
    #[arg(long, requires = "query")]
    pub json: bool,

    /// Run the plunit tests in the files, then exit
    #[arg(long, requires = "files")]
    pub test: bool,

    /// Strict ISO syntax, flags and error terms
    #[arg(long)]
    pub iso: bool,
    /// Interpret everything; compile nothing to machine code
    #[arg(long)]
    pub no_jit: bool,

    /// The memory limit, such as 512M or 4G
    #[arg(long, value_name = "SIZE", default_value = "1G", value_parser = size)]
    pub max_memory: usize,

    /// The inferences that each query or directive may make
    #[arg(long, value_name = "N")]
    pub max_inferences: Option<u64>,

    /// The time that each query or directive may take
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub timeout: Option<Duration>,

    /// Keep Prolog code from files and from the environment
    #[arg(long)]
    pub sandbox: bool,

    /// The value of the `argv` flag
    #[arg(last = true, value_name = "ARG")]
    pub arguments: Vec<String>,
}

impl Options {
    /// Whether the command has work of its own, and so reads no queries.
    pub fn is_batch(&self) -> bool {
        !self.goals.is_empty() || self.query.is_some() || self.test
    }
}

pub fn example_names() -> String {
    crate::EXAMPLES.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ")
}

fn size(text: &str) -> Result<usize, &'static str> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = unit.to_ascii_uppercase();
    let power = ["", "K", "M", "G", "T"]
        .iter()
        .position(|name| *name == unit.trim_end_matches("IB").trim_end_matches('B'));
    match (number.trim().parse::<f64>(), power) {
        (Ok(number), Some(power)) => match (number * 1024_f64.powi(power as i32)) as usize {
            bytes if bytes >= 1 << 20 => Ok(bytes),
            _ => Err("the engine needs at least 1M"),
        },
        _ => Err("expected a size such as 512M or 4G"),
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration
        .filter(|duration| !duration.is_zero())
        .ok_or("expected a number of seconds above 0, such as 2.5")
}
