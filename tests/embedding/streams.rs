//! The host's streams and handlers, when they fail.

use std::io::{self, BufReader, Read, Write};

use oxylog::{Engine, ErrorKind};

use crate::formal;

struct Broken(fn() -> io::Result<usize>);

impl Write for Broken {
    fn write(&mut self, _: &[u8]) -> io::Result<usize> {
        self.0()
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Read for Broken {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        self.0()
    }
}

#[test]
fn a_panic_of_a_stream_or_a_handler_ends_only_its_query() {
    let panicking = || Broken(|| panic!("out of paper"));
    let mut engine = Engine::builder()
        .output(panicking())
        .error_output(panicking())
        .input(BufReader::new(panicking()))
        .on_diagnostic(|_| panic!("out of paper"))
        .on_progress(|_| panic!("out of paper"))
        .build();
    engine
        .register_raw("working", 0, |call| {
            call.progress(Some("half done"));
            Ok(true)
        })
        .unwrap();
    for goal in [
        "write(a)",
        "call_cleanup(member(_, [1, 2]), write(a))",
        "repeat, catch((write(a), flush_output), _, true), fail",
        "write(user_error, a)",
        "read(_)",
        "print_message(warning, format(a, []))",
        "working",
    ] {
        let error = engine.run(goal).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::HostPanic, "{goal}");
        assert!(error.to_string().ends_with("panicked: out of paper"), "{error}");
        assert!(engine.run("true").unwrap());
    }
    assert_eq!(engine.consult_str("single(X).").unwrap_err().kind(), ErrorKind::HostPanic);
}

#[test]
fn lost_output_is_an_error() {
    let mut engine = Engine::builder().output(Broken(|| Err(io::Error::other("full")))).build();
    for goal in ["write(a)", "write(a), fail", "write(a), sleep(0)", "write(a), repeat, fail"] {
        assert_eq!(formal(&mut engine, goal), "io_error(write,user_output)", "{goal}");
        assert!(engine.run("true").unwrap());
    }
}

#[test]
fn new_streams_start_afresh() {
    let mut engine = Engine::builder().input(&b"a. b.\n"[..]).output(io::sink()).build();
    assert!(engine.run("read(a), write(abc)").unwrap());
    let output = crate::Captured::default();
    engine.configure(|settings| settings.input(&b"x. y.\n"[..]).output(output.clone()));
    assert!(engine.run("read(X), format('~w~t~4|z', [X])").unwrap());
    assert_eq!(output.text(), "x   z");
    engine.configure(|settings| settings.threads(2));
    assert!(engine.run("read(y)").unwrap());
}

#[test]
fn bytes_and_text_can_be_read_from_the_input_by_turns() {
    let mut engine = Engine::builder().input("éé\n".as_bytes()).build();
    assert!(engine.run("get_byte(0xc3), get_byte(0xa9), get_char(é)").unwrap());
}
