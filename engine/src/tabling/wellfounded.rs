//! The well-founded model of a ground program: what is left of a component once its delayed goals remain.

use crate::limits::checkpoint;
use crate::term::Result;

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Truth {
    True,
    False,
    Undefined,
}

/// Atoms are numbered from 0.
#[derive(Default)]
pub struct GroundProgram {
    atoms: Vec<Atom>,
    rules: Vec<Rule>,
}

struct Atom {
    truth: Truth,
    /// How many of its rules have no false goal.
    support: usize,
    /// The rules that have it as a goal, each with whether that is positive.
    uses: Vec<(usize, bool)>,
}

struct Rule {
    head: usize,
    /// How many of its goals are not yet true, or `None` if one is false.
    open: Option<usize>,
}

impl GroundProgram {
    pub fn add_atom(&mut self) -> usize {
        self.atoms.push(Atom { truth: Truth::Undefined, support: 0, uses: Vec::new() });
        self.atoms.len() - 1
    }

    /// Each goal is an atom, and whether it is positive.
    pub fn add_rule(&mut self, head: usize, goals: &[(usize, bool)]) {
        for &(atom, is_positive) in goals {
            self.atoms[atom].uses.push((self.rules.len(), is_positive));
        }
        self.rules.push(Rule { head, open: Some(goals.len()) });
        self.atoms[head].support += 1;
    }

    pub fn solve(mut self) -> Result<Vec<Truth>> {
        let facts = self.rules.iter().filter(|rule| rule.open == Some(0));
        let mut decided: Vec<_> = facts.map(|rule| (rule.head, Truth::True)).collect();
        loop {
            self.propagate(decided);
            checkpoint::check()?;
            decided = self.unfounded().map(|atom| (atom, Truth::False)).collect();
            if decided.is_empty() {
                return Ok(self.atoms.iter().map(|atom| atom.truth).collect());
            }
        }
    }

    fn propagate(&mut self, mut decided: Vec<(usize, Truth)>) {
        while let Some((atom, truth)) = decided.pop() {
            if self.atoms[atom].truth != Truth::Undefined {
                continue;
            }
            self.atoms[atom].truth = truth;
            for (rule, is_positive) in std::mem::take(&mut self.atoms[atom].uses) {
                let Rule { head, open: Some(open) } = self.rules[rule] else { continue };
                let holds = is_positive == (truth == Truth::True);
                self.rules[rule].open = holds.then_some(open - 1);
                self.atoms[head].support -= usize::from(!holds);
                if holds && open == 1 {
                    decided.push((head, Truth::True));
                } else if self.atoms[head].support == 0 {
                    decided.push((head, Truth::False));
                }
            }
        }
    }

    /// The undecided atoms that could not be derived even if every undecided negation held.
    fn unfounded(&self) -> impl Iterator<Item = usize> {
        fn positive_uses(atom: &Atom) -> impl Iterator<Item = usize> {
            atom.uses.iter().filter(|used| used.1).map(|used| used.0)
        }
        let mut missing = vec![0; self.rules.len()];
        self.atoms.iter().flat_map(positive_uses).for_each(|rule| missing[rule] += 1);
        let mut fired: Vec<usize> = (0..missing.len()).filter(|&rule| missing[rule] == 0).collect();
        let mut is_possible = vec![false; self.atoms.len()];
        while let Some(Rule { head, open }) = fired.pop().map(|rule| &self.rules[rule]) {
            if open.is_some() && !std::mem::replace(&mut is_possible[*head], true) {
                for rule in positive_uses(&self.atoms[*head]) {
                    missing[rule] -= 1;
                    fired.extend((missing[rule] == 0).then_some(rule));
                }
            }
        }
        (0..self.atoms.len())
            .filter(move |&atom| self.atoms[atom].truth == Truth::Undefined && !is_possible[atom])
    }
}
