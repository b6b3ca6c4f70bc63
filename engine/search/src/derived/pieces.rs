//! Finds the part of a puzzle in which moves only rearrange pieces.
//!
//! In a family of slots that no rule adds to or takes from, each rule is a permutation with
//! conditions. The slots among which a piece can travel form an *orbit*, and are renumbered as
//! *positions*, so that each orbit is a range within one 64-bit mask. Positions that always move
//! together, as the stickers of a cube's corner do, form a *block*. A piece is known by the codes
//! of its whole block, which tells apart stickers of one colour. Pieces that are still alike form
//! a *class*. The pieces and the classes of an orbit are numbered within its range too.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use super::model::before;
use crate::bits::{bit, ones};
use crate::packed::{Condition, Rule, SlotSource};

pub const MOST_POSITIONS: usize = 256;

/// A function on positions, which a byte can index without a check.
pub type PositionMap = [u8; MOST_POSITIONS];

pub fn identity() -> PositionMap {
    std::array::from_fn(|position| position as u8)
}

pub fn inverse(map: &PositionMap) -> PositionMap {
    let mut inverse = identity();
    (0..=u8::MAX).zip(map).for_each(|(from, &to)| inverse[usize::from(to)] = from);
    inverse
}

/// Positions in rising order, each with the mask of the classes that it may hold.
pub type Needs = Vec<(usize, u64)>;

pub struct PieceMove {
    pub to: PositionMap,
    pub from: PositionMap,
    pub needs: Needs,
    /// The position whose piece pays for the move in tables that add up.
    pub charged: Option<usize>,
}

#[derive(Debug, Clone, Default, Hash)]
pub struct PieceClass {
    /// The numbers of its pieces. Empty if there is no class of this number.
    pub pieces: Range<usize>,
    pub orbit: Range<usize>,
    /// The positions where a goal asks for it.
    pub homes: u64,
    /// The first of the classes that share its block. Tracking that one tracks them all.
    pub leader: usize,
    /// The code at each position of its block, beginning with its own.
    label: Vec<u8>,
}

pub struct Pieces {
    /// The slot of each position. There are gaps where an orbit would straddle two masks.
    pub slots: Vec<Option<usize>>,
    /// For each position, those of its block, beginning with itself, in an order that moves keep.
    pub blocks: Vec<Vec<usize>>,
    pub classes: Vec<PieceClass>,
    /// One for each rule.
    pub moves: Vec<PieceMove>,
    /// Those that the pieces can meet.
    pub goals: Vec<Needs>,
    /// The position of each piece.
    pub start: Vec<u8>,
}

/// For each slot, where its content goes; `None` if the rule does not keep it.
fn destinations(rule: &Rule, families: &[usize]) -> Vec<Option<usize>> {
    let before = before(rule);
    let stays = |slot: &usize| before[*slot] == rule.results[*slot];
    let mut vacant: HashMap<(usize, SlotSource), Vec<usize>> = HashMap::new();
    for slot in (0..before.len()).rev().filter(|slot| !stays(slot)) {
        vacant.entry((families[slot], rule.results[slot])).or_default().push(slot);
    }
    let destination = |slot| match stays(&slot) {
        true => Some(slot),
        false => vacant.get_mut(&(families[slot], before[slot]))?.pop(),
    };
    (0..before.len()).map(destination).collect()
}

/// The slot of each position, and the ranges of the orbits. An orbit that is too large is left out.
fn orbits(
    maps: &[Vec<Option<usize>>],
    families: &[usize],
) -> (Vec<Option<usize>>, Vec<Range<usize>>) {
    let mut is_kept = vec![true; families.len()];
    for (slot, _) in maps.iter().flat_map(|map| map.iter().enumerate().filter(|to| to.1.is_none()))
    {
        is_kept[families[slot]] = false;
    }
    let (mut slots, mut ranges) = (Vec::new(), Vec::new());
    let mut is_seen = vec![false; families.len()];
    for first in (0..families.len()).filter(|&slot| is_kept[families[slot]]) {
        let (mut orbit, mut waiting) = (Vec::new(), vec![first]);
        while let Some(slot) = waiting.pop() {
            if !std::mem::replace(&mut is_seen[slot], true) {
                orbit.push(Some(slot));
                waiting.extend(maps.iter().filter_map(|map| map[slot]).filter(|&to| !is_seen[to]));
            }
        }
        let fits = slots.len() % 64 + orbit.len() <= 64;
        let start = if fits { slots.len() } else { slots.len().next_multiple_of(64) };
        if (2..=64).contains(&orbit.len()) && start + orbit.len() <= MOST_POSITIONS {
            orbit.sort_unstable();
            slots.resize(start, None);
            slots.extend(orbit);
            ranges.push(start..slots.len());
        }
    }
    (slots, ranges)
}

