//! Distance tables, the ways to look a state up in them, and the choice among those ways.
//!
//! A *lookup* reads one table, or adds up several, for the state or for its image under a
//! symmetry. The estimate is the greatest of the lookups. Which are worth their time, and in what
//! order, is measured on the states of a random walk.

use std::collections::HashSet;
use std::sync::Arc;

use super::build::{self, AT_GOAL, UNREACHABLE};
use super::model::{FREE_BITS, PuzzleModel};
use super::piece_tables::{NO_GROUPS, PieceAbstraction, Ranking};
use super::pieces::{PieceMove, PositionMap};
use super::plan::{Projection, TableSpec};
use super::slot_tables::{CountAbstraction, SlotAbstraction, strides};
use super::states::{Sample, StateFormat};
use super::symmetry::Renaming;
use crate::bits::bit;
use crate::host::{SearchHost, SearchResult};
use crate::words::Words;

/// The weight of a state with no solution. A path may add up many of these without overflow.
pub const INFINITE: u64 = 1 << 59;
const MOST_CANDIDATES: usize = 128;
const MOST_LOOKUPS: usize = 12;
/// A further lookup must promise to save about this share of the nodes.
const LEAST_SAVING: f64 = 0.04;

pub struct DistanceTable {
    pub spec: TableSpec,
    pub values: Words,
}

impl TableSpec {
    pub fn build(
        &self,
        model: &PuzzleModel,
        threads: usize,
        status: &dyn Fn(u64) -> String,
        host: &mut dyn SearchHost,
    ) -> SearchResult<Words> {
        match &self.pattern {
            Projection::Pieces(tracked) => build::build(
                &PieceAbstraction::new(model, tracked, self.is_additive),
                threads,
                status,
                host,
            ),
            Projection::Slots(slots) => build::build(
                &SlotAbstraction::new(model, slots, self.is_additive),
                threads,
                status,
                host,
            ),
            Projection::Count(slots, code) => {
                build::build(&CountAbstraction::new(model, slots, *code), 1, status, host)
            }
        }
    }
}

/// A table of pieces, as one symmetry shows the state to it.
pub struct PieceView {
    ranking: Ranking,
    /// The real piece, or for an inverse the real position, behind each piece of the table.
    sources: Vec<u8>,
    positions: PositionMap,
    pub inverts: bool,
}

impl PieceView {
    /// The index of the state after a move, which need not be made. `state` is the parent's
    /// positions by piece, or if the view inverts, its pieces by position.
    #[inline(always)]
    pub fn index(&self, state: &PositionMap, by: &PieceMove) -> u32 {
        let (first, second) = if self.inverts { (&by.from, state) } else { (state, &by.to) };
        let position = |&source: &u8| {
            self.positions[usize::from(second[usize::from(first[usize::from(source)])])]
        };
        let (ranking, mut partial) = (&self.ranking, NO_GROUPS);
        if ranking.are_single {
            for (group, source) in ranking.groups.iter().zip(&self.sources) {
                partial = ranking.push_single(group, position(source), partial);
            }
        } else {
            let mut sources = self.sources.iter();
            for group in &ranking.groups {
                let own = sources.by_ref().take(group.count);
                let positions = own.fold(0, |mask, source| mask | bit(position(source).into()));
                partial = ranking.push(group, positions, partial);
            }
        }
        partial.0
    }
}

pub enum CodeView {
    /// Slots with their strides.
    Slots(Vec<(usize, u32)>),
    Count(Vec<usize>, u8),
}

impl CodeView {
    #[inline(always)]
    pub fn index(&self, codes: &[u8]) -> u32 {
        match self {
            CodeView::Slots(slots) => {
                slots.iter().map(|&(slot, by)| u32::from(codes[slot]) * by).sum()
            }
            CodeView::Count(slots, code) => {
                slots.iter().map(|&s| u32::from(codes[s] == *code)).sum()
            }
        }
    }
}

/// Tables whose distances are added.
pub type Lookup<View> = Vec<(View, Arc<DistanceTable>)>;

pub struct DerivedHeuristic {
    pub of_pieces: Vec<Lookup<PieceView>>,
    pub of_codes: Vec<Lookup<CodeView>>,
    /// The weight that each value in a table stands for.
    pub weights: [u64; 256],
    /// The mean estimate on the samples, in the unit of the tables.
    pub mean: f64,
}

/// The tables by lookup: each alone, but those that add up together.
fn sums<'a>(
    tables: impl Iterator<Item = &'a Arc<DistanceTable>>,
) -> Vec<Vec<&'a Arc<DistanceTable>>> {
    let (additive, alone): (Vec<_>, Vec<_>) = tables.partition(|table| table.spec.is_additive);
    let together = (!additive.is_empty()).then_some(additive);
    together.into_iter().chain(alone.into_iter().map(|table| vec![table])).collect()
}

fn piece_view(
    model: &PuzzleModel,
    table: &DistanceTable,
    symmetry: &Renaming,
) -> Option<PieceView> {
    let Projection::Pieces(tracked) = &table.spec.pattern else { return None };
    let sources = tracked.iter().flat_map(|one| {
        let class = &model.pieces.classes[usize::from(symmetry.sources[one.class])];
        class.pieces.clone().take(one.count).map(|piece| piece as u8)
    });
    Some(PieceView {
        ranking: Ranking::new(&model.pieces, tracked),
        sources: sources.collect(),
        positions: symmetry.positions,
        inverts: symmetry.inverts,
    })
}

fn code_view(model: &PuzzleModel, table: &DistanceTable) -> Option<CodeView> {
    match &table.spec.pattern {
        Projection::Pieces(_) => None,
        Projection::Slots(slots) => {
            Some(CodeView::Slots(slots.iter().copied().zip(strides(model, slots)).collect()))
        }
        Projection::Count(slots, code) => Some(CodeView::Count(slots.clone(), *code)),
    }
}

