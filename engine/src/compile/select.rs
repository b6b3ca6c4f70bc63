//! The last pass: a decision tree that picks the clauses which a call may match.
//!
//! Switches on principal functors and three-way comparisons narrow the candidates, so that most
//! calls leave no choice point. Whatever remains is tried in order by a `Try`/`Retry`/`Trust` chain.

use std::cmp::Ordering;

use indexmap::IndexSet;

use super::Unit;
use super::instruction::{Classes, Instruction, LINEAR_CASES, Position, SCRATCH, Slot, case_hash};
use super::summary::{Operands, Requirement, Summary};
use crate::term::{Cell, Functor, Map, Tag};

/// The most decisions on one path.
const MAX_DEPTH: usize = 5;

pub fn predicate(
    unit: Unit,
    summaries: &[Summary],
    bodies: Vec<Vec<Instruction>>,
) -> Vec<Instruction> {
    let mut tree = Tree {
        summaries,
        nodes: IndexSet::new(),
        budget: if unit.optimise { 24 * bodies.len() + 64 } else { 0 },
    };
    let unmet = |clause: usize| Candidate { clause, unmet: summaries[clause].requirements.len() };
    let root = tree.decide((0..bodies.len()).map(unmet).collect(), &mut Vec::new());
    if let (Node::Clause(clause), true) = (&tree.nodes[root], bodies.len() == 1) {
        return bodies.into_iter().nth(*clause).unwrap_or_default();
    }
    lay_out(unit, &tree.nodes, root, bodies)
}

#[derive(Clone, Copy)]
struct Candidate {
    clause: usize,
    /// How many of its requirements are not yet known to hold.
    unmet: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Question {
    Key(Position),
    Compare(Operands),
}

/// What a branch of the tree knows about its question.
#[derive(Clone, Copy)]
enum Answer {
    Unbound,
    Key(Cell),
    /// Bound, with none of the keys that the candidates have there.
    OtherKey,
    Order(Ordering),
}

#[derive(PartialEq, Eq, Hash)]
enum Node {
    Clause(usize),
    Chain(Vec<usize>),
    Switch {
        position: Position,
        variable: usize,
        list: usize,
        default: usize,
        cases: Vec<(Cell, usize)>,
    },
    Guard(Operands, [usize; 4]),
}

struct Tree<'a> {
    summaries: &'a [Summary],
    /// Equal subtrees are stored once. A node comes after its children.
    nodes: IndexSet<Node>,
    /// Bounds the size of the tree, which could otherwise be exponential.
    budget: usize,
}

