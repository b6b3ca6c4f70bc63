//! Tasks that share a resource, and rectangles that must not overlap.
//!
//! Each rule is written for the earliest starts. It gives the latest ends when time is mirrored.

use super::integer::Integer;
use super::propagator::Progress;
use super::store::{Failure, Pruned, Store, Var, require};
use crate::limits::checkpoint;

/// The rules that take quadratic time are for up to this many tasks.
pub const FEW_TASKS: usize = 128;

/// What is sure of a task: it runs at least so long, and uses at least so much.
#[derive(Clone, Copy)]
struct Activity<N> {
    start: Var,
    earliest: N,
    /// The latest end, at its least duration.
    deadline: N,
    duration: N,
    usage: N,
}

impl<N: Integer> Activity<N> {
    fn latest(&self) -> N {
        self.deadline - self.duration
    }

    fn earliest_end(&self) -> N {
        self.earliest + self.duration
    }
}

pub fn cumulative<N: Integer>(
    store: &mut Store<N>,
    tasks: &[[Var; 3]],
    limit: Var,
) -> Pruned<Progress> {
    let is_decided = store.is_fixed(limit) && tasks.iter().flatten().all(|&x| store.is_fixed(x));
    for &[.., usage] in tasks {
        store.at_most(usage, store.max(limit))?;
        store.at_least(limit, store.min(usage))?;
    }
    let peak = share(store, tasks.iter().copied(), store.max(limit))?;
    store.at_least(limit, peak)?;
    Ok(if is_decided { Progress::Entailed } else { Progress::Pending })
}

/// Narrows the starts of tasks that may not use more than `limit` together. Gives their least peak.
fn share<N: Integer>(
    store: &mut Store<N>,
    tasks: impl Iterator<Item = [Var; 3]>,
    limit: N,
) -> Pruned<N> {
    let activity = |[start, duration, usage]: [Var; 3]| {
        let (duration, usage) = (store.min(duration), store.min(usage));
        let is_felt = duration > N::ZERO && usage > N::ZERO;
        let (earliest, latest) = store.bounds(start);
        is_felt.then(|| Activity { start, earliest, deadline: latest + duration, duration, usage })
    };
    let mut tasks: Vec<Activity<N>> = tasks.filter_map(activity).collect();
    let mut peak = N::ZERO;
    for is_mirrored in [false, true] {
        let mut narrow = |task: &Activity<N>, earliest: N, deadline: N| match is_mirrored {
            false => store.within(task.start, earliest, deadline - task.duration),
            true => store.within(task.start, -deadline, -earliest - task.duration),
        };
        tasks.sort_unstable_by_key(|task| task.earliest);
        // No two of these can run at once.
        let large: Vec<_> =
            tasks.iter().copied().filter(|task| task.usage + task.usage > limit).collect();
        if large.len() <= FEW_TASKS {
            one_at_a_time(&large, &mut narrow)?;
        }
        if large.len() == tasks.len() && tasks.len() <= FEW_TASKS {
            peak = tasks.iter().fold(peak, |peak, task| peak.max(task.usage));
        } else {
            peak = time_table(&tasks, limit, &mut narrow)?;
            require(is_mirrored || tasks.len() > FEW_TASKS || has_energy(&tasks, limit))?;
        }
        tasks
            .iter_mut()
            .for_each(|task| (task.earliest, task.deadline) = (-task.deadline, -task.earliest));
    }
    Ok(peak)
}

/// Adds up the parts of tasks that must run at certain times, and moves each task past the times at
/// which it would not fit. Gives the highest sum.
fn time_table<N: Integer>(
    tasks: &[Activity<N>],
    limit: N,
    narrow: &mut impl FnMut(&Activity<N>, N, N) -> Pruned,
) -> Pruned<N> {
    let certain = tasks.iter().filter(|task| task.latest() < task.earliest_end());
    let steps =
        certain.flat_map(|task| [(task.latest(), task.usage), (task.earliest_end(), -task.usage)]);
    // Each time at which the sum changes, and the sum from then on.
    let mut profile: Vec<(N, N)> = steps.collect();
    profile.sort_unstable();
    (1..profile.len()).for_each(|at| profile[at].1 = profile[at].1 + profile[at - 1].1);
    profile.dedup_by(|later, earlier| {
        earlier.1 = if later.0 == earlier.0 { later.1 } else { earlier.1 };
        later.0 == earlier.0
    });
    let peak = profile.iter().fold(N::ZERO, |peak, step| peak.max(step.1));
    require(peak <= limit)?;
    for task in
        tasks.iter().filter(|task| task.earliest < task.latest() && peak + task.usage > limit)
    {
        pace(tasks.len())?;
        let mut start = task.earliest;
        let first = profile.partition_point(|step| step.0 <= start).saturating_sub(1);
        for pair in profile[first..].windows(2) {
            let ((from, height), (to, _)) = (pair[0], pair[1]);
            if from >= start + task.duration {
                break;
            }
            let is_counted = task.latest() <= from && to <= task.earliest_end();
            if !is_counted && height + task.usage > limit {
                start = to;
            }
        }
        narrow(task, start, N::INFINITY)?;
    }
    Ok(peak)
}

