//! The clocks.

use std::time::Instant;

/// The time by which limits are judged.
#[inline]
pub fn now() -> Instant {
    #[cfg(test)]
    if let Some(time) = super::injection::clock() {
        return time;
    }
    Instant::now()
}

/// The seconds of processor time that the process has used.
pub fn cpu_time() -> f64 {
    cpu_time::ProcessTime::try_now().map_or(0.0, |time| time.as_duration().as_secs_f64())
}

/// The seconds since 1970.
pub fn wall_time() -> f64 {
    std::time::UNIX_EPOCH.elapsed().map_or(0.0, |time| time.as_secs_f64())
}