impl Tree<'_> {
    fn decide(&mut self, mut candidates: Vec<Candidate>, asked: &mut Vec<Question>) -> usize {
        let commits = |candidate: &Candidate| {
            candidate.unmet == 0 && self.summaries[candidate.clause].commits
        };
        if let Some(last) = candidates.iter().position(commits).filter(|_| self.budget > 0) {
            candidates.truncate(last + 1);
        }
        let worthwhile = candidates.len() > 1 && asked.len() < MAX_DEPTH && self.budget > 0;
        let question = if worthwhile { self.question(&candidates, asked) } else { None };
        self.budget = self.budget.saturating_sub(candidates.len());
        let node = match (question, &candidates[..]) {
            (Some(Question::Key(position)), _) => self.switch(position, &candidates, asked),
            (Some(question @ Question::Compare(operands)), _) => {
                let mut branch =
                    |order| self.branch(&candidates, question, Answer::Order(order), asked);
                let (less, equal) = (branch(Ordering::Less), branch(Ordering::Equal));
                let greater = if operands.as_terms { less } else { branch(Ordering::Greater) };
                Node::Guard(operands, [less, equal, greater, self.chain(&candidates)])
            }
            (None, _) => return self.chain(&candidates),
        };
        self.nodes.insert_full(node).0
    }

    fn chain(&mut self, candidates: &[Candidate]) -> usize {
        let node = match candidates {
            [only] => Node::Clause(only.clause),
            _ => Node::Chain(candidates.iter().map(|candidate| candidate.clause).collect()),
        };
        self.nodes.insert_full(node).0
    }

    fn requirements<'a>(
        &'a self,
        candidates: &'a [Candidate],
    ) -> impl Iterator<Item = &'a Requirement> {
        candidates.iter().flat_map(|candidate| &self.summaries[candidate.clause].requirements)
    }

    /// The first argument if it tells candidates apart, then a guard, then the other arguments,
    /// and last whether two of them are alike.
    fn question(&self, candidates: &[Candidate], asked: &[Question]) -> Option<Question> {
        let mut questions: Vec<Question> = Vec::new();
        for requirement in self.requirements(candidates) {
            let question = match *requirement {
                Requirement::Key(position, _) | Requirement::Class(position, _) => {
                    Question::Key(position)
                }
                Requirement::Compare(operands, _) => Question::Compare(operands),
            };
            if !questions.contains(&question) && !asked.contains(&question) {
                questions.push(question);
            }
        }
        questions.sort_by_key(|question| match question {
            Question::Key(Position { argument: 0, inside: 0 }) => (0, 0, 0),
            Question::Compare(operands) => (if operands.as_terms { 3 } else { 1 }, 0, 0),
            Question::Key(position) => (2, position.argument, position.inside),
        });
        questions.into_iter().find(|&question| match question {
            // Only skipping the first clause saves a choice point.
Question::Compare(operands) if operands.as_terms => {
    self.requirements(&candidates[..1]).any(|first| matches!(first, Requirement::Compare(own, _) if *own == operands))
}
Question::Compare(_) => true,
            Question::Key(position) => {
                let is_key_here = |requirement: &&Requirement| matches!(requirement, Requirement::Key(at, _) if *at == position);
                let is_unanimous = self.keys(position, candidates).len() == 1
                    && self.requirements(candidates).filter(is_key_here).count() == candidates.len();
                !is_unanimous
            }
        })
    }

    fn keys(&self, position: Position, candidates: &[Candidate]) -> IndexSet<Cell> {
        let key = |requirement: &Requirement| match *requirement {
            Requirement::Key(at, key) if at == position => Some(key),
            _ => None,
        };
        self.requirements(candidates).filter_map(key).collect()
    }

    fn switch(
        &mut self,
        position: Position,
        candidates: &[Candidate],
        asked: &mut Vec<Question>,
    ) -> Node {
        let mut keys = self.keys(position, candidates);
        let list = Functor::LIST.header();
        keys.shift_remove(&list);
        let mut branch = |answer| self.branch(candidates, Question::Key(position), answer, asked);
        let (list, default) = (branch(Answer::Key(list)), branch(Answer::OtherKey));
        let cases = keys.into_iter().map(|key| (key, branch(Answer::Key(key)))).collect();
        Node::Switch { position, variable: branch(Answer::Unbound), list, default, cases }
    }

    fn branch(
        &mut self,
        candidates: &[Candidate],
        question: Question,
        answer: Answer,
        asked: &mut Vec<Question>,
    ) -> usize {
        let narrowed = candidates.iter().filter_map(|&(mut candidate)| {
            for requirement in &self.summaries[candidate.clause].requirements {
                match judge(*requirement, question, answer) {
                    Some(true) => candidate.unmet = candidate.unmet.saturating_sub(1),
                    Some(false) => return None,
                    None => {}
                }
            }
            Some(candidate)
        });
        let narrowed = narrowed.collect();
        asked.push(question);
        let node = self.decide(narrowed, asked);
        asked.pop();
        node
    }
}

/// Whether the answer settles a requirement. Only the question that a requirement itself raises
/// may say that it holds, so that it is counted once.
fn judge(requirement: Requirement, question: Question, answer: Answer) -> Option<bool> {
    match (requirement, question, answer) {
        (Requirement::Key(at, key), Question::Key(position), Answer::Key(found))
            if at == position =>
        {
            Some(key == found)
        }
        (Requirement::Key(at, _), Question::Key(position), Answer::OtherKey) if at == position => {
            Some(false)
        }
        (Requirement::Class(at, classes), Question::Key(position), _) if at == position => {
            let possible = match answer {
                Answer::Key(key) => class_of_key(key),
                Answer::OtherKey => !(Classes::VARIABLE | Classes::tag(Tag::List)),
                // Unifying the head may bind the variable before the test sees it, though not
                // when every other requirement holds.
                _ => return (!classes.0 & Classes::VARIABLE == 0).then_some(true),
            };
            (classes.0 & possible == 0 || !classes.0 & possible == 0)
                .then_some(classes.0 & possible != 0)
        }
        (
            Requirement::Compare(operands, orders),
            Question::Compare(asked),
            Answer::Order(order),
        ) => {
            let is_mirror = !(operands.as_terms || asked.as_terms)
                && operands.right == Ok(asked.left)
                && asked.right == Ok(operands.left);
            if operands == asked {
                Some(orders.contains(Some(order)))
            } else {
                (is_mirror && !orders.mirrored().contains(Some(order))).then_some(false)
            }
        }
        (
            Requirement::Compare(Operands { left, right: Err(bound), .. }, orders),
            Question::Key(position),
            Answer::Key(key),
        ) => {
            let order = key.as_int().filter(|_| left == position)?.cmp(&bound.int_value());
            (!orders.contains(Some(order))).then_some(false)
        }
        _ => None,
    }
}

