//! Reading and writing, checked against each other and against known texts.

use super::*;
use crate::arithmetic::Random;
use crate::term::{Number, Terms, equality};

struct World {
    heap: Heap,
    atoms: Atoms,
    syntax: Syntax,
}

impl World {
    fn new(iso: bool) -> World {
        let mut atoms = Atoms::default();
        World { syntax: Syntax::new(&mut atoms, iso), atoms, heap: Heap::default() }
    }

    fn read(&mut self, text: &str) -> Result<Cell, SyntaxError> {
        let mut reader = Reader::new(text).full_stop_optional();
        Ok(reader.read(&mut self.heap, &mut self.atoms, &self.syntax)?.unwrap().term)
    }

    fn write(&self, term: Cell, options: &WriteOptions) -> String {
        let mut out = String::new();
        write(&mut out, &self.heap, &self.atoms, &self.syntax, term, options).unwrap();
        out
    }

    /// Each sentence as `writeq/1` gives it, or the kind of its error.
    fn rewrite(&mut self, text: &str) -> Vec<String> {
        let (mut reader, mut results) = (Reader::new(text), Vec::new());
        loop {
            results.push(match reader.read(&mut self.heap, &mut self.atoms, &self.syntax) {
                Ok(Some(sentence)) => self.write(sentence.term, &WriteOptions::quoted()),
                Ok(None) => return results,
                Err(error) => error.kind.into(),
            });
        }
    }

    fn random_term(&mut self, random: &mut Random, depth: u64) -> Cell {
        const NAMES: [&str; 26] = [
            "a", "B", "", "[]", "{}", ".", ",", "|", ";", "-", "+", "^", "=", ":-", "\\+", "mod",
            "dynamic", "é", "⌈", "⌈.", "/*", "a b\n'", "pre", "post", "both", "left",
        ];
        let name = self.atoms.intern(NAMES[random.below(26) as usize]);
        match random.below(3 + depth.min(1) * 6) {
            0 | 1 => name.into(),
            2 => {
                let number = [Number::Int(0), Number::Int(-1), Number::Float(1e22)];
                self.heap.number(&number[random.below(3) as usize])
            }
            arity => {
                let arguments: Vec<_> = (0..arity / 3 + arity / 8)
                    .map(|_| self.random_term(random, depth - 1))
                    .collect();
                self.heap.compound(name, &arguments)
            }
        }
    }
}

#[test]
fn written_terms_read_back() {
    for iso in [false, true] {
        let mut world = World::new(iso);
        use Specifier::{Fy, Xfy, Yf, Yfx};
        for (name, specifier) in
            [("pre", Fy), ("post", Yf), ("both", Fy), ("both", Xfy), ("left", Yfx)]
        {
            let name = world.atoms.intern(name);
            world.syntax.operators.define(name, super::Operator { priority: 200, specifier });
        }
        let mut random = Random::seeded(1);
        for _ in 0..30_000 {
            let term = world.random_term(&mut random, 3);
            let text = world.write(term, &WriteOptions::quoted());
            let again =
                world.read(&format!("{text} .")).unwrap_or_else(|e| panic!("{text}: {e:?}"));
            assert!(equality::identical(&world.heap, term, again), "{text} (iso: {iso})");
        }
    }
}

#[test]
fn everyday_syntax() {
    let mut world = World::new(false);
    for (text, expected) in [
        ("[⌉,|,|]", "[⌉,'|','|']"),
        ("[|, |]", "['|','|']"),
        ("[-|[a]]", "[-,a]"),
        ("move(a, b --> c)", "move(a,(b-->c))"),
        ("- 1 + -1 - (-(a))", "- 1+ -1- -a"),
        ("a = \\+b", "a=(\\+b)"),
        ("1 000 000 - '$VAR'('X')", "1000000-X"),
        ("- = -", "(-)=(-)"),
        ("1_000 + 0'a + 0x1F + 16'ff + 2r4 + 1e3 + 1.0e15", "1000+97+31+255+1r2+1000.0+1.0e+15"),
        ("\"a\\e\\u00e9\" - `a`", "\"a\\x1B\\é\"-[97]"),
        ("a mod (b + c)", "a mod (b+c)"),
        ("a\u{a0}=\u{a0}→", "a= →"),
    ] {
        assert_eq!(world.rewrite(&format!("{text} .")), [expected]);
    }
}

#[test]
fn standard_syntax() {
    let mut world = World::new(true);
    assert_eq!(world.rewrite("- 1. -(1). -(1^2). \"a\"."), ["-1", "- (1)", "- (1^2)", "[97]"]);
    for bad in ["- = -", "f(a:-b)", "a = \\+b", "1e3", "'\\e'", "'a\tb'", "[|]", "0''", "`a`"] {
        assert!(world.read(bad).is_err(), "{bad}");
    }
}

