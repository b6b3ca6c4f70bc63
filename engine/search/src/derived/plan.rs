//! Chooses what each table tracks, for a given size of table.
//!
//! A table gathers pieces whose homes the same moves disturb, since those get in each other's way.
//! Tables are added until they, or their images under the symmetries, cover every piece that a
//! goal names. Slots that are rewritten are gathered in the same way.

use super::model::PuzzleModel;
use super::piece_tables::{Ranking, Tracked};
use super::pieces::classes_of;
use super::slot_tables::SlotAbstraction;
use super::symmetry::Renaming;

/// Of each kind. More would cost a lookup more than they save.
const MOST_TABLES: usize = 12;
/// The most predecessors of a state that a table of slots may have to list.
const MOST_WORK: f64 = 512.0;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Projection {
    Pieces(Vec<Tracked>),
    Slots(Vec<usize>),
    /// How many of the slots hold the code.
    Count(Vec<usize>, u8),
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct TableSpec {
    pub pattern: Projection,
    /// Whether it counts only its share of the costs, so that it adds up with those of its kind.
    pub is_additive: bool,
    pub entries: u64,
}

/// Things that a table may track, and how strongly each two belong together.
struct Trackables {
    /// Classes or slots.
    numbers: Vec<usize>,
    is_in_goal: Vec<bool>,
    affinity: Vec<Vec<f64>>,
}

impl Trackables {
    /// `touches(number, rule)` says whether a rule concerns an item.
    fn new(
        numbers: Vec<usize>,
        is_in_goal: impl Fn(usize) -> bool,
        rules: usize,
        touches: impl Fn(usize, usize) -> bool,
    ) -> Trackables {
        let rule_set = |&number: &usize| {
            let mut set = vec![0u64; rules.div_ceil(64)];
            (0..rules)
                .for_each(|rule| set[rule / 64] |= u64::from(touches(number, rule)) << (rule % 64));
            set
        };
        let sets: Vec<Vec<u64>> = numbers.iter().map(rule_set).collect();
        let overlap = |first: &[u64], second: &[u64]| {
            let count = |join: fn(u64, u64) -> u64| {
                first.iter().zip(second).map(|(&a, &b)| join(a, b).count_ones()).sum::<u32>()
            };
            f64::from(count(|a, b| a & b)) / f64::from(count(|a, b| a | b).max(1))
        };
        Trackables {
            affinity: sets.iter().map(|a| sets.iter().map(|b| overlap(a, b)).collect()).collect(),
            is_in_goal: numbers.iter().map(|&number| is_in_goal(number)).collect(),
            numbers,
        }
    }

    /// Offers items to `accept`, the closest to those accepted first, and marks those as no longer
    /// `wanted`. With `overlap`, items that are not wanted are offered too, last.
    fn gather(
        &self,
        wanted: &mut [bool],
        overlap: bool,
        orbit: impl Fn(usize) -> usize,
        mut accept: impl FnMut(usize) -> bool,
    ) {
        let count = wanted.len();
        let mut offered: Vec<usize> = (0..count).filter(|&item| overlap || wanted[item]).collect();
        let mut inward = vec![0.0; count];
        let toward_wanted =
            |row: &Vec<f64>| (0..count).filter(|&i| wanted[i]).map(|i| row[i]).sum();
        let outward: Vec<f64> = self.affinity.iter().map(toward_wanted).collect();
        let mut last_orbit = None;
        loop {
            // The least connected go first, so that they are not left over by themselves.
            let rank = |&item: &usize| {
                let is_near = last_orbit == Some(orbit(self.numbers[item]));
                let score = ((inward[item] - outward[item] / 1024.0) * 1e9) as i64;
                (!is_near, !wanted[item], !self.is_in_goal[item], -score)
            };
            let Some(item) = offered.iter().copied().min_by_key(rank) else { return };
            offered.retain(|&other| other != item);
            if last_orbit.is_none() && !std::mem::take(&mut wanted[item]) {
                return;
            }
            if accept(self.numbers[item]) {
                (wanted[item], last_orbit) = (false, Some(orbit(self.numbers[item])));
                inward.iter_mut().zip(&self.affinity[item]).for_each(|(sum, more)| *sum += more);
            }
        }
    }
}

pub struct Planner {
    classes: Trackables,
    /// A class that most moves ask for. Every table tracks it, if it leaves room for others.
    hole: Option<usize>,
    slots: Trackables,
    counts: Vec<Projection>,
}

impl Planner {
    pub fn new(model: &PuzzleModel) -> Planner {
        let (pieces, rules) = (&model.pieces, model.rules.len());
        let demand = pieces.demand();
        let is_leader = |&number: &usize| {
            let class = &pieces.classes[number];
            class.leader == number && (1..class.orbit.len()).contains(&class.pieces.len())
        };
        let leaders = || (0..demand.len()).filter(is_leader);
        let hole = leaders()
            .filter(|&class| 2 * demand[class] > rules && pieces.classes[class].pieces.len() <= 4)
            .max_by_key(|&class| demand[class]);
        let has_home = |class: usize| pieces.classes[class].homes != 0;
        let matters = |&class: &usize| has_home(class) || demand[class] > 0;
        let mut numbers: Vec<usize> = leaders().filter(matters).collect();
        numbers.retain(|&class| Some(class) != hole);
        let disturbs_home = |class: usize, rule: usize| {
            let to = &pieces.moves[rule].to;
            classes_of((class, pieces.classes[class].homes))
                .any(|home| usize::from(to[home]) != home)
        };

        let loose = model.loose_slots();
        let asked = || model.goals.iter().flat_map(|goal| &goal.codes);
        let concerns = |slot: usize, rule: usize| {
            model.changes[rule].iter().any(|change| change.0 == slot)
                || model.rules[rule].test.codes.iter().any(|test| test.0 == slot)
        };
        Planner {
            classes: Trackables::new(numbers, has_home, rules, disturbs_home),
            hole,
            counts: counts(model, &loose),
            slots: Trackables::new(
                loose,
                |slot| asked().any(|test| test.0 == slot),
                rules,
                concerns,
            ),
        }
    }

    /// The tables of at most `limit` entries each.
    pub fn plan(
        &self,
        model: &PuzzleModel,
        symmetries: &[Renaming],
        limit: u64,
        is_additive: bool,
    ) -> Vec<TableSpec> {
        let mut specs = self.piece_tables(model, symmetries, limit, is_additive);
        specs.extend(self.slot_tables(model, limit, is_additive));
        for pattern in &self.counts {
            if let Projection::Count(slots, _) = pattern {
                let entries = slots.len() as u64 + 1;
                specs.push(TableSpec { pattern: pattern.clone(), is_additive: false, entries });
            }
        }
        specs
    }

    fn piece_tables(
        &self,
        model: &PuzzleModel,
        symmetries: &[Renaming],
        limit: u64,
        is_additive: bool,
    ) -> Vec<TableSpec> {
        let (pieces, items) = (&model.pieces, &self.classes);
        let whole =
            |class: usize, pays| Tracked { class, count: pieces.classes[class].pieces.len(), pays };
        let entries = |tracked: &[Tracked]| Ranking::new(pieces, tracked).entries;
        let hole = self.hole.map(|class| whole(class, false));
        let hole = hole.filter(|&hole| entries(&[hole]).saturating_mul(64) <= limit);
        let (mut specs, mut wanted) = (Vec::new(), items.is_in_goal.clone());
        while wanted.contains(&true) && specs.len() < MOST_TABLES {
            let mut tracked: Vec<Tracked> = Vec::new();
            let orbit = |class: usize| pieces.classes[class].orbit.start;
            items.gather(&mut wanted, !is_additive, orbit, |class| {
                let is_first = tracked.is_empty();
                if is_first {
                    tracked.extend(hole.filter(|hole| hole.class / 64 == class / 64));
                } else if tracked[0].class / 64 != class / 64 {
                    return false;
                }
                // Of a class that is too large by itself, some pieces stand for all.
                let all = whole(class, true);
                for count in (if is_first { 1 } else { all.count }..=all.count).rev() {
                    tracked.push(Tracked { count, ..all });
                    if entries(&tracked) <= limit {
                        return true;
                    }
                    tracked.pop();
                }
                tracked.truncate(if is_first { 0 } else { tracked.len() });
                false
            });
            if tracked.is_empty() {
                continue;
            }
            if !is_additive {
                cover_images(model, symmetries, &tracked, &items.numbers, &mut wanted);
            }
            let entries = entries(&tracked);
            specs.push(TableSpec { pattern: Projection::Pieces(tracked), is_additive, entries });
        }
        specs
    }

    fn slot_tables(&self, model: &PuzzleModel, limit: u64, is_additive: bool) -> Vec<TableSpec> {
        let (mut specs, mut wanted) = (Vec::new(), self.slots.is_in_goal.clone());
        while wanted.contains(&true) && specs.len() < MOST_TABLES {
            let (mut slots, mut entries) = (Vec::new(), 1);
            self.slots.gather(
                &mut wanted,
                !is_additive,
                |_| 0,
                |slot| {
                    let fits = entries * model.sizes[slot] as u64 <= limit;
                    if fits {
                        entries *= model.sizes[slot] as u64;
                        slots.push(slot);
                    }
                    fits
                },
            );
            // A rule that forgets many of the slots has very many predecessors.
            while slots.len() > 1 && SlotAbstraction::new(model, &slots, false).work() > MOST_WORK {
                slots.truncate(slots.len() * 3 / 4);
            }
            let entries = slots.iter().map(|&slot| model.sizes[slot] as u64).product();
            specs.push(TableSpec { pattern: Projection::Slots(slots), is_additive, entries });
        }
        specs
    }
}

/// The pieces that a table serves by symmetry need no table of their own.
fn cover_images(
    model: &PuzzleModel,
    symmetries: &[Renaming],
    tracked: &[Tracked],
    classes: &[usize],
    wanted: &mut [bool],
) {
    let mut is_covered = vec![false; model.pieces.classes.len()];
    for symmetry in symmetries.iter().filter(|symmetry| !symmetry.inverts) {
        for one in tracked {
            is_covered[model.pieces.classes[usize::from(symmetry.sources[one.class])].leader] =
                true;
        }
    }
    wanted.iter_mut().zip(classes).for_each(|(wanted, &class)| *wanted &= !is_covered[class]);
}

/// A count of each code, over the loose slots that have the same few codes. Codes follow the order
/// of their values, so slots with the same values agree on them.
fn counts(model: &PuzzleModel, loose: &[usize]) -> Vec<Projection> {
    let mut patterns = Vec::new();
    for size in 2..=8u8 {
        let has_size = |&slot: &usize| model.sizes[slot] == usize::from(size);
        let slots: Vec<usize> = loose.iter().copied().filter(has_size).collect();
        if slots.len() > 1 {
            let codes = if size == 2 { 1 } else { size };
            patterns.extend((0..codes).map(|code| Projection::Count(slots.clone(), code)));
        }
    }
    patterns.truncate(MOST_TABLES);
    patterns
}