fn class_of_key(key: Cell) -> u16 {
    match key.tag() {
        Tag::Header if key.is_box_header() => Classes::boxed(key.box_kind()),
        Tag::Header if key == Functor::LIST.header() => Classes::tag(Tag::List),
        Tag::Header => Classes::tag(Tag::Structure),
        tag => Classes::tag(tag),
    }
}

/// Puts the tree, root first, before the clauses.
fn lay_out(
    unit: Unit,
    nodes: &IndexSet<Node>,
    root: usize,
    bodies: Vec<Vec<Instruction>>,
) -> Vec<Instruction> {
    let mut node_starts: Map<usize, usize> = Map::default();
    let mut next = 0;
    for index in (0..=root).rev() {
        node_starts.insert(index, next);
        next += emit(unit, &nodes[index], index == root, |_| 0, |_| 0).len();
    }
    let mut clause_starts = Vec::new();
    for body in &bodies {
        clause_starts.push(next);
        next += body.len();
    }
    let mut code = Vec::with_capacity(next);
    for index in (0..=root).rev() {
        let here = code.len();
        let clause = |clause: usize| (clause_starts[clause] - here) as i32;
        let node = |child: usize| match nodes[child] {
            Node::Clause(only) => clause(only),
            _ => (node_starts[&child] - here) as i32,
        };
        code.extend(emit(unit, &nodes[index], index == root, node, clause));
    }
    code.extend(bodies.into_iter().flatten());
    code
}

/// `node` and `clause` give distances from the first instruction of this node.
fn emit(
    unit: Unit,
    this: &Node,
    is_root: bool,
    node: impl Fn(usize) -> i32,
    clause: impl Fn(usize) -> i32,
) -> Vec<Instruction> {
    match this {
        Node::Clause(only) if is_root => vec![Instruction::Jump { target: clause(*only) }],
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
                (left, Ok(right)) if *as_terms => Instruction::Likeness { left, right },
                (left, _) => Instruction::Guard {
                    left,
                    right: right.ok(),
                    constant: right.err().unwrap_or(Cell::NIL),
                },
            };
            let jumps = (1..)
                .zip(branches)
                .map(|(at, &branch)| Instruction::Jump { target: node(branch) - at });
            std::iter::once(guard).chain(jumps).collect()
        }
        Node::Switch { position, variable, list, default, cases } => {
            let mut code = Vec::from_iter(
                (position.inside > 0).then_some(Instruction::Inspect { position: *position }),
            );
            let from = if code.is_empty() { Slot::from(position.argument) } else { SCRATCH };
            let skipped = code.len() as i32;
            let node = |child: usize| node(child) - skipped;
            let (count, table) = case_table(cases);
            code.push(Instruction::Switch {
                cases: count,
                from,
                variable: node(*variable),
                list: node(*list),
                default: node(*default),
            });
            code.extend(table.into_iter().map(|case| match case {
                Some((key, child)) => Instruction::Case { target: node(child), key },
                None => Instruction::Case { target: 0, key: Cell(0) },
            }));
            code
        }
    }
}

fn case_table(cases: &[(Cell, usize)]) -> (u8, Vec<Option<(Cell, usize)>>) {
    if cases.len() <= LINEAR_CASES as usize {
        return (cases.len() as u8, cases.iter().copied().map(Some).collect());
    }
    let bits = ((cases.len() * 2).next_power_of_two().ilog2() as u8).max(LINEAR_CASES + 1);
    let mut table = vec![None; 1 << bits];
    for &case in cases {
        let mut at = case_hash(case.0, bits);
        while table[at].is_some() {
            at = (at + 1) % table.len();
        }
        table[at] = Some(case);
    }
    (bits, table)
}
