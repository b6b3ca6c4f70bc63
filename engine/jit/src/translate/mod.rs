//! Turns a procedure's steps into micro-operations.
//!
//! Each step has a *general* version, which assumes nothing and may be entered from anywhere. It also
//! has a few *specialised* versions, one for each set of [`Facts`] with which it is reached. Those
//! handle only small integers, check the heap once for several steps, and test no type twice. In any
//! other case they start the step again in its general version, which in turn may leave.

mod arithmetic;
mod choices;
mod closures;
mod comparisons;
mod control;
mod emit;
mod facts;
mod state;
mod switch;
mod terms;

use self::emit::Listing;
use self::facts::Facts;
use crate::abi::Abi;
use crate::micro::{Label, Micro, TERM};
use crate::procedure::{Op, Procedure, Slot, Target};

/// The most specialised versions of a step, besides the one with no facts.
const VERSIONS: usize = 3;

struct Translator<'a> {
    abi: &'a Abi,
    procedure: &'a Procedure,
    listing: Listing,
    /// The general version of each step.
    general: Vec<Label>,
    specialised: Vec<Vec<(Facts, Label)>>,
    /// Versions that have a label and no code yet.
    pending: Vec<(usize, Facts, Label)>,
    /// Stores the state, and returns the address in `TERM`.
    exit: Label,
    /// Goes to the newest choice point's alternative.
    backtrack: Label,
    /// Leaves backtracking to the interpreter.
    leave_failing: Label,

    // The step in hand.
    step: usize,
    is_general: bool,
    facts: Facts,
    /// The cells that are known to fit on the heap.
    room: usize,
    /// Starts the step again in its general version or, from there, in the interpreter.
    slow: Label,
    /// Starts it again in the interpreter.
    leave: Label,
    /// Follows the operation in hand.
    next: Label,
}

/// The C function through which all native code is entered.
pub fn entrance(abi: &Abi) -> Vec<Micro> {
    let procedure = Procedure { address: 0, steps: Vec::new() };
    let mut translator = Translator::new(abi, &procedure);
    translator.enter();
    translator.listing.finish()
}

/// Gives the code, and for each step the label at which to enter it.
pub fn procedure(abi: &Abi, procedure: &Procedure) -> (Vec<Micro>, Vec<Label>) {
    let mut translator = Translator::new(abi, procedure);
    let mut entries = translator.general.clone();
    for step in (0..entries.len()).rev().filter(|&step| is_often_entered(procedure, step)) {
        entries[step] = translator.version(step, Facts::default());
    }
    translator.specialise();
    translator.generalise();
    (translator.listing.finish(), entries)
}

/// Whether calls, returns, backtracking or the interpreter usually come to this step.
fn is_often_entered(procedure: &Procedure, step: usize) -> bool {
    let returns = |op: &Op| match op {
        Op::Call(call) => !call.is_last,
        _ => matches!(op, Op::Interpret),
    };
    step == 0
        || is_alternative(&procedure.steps[step].ops)
        || procedure.steps[step - 1].ops.last().is_some_and(returns)
}

fn is_alternative(ops: &[Op]) -> bool {
    matches!(ops.first(), Some(Op::Retry { .. } | Op::Trust { .. }))
}