/// The one function on the orbit that commutes with every move and takes its first position to
/// `partner`, if there is one.
fn partners(
    orbit: &Range<usize>,
    partner: usize,
    maps: &BTreeSet<PositionMap>,
) -> Option<Vec<usize>> {
    let mut images = vec![None; orbit.end];
    images[orbit.start] = Some(partner);
    let mut waiting = vec![(orbit.start, partner)];
    while let Some((position, image)) = waiting.pop() {
        for map in maps {
            let (position, image) = (usize::from(map[position]), usize::from(map[image]));
            match images[position].replace(image) {
                None => waiting.push((position, image)),
                Some(earlier) if earlier != image => return None,
                Some(_) => {}
            }
        }
    }
    Some(images.into_iter().flatten().collect())
}

impl Pieces {
    pub fn new(rules: &[Rule], goals: &[Condition], start: &[u8], families: &[usize]) -> Pieces {
        let slot_maps: Vec<_> = rules.iter().map(|rule| destinations(rule, families)).collect();
        let (slots, orbits) = orbits(&slot_maps, families);
        let mut positions = vec![0; start.len()];
        for (position, slot) in slots.iter().enumerate() {
            slot.iter().for_each(|&slot| positions[slot] = position as u8);
        }
        let position_map = |map: &Vec<Option<usize>>| -> PositionMap {
            std::array::from_fn(|position| {
                let moved = slots.get(position).and_then(|&slot| map[slot?]);
                moved.map_or(position as u8, |slot| positions[slot])
            })
        };
        let maps: Vec<PositionMap> = slot_maps.iter().map(position_map).collect();
        let distinct = maps.iter().copied().collect();
        let mut pieces = Pieces {
            blocks: vec![Vec::new(); slots.len()],
            classes: vec![PieceClass::default(); slots.len()],
            start: identity()[..slots.len()].to_vec(),
            moves: Vec::new(),
            goals: Vec::new(),
            slots,
        };
        for orbit in &orbits {
            for images in orbit.clone().filter_map(|partner| partners(orbit, partner, &distinct)) {
                orbit
                    .clone()
                    .zip(images)
                    .for_each(|(position, to)| pieces.blocks[position].push(to));
            }
            pieces.classify(orbit, goals, start);
        }
        let can_be_met = |needs: &Needs| needs.iter().all(|&(_, classes)| classes != 0);
        pieces.goals = goals.iter().map(|goal| pieces.needs(goal)).filter(can_be_met).collect();
        for (rule, to) in rules.iter().zip(maps) {
            let needs = pieces.needs(&rule.test);
            pieces.moves.push(PieceMove { from: inverse(&to), to, needs, charged: None });
        }
        pieces.charge();
        pieces
    }

    /// What `code_of` says of each slot in a position's block.
    fn block_codes<T>(&self, position: usize, code_of: impl Fn(usize) -> T) -> Vec<T> {
        self.blocks[position].iter().filter_map(|&other| self.slots[other]).map(code_of).collect()
    }

    /// The codes that a condition asks of a position's block, unless it asks nothing.
    fn asked(&self, position: usize, test: &Condition) -> Option<Vec<Option<u8>>> {
        let code_of = |slot| test.codes.iter().find(|asked| asked.0 == slot).map(|asked| asked.1);
        Some(self.block_codes(position, code_of)).filter(|codes| codes.iter().any(Option::is_some))
    }

