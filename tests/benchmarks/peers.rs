//! Times the programs in `programs/` on oxylog and on whichever peers are installed, and then
//! start-up, loading, and how costs grow with size. It prints the tables of `docs/performance.md`.
//!
//!     cargo bench -p oxylog-cli --bench peers
//!
//! The engines take turns, and a time is the best of three, less the time to start and load.

use std::fmt::Write as _;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

const OXYLOG: &str = env!("CARGO_BIN_EXE_oxylog");
const ENGINES: [&str; 4] = ["oxylog", "swipl", "gplc", "interpreter"];
const DRIVER: &str = "
bench_times(0) :- !.
bench_times(N) :- \\+ \\+ top, M is N - 1, bench_times(M).
bench_main :- read(N), bench_times(N), write(finished), nl.
";

/// The command that runs `bench_main/0`, if the engine is installed and takes the program.
fn command(engine: &str, program: &str, folder: &Path) -> Option<Vec<String>> {
    let file = folder.join(format!("{engine}.pl")).display().to_string();
    let start = if engine == "gplc" { ":- initialization((bench_main, halt)).\n" } else { "" };
    fs::write(&file, format!("{program}{DRIVER}{start}")).ok()?;
    let words = match engine {
        "oxylog" => vec![OXYLOG, &file, "-g", "bench_main"],
        "interpreter" => vec![OXYLOG, "--no-jit", &file, "-g", "bench_main"],
        "swipl" => vec!["swipl", "-O", "-g", "bench_main", "-t", "halt", &file],
        _ => {
            let binary = file.trim_end_matches(".pl");
            let compiled =
                Command::new("gplc").args(["--no-top-level", "-o", binary, &file]).output().ok()?;
            compiled.status.success().then(|| vec![binary])?
        }
    };
    Some(words.into_iter().map(str::to_owned).collect())
}

fn seconds(command: &[String], count: u64, folder: &Path) -> Option<f64> {
    let input = folder.join("count");
    fs::write(&input, format!("{count}.\n")).ok()?;
    let mut process = Command::new(&command[0]);
    process
        .args(&command[1..])
        .env("GLOBALSZ", "600000")
        .stdin(fs::File::open(input).ok()?)
        .stderr(Stdio::null());
    let start = Instant::now();
    let output = process.output().ok()?;
    output.stdout.ends_with(b"finished\n").then(|| start.elapsed().as_secs_f64())
}

/// For each engine, the best times with no repetitions and with `count`.
fn race(
    engines: &[&str],
    program: &str,
    folder: &Path,
    count: impl Fn(&[String]) -> u64,
) -> Vec<Option<[f64; 2]>> {
    let commands: Vec<_> = engines.iter().map(|engine| command(engine, program, folder)).collect();
    let count = count(commands[0].as_ref().expect("the program can be written"));
    let mut best = vec![Some([f64::MAX; 2]); engines.len()];
    for _ in 0..3 {
        for (command, best) in commands.iter().zip(&mut best) {
            *best = best.zip(command.as_ref()).and_then(|([idle, busy], command)| {
                let idle = idle.min(seconds(command, 0, folder)?);
                Some([
                    idle,
                    if count == 0 { idle } else { busy.min(seconds(command, count, folder)?) },
                ])
            });
        }
    }
    best
}

fn ratio(value: Option<f64>) -> String {
    value.map_or("-".to_owned(), |value| format!("{value:.1}×"))
}

fn programs(root: &Path, folder: &Path) {
    println!(
        "| Program | oxylog, s | Against `swipl -O` | Against `gplc` | With `--no-jit`, against `swipl -O` |\n|---|---|---|---|---|"
    );
    let mut files: Vec<PathBuf> =
        fs::read_dir(root.join("programs")).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    let mut speeds: [Vec<f64>; 3] = Default::default();
    for file in files {
        let calibrate = |command: &[String]| {
            let is_long = |count: &u64| {
                seconds(command, *count, folder).expect("oxylog runs the program") > 0.15
            };
            (0..40).map(|power| 1 << power).find(is_long).unwrap_or(1)
        };
        let times = race(&ENGINES, &fs::read_to_string(&file).unwrap(), folder, calibrate);
        let net: Vec<Option<f64>> =
            times.iter().map(|time| time.map(|[idle, busy]| busy - idle)).collect();
        let speed = [(1, 0), (2, 0), (1, 3)]
            .map(|(peer, own)| net[peer].zip(net[own]).map(|(theirs, ours)| theirs / ours));
        speeds.iter_mut().zip(speed).for_each(|(all, speed)| all.extend(speed));
        let name = file.file_stem().unwrap().display();
        println!(
            "| {name} | {:.2} | {} |",
            net[0].unwrap_or(f64::NAN),
            speed.map(ratio).join(" | ")
        );
    }
    let mean = |all: Vec<f64>| {
        ratio((!all.is_empty()).then(|| all.iter().product::<f64>().powf(1.0 / all.len() as f64)))
    };
    println!("| Geometric mean | | {} |\n", speeds.map(mean).join(" | "));
}

fn facts(count: usize, atoms: usize) -> String {
    (0..count).fold(String::new(), |mut text, n| {
        writeln!(text, "record({n}, name_{}, {}).", n % atoms, n * 7 % 1000).unwrap();
        text
    })
}

fn loading(folder: &Path) {
    println!("| Whole process | oxylog, s | Against `swipl -O` |\n|---|---|---|");
    let small = ":- initialization(append(_, [b], [a, b])).".to_owned();
    for (name, program) in [
        ("Start, use `append/3`, exit", small),
        ("Load 1,000,000 facts with 5,000 distinct atoms", facts(1_000_000, 5000)),
        ("The same with 1,000,000 distinct atoms", facts(1_000_000, 1_000_000)),
    ] {
        let times: Vec<Option<f64>> = race(&ENGINES[..2], &program, folder, |_| 0)
            .iter()
            .map(|time| time.map(|[idle, _]| idle))
            .collect();
        println!(
            "| {name} | {:.4} | {} |",
            times[0].unwrap_or(f64::NAN),
            ratio(times[1].zip(times[0]).map(|(theirs, ours)| theirs / ours))
        );
    }
}

fn growth(root: &Path) {
    println!("\n| Work | 100,000, s | 1,000,000, s | Growth |\n|---|---|---|---|");
    for name in ["queue", "lookups", "sorting", "text", "collection"] {
        let [small, large] = [100_000, 1_000_000].map(|size| {
            let run = || {
                Command::new(OXYLOG)
                    .arg(root.join("growth.pl"))
                    .args(["-g", &format!("seconds({name}, {size})")])
                    .output()
            };
            (0..3)
                .map(|_| String::from_utf8_lossy(&run().unwrap().stdout).trim().parse().unwrap())
                .fold(f64::MAX, f64::min)
        });
        println!("| {name} | {small:.3} | {large:.3} | {} |", ratio(Some(large / small)));
    }
}

fn main() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/benchmarks");
    let folder = tempfile::tempdir().unwrap();
    programs(&root, folder.path());
    loading(folder.path());
    growth(&root);
}
