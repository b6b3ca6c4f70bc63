//! A pool of threads that runs other people's rules under limits.
//!
//!     cargo run -p oxylog --example untrusted_pool

use std::sync::Mutex;
use std::time::Duration;

use oxylog::Engine;

/// Each customer wrote a rule for their own discount, in percent.
const SUBMISSIONS: [(&str, &str); 7] = [
    ("honest", "discount(Item, 10) :- price(Item, P), P > 50."),
    ("careless", "discount(Item, 10) :- price(Item P)."),
    ("endless", "discount(Item, D) :- discount(Item, D)."),
    ("greedy", "discount(_, D) :- numlist(1, 100000000, L), length(L, D)."),
    ("nosy", "discount(_, D) :- open('secrets.txt', read, S), read(S, D)."),
    ("vandal", "discount(_, 0) :- retractall(price(_, _)), halt."),
    ("after the vandal", "discount(Item, D) :- price(Item, P), D is P // 20."),
];

/// The rule runs in a clone, so nothing that it does outlives it.
fn discount(shop: &Engine, rule: &str) -> oxylog::Result<Option<u8>> {
    let mut engine = shop.clone();
    engine.consult_str(rule)?;
    let answer = engine.query("discount(Item, Percent)")?.bind("Item", "lamp").first()?;
    answer.map(|answer| answer.get("Percent")).transpose()
}

fn main() -> oxylog::Result<()> {
    let mut shop = Engine::builder()
        .max_memory(16 << 20)
        .max_inferences(1_000_000)
        .timeout(Duration::from_secs(1))
        .load_timeout(Duration::from_secs(1))
        .output(std::io::sink())
        .build();
    shop.add_facts("price", [("lamp", 80), ("mug", 6)])?;

    let queue = Mutex::new(SUBMISSIONS.iter());
    std::thread::scope(|scope| {
        for shop in [shop.clone(), shop] {
            let take = || queue.lock().ok()?.next();
            scope.spawn(move || {
                while let Some((customer, rule)) = take() {
                    match discount(&shop, rule) {
                        Ok(percent) => println!("{customer}: {}% off", percent.unwrap_or(0)),
                        Err(error) => println!("{customer}: refused ({:?}): {error}", error.kind()),
                    }
                }
            });
        }
    });
    Ok(())
}
