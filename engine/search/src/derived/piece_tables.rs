//! Abstractions that know where some of the pieces are, and nothing else.
//!
//! The tracked pieces of one class form a *group*. A state's index has a digit for each group:
//! the rank of its positions among those that the earlier groups have left free. A condition on
//! a piece that is not tracked only keeps the tracked ones out of its position.

use indexmap::IndexSet;

use super::build::{Abstraction, GoalSink, Neighbours};
use super::model::PuzzleModel;
use super::pieces::{Needs, Pieces};
use crate::bits::{bit, ones};
use crate::host::SearchResult;

static BINOMIAL: [[u64; 65]; 65] = {
    let mut table = [[0; 65]; 65];
    let mut n = 0;
    while n <= 64 {
        table[n][0] = 1;
        let mut k = 1;
        while k <= n {
            table[n][k] = table[n - 1][k - 1] + table[n - 1][k];
            k += 1;
        }
        n += 1;
    }
    table
};

/// The first pieces of a class.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Tracked {
    pub class: usize,
    pub count: usize,
    /// False for the hole, which is in every table and so may pay in none of those that add up.
    pub pays: bool,
}

#[derive(Clone, Copy)]
pub struct TrackedGroup {
    pub count: usize,
    pub orbit: u64,
    /// How many values its digit has.
    pub radix: u32,
}

pub struct Ranking {
    pub groups: Vec<TrackedGroup>,
    /// For each position, those that stay free when a piece takes it.
    pub spared: [u64; 64],
    /// Whether every group has one piece.
    pub are_single: bool,
    pub entries: u64,
}

impl Ranking {
    /// The classes must lie within one mask. `entries` saturates, and a ranking is good only if
    /// they fit in 32 bits.
    pub fn new(pieces: &Pieces, tracked: &[Tracked]) -> Ranking {
        let are_single = tracked.iter().all(|one| one.count == 1);
        // Like pieces may be parts of one block.
        let take_blocks = tracked.iter().all(|one| pieces.classes[one.class].pieces.len() == 1);
        let mut ranking = Ranking { groups: Vec::new(), spared: [!0; 64], are_single, entries: 1 };
        for one in tracked {
            let range = pieces.classes[one.class].orbit.clone();
            let block_size = if take_blocks { pieces.blocks[range.start].len() } else { 1 };
            for position in range.clone() {
                let block = &pieces.blocks[position][..block_size];
                ranking.spared[position % 64] = block.iter().fold(!0, |mask, &p| mask & !bit(p));
            }
            let orbit = range.clone().fold(0, |mask, position| mask | bit(position));
            let earlier = ranking.groups.iter().filter(|group| group.orbit == orbit);
            let free = range.len() - block_size * earlier.map(|group| group.count).sum::<usize>();
            let radix = BINOMIAL[free][one.count];
            ranking.entries = ranking.entries.saturating_mul(radix);
            ranking.groups.push(TrackedGroup { count: one.count, orbit, radix: radix as u32 });
        }
        ranking
    }

    /// Appends the digit of a group with one piece.
    #[inline(always)]
    pub fn push_single(
        &self,
        group: &TrackedGroup,
        position: u8,
        (index, free): Partial,
    ) -> Partial {
        let position = usize::from(position % 64);
        let digit = (free & group.orbit & (bit(position) - 1)).count_ones();
        (index * group.radix + digit, free & self.spared[position])
    }

    #[inline(always)]
    pub fn push(&self, group: &TrackedGroup, positions: u64, (index, free): Partial) -> Partial {
        let (mut digit, mut left) = (0, free);
        for (number, position) in ones(positions).enumerate() {
            let rank = (free & group.orbit & (bit(position) - 1)).count_ones();
            digit += BINOMIAL[rank as usize][number + 1] as u32;
            left &= self.spared[position % 64];
        }
        (index * group.radix + digit, left)
    }
}

/// The index of the first few groups, and the positions that they leave free.
pub type Partial = (u32, u64);
pub const NO_GROUPS: Partial = (0, !0);

/// What a move or a goal asks of the positions of one group.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Constraint {
    forbidden: u64,
    required: u64,
    /// The move has its cost only if some group has a piece here.
    charged: u64,
}

#[derive(PartialEq, Eq, Hash)]
struct AbstractMove {
    to: [u8; 64],
    cost: u8,
    constraints: Vec<Constraint>,
}

pub struct PieceAbstraction {
    ranking: Ranking,
    goals: IndexSet<Vec<Constraint>>,
    forward: Vec<AbstractMove>,
    backward: Vec<AbstractMove>,
    /// Whether the groups are single pieces, and every move always applies at its full cost.
    is_plain: bool,
    uniform_cost: Option<u8>,
}

fn constraint(pieces: &Pieces, tracked: &Tracked, needs: &Needs, charged: u64) -> Constraint {
    let class = &pieces.classes[tracked.class];
    let mut constraint = Constraint { forbidden: 0, required: 0, charged };
    for &(position, classes) in needs.iter().filter(|need| class.orbit.contains(&need.0)) {
        if classes & bit(tracked.class) == 0 {
            constraint.forbidden |= bit(position);
        } else if classes == bit(tracked.class) && tracked.count == class.pieces.len() {
            constraint.required |= bit(position);
        }
    }
    constraint
}

