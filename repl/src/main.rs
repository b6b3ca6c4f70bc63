//! The `oxylog` command.

use std::process::ExitCode;

use oxylog::{Engine, ErrorKind};

fn main() -> ExitCode {
    let input = std::io::BufReader::new(std::io::stdin());
    let builder = Engine::builder().allow_all_files().allow_environment().input(input);
    let mut engine = builder.on_diagnostic(|diagnostic| eprintln!("{diagnostic}")).build();
    let mut arguments = std::env::args().skip(1);
    while let Some(argument) = arguments.next() {
        let result = match argument.as_str() {
            "-g" => engine.run(&arguments.next().unwrap_or_default()),
            "--query" => {
                engine.query(&arguments.next().unwrap_or_default()).and_then(|mut query| {
                    while query.advance()? {
                        println!("{}", query.show(None)?);
                    }
                    Ok(true)
                })
            }
            file => Ok(engine.consult_file(file).is_ok() || true),
        };
        match result {
            Ok(true) => {}
            Ok(false) => return ExitCode::from(1),
            Err(error) => {
                if let ErrorKind::Halt(status) = error.kind() {
                    return ExitCode::from(status as u8);
                }
                eprintln!("{}", error.diagnostics()[0]);
                return ExitCode::from(2);
            }
        }
    }
    ExitCode::SUCCESS
}
