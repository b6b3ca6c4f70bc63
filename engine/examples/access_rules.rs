//! An async access service. Its policy is reloaded while it runs, and it explains its refusals.
//!
//!     cargo run -p oxylog --features json --example access_rules

use std::sync::RwLock;
use std::time::Duration;

use futures_lite::future::{block_on, yield_now, zip};
use oxylog::{Engine, Error, Prepared, Result};
use serde_json::{Value, json};

const POLICY: &str = r#"
allow(Request) :-
    _{user: User, action: Action} :< Request,
    \+ banned(User),
    role(User, Role),
    may(Role, Action).

may(admin, _).
may(staff, "read").

banned("mallory").
"#;

/// Stands for a database that takes a while to answer.
async fn role(user: String) -> Option<&'static str> {
    yield_now().await;
    match user.as_str() {
        "ann" | "mallory" => Some("admin"),
        "bob" => Some("staff"),
        _ => None,
    }
}

struct Service {
    engine: RwLock<Engine>,
    decide: Prepared,
}

impl Service {
    fn new() -> Result<Service> {
        let mut engine = Engine::builder().timeout(Duration::from_secs(5)).build();
        engine.register_async("role", role)?;
        let decide = engine.prepare(
            "(   allow(Request) -> Verdict = allowed
             ;   with_output_to(string(Verdict), why_not(allow(Request)))
             )",
        )?;
        Ok(Service { engine: RwLock::new(engine), decide: decide.inputs(["Request"])? })
    }

    /// A policy with an error, or with a call to nothing, leaves the old one in force.
    fn reload(&self, policy: &str) -> Result<()> {
        self.engine.write().unwrap().transaction(|engine| {
            engine.load("policy", policy)?;
            engine.check().first().map_or(Ok(()), |call| Err(Error::host(call.to_string())))
        })
    }

    /// Each request has a clone, so it sees one policy from its start to its end.
    async fn handle(&self, request: Value) -> Result<String> {
        let engine = self.engine.read().unwrap().clone();
        let mut query = engine.into_query_prepared(&self.decide).bind("Request", request);
        query.next_async().await.expect("there is always a verdict")?.get("Verdict")
    }
}

fn main() -> Result<()> {
    let service = Service::new()?;
    service.reload(POLICY)?;
    let ask = |user, action| service.handle(json!({"user": user, "action": action}));
    block_on(async {
        let (ann, bob) = zip(ask("ann", "delete"), ask("bob", "delete")).await;
        println!("ann: {}\nbob: {}", ann?, bob?);

        let typo = service.reload(&POLICY.replace(r#"banned("m"#, r#"baned("m"#));
        println!("A policy with a typo is refused: {}\n", typo.unwrap_err());
        let mallory = ask("mallory", "read").await?;
        assert_ne!(mallory, "allowed");
        println!("mallory: {mallory}");

        service.reload(&POLICY.replace(r#""read""#, "_"))?;
        let bob = ask("bob", "delete").await?;
        assert_eq!(bob, "allowed");
        println!("bob, under the new policy: {bob}");
        Ok(())
    })
}
