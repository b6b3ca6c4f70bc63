//! Stable A* and breadth-first search on boards, by way of the general searches.

use super::board::{Move, TilePosition};
use crate::host::{SearchHost, SearchResult};
use crate::search::{self, Settings, Successor};

/// Writes each cell's home in just enough bits.
fn pack(homes: &[u32], bits: u32, bytes: &mut Vec<u8>) {
    bytes.clear();
    let (mut pending, mut count) = (0u32, 0);
    for &home in homes {
        pending |= home << count;
        count += bits;
        while count >= 8 {
            bytes.push(pending as u8);
            (pending, count) = (pending >> 8, count - 8);
        }
    }
    if count > 0 {
        bytes.push(pending as u8);
    }
}

fn unpack(bytes: &[u8], bits: u32, homes: &mut [u32]) {
    let mut bytes = bytes.iter();
    let (mut pending, mut count) = (0u32, 0);
    for home in homes {
        while count < bits {
            pending |= u32::from(bytes.next().copied().unwrap_or(0)) << count;
            count += 8;
        }
        *home = pending & ((1 << bits) - 1);
        (pending, count) = (pending >> bits, count - bits);
    }
}

pub fn solve(
    start: &TilePosition,
    settings: Settings,
    estimate: &mut dyn FnMut(&TilePosition) -> u32,
    host: &mut dyn SearchHost,
    expanded: &mut u64,
) -> SearchResult<Option<Vec<Move>>> {
    let bits = start.shape.cells().next_power_of_two().ilog2();
    let goal_hole = start.goal_hole() as u32;
    let mut position = start.clone();
    let mut packed = Vec::new();
    pack(&start.homes, bits, &mut packed);
    let mut search = search::start(host, &packed, settings)?;
    let steps = search::next_solution(&mut *search, host, |state, search| {
        unpack(state, bits, &mut position.homes);
        if position.homes.is_sorted() {
            search.accept();
            return Ok(());
        }
        let hole = position.homes.iter().take_while(|&&home| home != goal_hole).count();
        for direction in Move::ALL {
            let Some(cell) = position.shape.neighbour(hole, direction) else { continue };
            position.homes.swap(hole, cell);
            position.hole = cell;
            pack(&position.homes, bits, &mut packed);
            let estimate = estimate(&position).into();
            search.offer(Successor {
                label: direction as u32,
                state: &packed,
                cost: 1.0,
                estimate,
            })?;
            position.homes.swap(hole, cell);
        }
        Ok(())
    })?;
    *expanded += search.expanded();
    Ok(steps.map(|steps| steps.iter().map(|step| Move::ALL[step.label as usize]).collect()))
}
