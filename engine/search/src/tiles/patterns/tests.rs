//! The tables against exhaustive search, and the cache against damage.

use std::fs;
use std::sync::Arc;

use super::build;
use super::graph::Graph;
use super::lookup::{PatternTable, PatternTables};
use super::plan::TablePlan;
use super::pruner::Pruner;
use crate::cache;
use crate::host::Stop;
use crate::testing::TestHost;
use crate::tiles::tests::{distances, goal_with_hole};
use crate::tiles::{BoardShape, Formula, TilePosition};

fn built(plan: &TablePlan, threads: usize) -> Vec<Arc<PatternTable>> {
    let host = &mut TestHost::new();
    let table = |&(pattern, _): &(super::plan::Pattern, _)| {
        let graph = Arc::new(Graph::new(pattern.shape, pattern.size(), host).unwrap());
        let bits = build::build(&graph, &pattern, threads, &|_| String::new(), host).unwrap();
        Arc::new(PatternTable { pattern, graph, bits })
    };
    plan.patterns.iter().map(table).collect()
}

#[test]
fn one_group_is_exact_and_several_lie_between_taxicab_and_the_truth() {
    for (rows, columns, holes) in
        [(2, 2, 0..4), (2, 3, 0..6), (3, 2, 0..6), (2, 4, 5..7), (3, 3, 3..6)]
    {
        let shape = BoardShape { rows, columns };
        for hole in holes {
            let goal = goal_with_hole(shape, hole);
            let all = distances(&goal);
            for count in 1..=3 {
                let plan = TablePlan::new(shape, hole, count);
                let tables =
                    PatternTables::new(&plan, shape.cells(), &built(&plan, 1), Pruner::lenient());
                for (board, distance) in all.iter().step_by(1 + all.len() / 25_000) {
                    let position = TilePosition::new(board, &goal);
                    let least =
                        if count == 1 { *distance } else { Formula::Taxicab.estimate(&position) };
                    assert!(
                        (least..=*distance).contains(&tables.estimate(&position)),
                        "{board:?} in {count} groups"
                    );
                }
            }
        }
    }
}

#[test]
fn every_plan_covers_each_tile_once() {
    for (rows, columns) in
        (2..=8).flat_map(|rows| (2..=8).map(move |columns| (rows, columns))).chain([(2, 32)])
    {
        let shape = BoardShape { rows, columns };
        for count in TablePlan::group_counts(shape) {
            for hole in [0, columns + 1, shape.cells() / 2] {
                for view in TablePlan::new(shape, hole, count).views {
                    let covered: u128 = view.iter().map(|group| u128::from(group.homes)).sum();
                    assert_eq!(covered, (1 << shape.cells()) - 1 - (1 << hole));
                    assert!(view.iter().all(|group| (1..=8).contains(&group.pattern.size())));
                }
            }
        }
    }
}

#[test]
fn symmetric_goals_share_their_tables() {
    let patterns = |rows, columns, hole, count| -> Vec<_> {
        TablePlan::new(BoardShape { rows, columns }, hole, count)
            .patterns
            .into_iter()
            .map(|(pattern, _)| pattern)
            .collect()
    };
    assert_eq!(patterns(4, 4, 0, 2), patterns(4, 4, 15, 2));
    assert_eq!(patterns(4, 4, 0, 2)[0], patterns(4, 4, 6, 2)[0]);
    assert_eq!(patterns(3, 5, 14, 2), patterns(5, 3, 0, 2));
    assert_eq!(patterns(5, 5, 24, 4).len(), 2);
}

#[test]
fn threads_build_the_same_table() {
    let mut plan = TablePlan::new(BoardShape { rows: 4, columns: 3 }, 0, 2);
    plan.patterns.truncate(1);
    plan.patterns[0].0.homes = 0b1111_1110;
    assert!(built(&plan, 1)[0].bits[..] == built(&plan, 3)[0].bits[..]);
}

#[test]
fn a_damaged_file_is_never_used() {
    let folder = std::env::temp_dir().join(format!("oxylog-cache-test-{}", std::process::id()));
    let host = &mut TestHost::new();
    let table = &built(&TablePlan::new(BoardShape { rows: 2, columns: 3 }, 0, 1), 1)[0];
    let file = table.pattern.cache_file(&folder);
    let path = file.path.clone();
    let load = |host: &mut TestHost| cache::load(&file, table.bits.len(), host).unwrap();
    assert!(load(host).is_none());
    assert_eq!(cache::store(&file, &table.bits, host), Ok(true));
    assert_eq!(load(host).unwrap()[..], table.bits[..]);

    let good = fs::read(&path).unwrap();
    fs::remove_file(&path).unwrap();
    fs::write(&path, &good).unwrap();
    let loaded = load(host).unwrap();
    fs::write(&path, []).unwrap();
    assert_eq!(loaded[..], table.bits[..], "a table in use outlives its file");
    for index in 0..good.len() {
        let mut bad = good.clone();
        bad[index] ^= 1 << (index % 8);
        fs::write(&path, &bad).unwrap();
        assert!(load(host).is_none(), "byte {index} changed");
        fs::write(&path, &good[..index]).unwrap();
        assert!(load(host).is_none(), "cut at {index}");
    }
    assert_eq!(cache::store(&table.pattern.cache_file(&path), &table.bits, host), Ok(false));

    let drafts = [
        path.with_extension("1-0.draft"),
        folder.join("tiles-v1-old.1-0.draft"),
        folder.join("tiles-v1-new.1-0.draft"),
    ];
    let files = drafts.each_ref().map(|draft| fs::File::create(draft).unwrap());
    files[1].set_modified(std::time::UNIX_EPOCH).unwrap();
    assert_eq!(cache::store(&file, &table.bits, host), Ok(true));
    assert_eq!(drafts.each_ref().map(|draft| draft.exists()), [false, false, true]);
    fs::remove_file(&drafts[2]).unwrap();

    fs::remove_file(&path).unwrap();
    host.polls_left = 0;
    assert_eq!(cache::store(&file, &table.bits, host), Err(Stop::Interrupted));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0, "an interrupted write leaves nothing");
    fs::remove_dir(&folder).unwrap();
}
