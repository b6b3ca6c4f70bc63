//! Any format, with any arguments, either prints or raises an `error/2` term.

#![no_main]

use oxylog::{Engine, Term, Text};

fn argument(byte: u8) -> Term {
    match byte % 12 {
        0 => Term::Variable(0),
        1 => i64::MIN.into(),
        2 => u128::MAX.into(),
        3 => Term::BigNumber("-22r7".into()),
        4 => [1.5, -0.0, 1e300, 5e-324, f64::NAN, f64::INFINITY][usize::from(byte / 12) % 6].into(),
        5 => "né\n名".into(),
        6 => Term::string("a b"),
        7 => Term::list([104, 105]),
        8 => Term::compound("quoted", [true]),
        _ => (i64::from(byte) - 20).into(),
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&count, rest)) = bytes.split_first() else { return };
    let (arguments, format) = rest.split_at(usize::from(count % 6).min(rest.len()));
    let mut engine = Engine::builder().max_memory(4 << 20).output(std::io::sink()).build();
    let query = engine.query("catch(format(Format, Arguments), error(_, _), true)").unwrap();
    let query = query.bind("Format", Text(String::from_utf8_lossy(format).into_owned()));
    let held = query.bind("Arguments", Term::list(arguments.iter().copied().map(argument))).advance();
    assert!(matches!(held, Ok(true)), "{held:?}");
});
