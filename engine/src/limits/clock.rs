//! The clocks. In a browser they are those of its JavaScript.

#[cfg(not(target_family = "wasm"))]
pub use std::time::{Instant, UNIX_EPOCH};
#[cfg(target_family = "wasm")]
pub use web_time::{Instant, UNIX_EPOCH};

/// The time by which limits are judged.
#[inline]
pub fn now() -> Instant {
    #[cfg(test)]
    if let Some(time) = super::testing::clock() {
        return time;
    }
    Instant::now()
}

/// The seconds of processor time that the process has used.
#[cfg(not(target_family = "wasm"))]
pub fn cpu_time() -> f64 {
    cpu_time::ProcessTime::try_now().map_or(0.0, |time| time.as_duration().as_secs_f64())
}

/// JavaScript has no such clock, so this is the time since the first reading.
#[cfg(target_family = "wasm")]
pub fn cpu_time() -> f64 {
    static START: std::sync::LazyLock<Instant> = std::sync::LazyLock::new(Instant::now);
    START.elapsed().as_secs_f64()
}

/// The seconds since 1970.
pub fn wall_time() -> f64 {
    UNIX_EPOCH.elapsed().map_or(0.0, |time| time.as_secs_f64())
}
