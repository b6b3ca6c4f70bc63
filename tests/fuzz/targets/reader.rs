//! Any text is either refused or read as a term that is written and read back unchanged, and it
//! can be loaded as a program.

#![no_main]

use oxylog::{Engine, Text};

const CHECK: &str = "
    (   catch(term_to_atom(Term, Text), error(_, _), fail)
    ->  format(atom(Written), '~W', [Term, [quoted(true)]]),
        term_to_atom(Again, Written),
        '=@='(Again, Term)
    ;   true
    )";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let builder = Engine::builder().iso(bytes.len() % 2 == 1).max_memory(16 << 20).max_inferences(2000);
    let builder = builder.timeout(std::time::Duration::from_secs(1));
    let mut engine = builder.output(std::io::sink()).error_output(std::io::sink()).build();
    let held = engine.query(CHECK).unwrap().bind("Text", Text(text.to_string())).advance();
    assert!(matches!(held, Ok(true)), "{text:?}: {held:?}");
    oxylog::text_status(&text);
    let diagnostics = engine.consult_str(&text).unwrap_or_else(|error| error.diagnostics().to_vec());
    assert!(diagnostics.iter().all(|diagnostic| diagnostic.to_string().contains(": ")));
});