impl AbstractMove {
    fn undone(&self) -> AbstractMove {
        let mut to = [0; 64];
        (0..).zip(self.to).for_each(|(from, position)| to[usize::from(position)] = from);
        let moved =
            |mask| ones(mask).fold(0, |mask, position| mask | bit(self.to[position].into()));
        let after = |before: &Constraint| Constraint {
            forbidden: moved(before.forbidden),
            required: moved(before.required),
            charged: moved(before.charged),
        };
        AbstractMove {
            to,
            cost: self.cost,
            constraints: self.constraints.iter().map(after).collect(),
        }
    }
}

impl PieceAbstraction {
    pub fn new(model: &PuzzleModel, tracked: &[Tracked], is_additive: bool) -> PieceAbstraction {
        let pieces = &model.pieces;
        let ranking = Ranking::new(pieces, tracked);
        let base = tracked[0].class / 64 * 64;
        let orbits = ranking.groups.iter().fold(0, |mask, group| mask | group.orbit);
        let mut moves = IndexSet::new();
        for (number, one) in pieces.moves.iter().enumerate() {
            let to: [u8; 64] = std::array::from_fn(|position| match orbits & bit(position) {
                0 => position as u8,
                _ => one.to[base + position] % 64,
            });
            let charged = |group: &Tracked| match one.charged {
                _ if !is_additive => !0,
                Some(position) if group.pays && position / 64 * 64 == base => bit(position),
                _ => 0,
            };
            let of_group = |group| constraint(pieces, group, &one.needs, charged(group));
            if !to.is_sorted() {
                let constraints = tracked.iter().map(of_group).collect();
                moves.insert(AbstractMove { to, cost: model.table_cost(number), constraints });
            }
        }
        let forward: Vec<AbstractMove> = moves.into_iter().collect();
        let of_goal =
            |goal| tracked.iter().map(|group| constraint(pieces, group, goal, 0)).collect();
        let is_free =
            |one: &AbstractMove| one.constraints.iter().all(|c| c.forbidden | c.required == 0);
        let is_uniform = |cost: &u8| *cost > 0 && forward.iter().all(|one| one.cost == *cost);
        PieceAbstraction {
            goals: pieces.goals.iter().map(of_goal).collect(),
            backward: forward.iter().map(AbstractMove::undone).collect(),
            is_plain: ranking.are_single && !is_additive && forward.iter().all(is_free),
            uniform_cost: forward
                .first()
                .map(|one| one.cost)
                .filter(|c| !is_additive && is_uniform(c)),
            ranking,
            forward,
        }
    }

    /// Lists the goal states in which group `level` has the `chosen` positions, and others only
    /// from `open`.
    fn complete(
        &self,
        goal: &[Constraint],
        (level, partial): (usize, Partial),
        (chosen, open): (u64, u64),
        found: &mut GoalSink,
    ) -> SearchResult<()> {
        let group = &self.ranking.groups[level];
        let Some(missing) = group.count.checked_sub(chosen.count_ones() as usize) else {
            return Ok(());
        };
        if missing == 0 {
            return self.begin_group(
                goal,
                level + 1,
                self.ranking.push(group, chosen, partial),
                found,
            );
        }
        ones(open).skip(missing - 1).try_for_each(|highest| {
            let choice = (chosen | bit(highest), open & (bit(highest) - 1));
            self.complete(goal, (level, partial), choice, found)
        })
    }

    fn begin_group(
        &self,
        goal: &[Constraint],
        level: usize,
        partial: Partial,
        found: &mut GoalSink,
    ) -> SearchResult<()> {
        let Some(group) = self.ranking.groups.get(level) else { return found(partial.0) };
        let Constraint { forbidden, required, .. } = goal[level];
        let open = partial.1 & group.orbit & !forbidden;
        if required & !open != 0 {
            return Ok(());
        }
        self.complete(goal, (level, partial), (required, open & !required), found)
    }

    fn explorer<'a>(&'a self, moves: &'a [AbstractMove]) -> Explorer<'a> {
        let ranking = &self.ranking;
        let mut span = ranking.entries as u32;
        let prefix = |group: &TrackedGroup| {
            span /= group.radix;
            Prefix { start: 0, length: 0, span, free: !0, open: [0; 64], images: Vec::new() }
        };
        let mut prefixes: Vec<Prefix> = ranking.groups.iter().map(prefix).collect();
        prefixes[0].open(&ranking.groups[0], 0, ranking.entries as u32, !0);
        let image = |by: &'a AbstractMove| Image {
            by,
            partial: NO_GROUPS,
            cost: if self.is_plain { by.cost } else { 0 },
        };
        prefixes[0].images.extend(moves.iter().map(image));
        Explorer { ranking, is_plain: self.is_plain, prefixes }
    }
}