    /// Numbers the classes of an orbit by their homes, so that the start has no say in it.
    fn classify(&mut self, orbit: &Range<usize>, goals: &[Condition], start: &[u8]) {
        let labels: Vec<Vec<u8>> =
            orbit.clone().map(|position| self.block_codes(position, |slot| start[slot])).collect();
        let asked: Vec<_> = (goals.iter())
            .flat_map(|goal| orbit.clone().map(move |position| (position, goal)))
            .filter_map(|(position, goal)| Some((position, self.asked(position, goal)?)))
            .collect();
        let homes = |label: &[u8]| {
            let homes = asked.iter().filter(|(_, codes)| agrees(codes, label));
            homes.fold(0, |mask, &(position, _)| mask | bit(position))
        };
        let kinds: BTreeSet<(u64, &Vec<u8>)> =
            labels.iter().map(|label| (homes(label), label)).collect();
        let mut class_at = vec![0; orbit.end];
        let mut piece = orbit.start;
        for (number, (homes, label)) in orbit.clone().zip(kinds) {
            let first = piece;
            for (position, _) in orbit.clone().zip(&labels).filter(|(_, own)| *own == label) {
                (self.start[piece], class_at[position]) = (position as u8, number);
                piece += 1;
            }
            let (pieces, orbit, label) = (first..piece, orbit.clone(), label.clone());
            self.classes[number] = PieceClass { pieces, orbit, homes, leader: number, label };
        }
        for position in orbit.clone() {
            let mates = self.blocks[position].iter().map(|&other| class_at[other]);
            self.classes[class_at[position]].leader = mates.min().unwrap_or(0);
        }
    }

    fn needs(&self, test: &Condition) -> Needs {
        let at = |position: usize| {
            let asked = self.asked(position, test)?;
            let fits = |(_, class): &(usize, &PieceClass)| {
                class.orbit.contains(&position) && agrees(&asked, &class.label)
            };
            let classes = self.classes.iter().enumerate().filter(fits);
            Some((position, classes.fold(0, |mask, (number, _)| mask | bit(number))))
        };
        (0..self.slots.len()).filter_map(at).collect()
    }

    /// For each class, how many moves ask for it and for no other at some position.
    pub fn demand(&self) -> Vec<usize> {
        let mut demand = vec![0; self.classes.len()];
        for PieceMove { needs, .. } in &self.moves {
            let sole = needs.iter().filter(|(_, classes)| classes.is_power_of_two());
            let asked: BTreeSet<usize> = sole.flat_map(|&need| classes_of(need)).collect();
            asked.into_iter().for_each(|class| demand[class] += 1);
        }
        demand
    }

    /// Each move is charged to the piece that it moves and that conditions care least about:
    /// the tile, and not the hole.
    fn charge(&mut self) {
        let demand = self.demand();
        for PieceMove { to, needs, charged, .. } in &mut self.moves {
            let interest = |&position: &usize| {
                let need = needs.iter().find(|need| need.0 == position);
                need.and_then(|&need| classes_of(need).map(|class| demand[class]).min())
            };
            let moved =
                (0..self.slots.len()).filter(|&position| usize::from(to[position]) != position);
            *charged = moved.min_by_key(interest);
        }
    }

    /// Whether there is one goal, which names a home for every piece, and no move has conditions.
    /// A state is then a permutation, and a piece has the number of its home.
    pub fn form_a_group(&self) -> bool {
        let is_own_home = |(position, slot): (usize, &Option<usize>)| {
            slot.is_none() || self.classes[position].homes == bit(position)
        };
        self.goals.len() == 1
            && self.moves.iter().all(|piece_move| piece_move.needs.is_empty())
            && self.slots.iter().enumerate().all(is_own_home)
    }
}

fn agrees(asked: &[Option<u8>], label: &[u8]) -> bool {
    asked.iter().zip(label).all(|(asked, code)| asked.is_none_or(|asked| asked == *code))
}

/// The numbers in a mask that belongs with `position`.
pub fn classes_of((position, mask): (usize, u64)) -> impl Iterator<Item = usize> {
    ones(mask).map(move |number| position / 64 * 64 + number)
}
