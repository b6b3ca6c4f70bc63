//! The last pass: the code of the decision tree, root first, and then that of the clauses.

use super::Unit;
use super::instruction::{Instruction, LINEAR_CASES, SCRATCH, Slot, case_hash};
use super::select::{Node, Tree};
use super::summary::Operands;
use crate::term::Word;

/// `bodies` has the code of each of the tree's versions.
pub fn predicate(unit: Unit, tree: &Tree, mut bodies: Vec<Vec<Instruction>>) -> Vec<Instruction> {
    if let Node::Clause(only) = tree.nodes[tree.root] {
        return bodies.swap_remove(only);
    }
    let node_code = |index: usize, node: &dyn Fn(usize) -> i32, clause: &dyn Fn(usize) -> i32| {
        let mut code = Vec::from_iter(list_short_cut(tree, index, &bodies, clause));
        let skipped = code.len() as i32;
        code.extend(emit(
            unit,
            &tree.nodes[index],
            |child| node(child) - skipped,
            |body| clause(body) - skipped,
        ));
        code
    };
    let mut node_starts = vec![0; tree.root + 1];
    let mut next = 0;
    for index in (0..=tree.root).rev() {
        node_starts[index] = next;
        next += node_code(index, &|_| 0, &|_| 0).len();
    }
    let mut clause_starts = Vec::new();
    for body in &bodies {
        clause_starts.push(next);
        next += body.len();
    }
    let mut code = Vec::with_capacity(next);
    for index in (0..=tree.root).rev() {
        let here = code.len();
        let clause = |clause: usize| (clause_starts[clause] - here) as i32;
        let node = |child: usize| match tree.nodes[child] {
            Node::Clause(only) => clause(only),
            _ => (node_starts[child] - here) as i32,
        };
        code.extend(node_code(index, &node, &clause));
    }
    code.extend(bodies.into_iter().flatten());
    code
}

/// For a switch that sends lists to one clause, which opens by taking the list apart.
fn list_short_cut(
    tree: &Tree,
    index: usize,
    bodies: &[Vec<Instruction>],
    clause: impl Fn(usize) -> i32,
) -> Option<Instruction> {
    if let Node::Switch { position, list, .. } = tree.nodes[index]
        && let Node::Clause(only) = tree.nodes[list]
        && let Instruction::GetListFirsts { from, head, tail } = bodies[only][0]
        && (position.inside, Slot::from(position.argument)) == (0, from)
    {
        return Some(Instruction::SplitList { from, head, tail, target: clause(only) + 1 });
    }
    None
}

/// `node` and `clause` give distances from the first instruction of this node.
fn emit(
    unit: Unit,
    this: &Node,

    node: impl Fn(usize) -> i32,
    clause: impl Fn(usize) -> i32,
) -> Vec<Instruction> {
    match this {
        Node::Clause(_) => Vec::new(),
        Node::Chain(clauses) if clauses.is_empty() => vec![Instruction::Backtrack],
        Node::Chain(clauses) => {
            let link = |(index, &this): (usize, &usize)| match (index, clause(this) - index as i32)
            {
                (0, target) => Instruction::Try { arity: unit.functor.arity() as u16, target },
                (_, target) if index + 1 < clauses.len() => Instruction::Retry { target },
                (_, target) => Instruction::Trust { target },
            };
            clauses.iter().enumerate().map(link).collect()
        }
        Node::Guard(Operands { left, right, as_terms }, branches) => {
            let guard = match (*left, *right) {
                (left, Ok(right)) if *as_terms => Instruction::Alike { left, right },
                (left, Ok(right)) => Instruction::Guard { left, right },
                (left, Err(right)) => Instruction::GuardInt { left, right },
            };
            let jumps = (1..)
                .zip(branches)
                .map(|(at, &branch)| Instruction::Jump { target: node(branch) - at });
            std::iter::once(guard).chain(jumps).collect()
        }
        &Node::IfFree { argument, free, other } => {
            vec![Instruction::IfFree {
                from: argument.into(),
                free: node(free),
                other: node(other),
            }]
        }
        Node::Switch { position, variable, list, default, cases } => {
            let mut code =
                Vec::from_iter((position.inside > 0).then_some(Instruction::Inspect {
                    position: *position,
                    missing: node(*variable),
                }));
            let from = if code.is_empty() { Slot::from(position.argument) } else { SCRATCH };
            let skipped = code.len() as i32;
            let node = |child: usize| node(child) - skipped;
            let [variable, list, default] = [variable, list, default].map(|&child| node(child));
            let table = if cases.len() <= LINEAR_CASES.into() {
                code.push(Instruction::Switch {
                    cases: cases.len() as u8,
                    from,
                    variable,
                    list,
                    default,
                });
                cases.iter().copied().map(Some).collect()
            } else {
                let bits = (cases.len() * 4).next_power_of_two().ilog2() as u8;
                code.push(Instruction::HashSwitch { bits, from, variable, list, default });
                hash_table(cases, bits)
            };
            code.extend(table.into_iter().map(|case| match case {
                Some((key, child)) => Instruction::Case { target: node(child), key },
                None => Instruction::Case { target: 0, key: Word::from_bits(0) },
            }));
            code
        }
    }
}

fn hash_table(cases: &[(Word, usize)], bits: u8) -> Vec<Option<(Word, usize)>> {
    let mut table = vec![None; 1 << bits];
    for &case in cases {
        let mut at = case_hash(case.0, bits);
        while table[at].is_some() {
            at = (at + 1) % table.len();
        }
        table[at] = Some(case);
    }
    table
}
