//! Every way of loading the same clauses gives the same answers.

use oxylog::Engine;

use crate::{Folder, prints};

struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % bound
    }

    fn pick<'a>(&mut self, items: &[&'a str]) -> &'a str {
        items[self.below(items.len())]
    }
}

/// Clauses of `p0/1` to `p3/1` in many forms. Each calls only those before it, and `base/1`, which
/// another file has defined.
fn program(random: &mut Random) -> String {
    let mut text = String::from(
        ":- op(700, xfx, likes).\n\
         term_expansion(fact(Head), Head).\n\
         goal_expansion(same(X, Y), X = Y).\n\
         X likes wrapped(X).\n\
         word(W) --> [W].\n",
    );
    for number in 0..4 {
        let head = format!("p{number}");
        text +=
            &random.pick(&["", "", ":- dynamic(p/1).\n", ":- table p/1.\n"]).replace('p', &head);
        for _ in 0..=random.below(3) {
            let value = random.pick(&["a", "42", "\"text\"", "'\u{e9} x'", "[1, 2]", "0'a", "1.5"]);
            let called = ["base", "p0", "p1", "p2"][random.below(number + 1)];
            let clause = match random.below(7) {
                0 => format!("{head}({value})."),
                1 => format!("fact({head}({value}))."),
                2 => format!("{head}(Y) :- {called}(X), X likes Y."),
                3 => format!("{head}(Y) :-\n    {called}(X),\n    same(Y, X - {value})."),
                4 => format!("{head}(X) :- findall(Y, {called}(Y), X)."),
                5 => format!("{head}(X) :- phrase(word(X), [{value}]). % a comment."),
                _ => format!(":- if(fail).\n{head}(no).\n:- else.\n{head}({value}).\n:- endif."),
            };
            text += &(clause + "\n");
        }
    }
    text + ":- initialization((p0(X), nb_setval(first, X))).\n"
}

const BASE: &str = "base(one). base(two).\n";
const REPORT: &str = "forall((member(P, [p0, p1, p2, p3]), call(P, X)), (writeq(P - X), nl)), \
                      nb_getval(first, F), writeq(F), nl";

fn embedded(load: impl FnOnce(&mut Engine) -> oxylog::Result<Vec<oxylog::Diagnostic>>) -> String {
    let mut engine = Engine::new();
    engine.consult_str(BASE).unwrap();
    assert!(load(&mut engine).unwrap().is_empty());
    let query = engine.query(&format!("with_output_to(string(Text), ({REPORT}))")).unwrap();
    query.first().unwrap().unwrap().get("Text").unwrap()
}

#[test]
fn all_ways_of_loading_agree() {
    for seed in 0..12 {
        let text = program(&mut Random(seed));
        let folder = Folder::new().with("base.pl", BASE).with("rules.pl", &text);
        let folder = folder.with("outer.pl", ":- include(rules).\n");
        let expected = embedded(|engine| engine.consult_str(&text));
        assert!(expected.lines().count() > 4, "{text}");
        let from_file = embedded(|engine| engine.consult_file(folder.0.path().join("rules")));
        assert_eq!(from_file, expected, "consult_file of\n{text}");
        for way in [
            &["rules.pl"][..],
            &["outer.pl"],
            &["-g", "consult(rules)"],
            &["-g", "[rules]"],
            &["-g", "[rules], [rules]"],
            &["-g", "ensure_loaded(rules), ensure_loaded(rules)"],
            &["-g", "[user]"],
            &["-g", "consult(user)"],
        ] {
            let run = folder.pipe(&[&["base.pl"], way, &["-g", REPORT]].concat(), &text);
            assert_eq!(run, prints(&expected), "{way:?} of\n{text}");
        }
    }
}

const ARROWS: &str = ":- module(arrows, []).\n:- op(700, xfx, ~~>).\n:- op(700, xfy, =).\n";

