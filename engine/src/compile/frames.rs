//! The third pass: what must outlive a call is stored in a frame, and loaded again when it is used.
//!
//! Each path makes its frame as late as it can, so a head that fails, or a branch that calls
//! nothing, makes none. Other instructions then only use registers. Places in a frame are never
//! used twice, since backtracking may need an old value.

use super::instruction::{Access, FRAME_HEADER, Instruction};
use super::steps::{Liveness, Source, Step, Steps};
use super::{Slot, Unit};

/// Leaves room for the slots that one more step makes.
const MAX_SLOTS: usize = Slot::MAX as usize / 2;

/// Where one of the generator's values is, as new virtual slots.
#[derive(Clone, Copy, Default, PartialEq)]
struct Copies {
    register: Option<Slot>,
    stored: Option<Slot>,
}

/// What holds on every path to a step.
#[derive(Clone)]
struct State {
    /// The index of the step that made the frame.
    frame: Option<usize>,
    values: Vec<(Slot, Copies)>,
}

/// Rewrites the steps, and gives each virtual slot's place in the frame, or 0 if it is a register.
/// `None` if there are too many.
pub fn store_and_load(unit: Unit, steps: &mut Steps) -> Option<Vec<Slot>> {
    if steps.slots > MAX_SLOTS {
        return None;
    }
    let liveness = Liveness::of(steps)?;
    let level = unit.functor.arity() as Slot;
    let mut pass = Pass {
        lasting: lasting(steps, &liveness),
        liveness,
        level,
        copies: vec![Copies::default(); steps.slots],
        held: Vec::new(),
        frame: None,
        at_labels: vec![None; steps.labels + 1],
        places: vec![0; steps.slots],
        steps: Vec::with_capacity(steps.list.len() + 4),
        loads_at: 0,
    };
    (0..=level).for_each(|argument| pass.define(argument, Some(argument), None));
    let (mut reachable, mut conditions_reached) = (true, Vec::new());
    for (at, step) in (1..).zip(std::mem::take(&mut steps.list)) {
        if let Step::Try { shallow: true, .. } = step {
            conditions_reached.push(reachable);
        }
        match step {
            Step::Label { label, .. } => reachable = pass.join(label, reachable, at),
            Step::EndShallow => {
                pass.steps.extend((conditions_reached.pop() == Some(true)).then_some(step))
            }
            _ if reachable => {
                reachable = step.goes_on();
                pass.step(step, at);
            }
            _ => {}
        }
        if pass.places.len() > MAX_SLOTS {
            return None;
        }
    }
    (steps.list, steps.slots) = (pass.steps, pass.places.len());
    Some(pass.places)
}

/// Whether each value is needed at some place where the registers hold nothing.
fn lasting(steps: &Steps, liveness: &Liveness) -> Vec<bool> {
    let mut is_resumed = vec![false; steps.labels + 1];
    let mut barriers = Vec::new();
    for (at, step) in (1..).zip(&steps.list) {
        match *step {
            Step::Try { otherwise, shallow: false, .. } => is_resumed[otherwise as usize] = true,
            Step::Label { label, .. } if is_resumed[label as usize] => barriers.push(at),
            Step::Call { last: false, .. } => barriers.push(at),
            _ => {}
        }
    }
    let has_barrier = |span: std::ops::Range<u32>| {
        barriers
            .get(barriers.partition_point(|&at| at < span.start))
            .is_some_and(|&at| at < span.end)
    };
    (0..steps.slots).map(|slot| liveness.spans(slot as Slot).any(has_barrier)).collect()
}

struct Pass {
    liveness: Liveness,
    lasting: Vec<bool>,
    /// The cut level, whose register is the machine's own.
    level: Slot,
    copies: Vec<Copies>,
    /// The values that have a copy.
    held: Vec<Slot>,
    frame: Option<usize>,
    at_labels: Vec<Option<State>>,
    places: Vec<Slot>,
    steps: Vec<Step>,
    /// Loads gather here, at the start of a run of steps, so that one instruction makes them all.
    loads_at: usize,
}

impl Pass {
    fn define(&mut self, value: Slot, register: Option<Slot>, stored: Option<Slot>) {
        self.copies[value as usize] = Copies { register, stored };
        self.held.push(value);
    }

    /// Has a step write its value straight to the frame.
    fn define_stored(&mut self, value: &mut Slot) {
        let place = self.new_place();
        self.define(std::mem::replace(value, place), None, Some(place));
    }

    fn new_slot(&mut self, place: Slot) -> Slot {
        self.places.push(place);
        (self.places.len() - 1) as Slot
    }

    fn make_frame(&mut self) -> usize {
        *self.frame.get_or_insert_with(|| {
            let size = FRAME_HEADER as u16;
            let allocate = Instruction::Allocate { level: false, size, count: 0, saved: [0; 11] };
            self.steps.push(Step::Do(allocate));
            // A load put before this step would move it.
            self.loads_at = self.steps.len();
            self.steps.len() - 1
        })
    }