/// Each lookup of pieces that may give something new, and whether it is for the state itself.
fn candidates(
    model: &PuzzleModel,
    tables: &[Arc<DistanceTable>],
    symmetries: &[Renaming],
) -> Vec<(Lookup<PieceView>, bool)> {
    let sums =
        sums(tables.iter().filter(|table| matches!(table.spec.pattern, Projection::Pieces(_))));
    let (mut seen, mut chosen) = (HashSet::new(), Vec::new());
    for (number, symmetry) in symmetries.iter().enumerate() {
        for sum in &sums {
            // Two views of the same pieces agree, unless they charge the moves differently.
            let pieces_of = |table: &&Arc<DistanceTable>| {
                let mut set = [0u64; 4];
                if let Projection::Pieces(tracked) = &table.spec.pattern {
                    for one in tracked {
                        let class =
                            model.pieces.classes[usize::from(symmetry.sources[one.class])].leader;
                        set[class / 64] |= bit(class);
                    }
                }
                set
            };
            let key: Vec<[u64; 4]> = sum.iter().map(pieces_of).collect();
            if seen.insert((key, symmetry.inverts)) || number == 0 {
                chosen.push((sum, symmetry, number == 0));
            }
        }
    }
    let step = chosen.len().div_ceil(MOST_CANDIDATES).max(1);
    let thinned = chosen.into_iter().enumerate().filter(|(index, one)| one.2 || index % step == 0);
    let lookup = |(_, (sum, symmetry, is_plain)): (_, (&Vec<&Arc<DistanceTable>>, _, _))| {
        let view = |table: &&Arc<DistanceTable>| {
            Some((piece_view(model, table, symmetry)?, Arc::clone(table)))
        };
        (sum.iter().filter_map(view).collect(), is_plain)
    };
    thinned.map(lookup).collect()
}

/// The distance that a lookup gives for each sample.
fn distances<View>(
    lookup: &Lookup<View>,
    samples: &[Sample],
    index: impl Fn(&View, &Sample) -> u32,
) -> Vec<u32> {
    let of_sample = |sample| {
        let value = |(view, table): &(View, Arc<DistanceTable>)| {
            table.values.bytes()[index(view, sample) as usize]
        };
        lookup.iter().map(|term| u32::from(AT_GOAL - value(term))).sum()
    };
    samples.iter().map(of_sample).collect()
}

impl DerivedHeuristic {
    /// `growth` is the logarithm of the factor by which a search grows for each unit of distance.
    pub fn new(
        model: &PuzzleModel,
        tables: &[Arc<DistanceTable>],
        symmetries: &[Renaming],
        samples: &[Sample],
        growth: f64,
    ) -> DerivedHeuristic {
        let mut best = vec![0; samples.len()];
        let gain = |best: &[u32], own: &[u32]| {
            best.iter().zip(own).map(|(best, own)| own.saturating_sub(*best)).sum::<u32>()
        };
        let raise = |best: &mut [u32], own: &[u32]| {
            best.iter_mut().zip(own).for_each(|(best, &own)| *best = own.max(*best));
        };
        let mut of_codes = Vec::new();
        for sum in sums(tables.iter().filter(|table| code_view(model, table).is_some())) {
            let view = |table: &Arc<DistanceTable>| Some((code_view(model, table)?, table.clone()));
            let lookup: Lookup<CodeView> = sum.into_iter().filter_map(view).collect();
            let own = distances(&lookup, samples, |view, sample| view.index(&sample.codes));
            of_codes.push((gain(&best, &own), lookup));
            raise(&mut best, &own);
        }
        of_codes.sort_by_key(|&(gain, _)| std::cmp::Reverse(gain));

        let format = StateFormat::complete(model);
        let measured = |(lookup, is_plain): (Lookup<PieceView>, bool)| {
            let own = distances(&lookup, samples, |view, sample| {
                view.index(
                    format.map(&sample.parent, 0, view.inverts),
                    &model.pieces.moves[sample.rule],
                )
            });
            (lookup, is_plain, own)
        };
        let mut left: Vec<_> =
            candidates(model, tables, symmetries).into_iter().map(measured).collect();
        let mut of_pieces = Vec::new();
        while of_pieces.len() < MOST_LOOKUPS
            && let Some(next) = (0..left.len()).rev().max_by_key(|&n| gain(&best, &left[n].2))
            && f64::from(gain(&best, &left[next].2)) * growth > LEAST_SAVING * samples.len() as f64
        {
            let (lookup, _, own) = left.remove(next);
            raise(&mut best, &own);
            of_pieces.push(lookup);
        }
        // A table that adds nothing far from the goal may still be the only one to know its pieces.
        for (lookup, _, _) in left.into_iter().filter(|(_, is_plain, _)| *is_plain) {
            if !of_pieces.iter().any(|other| Arc::ptr_eq(&other[0].1, &lookup[0].1)) {
                of_pieces.push(lookup);
            }
        }
        DerivedHeuristic {
            of_pieces,
            of_codes: of_codes.into_iter().map(|(_, lookup)| lookup).collect(),
            weights: std::array::from_fn(|value| match value as u8 {
                UNREACHABLE => INFINITE,
                value => (u64::from(AT_GOAL - value) * model.table_unit) << FREE_BITS,
            }),
            mean: f64::from(best.iter().sum::<u32>()) / samples.len().max(1) as f64,
        }
    }

    pub fn inverts(&self) -> bool {
        self.of_pieces.iter().flatten().any(|(view, _)| view.inverts)
    }
}
