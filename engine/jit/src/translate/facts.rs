//! What is known at a place in the code, because of the way there.

use crate::abi::tag;
use crate::procedure::{Slot, Source};

/// What is known of the cell in a slot, without following any link.
#[derive(Clone, Copy, PartialEq)]
pub struct Fact {
    /// A bit for each tag that it may have.
    pub tags: u8,
    /// The cell itself if it is a small integer or an atom, and else the header that it points to.
    pub key: Option<u64>,
}

impl Fact {
    pub const NOTHING: Fact = Fact { tags: 0x7f, key: None };
    pub const BOUND: Fact = Fact { tags: 0x7c, key: None };

    pub const fn tag(tag: u8) -> Fact {
        Fact { tags: 1 << tag, key: None }
    }

    pub fn key(key: u64) -> Fact {
        let tag = match key as u8 & tag::MASK {
            tag::HEADER if key as u8 & tag::BOX_FLAG == 0 => tag::STRUCTURE,
            tag::HEADER => tag::BOXED,
            immediate => immediate,
        };
        Fact { tags: 1 << tag, key: Some(key) }
    }

    pub fn is_bound(self) -> bool {
        self.is_among(Fact::BOUND.tags)
    }

    pub fn is_immediate(self) -> bool {
        self.is_among(1 << tag::INTEGER | 1 << tag::ATOM)
    }

    pub fn is(self, tag: u8) -> bool {
        self.is_among(1 << tag)
    }

    pub fn is_among(self, tags: u8) -> bool {
        self.tags & !tags == 0
    }

    /// Whether the term's value is known not to have this tag.
    pub fn excludes(self, tag: u8) -> bool {
        self.is_bound() && self.tags & 1 << tag == 0
    }
}

#[derive(Clone, PartialEq, Default)]
pub struct Facts {
    /// In order, and only for bound terms.
    slots: Vec<(Slot, Fact)>,
    /// The step that is the newest choice point's alternative.
    pub alternative: Option<usize>,
}

impl Facts {
    pub fn of(&self, source: Source) -> Fact {
        match source {
            Source::Constant(cell) => Fact::key(cell),
            Source::Slot(slot) => self.find(slot).map_or(Fact::NOTHING, |at| self.slots[at].1),
        }
    }

    fn find(&self, slot: Slot) -> Result<usize, usize> {
        self.slots.binary_search_by_key(&slot, |known| known.0)
    }

    pub fn set(&mut self, slot: Slot, fact: Fact) {
        match (self.find(slot), fact.is_bound()) {
            (Ok(at), true) => self.slots[at].1 = fact,
            (Ok(at), false) => drop(self.slots.remove(at)),
            (Err(at), true) => self.slots.insert(at, (slot, fact)),
            (Err(_), false) => {}
        }
    }

    pub fn forget_frame(&mut self) {
        self.slots.retain(|known| !matches!(known.0, Slot::Frame(_)));
    }

    /// What is worth taking into the next round of a loop: which registers hold small integers.
    pub fn for_loop(&self) -> Facts {
        let is_kept = |(slot, fact): &&(Slot, Fact)| {
            matches!(slot, Slot::Register(_)) && fact.is(tag::INTEGER)
        };
        let kept = self.slots.iter().filter(is_kept);
        let slots = kept.map(|known| (known.0, Fact::tag(tag::INTEGER))).collect();
        Facts { slots, alternative: None }
    }

    pub fn implies(&self, other: &Facts) -> bool {
        let holds = |&(slot, wanted): &(Slot, Fact)| {
            let known = self.of(Source::Slot(slot));
            known.is_among(wanted.tags) && (wanted.key.is_none() || wanted.key == known.key)
        };
        (other.alternative.is_none() || other.alternative == self.alternative)
            && other.slots.iter().all(holds)
    }

    pub fn len(&self) -> usize {
        self.slots.len() + usize::from(self.alternative.is_some())
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}