    fn new_place(&mut self) -> Slot {
        let frame = self.make_frame();
        let Step::Do(Instruction::Allocate { size, .. }) = &mut self.steps[frame] else {
            unreachable!("loads go after the frame is made")
        };
        *size += 1;
        let place = -(*size as Slot);
        self.new_slot(place)
    }

    /// Stores the lasting values that are needed after the step at `at`.
    fn store(&mut self, at: u32) {
        self.forget_dead(at);
        let mut values = self.held.clone();
        values.retain(|&value| self.lasting[value as usize]);
        if let Some(at) = values.iter().position(|&value| value == self.level) {
            values[..=at].rotate_right(1);
        }
        for value in values {
            if let Copies { register: Some(from), stored: None } = self.copies[value as usize] {
                let to = self.new_place();
                self.copies[value as usize].stored = Some(to);
                self.steps.push(Step::Do(match value == self.level {
                    true => Instruction::StoreLevel { to },
                    false => Instruction::Move { to, from },
                }));
            }
        }
    }

    fn forget_dead(&mut self, at: u32) {
        self.held.retain(|&value| self.liveness.is_live_after(value, at));
    }

    fn register(&mut self, value: Slot) -> Slot {
        let Copies { register, stored } = self.copies[value as usize];
        register.unwrap_or_else(|| {
            let (to, from) = (self.new_slot(0), stored.expect("a live value is somewhere"));
            self.steps.insert(self.loads_at, Step::Do(Instruction::Move { to, from }));
            self.loads_at += 1;
            self.copies[value as usize].register = Some(to);
            to
        })
    }

    /// A copy for an instruction that can read the frame.
    fn anywhere(&mut self, value: Slot) -> Slot {
        self.copies[value as usize].stored.unwrap_or_else(|| self.register(value))
    }

    /// Notes a way to a label.
    fn lead_to(&mut self, label: usize, keeps_registers: bool) {
        let copies = |value: Slot| {
            let Copies { register, stored } = self.copies[value as usize];
            Copies { register: register.filter(|_| keeps_registers), stored }
        };
        match &mut self.at_labels[label] {
            Some(state) => {
                for (value, common) in &mut state.values {
                    let own = copies(*value);
                    common.register.take_if(|&mut slot| own.register != Some(slot));
                    common.stored.take_if(|&mut slot| own.stored != Some(slot));
                }
            }
            first => {
                let values = self.held.iter().map(|&value| (value, copies(value))).collect();
                *first = Some(State { frame: self.frame, values });
            }
        }
    }

    /// Tells whether any path reaches the label.
    fn join(&mut self, label: i32, falls_through: bool, at: u32) -> bool {
        if falls_through && self.at_labels[label as usize].is_none() {
            return true;
        } else if falls_through {
            self.lead_to(label as usize, true);
        }
        let Some(state) = self.at_labels[label as usize].take() else { return false };
        self.frame = state.frame;
        self.held.clear();
        for (value, Copies { register, stored }) in state.values {
            self.define(value, register, stored);
        }
        self.forget_dead(at);
        self.steps.push(Step::Label { label, framed: self.frame.is_some() });
        self.loads_at = self.steps.len();
        true
    }

    fn step(&mut self, mut step: Step, at: u32) {
        match &mut step {
            Step::Save => {
                self.make_frame();
                return self.store(at);
            }
            Step::Call { arguments, last, .. } => self.call(arguments, *last, at),
            Step::Try { foresight, level, otherwise, shallow } => {
                if let Some(foresight) = foresight {
                    foresight.visit_slots(|slot, _| *slot = self.register(*slot));
                }
                if !*shallow {
                    self.store(at - 1);
                }
                self.lead_to(*otherwise as usize, *shallow);
                if self.lasting[*level as usize] && self.frame.is_some() {
                    self.define_stored(level);
                } else {
                    self.define(*level, Some(*level), None);
                }
            }
            Step::Do(Instruction::Cut { level })
                if *level == self.level && self.copies[*level as usize].register.is_some() =>
            {
                step = Step::Do(Instruction::NeckCut);
            }
            Step::Do(Instruction::Cut { level } | Instruction::SoftCut { level }) => {
                *level = self.anywhere(*level);
            }
            _ => {
                step.visit_slots(|slot, access| match access {
                    Access::Read => *slot = self.register(*slot),
                    Access::Write => self.define(*slot, Some(*slot), None),
                });
                if let Some(label) = step.label_ahead() {
                    self.forget_dead(at - 1);
                    self.lead_to(label, true);
                }
            }
        }
        let opens_run = matches!(
            step,
            Step::Call { .. } | Step::Try { .. } | Step::Do(Instruction::TrustElse { .. })
        );
        self.steps.push(step);
        if opens_run {
            self.loads_at = self.steps.len();
        }
    }

    fn call(&mut self, arguments: &mut [Source], last: bool, at: u32) {
        for source in &mut *arguments {
            if let Source::Slot(value) = source {
                *value = self.anywhere(*value);
            }
        }
        if last {
            return;
        }
        self.make_frame();
        self.store(at);
        for source in arguments {
            if let Source::Fresh(value) = source {
                self.define_stored(value);
            }
        }
        self.held.iter().for_each(|&value| self.copies[value as usize].register = None);
    }
}
