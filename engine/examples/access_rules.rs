//! Access rules written in Prolog, over the host's own structs.
//!
//!     cargo run -p oxylog --features serde --example access_rules

use oxylog::{Engine, Term};
use serde::{Deserialize, Serialize};

#[derive(Serialize)]
struct User {
    name: &'static str,
    roles: Vec<Role>,
}

#[derive(Serialize)]
enum Role {
    Admin,
    Member(&'static str),
}

#[derive(Serialize)]
struct Document {
    owner: &'static str,
    team: &'static str,
    published: bool,
}

/// Filled from the variables `Action` and `Reason`.
#[derive(Deserialize)]
struct Grant {
    action: String,
    reason: String,
}

const RULES: &str = "
    allowed(user(Name, _), Action, document(Name, _, _), 'owns it') :-
        member(Action, [read, edit]).
    allowed(user(_, Roles), read, document(_, Team, _), 'is in its team') :-
        member(member(Own), Roles),
        within(Team, Own).
    allowed(_, read, document(_, _, true), 'it is published').
    allowed(user(Name, Roles), delete, _, 'is an administrator') :-
        memberchk(admin, Roles),
        \\+ suspended(Name).

    within(Team, Team).
    within(Team, Outer) :- part_of(Team, Parent), within(Parent, Outer).
";

fn main() -> oxylog::Result<()> {
    let mut engine = Engine::builder().max_inferences(100_000).build();
    engine.consult_str(RULES)?;
    engine.add_facts("part_of", [("compilers", "engineering"), ("engineering", "company")])?;
    let suspended = ["mallory"];
    engine.register("suspended", move |name: String| suspended.contains(&name.as_str()))?;
    let grants = engine.prepare("allowed(User, Action, Document, Reason)")?;

    let draft = Term::serialize(&Document { owner: "ann", team: "compilers", published: false })?;
    let users = [
        User { name: "ann", roles: vec![] },
        User { name: "bob", roles: vec![Role::Member("engineering"), Role::Admin] },
        User { name: "mallory", roles: vec![Role::Member("sales"), Role::Admin] },
    ];
    for user in &users {
        println!("{}:", user.name);
        for answer in engine
            .query_prepared(&grants)?
            .bind("User", Term::serialize(user)?)
            .bind("Document", &draft)
        {
            let Grant { action, reason } = answer?.deserialize()?;
            println!("  may {action}: {reason}");
        }
    }
    Ok(())
}