/// Whether the tasks that lie within any stretch of time fit into it by area.
fn has_energy<N: Integer>(tasks: &[Activity<N>], limit: N) -> bool {
    tasks.iter().all(|last| {
        let mut energy = N::ZERO;
        tasks.iter().rev().filter(|task| task.deadline <= last.deadline).all(|task| {
            energy = (energy + task.duration.times(task.usage)).min(N::INFINITY);
            energy <= limit.times(last.deadline - task.earliest)
        })
    })
}

/// Edge finding, detectable precedences and the not-last rule, on tasks in the order of their starts.
fn one_at_a_time<N: Integer>(
    tasks: &[Activity<N>],
    narrow: &mut impl FnMut(&Activity<N>, N, N) -> Pruned,
) -> Pruned {
    let mut ends = vec![N::ZERO; tasks.len()];
    for (own, last) in tasks.iter().enumerate() {
        // The tasks that must end by this one's deadline: their work, and when they can be done.
        let (mut work, mut end, mut head) = (N::ZERO, -N::INFINITY, -N::INFINITY);
        for (task, later_end) in tasks.iter().zip(&mut ends).rev() {
            if task.deadline <= last.deadline {
                work = work + task.duration;
                end = end.max(task.earliest + work);
            }
            *later_end = end;
        }
        require(end <= last.deadline)?;
        for (task, &later_end) in tasks.iter().zip(&ends) {
            if task.deadline <= last.deadline {
                (head, work) = (head.max(task.earliest + work), work - task.duration);
            } else if head + task.duration > last.deadline {
                narrow(task, end, N::INFINITY)?;
            } else if task.earliest_end() + work > last.deadline {
                narrow(task, later_end, N::INFINITY)?;
            }
        }
        // When those that must come before it can be done, and those that may.
        let (mut before, mut rivals, mut latest) = (-N::INFINITY, -N::INFINITY, -N::INFINITY);
        for (_, task) in tasks.iter().enumerate().filter(|&(other, _)| other != own) {
            if task.latest() < last.earliest_end() {
                before = before.max(task.earliest) + task.duration;
            }
            if task.latest() < last.deadline {
                (rivals, latest) =
                    (rivals.max(task.earliest) + task.duration, latest.max(task.latest()));
            }
        }
        narrow(last, before, if rivals > last.latest() { latest } else { N::INFINITY })?;
    }
    Ok(())
}

/// Looks for a stop, in a loop whose every turn may take this many steps.
pub fn pace(steps: usize) -> Pruned {
    if steps > 4 * FEW_TASKS { checkpoint::check().map_err(|_| Failure::Stopped) } else { Ok(()) }
}

pub fn disjoint<N: Integer>(store: &mut Store<N>, boxes: &[[Var; 4]]) -> Pruned<Progress> {
    let mut is_entailed = true;
    for (at, &[x, width, y, height]) in boxes.iter().enumerate() {
        pace(boxes.len())?;
        for &[u, breadth, v, depth] in &boxes[..at] {
            // In each way, the first plus the second is at most the third.
            let ways = [[x, width, u], [u, breadth, x], [y, height, v], [v, depth, y]];
            if ways.iter().any(|&[a, size, b]| {
                let end = store.max(a) + store.max(size);
                end <= store.min(b)
            }) {
                continue;
            }
            is_entailed = false;
            let mut open =
                ways.iter().filter(|&&[a, size, b]| store.min(a) + store.min(size) <= store.max(b));
            if let (&[a, size, b], None) = (open.next().ok_or(Failure::NoSolution)?, open.next()) {
                store.at_least(b, store.min(a) + store.min(size))?;
                store.at_most(a, store.max(b) - store.min(size))?;
                store.at_most(size, store.max(b) - store.min(a))?;
            }
        }
    }
    if is_entailed {
        return Ok(Progress::Entailed);
    }
    // Along either axis, the rectangles are tasks that share the extent of the other.
    for [start, duration, across, usage] in [[0, 1, 2, 3], [2, 3, 0, 1]] {
        let low = boxes.iter().map(|sides| store.min(sides[across])).min();
        let high =
            boxes.iter().map(|sides| store.max(sides[across]) + store.max(sides[usage])).max();
        let extent = high.zip(low).map_or(N::ZERO, |(high, low)| (high - low).max(N::ZERO));
        share(
            store,
            boxes.iter().map(|sides| [sides[start], sides[duration], sides[usage]]),
            extent,
        )?;
    }
    Ok(Progress::Pending)
}
