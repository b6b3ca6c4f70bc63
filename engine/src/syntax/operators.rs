//! The operator table.

use std::sync::Arc;

use indexmap::IndexMap;

use crate::term::{Atom, Atoms};

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Fixity {
    Prefix,
    Infix,
    Postfix,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Specifier {
    Fx,
    Fy,
    Xfx,
    Xfy,
    Yfx,
    Xf,
    Yf,
}

use Specifier::{Fx, Fy, Xf, Xfx, Xfy, Yf, Yfx};

impl Specifier {
    pub fn named(name: &str) -> Option<Specifier> {
        [Fx, Fy, Xfx, Xfy, Yfx, Xf, Yf].into_iter().find(|specifier| specifier.name() == name)
    }

    pub fn name(self) -> &'static str {
        ["fx", "fy", "xfx", "xfy", "yfx", "xf", "yf"][self as usize]
    }

    pub fn fixity(self) -> Fixity {
        match self {
            Fx | Fy => Fixity::Prefix,
            Xfx | Xfy | Yfx => Fixity::Infix,
            Xf | Yf => Fixity::Postfix,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Operator {
    pub priority: u16,
    pub specifier: Specifier,
}

impl Operator {
    /// The highest priority of the left operand.
    pub fn left(self) -> u16 {
        self.priority - u16::from(!matches!(self.specifier, Yfx | Yf))
    }

    /// The highest priority of the right operand.
    pub fn right(self) -> u16 {
        self.priority - u16::from(!matches!(self.specifier, Xfy | Fy))
    }
}

const STANDARD: &[(u16, Specifier, &str)] = &[
    (1200, Xfx, ":- -->"),
    (1200, Fx, ":- ?-"),
    (1105, Xfy, "|"),
    (1100, Xfy, ";"),
    (1050, Xfy, "-> *->"),
    (1000, Xfy, ","),
    (900, Fy, "\\+"),
    (700, Xfx, "= \\= == \\== @< @> @=< @>= =.. is =:= =\\= < > =< >="),
    (600, Xfy, ":"),
    (500, Yfx, "+ - /\\ \\/"),
    (400, Yfx, "* / // rem mod div << >>"),
    (200, Xfx, "**"),
    (200, Xfy, "^"),
    (200, Fy, "- + \\"),
];

const EVERYDAY: &[(u16, Specifier, &str)] = &[
    (1200, Xfx, "=>"),
    (1150, Fx, "dynamic discontiguous initialization meta_predicate module_transparent"),
    (1150, Fx, "multifile public table thread_local thread_initialization volatile"),
    (800, Xfx, ":="),
    (700, Xfx, "=@= \\=@= as >:< :<"),
    (400, Yfx, "xor rdiv"),
    (1, Fx, "$"),
];

type Definitions = [Option<Operator>; 3];

#[derive(Clone, Default)]
pub struct Operators(Arc<IndexMap<Atom, Definitions, foldhash::fast::FixedState>>);

impl Operators {
    pub fn new(atoms: &mut Atoms, iso: bool) -> Operators {
        let mut table = Operators::default();
        for &(priority, specifier, names) in STANDARD.iter().chain(if iso { &[] } else { EVERYDAY })
        {
            for name in names.split(' ') {
                table.define(atoms.intern(name), Operator { priority, specifier });
            }
        }
        table
    }

    /// Adds or replaces an operator; priority 0 removes it.
    pub fn define(&mut self, name: Atom, operator: Operator) {
        let table = Arc::make_mut(&mut self.0);
        let definitions = table.entry(name).or_default();
        definitions[operator.specifier.fixity() as usize] =
            (operator.priority > 0).then_some(operator);
        if *definitions == [None; 3] {
            table.swap_remove(&name);
        }
    }

    #[inline]
    pub fn get(&self, name: Atom, fixity: Fixity) -> Option<Operator> {
        self.0.get(&name)?[fixity as usize]
    }

    #[inline]
    pub fn contains(&self, name: Atom) -> bool {
        self.0.contains_key(&name)
    }

    pub fn iter(&self) -> impl Iterator<Item = (Atom, Operator)> {
        self.0.iter().flat_map(|(&name, all)| all.iter().flatten().map(move |&one| (name, one)))
    }
}
