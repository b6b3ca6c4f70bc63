use std::fs;
use std::path::Path;

use oxylog::Engine;

fn outcome(engine: &mut Engine, goal: &str, file: &Path) -> String {
    let query = engine
        .query(&format!("nonvar(File), {goal}"))
        .unwrap()
        .bind("File", file.to_str().unwrap());
    match query.first() {
        Ok(answer) => answer.is_some().to_string(),
        Err(error) => {
            error.term().unwrap().as_compound().unwrap().1[0].as_compound().unwrap().0.to_owned()
        }
    }
}

const READS: [&str; 5] = [
    "open(File, read, S), close(S)",
    "consult(File)",
    "exists_file(File)",
    "see(File), seen",
    "read_file_to_string(File, _, [])",
];
const WRITES: [&str; 3] =
    ["open(File, append, S), close(S)", "tell(File), told", "delete_file(File)"];

#[test]
fn nothing_is_allowed_by_default() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("facts.pl");
    fs::write(&file, "fact(1).").unwrap();
    let mut engine = Engine::new();
    for goal in
        READS.into_iter().chain(WRITES).chain(["getenv('HOME', _)", "directory_files(File, _)"])
    {
        assert_eq!(outcome(&mut engine, goal, &file), "permission_error", "{goal}");
    }
    engine.consult_file(&file).unwrap();
    assert!(engine.run("fact(1)").unwrap());
}

#[cfg(feature = "puzzle")]
#[test]
fn a_puzzle_s_pictures_need_permission() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("picture");
    let mut engine = Engine::new();
    engine.consult_str("starting(a). solution(b). move(go, a, b).").unwrap();
    for goal in ["puzzle_draw(File, [go])", "puzzle_graph(File)"] {
        assert_eq!(outcome(&mut engine, goal, &file), "permission_error", "{goal}");
    }
    assert!(!file.exists());
}

#[test]
fn a_granted_folder_cannot_be_left() {
    let outer = tempfile::tempdir().unwrap();
    let inner = outer.path().join("granted");
    fs::create_dir(&inner).unwrap();
    fs::write(outer.path().join("secret.pl"), "secret.").unwrap();
    fs::write(inner.join("open.pl"), "open.").unwrap();
    let mut escapes = vec![
        inner.join("../secret.pl"),
        inner.join("missing/../../secret.pl"),
        outer.path().join("granted2.pl"),
    ];
    #[cfg(unix)]
    for (name, target) in [("link.pl", "../secret.pl"), ("dangling.pl", "../new.pl")] {
        std::os::unix::fs::symlink(target, inner.join(name)).unwrap();
        escapes.push(inner.join(name));
    }
    let mut reader = Engine::builder().allow_read(&inner).build();
    let mut writer = Engine::builder().allow_write(&inner).build();
    for (goal, path) in READS
        .into_iter()
        .chain(WRITES)
        .flat_map(|goal| escapes.iter().map(move |path| (goal, path)))
    {
        assert_eq!(outcome(&mut writer, goal, path), "permission_error", "{goal} on {path:?}");
    }
    for goal in READS {
        assert_eq!(outcome(&mut reader, goal, &inner.join("open.pl")), "true", "{goal}");
    }
    for goal in WRITES {
        assert_eq!(
            outcome(&mut reader, goal, &inner.join("new.txt")),
            "permission_error",
            "{goal}"
        );
        assert_eq!(outcome(&mut writer, goal, &inner.join("new.txt")), "true", "{goal}");
    }
}

#[cfg(unix)]
#[test]
fn deleting_or_renaming_a_link_leaves_its_target() {
    let folder = tempfile::tempdir().unwrap();
    let [data, link, moved] = ["data", "link", "moved"].map(|name| folder.path().join(name));
    fs::write(&data, "kept").unwrap();
    std::os::unix::fs::symlink("data", &link).unwrap();
    let mut engine = Engine::builder().allow_write(&folder).build();
    let rename = format!("rename_file(File, '{}')", moved.display());
    assert_eq!(outcome(&mut engine, &rename, &link), "true");
    assert!(moved.is_symlink() && !link.is_symlink());
    assert_eq!(outcome(&mut engine, "delete_file(File)", &moved), "true");
    assert!(!moved.is_symlink());
    assert_eq!(fs::read_to_string(data).unwrap(), "kept");
}

#[test]
fn the_working_folder_is_part_of_the_environment() {
    let goal = "absolute_file_name(rules, X)";
    assert_eq!(
        crate::formal(&mut Engine::new(), goal),
        "permission_error(access,environment,process)"
    );
    let found = crate::all::<String>(&mut Engine::builder().allow_environment().build(), goal);
    assert_eq!(Path::new(&found[0]), std::env::current_dir().unwrap().join("rules"));
}

#[test]
fn the_local_zone_is_utc_without_the_environment() {
    let goal = "stamp_date_time(0, date(1970, 1, 1, 0, 0, _, 0, 'UTC', false), local)";
    assert!(Engine::new().run(goal).unwrap());
}