#[test]
fn a_program_that_needs_a_private_operator_loads_with_a_warning() {
    let program = ":- use_module(arrows).\nrule(a ~~> b).\nrule(c ~~> d).\nchain(a = b = c).\n";
    let folder = Folder::new().with("arrows.pl", ARROWS).with("main.pl", program);
    let run =
        folder.run(&["main.pl", "-g", "forall((rule(X) ; chain(X)), (write_canonical(X), nl))"]);
    assert_eq!((run.status, &*run.stdout), (0, "~~>(a,b)\n~~>(c,d)\n=(a,=(b,c))\n"));
    assert_eq!(run.stderr.matches("the operator `~~>` of the module arrows").count(), 1);
    for words in ["main.pl:2", "op(700, xfx, ~~>)", "the operator `=`", "main.pl:4"] {
        assert!(run.stderr.contains(words), "no `{words}` in:\n{}", run.stderr);
    }
}

#[test]
fn so_does_a_query() {
    let run = Folder::new().with("arrows.pl", ARROWS).run(&[
        "arrows.pl",
        "-g",
        "(a ~~> b) =.. [_, a, b]",
    ]);
    assert!(run.status == 0 && run.stderr.contains("the operator `~~>`"), "{run:?}");
}

#[test]
fn a_search_path_stays_within_the_sandbox() {
    let folder = Folder::new().with("lib/mine.pl", "mine.");
    let goal =
        "assertz(library_directory(lib)), use_module(library(lists)), use_module(library(mine))";
    assert_eq!(folder.run(&["-g", goal, "-g", "mine"]), prints(""));
    let run = folder.run(&["--sandbox", "-g", goal]);
    assert!(run.status == 2 && run.stderr.contains("the sandbox does not allow it"), "{run:?}");
}

#[test]
fn the_sandbox_refuses_a_file_by_the_name_that_was_given() {
    for name in ["mine", "'mine.pl'"] {
        let goal = format!("consult({name})");
        let run = Folder::new().with("mine.pl", "mine.").run(&["--sandbox", "-g", &goal]);
        assert!(run.stderr.contains(&format!("cannot open {name}: the sandbox")), "{run:?}");
    }
}

#[test]
fn a_module_on_the_command_line_gives_all_its_exports() {
    let module = ":- module(late, []).\n:- export(answer/1).\nanswer(42).\n";
    let folder = Folder::new().with("late.pl", module);
    assert_eq!(folder.run(&["late.pl", "--query", "answer(X)"]), prints("X = 42.\n"));
}

#[test]
fn a_report_written_for_swi_prolog_runs_unchanged() {
    let orders = r#"{"orders": [{"id": 1, "items": [{"n": 2, "price": 1.5}, {"n": 1, "price": 10}]},
        {"id": 12345678901234567890, "items": [], "note": "caf\u00e9"}]}"#;
    let program = r#"
        :- use_module(library(http/json)).
        :- use_module(library(record)).
        :- use_module(library(broadcast)).
        :- use_module(library(arithmetic)).
        :- record bill(id:integer=0, total:number=0).
        :- arithmetic_function(vat/1).
        :- mode(cost(+, +, -)).
        :- format_predicate(0'M, money(_, _)).
        error:has_type(amount, X) :- error:has_type(number, X), X >= 0.
        vat(X, Y) :- must_be(amount, X), Y is X * 1.25.
        money(_, X) :- format("$~2f", [X]).
        cost(Item, Before, After) :- After is Before + Item.n * Item.price.
        report(Order) :-
            foldl(cost, Order.items, 0, Net), Gross is vat(Net),
            make_bill([id(Order.id), total(Gross)], Bill), broadcast(billed(Bill, Order.get(note, none))).
        main :-
            listen(billed(bill(Id, Total), Note), format("~w ~M ~w~n", [Id, Total, Note])),
            setup_call_cleanup(open('orders.json', read, In), json_read_dict(In, Shop), close(In)),
            concurrent_maplist(report, Shop.orders)."#;
    let folder = Folder::new().with("orders.json", orders).with("report.pl", program);
    assert_eq!(
        folder.run(&["report.pl", "-g", "main"]),
        prints("1 $16.25 none\n12345678901234567890 $0.00 café\n")
    );
}
