//! Predicts what it will cost a search to raise its lower bound further.
//!
//! *Effort* is work counted in steps and priced in about nanoseconds. No clock is read.

/// Each lower bound that a search has proved, with its effort by then.
#[derive(Default)]
pub struct Forecast {
    points: Vec<(f64, f64)>,
    effort: f64,
}

impl Forecast {
    pub fn spend(&mut self, effort: u64) {
        self.effort += effort as f64;
    }

    /// No solution costs less.
    pub fn bound(&self) -> f64 {
        self.points.last().map_or(0.0, |point| point.0)
    }

    pub fn prove(&mut self, bound: f64) {
        if bound <= self.bound() {
            return;
        }
        // Points that are close together say nothing more, and there could be no end of them.
        if let [.., earlier, last] = self.points[..]
            && last.1 < earlier.1 * 1.1
        {
            self.points.pop();
        }
        self.points.push((bound, self.effort.max(1.0)));
    }

    /// The search has become `factor` times faster, and begins its current bound again.
    pub fn speed_up(&mut self, factor: f64) {
        self.points.iter_mut().for_each(|point| point.1 /= factor);
        self.effort = self.points.last().map_or(0.0, |point| point.1);
    }

    /// The further effort until the bound exceeds `target`, if it goes on growing as it has lately.
    /// A bound that is overdue is expected to take as long again.
    pub fn effort_to_pass(&self, target: f64) -> f64 {
        let [.., previous, (bound, effort)] = self.points[..] else {
            return if target > self.bound() { f64::INFINITY } else { self.effort };
        };
        let earlier = self.points.iter().rfind(|point| point.1 * 4.0 <= effort);
        let (low_bound, low_effort) = *earlier.unwrap_or(&self.points[0]);
        let rate = (effort / low_effort).ln() / (bound - low_bound);
        let rise = (target - bound).max(0.0) + (bound - previous.0).min(bound - low_bound);
        (effort * (rate * rise).exp() - self.effort).max(self.effort - effort)
    }
}
