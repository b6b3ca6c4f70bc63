//! A decision tree that picks the clauses which a call may match.
//!
//! Switches on principal functors and three-way comparisons narrow the candidates, so that most
//! calls leave no choice point. Whatever remains is tried in order by a `Try`/`Retry`/`Trust` chain.
//! A clause is reached in a version that leaves out the tests which the tree has made.

use std::cmp::Ordering;

use indexmap::IndexSet;

use super::Unit;
use super::instruction::{Classes, Position};
use super::summary::{Met, Operands, Proven, Requirement, Summary};
use crate::term::{Functor, Tag, Word};

/// The most decisions on one path.
const MAX_DEPTH: usize = 5;
/// The most versions of a clause, beside the one that leaves nothing out.
const MAX_VERSIONS: usize = 2;

pub struct Tree {
    /// Equal subtrees are stored once. A node comes after its children.
    pub nodes: IndexSet<Node>,
    pub root: usize,
    /// The clauses to compile. The leaves of the tree are indexes into these.
    pub versions: IndexSet<(usize, Proven)>,
}

pub fn tree(unit: Unit, summaries: &[Summary]) -> Tree {
    let mut builder = Builder {
        summaries,
        nodes: IndexSet::new(),
        versions: IndexSet::new(),
        version_counts: vec![0; summaries.len()],
        budget: if unit.optimise { 24 * summaries.len() + 64 } else { 0 },
    };
    let candidates = (0..summaries.len()).map(|clause| Candidate { clause, met: 0 });
    let root = builder.decide(candidates.collect(), &mut Vec::new());
    Tree { nodes: builder.nodes, root, versions: builder.versions }
}

#[derive(Clone, Copy)]
struct Candidate {
    clause: usize,
    /// The requirements that are known to hold.
    met: Met,
}

#[derive(Clone, Copy, PartialEq)]
enum Question {
    Key(Position),
    Compare(Operands),
    /// Whether an argument is a variable without attributes.
    Free(u8),
}

/// What a branch of the tree knows about its question.
#[derive(Clone, Copy)]
enum Answer {
    Unbound,
    Key(Word),
    /// Bound, with none of the keys that the candidates have there.
    OtherKey,
    Order(Ordering),
}

#[derive(PartialEq, Eq, Hash)]
pub enum Node {
    Clause(usize),
    Chain(Vec<usize>),
    Switch {
        position: Position,
        variable: usize,
        list: usize,
        default: usize,
        cases: Vec<(Word, usize)>,
    },
    Guard(Operands, [usize; 4]),
    IfFree {
        argument: u8,
        free: usize,
        other: usize,
    },
}

struct Builder<'a> {
    summaries: &'a [Summary],
    nodes: IndexSet<Node>,
    versions: IndexSet<(usize, Proven)>,
    version_counts: Vec<usize>,
    /// Bounds the size of the tree, which could otherwise be exponential.
    budget: usize,
}

impl Builder<'_> {
    fn decide(&mut self, mut candidates: Vec<Candidate>, asked: &mut Vec<Question>) -> usize {
        let commits =
            |candidate: &Candidate| self.summaries[candidate.clause].commits(candidate.met);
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
            (Some(question @ Question::Free(argument)), _) => {
                let free = self.chain(&candidates[..1]);
                Node::IfFree {
                    argument,
                    free,
                    other: self.branch(&candidates, question, Answer::Unbound, asked),
                }
            }
            (None, _) => return self.chain(&candidates),
        };
        self.nodes.insert_full(node).0
    }

    fn chain(&mut self, candidates: &[Candidate]) -> usize {
        let node = match *candidates {
            [only] => Node::Clause(self.version(only)),
            _ => Node::Chain(candidates.iter().map(|&candidate| self.version(candidate)).collect()),
        };
        self.nodes.insert_full(node).0
    }

    fn version(&mut self, Candidate { clause, met }: Candidate) -> usize {
        let mut proven = self.summaries[clause].proven(met);
        if proven != Proven::default() && !self.versions.contains(&(clause, proven)) {
            self.version_counts[clause] += 1;
            if self.version_counts[clause] > MAX_VERSIONS {
                proven = Proven::default();
            }
        }
        self.versions.insert_full((clause, proven)).0
    }

    /// Those that are not yet known to hold.
    fn requirements<'a>(
        &'a self,
        candidates: &'a [Candidate],
    ) -> impl Iterator<Item = &'a Requirement> {
        candidates.iter().flat_map(|candidate| {
            let all = self.summaries[candidate.clause].requirements.iter().enumerate();
            all.filter(|(index, _)| candidate.met >> index & 1 == 0)
                .map(|(_, requirement)| requirement)
        })
    }

    /// The first argument if it tells candidates apart, then a guard, then the other arguments,
    /// and last whether two of them are alike. Once the answers leave the first clause only its output
    /// to unify before a cut, whether that is free.
    fn question(&self, candidates: &[Candidate], asked: &[Question]) -> Option<Question> {
        let output = self.summaries[candidates[0].clause].commits_if_free(candidates[0].met);
        if let Some(question) =
            output.map(Question::Free).filter(|free| !asked.is_empty() && !asked.contains(free))
        {
            return Some(question);
        }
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
            Question::Free(_) => (4, 0, 0),
        });
        questions.into_iter().find(|&question| self.tells_apart(question, candidates))
    }

    fn tells_apart(&self, question: Question, candidates: &[Candidate]) -> bool {
        match question {
            // Only skipping the first clause saves a choice point.
            Question::Compare(operands) if operands.as_terms => self
                .requirements(&candidates[..1])
                .any(|first| matches!(first, Requirement::Compare(own, _) if *own == operands)),
            Question::Compare(_) | Question::Free(_) => true,
            Question::Key(position) => {
                let is_here =
                    |need: &&_| matches!(need, Requirement::Key(at, _) if *at == position);
                self.keys(position, candidates).len() != 1
                    || self.requirements(candidates).filter(is_here).count() != candidates.len()
            }
        }
    }

    fn keys(&self, position: Position, candidates: &[Candidate]) -> IndexSet<Word> {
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
            for (index, &requirement) in
                self.summaries[candidate.clause].requirements.iter().enumerate()
            {
                match judge(requirement, question, answer) {
                    Some(true) => candidate.met |= 1 << index,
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

/// Whether the answer settles a requirement.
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
                is_mirror.then(|| orders.mirrored().contains(Some(order)))
            }
        }
        (
            Requirement::Compare(Operands { left, right: Err(bound), .. }, orders),
            Question::Key(position),
            Answer::Key(key),
        ) => {
            let order = key.as_int().filter(|_| left == position)?.cmp(&bound.int_value());
            Some(orders.contains(Some(order)))
        }
        _ => None,
    }
}

fn class_of_key(key: Word) -> u16 {
    match key.tag() {
        Tag::Header if key.is_box_header() => Classes::boxed(key.box_kind()),
        Tag::Header if key == Functor::LIST.header() => Classes::tag(Tag::List),
        Tag::Header => Classes::tag(Tag::Structure),
        tag => Classes::tag(tag),
    }
}
