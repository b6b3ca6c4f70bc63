use oxylog::{Engine, Error};

use crate::all;

#[test]
fn the_types_can_cross_threads() {
    fn is_send_and_clone<T: Send + Clone + 'static>() {}
    fn is_an_error<T: std::error::Error + Send + Sync + 'static>() {}
    is_send_and_clone::<Engine>();
    is_an_error::<Error>();

    let mut rules = Engine::new();
    rules.consult_str("square(N, S) :- S is N * N.").unwrap();
    let spawn = |n: i64| {
        let mut engine = rules.clone();
        std::thread::spawn(move || all::<i64>(&mut engine, &format!("square({n}, X)")))
    };
    assert_eq!([3, 4].map(spawn).map(|thread| thread.join().unwrap()), [[9], [16]]);
}

#[test]
fn clones_do_not_see_each_others_changes() {
    let mut first = Engine::new();
    first.register("host", || 7).unwrap();
    first
        .consult_str(":- dynamic item/1. item(1). rule(X) :- item(X). :- nb_setval(count, 1).")
        .unwrap();
    assert_eq!(all::<i64>(&mut first, "rule(X)"), [1]);
    let mut second = first.clone();
    assert!(
        second
            .run("retract(item(1)), assertz(item(2)), nb_setval(count, 2), op(700, xfx, likes)")
            .unwrap()
    );
    second.consult_str("rule(3).").unwrap();
    first.cancel_handle().cancel();
    assert_eq!(all::<i64>(&mut second, "rule(X) ; host(X) ; nb_getval(count, X)"), [2, 3, 7, 2]);
    drop(second);
    assert_eq!(
        all::<i64>(&mut first, "rule(X) ; nb_getval(count, X) ; current_op(X, _, likes)"),
        [1, 1]
    );
}

#[test]
fn a_long_lived_engine_stays_flat() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("rules.pl");
    let mut engine = Engine::new();
    let mut peaks = [0; 2];
    let rounds = std::env::var("OXYLOG_QUERIES").map_or(48_000, |count| count.parse().unwrap()) / 2;
    for round in 0..rounds {
        if round % 100 == 0 {
            std::fs::write(&file, format!("rule(X) :- member(X, [old_{round}, 2]).")).unwrap();
            engine.consult_file(&file).unwrap();
        }
        let name = format!("{round}{}", "x".repeat(500));
        let goal = "assertz((seen(Name) :- rule(_))), seen(_), retract((seen(_) :- _)), rule(X)";
        assert!(engine.query(goal).unwrap().bind("Name", name).next().unwrap().is_ok());
        assert!(engine.run("atom_length(_, _)").is_err());
        peaks[2 * round / rounds] = engine.memory_used().max(peaks[2 * round / rounds]);
    }
    assert!(peaks[1] < peaks[0] + peaks[0] / 10, "{peaks:?}");
}

#[test]
fn a_clone_takes_settings_of_its_own() {
    let (shared, own) = (crate::Captured::default(), crate::Captured::default());
    let mut rules = Engine::builder().output(shared.clone()).max_inferences(1000).build();
    rules.consult_str(":- op(700, xfx, likes). ann likes tea.").unwrap();
    let mut clone = rules.clone();
    let handle = clone.cancel_handle();
    clone.register("cancel", move || handle.cancel()).unwrap();
    clone.configure(|settings| settings.output(own.clone()));
    assert!(clone.run("ann likes X, write(X)").unwrap() && rules.run("write(old)").unwrap());
    assert_eq!([own.text(), shared.text()], ["tea", "old"]);
    let long = "forall(between(1, 5000, _), true)";
    assert!(clone.run(long).is_err());
    clone.configure(|settings| settings.max_inferences(u64::MAX));
    assert!(clone.run(long).unwrap() && rules.run(long).is_err());
    assert_eq!(clone.run("cancel, repeat, fail").unwrap_err().kind(), oxylog::ErrorKind::Cancelled);
}

#[test]
fn clones_draw_the_same_numbers_only_after_a_seed() {
    let mut engine = Engine::new();
    let draw = |engine: &Engine| all::<i64>(&mut engine.clone(), "X is random(1 << 59)");
    assert_ne!(draw(&engine), draw(&engine));
    engine.run("set_random(seed(f(x)))").unwrap_err();
    assert_ne!(draw(&engine), draw(&engine));
    engine.run("set_random(seed(7))").unwrap();
    assert_eq!(draw(&engine), draw(&engine));
    engine.run("set_random(seed(random))").unwrap();
    assert_ne!(draw(&engine), draw(&engine));
}