#[test]
fn errors_name_their_cause_and_place() {
    for (text, place, words) in [
        ("b(X) :- a(X) a(X).", "a(X).", "comma or a full stop"),
        ("b (2).", " (2).", "space"),
        ("p(‘bob’).", "‘bob’).", "curly"),
        ("Parent(tom).", "Parent(tom).", "parent("),
        ("a :- X <= 3.", "<= 3.", "`=<`"),
        ("a :- X != Y.", "!= Y.", "`\\=`"),
        ("a([1, 2).", "[1, 2).", "never closed"),
        ("a('b).", "'b).", "never closed"),
        ("a. /* b", "/* b", "never closed"),
        ("a(_{k = 1}).", "k = 1}).", "key: Value"),
    ] {
        let error = World::new(false).read(text.trim_start_matches("a. ")).unwrap_err();
        assert_eq!(&text.trim_start_matches("a. ")[error.span.start..], place);
        assert!(format!("{} {}", error.message, error.help.unwrap()).contains(words), "{text}");
    }
}

#[test]
fn a_bad_clause_keeps_the_good_ones() {
    let mut world = World::new(false);
    let quote = "end_of_file_in_quoted";
    assert_eq!(world.rewrite("a('x).\nb.\nc('y').\n"), [quote, "b", "c(y)"]);
    assert_eq!(world.rewrite("a :- 'x,\n  z.\nb.\n"), [quote, "b"]);
    assert_eq!(world.rewrite("a(1)\nb.\nc"), ["end_of_clause_expected", "b", "end_of_file"]);
    assert_eq!(world.rewrite("a('x\ny')."), ["a('x\\ny')"]);
    assert_eq!(sentence_end("a('.', 0'.). b."), Some(12));
    assert_eq!(sentence_end("a :- % b.\n"), None);
}

#[test]
fn any_text_is_read_to_its_end() {
    let pieces: Vec<&str> =
        "a~X~_~0~1~0'~'~\"~`~\\~\\x~.~. ~\n~\r~ ~(~)~[~]~{~}~,~|~-~:-~!~=~%~/*~*/~é~→~‘~e~r~\0"
            .split('~')
            .collect();
    let mut random = Random::seeded(2);
    let mut worlds = [World::new(false), World::new(true)];
    for round in 0..100_000 {
        let world = &mut worlds[round % 2];
        world.syntax.char_conversion = round % 3 == 0;
        world.syntax.conversions.extend([('é', '('), ('e', '→')]);
        let pick = |_| pieces[random.below(pieces.len() as u64) as usize];
        let text: String = (0..round % 13).map(pick).collect();
        let mut reader = Reader::new(&text);
        while reader.offset() < text.len() {
            let before = reader.offset();
            if let Err(error) = reader.read(&mut world.heap, &mut world.atoms, &world.syntax) {
                assert!(text.get(error.span).is_some(), "{text:?}");
            }
            assert!(reader.offset() > before, "{text:?}");
        }
        assert!(sentence_end(&text).is_none_or(|end| text.is_char_boundary(end)));
    }
}

#[test]
fn deep_terms_use_no_native_stack() {
    let work = || {
        let mut world = World::new(false);
        for (open, close) in [("f(", ")"), ("[", "]"), ("a,", ""), ("- ", ""), ("", "+a")] {
            let text = format!("{}a{}", open.repeat(100_000), close.repeat(100_000));
            let term = world.read(&text).unwrap();
            assert_eq!(world.write(term, &WriteOptions::quoted()), text.replace("- a", "-a"));
        }
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(work).unwrap().join().unwrap();
}

#[test]
fn cycles_and_limits() {
    let mut world = World::new(false);
    let term = world.read("f(a, [1, 2, 3])").unwrap();
    let shortened = WriteOptions { max_depth: 4, ..WriteOptions::default() };
    assert_eq!(world.write(term, &shortened), "f(a,[1,2|...])");
    let (inner, hole) = world.heap.hole();
    let list = world.heap.arguments(term)[1];
    let term = world.heap.compound(world.atoms.intern("f"), &[inner, list]);
    world.heap.fill(hole, term);
    assert_eq!(world.write(term, &WriteOptions::default()), "@(S_1,[S_1=f(S_1,[1,2,3])])");
    let tight = WriteOptions { max_bytes: 4, ..WriteOptions::default() };
    let World { heap, atoms, syntax } = &world;
    assert!(write(&mut String::new(), heap, atoms, syntax, term, &tight).is_err());
}

#[test]
fn grammar_rules_become_clauses() {
    let mut world = World::new(false);
    for (rule, clause) in [
        ("a --> \"x\", b", "a([120|A],B) :- b(A,B)"),
        ("a --> b, !, {c}", "a(A,B) :- b(A,C), (!,C=D), (c,D=B)"),
        ("a, [x] --> \\+ b ; m:c", "a(A,B) :- (\\+b(A,_), A=C ; m:c(A,C)), B=[x|C]"),
    ] {
        let (rule, expected) = (world.read(rule).unwrap(), world.read(clause).unwrap());
        let found = grammar::translate_rule(&mut world.heap, &mut world.atoms, rule).unwrap();
        assert!(equality::variant(&world.heap, found, expected), "{clause}");
    }
}