impl Abstraction for PieceAbstraction {
    fn entries(&self) -> usize {
        self.ranking.entries as usize
    }

    fn goals(&self, found: &mut GoalSink) -> SearchResult<()> {
        self.goals.iter().try_for_each(|goal| self.begin_group(goal, 0, NO_GROUPS, found))
    }

    fn predecessors(&self) -> impl Neighbours {
        self.explorer(&self.backward)
    }

    fn successors(&self) -> Option<(impl Neighbours, u8)> {
        self.uniform_cost.map(|cost| (self.explorer(&self.forward), cost))
    }
}

/// The first few groups after a move.
#[derive(Clone, Copy)]
struct Image<'a> {
    by: &'a AbstractMove,
    partial: Partial,
    cost: u8,
}

/// A placement of the groups before some level, which a range of states share.
struct Prefix<'a> {
    start: u32,
    length: u32,
    /// The states that share each placement of this level's group.
    span: u32,
    free: u64,
    /// The free positions of this level's orbit, in order.
    open: [u8; 64],
    /// Under each move that the placement allows.
    images: Vec<Image<'a>>,
}

impl Prefix<'_> {
    #[inline(always)]
    fn open(&mut self, group: &TrackedGroup, start: u32, length: u32, free: u64) {
        (self.start, self.length, self.free) = (start, length, free);
        for (open, position) in self.open.iter_mut().zip(ones(free & group.orbit)) {
            *open = position as u8;
        }
    }

    #[inline(always)]
    fn positions(&self, group: &TrackedGroup, digit: u32) -> u64 {
        if group.count == 1 {
            return bit(self.open[digit as usize % 64].into());
        }
        let (mut digit, mut positions) = (u64::from(digit), 0);
        let mut rank = (self.free & group.orbit).count_ones() as usize;
        for number in (1..=group.count).rev() {
            rank -= 1;
            while BINOMIAL[rank][number] > digit {
                rank -= 1;
            }
            digit -= BINOMIAL[rank][number];
            positions |= bit(self.open[rank].into());
        }
        positions
    }
}

/// Neighbouring states differ in their last digits only, so the work on the others is kept.
struct Explorer<'a> {
    ranking: &'a Ranking,
    is_plain: bool,
    prefixes: Vec<Prefix<'a>>,
}

impl<'a> Image<'a> {
    /// Adds the group of `level`, unless the move does not allow it these positions.
    #[inline(always)]
    fn extended<const PLAIN: bool>(
        mut self,
        ranking: &Ranking,
        (level, group): (usize, &TrackedGroup),
        positions: u64,
    ) -> Option<Image<'a>> {
        if !PLAIN {
            let Constraint { forbidden, required, charged } = self.by.constraints[level];
            if positions & forbidden | required & !positions != 0 {
                return None;
            }
            self.cost = if positions & charged != 0 { self.by.cost } else { self.cost };
        }
        self.partial = if PLAIN || group.count == 1 {
            let position = self.by.to[positions.trailing_zeros() as usize % 64];
            ranking.push_single(group, position, self.partial)
        } else {
            let moved = ones(positions).fold(0, |mask, p| mask | bit(self.by.to[p % 64].into()));
            ranking.push(group, moved, self.partial)
        };
        Some(self)
    }
}

impl Explorer<'_> {
    #[inline(always)]
    fn explore<const PLAIN: bool>(
        &mut self,
        state: u32,
        mut test: impl FnMut(u32, u8) -> bool,
    ) -> bool {
        let (ranking, last) = (self.ranking, self.prefixes.len() - 1);
        let holds = |prefix: &Prefix| state.wrapping_sub(prefix.start) < prefix.length;
        for level in self.prefixes.iter().rposition(holds).unwrap_or(0)..last {
            let (before, after) = self.prefixes.split_at_mut(level + 1);
            let (prefix, next, group) = (&before[level], &mut after[0], ranking.groups[level]);
            let digit = (state - prefix.start) / prefix.span;
            let positions = prefix.positions(&group, digit);
            let free = ones(positions).fold(prefix.free, |free, p| free & ranking.spared[p % 64]);
            next.open(
                &ranking.groups[level + 1],
                prefix.start + digit * prefix.span,
                prefix.span,
                free,
            );
            next.images.clear();
            for image in &prefix.images {
                if let Some(image) = image.extended::<PLAIN>(ranking, (level, &group), positions) {
                    next.images.push(image);
                }
            }
        }
        let (prefix, group) = (&self.prefixes[last], ranking.groups[last]);
        let positions = prefix.positions(&group, state - prefix.start);
        for image in &prefix.images {
            if let Some(image) = image.extended::<PLAIN>(ranking, (last, &group), positions)
                && test(image.partial.0, image.cost)
            {
                return true;
            }
        }
        false
    }
}

impl Neighbours for Explorer<'_> {
    #[inline(always)]
    fn any(&mut self, state: u32, test: impl FnMut(u32, u8) -> bool) -> bool {
        if self.is_plain {
            self.explore::<true>(state, test)
        } else {
            self.explore::<false>(state, test)
        }
    }
}
