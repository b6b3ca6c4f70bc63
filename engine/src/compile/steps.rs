//! What the middle passes work on: a clause as a list of steps, and where its values are needed.
//!
//! Each virtual slot is written once, at a step that every use of it comes after on every path.
//! Jumps only go forward. Positions count steps from 1, and 0 is the entry.

use std::ops::Range;

use super::instruction::{Access, Instruction};
use super::{PredicateId, Slot};
use crate::term::Word;

/// The target of a test that backtracks. Until assembly, other targets are label numbers.
pub const BACKTRACK: i32 = 0;

/// How many values, in all, the jumps of a clause may carry to their labels.
const MAX_WORK: usize = 100_000;

pub enum Step {
    /// The parts of a `Build` come before it, as its slot holds a term only when they are written.
    Do(Instruction),
    Label {
        label: i32,
        framed: bool,
    },
    /// Makes a choice point that resumes at `otherwise`, where the registers hold nothing unless
    /// it is `shallow`: followed by a condition that calls nothing, up to an `EndShallow`.
    Try {
        foresight: Option<Instruction>,
        level: Slot,
        otherwise: i32,
        shallow: bool,
    },
    EndShallow,
    /// Comes before branches that join again, of which some need a frame.
    Save,
    Call {
        predicate: PredicateId,
        arguments: Vec<Source>,
        last: bool,
    },
    Proceed,
}

/// Where an argument of a call comes from.
#[derive(Clone, Copy)]
pub enum Source {
    Slot(Slot),
    Constant(Word),
    /// A new variable, which this slot keeps.
    Fresh(Slot),
}

impl Step {
    /// Visits the reads first.
    pub fn visit_slots(&mut self, mut visit: impl FnMut(&mut Slot, Access)) {
        match self {
            Step::Do(instruction) => instruction.visit_slots(visit),
            Step::Try { foresight, level, .. } => {
                if let Some(foresight) = foresight {
                    foresight.visit_slots(&mut visit);
                }
                visit(level, Access::Write);
            }
            Step::Call { arguments, .. } => {
                for source in arguments {
                    match source {
                        Source::Slot(slot) => visit(slot, Access::Read),
                        Source::Fresh(slot) => visit(slot, Access::Write),
                        Source::Constant(_) => {}
                    }
                }
            }
            _ => {}
        }
    }

    /// Whether the next step may follow this one.
    pub fn goes_on(&self) -> bool {
        !matches!(
            self,
            Step::Do(Instruction::Jump { .. } | Instruction::Fail)
                | Step::Call { last: true, .. }
                | Step::Proceed
        )
    }

    /// The label that may follow this step, by a jump or by backtracking.
    pub fn label_ahead(&mut self) -> Option<usize> {
        let label = match self {
            Step::Do(instruction) => *instruction.target_mut()?,
            Step::Try { otherwise, .. } => *otherwise,
            _ => BACKTRACK,
        };
        (label != BACKTRACK).then_some(label as usize)
    }
}

/// A clause on its way through the passes.
pub struct Steps {
    pub list: Vec<Step>,
    /// How many virtual slots and labels there are. The first slots are the arguments, and the
    /// next is the cut level.
    pub slots: usize,
    pub labels: usize,
}

/// Where each slot holds a term that a later step may read.
pub struct Liveness {
    /// A slot is live just after the steps at these positions. Sorted by slot, then position.
    spans: Vec<(Slot, Range<u32>)>,
    /// Where each slot's spans start.
    starts: Vec<u32>,
}

/// The slots that are live at some place of a scan from the last step to the first.
struct Scan {
    live: Vec<Slot>,
    /// For each slot, the end of its open span, or 0.
    until: Vec<u32>,
    spans: Vec<(Slot, Range<u32>)>,
}

impl Scan {
    fn open(&mut self, slot: Slot, at: u32) {
        if self.until[slot as usize] == 0 {
            self.until[slot as usize] = at;
            self.live.push(slot);
        }
    }

    fn close(&mut self, slot: Slot, at: u32) {
        let until = std::mem::take(&mut self.until[slot as usize]);
        if until > 0 {
            self.spans.push((slot, at..until));
        }
    }

    fn close_all(&mut self, at: u32) {
        while let Some(slot) = self.live.pop() {
            self.close(slot, at);
        }
    }
}

impl Liveness {
    /// `None` if the clause keeps so many values across so many branches that it would be slow to compile.
    pub fn of(steps: &mut Steps) -> Option<Liveness> {
        let mut scan = Scan { live: Vec::new(), until: vec![0; steps.slots], spans: Vec::new() };
        let mut budget = MAX_WORK;
        let mut at_labels: Vec<Vec<Slot>> = vec![Vec::new(); steps.labels + 1];
        // A shallow condition may fail at any step, and must keep what the next arm needs.
        let (mut open_conditions, mut conditions) = (Vec::new(), Vec::new());
        for (at, step) in (1..).zip(&steps.list) {
            match *step {
                Step::Try { otherwise, shallow: true, .. } => open_conditions.push(otherwise),
                Step::EndShallow => conditions.extend(open_conditions.pop().zip(Some(at))),
                _ => {}
            }
        }
        for (index, step) in steps.list.iter_mut().enumerate().rev() {
            let at = index as u32 + 1;
            if !step.goes_on() {
                scan.close_all(at);
            }
            step.visit_slots(|&mut slot, access| {
                if access == Access::Write {
                    scan.close(slot, at);
                }
            });
            step.visit_slots(|&mut slot, access| {
                if access == Access::Read {
                    scan.open(slot, at);
                }
            });
            open_conditions
                .extend(conditions.pop_if(|&mut (_, end)| end == at).map(|ended| ended.0));
            let failures = open_conditions.iter().map(|&label| label as usize);
            for label in step.label_ahead().into_iter().chain(failures) {
                budget = budget.checked_sub(at_labels[label].len())?;
                at_labels[label].iter().for_each(|&slot| scan.open(slot, at));
            }
            match *step {
                Step::Try { shallow: true, .. } => _ = open_conditions.pop(),
                Step::Label { label, .. } => {
                    scan.live.retain(|&slot| scan.until[slot as usize] > 0);
                    at_labels[label as usize].clone_from(&scan.live);
                }
                _ => {}
            }
        }
        scan.close_all(0);
        let mut spans = scan.spans;
        spans.sort_unstable_by_key(|(slot, span)| (*slot, span.start));
        let mut starts = vec![0; steps.slots + 1];
        spans.iter().for_each(|(slot, _)| starts[*slot as usize + 1] += 1);
        (0..steps.slots).for_each(|slot| starts[slot + 1] += starts[slot]);
        Some(Liveness { spans, starts })
    }

    fn of_slot(&self, slot: Slot) -> &[(Slot, Range<u32>)] {
        &self.spans[self.starts[slot as usize] as usize..self.starts[slot as usize + 1] as usize]
    }

    pub fn spans(&self, slot: Slot) -> impl Iterator<Item = Range<u32>> {
        self.of_slot(slot).iter().map(|(_, span)| span.clone())
    }

    /// The slot's first span that has not ended by the step at `at`.
    pub fn next_span(&self, slot: Slot, at: u32) -> Option<Range<u32>> {
        let spans = self.of_slot(slot);
        spans.get(spans.partition_point(|(_, span)| span.end <= at)).map(|(_, span)| span.clone())
    }

    pub fn is_live_after(&self, slot: Slot, at: u32) -> bool {
        self.next_span(slot, at).is_some_and(|span| span.start <= at)
    }
}