impl<'a> Translator<'a> {
    fn new(abi: &'a Abi, procedure: &'a Procedure) -> Translator<'a> {
        let mut listing = Listing::default();
        let [exit, backtrack, leave_failing] = listing.labels();
        Translator {
            abi,
            procedure,
            general: procedure.steps.iter().map(|_| listing.label()).collect(),
            specialised: vec![Vec::new(); procedure.steps.len()],
            listing,
            pending: Vec::new(),
            exit,
            backtrack,
            leave_failing,
            step: 0,
            is_general: false,
            facts: Facts::default(),
            room: 0,
            slow: exit,
            leave: exit,
            next: exit,
        }
    }

    /// The version asked for last comes next, so that a final jump to it can be left out.
    fn specialise(&mut self) {
        while let Some((mut step, facts, label)) = self.pending.pop() {
            self.listing.entry(label);
            (self.facts, self.room) = (facts, 0);
            while self.listing.is_reachable() {
                self.translate(step);
                step += 1;
                if self.specialised.get(step).is_some_and(|versions| !versions.is_empty()) {
                    self.go(Target::Step(step));
                }
            }
        }
    }

    fn generalise(&mut self) {
        self.is_general = true;
        self.listing.flush();
        for step in 0..self.procedure.steps.len() {
            (self.facts, self.room) = (Facts::default(), 0);
            self.listing.entry(self.general[step]);
            if !is_alternative(&self.procedure.steps[step].ops) {
                self.translate(step);
            }
        }
        self.shared_exits();
    }

    fn translate(&mut self, step: usize) {
        let ops = &self.procedure.steps[step].ops;
        self.step = step;
        self.leave = self.label();
        let Some(saved) = self.save_inputs(ops) else {
            self.slow = self.leave;
            self.jump(self.leave);
            return self.restart(&[]);
        };
        self.slow = match (self.is_general, saved.is_empty()) {
            (true, _) => self.leave,
            (false, true) => self.general[step],
            (false, false) => self.label(),
        };
        for op in ops {
            self.next = self.label();
            self.operate(op);
            self.place(self.next);
            if self.is_general {
                self.facts = Facts::default();
            }
        }
        self.restart(&saved);
    }

    /// The code behind `slow` and `leave`.
    fn restart(&mut self, saved: &[Slot]) {
        if !self.is_general && !saved.is_empty() {
            self.cold(self.slow, |t| {
                t.restore_inputs(saved);
                t.jump(t.general[t.step]);
            });
        }
        self.cold(self.leave, |t| {
            t.restore_inputs(saved);
            t.copy(TERM, t.address(t.step));
            t.jump(t.exit);
        });
    }

    fn operate(&mut self, op: &Op) {
        match *op {
            Op::Move { to, from } => self.set(to, self.operand(from), self.facts.of(from)),
            Op::Load { to, from } => self.load(to, from),
            Op::Build { tag, to, ref parts } => self.build(tag, to, parts),
            Op::Get { from, header, ref parts } => self.get(from, header, parts),
            Op::Unify(left, right) => self.unify_slot(left, right),
            Op::Allocate { size } => self.allocate(size),
            Op::Deallocate => self.deallocate(),
            Op::Call(ref call) => self.call(call),
            Op::CallClosure { extra, module } => self.call_closure(extra, module),
            Op::Proceed => self.proceed(),
            Op::Jump(target) => self.go(target),
            Op::StoreLevel(to) => self.store_count(to, self.abi.cut_level),
            Op::StoreChoices(to) => self.store_count(to, self.abi.choices.length),
            Op::Cut(level) => self.cut(level),
            Op::Try { alternative, saved, framed } => self.push_choice(alternative, saved, framed),
            Op::Retry { saved } => self.retry(saved),
            Op::Trust { saved, is_call } => self.trust(saved, is_call),
            Op::Test { from, classes, otherwise } => self.test(from, classes, otherwise),
            Op::Identical { left, right, targets } => self.identical(left, right, targets),
            Op::Order { left, right, targets } => self.order(left, right, targets),
            Op::OrderOf { to, left, right, symbols } => self.order_of(to, left, right, symbols),
            Op::Compare { left, right, targets } => self.compare(left, right, targets),
            Op::Guard { left, right, targets } => self.guard(left, right, targets),
            Op::Look { left, right, targets } => self.look(left, right, targets),
            Op::Switch { from, variable, list, ref cases, default } => {
                self.switch(from, [variable, list, default], cases);
            }
            Op::Inspect { to, from, number, missing } => self.inspect(to, from, number, missing),
            Op::Argument { to, number, from } => self.argument(to, number, from),
            Op::NameArity { name, arity, from } => self.name_arity(name, arity, from),
            Op::Apply { function, to, left, right } => self.apply(function, to, left, right),
            Op::Interpret => self.jump(self.leave),
        }
    }

    /// The address of a step's instruction.
    fn address(&self, step: usize) -> i64 {
        (self.procedure.address + step * self.abi.stride) as i64
    }

    /// The label for going to a target with the present facts.
    fn target(&mut self, target: Target) -> Label {
        match target {
            _ if !self.listing.is_reachable() => self.exit,
            Target::Next => self.next,
            Target::Step(step) if self.is_general => self.general[step],
            Target::Step(step) => self.version(step, self.facts.clone()),
            Target::Fail => match self.facts.alternative {
                Some(step) if !self.is_general => self.version(step, Facts::default()),
                _ => self.backtrack,
            },
        }
    }

    fn go(&mut self, target: Target) {
        let label = self.target(target);
        self.jump(label);
    }

    fn version(&mut self, step: usize, mut facts: Facts) -> Label {
        let versions = &self.specialised[step];
        let is_full = versions.iter().filter(|(known, _)| !known.is_empty()).count() >= VERSIONS;
        let fitting = versions
            .iter()
            .filter(|(known, _)| *known == facts || is_full && facts.implies(known))
            .max_by_key(|(known, _)| known.len());
        if let Some(&(_, label)) = fitting {
            return label;
        }
        if is_full {
            facts = Facts::default();
        }
        let label = self.label();
        self.specialised[step].push((facts.clone(), label));
        self.pending.push((step, facts, label));
        label
    }
}
