//! Delimited continuations, for tabling: the rest of a goal is copied off the stack, to be run again later.
//!
//! A *delimiter* is the choice point of a builtin whose goal ends only by failing into it. A continuation
//! is the frames above that, each as its return address and its live slots. Its cuts are made local when
//! it is resumed. Continuations are numbered as they are captured, and last at most as long as the query.

use super::call::Next;
use super::exception::CATCH;
use crate::compile::Instruction;
use crate::machine::Machine;
use crate::machine::instructions::dispatch::Slow;
use crate::machine::raw::{self, Address};
use crate::program::Reader;
use crate::term::heap::grow;
use crate::term::stored::Attributes;
use crate::term::{AtomMarks, Cell, Result, Word};

struct Delimiter {
    /// The index of its choice point.
    choice: usize,
    /// How many continuations there were before it.
    older: usize,
    reader: Option<Reader>,
}

#[derive(Clone, Copy)]
struct Frame {
    place: Address,
    /// From there to the end of its clause, and its number of roots.
    distance: u32,
    roots: u16,
    /// It is that of a `catch/3`, whose catcher and recovery goal follow its slots.
    catches: bool,
}

/// Where a continuation starts in the frames and in the words.
#[derive(Clone, Copy)]
struct Start {
    frame: usize,
    word: usize,
}

#[derive(Default)]
pub(in crate::machine) struct Continuations {
    delimiters: Vec<Delimiter>,
    starts: Vec<Start>,
    /// The innermost of each continuation comes first.
    frames: Vec<Frame>,
    /// A block for each, whose roots are the capturer's two terms and then the slots of each frame.
    words: Vec<Word>,
    /// Working space.
    roots: Vec<Cell>,
}

/// Why a continuation could not be captured.
pub enum Obstacle {
    /// A negation or a collection of solutions is waiting for the goal to fail.
    Negation,
    /// The goal was woken in the middle of a clause.
    Woken,
}

impl Continuations {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.delimiters[..])
            + size_of_val(&self.starts[..])
            + size_of_val(&self.frames[..])
            + size_of_val(&self.words[..])
    }

    pub fn mark_atoms(&self, marks: &mut AtomMarks) {
        marks.cells(&self.words);
    }

    pub fn places(&self) -> impl Iterator<Item = Address> {
        self.frames.iter().map(|frame| frame.place)
    }

    /// No cut leaves fewer choice points than this.
    pub fn floor(&self) -> usize {
        self.delimiters.last().map_or(0, |delimiter| delimiter.choice) + 1
    }

    pub fn reader(&self) -> Option<Reader> {
        self.delimiters.last()?.reader
    }

    /// Drops the delimiters from the choice point at `level` up, and what was captured under them.
    pub fn unwind(&mut self, level: usize) {
        while let Some(delimiter) = self.delimiters.pop_if(|top| top.choice >= level) {
            self.truncate(delimiter.older);
        }
    }

    fn truncate(&mut self, count: usize) {
        if let Some(&Start { frame, word }) = self.starts.get(count) {
            self.starts.truncate(count);
            self.frames.truncate(frame);
            self.words.truncate(word);
            if count == 0 && self.words.capacity() > 4096 {
                (self.starts, self.frames, self.words) = Default::default();
            }
        }
    }
}

impl Machine {
    /// Makes the newest choice point a delimiter. It must be a generator's.
    pub fn delimit(&mut self) {
        assert_eq!(self.guards.level, self.level());
        let (choice, older) = (self.level() - 1, self.continuations.starts.len());
        grow(&mut self.continuations.delimiters, 1);
        self.continuations.delimiters.push(Delimiter { choice, older, reader: None });
    }

    /// Ends the newest delimiter. The continuations captured under it may stay, for an older one to resume.
    pub fn undelimit(&mut self, keeps_continuations: bool) {
        if let Some(delimiter) =
            self.continuations.delimiters.pop().filter(|_| !keeps_continuations)
        {
            self.continuations.truncate(delimiter.older);
        }
    }

    /// Says for whom the goal under the newest delimiter reads incremental predicates.
    pub fn set_reader(&mut self, reader: Option<Reader>) {
        self.continuations.delimiters.last_mut().into_iter().for_each(|top| top.reader = reader);
    }

    /// Keeps what would follow a solution of the newest choice point, which must be a generator's, as
    /// far as the newest delimiter. `terms` are kept with it. Gives its number.
    pub fn capture(&mut self, terms: [Cell; 2]) -> Result<std::result::Result<usize, Obstacle>> {
        assert_eq!(self.guards.level, self.level());
        let floor = self.continuations.floor();
        let (bottom, inner) = (self.choices[floor - 1].frame, &self.choices[floor..]);
        let mut alternatives = inner.iter().map(|choice| choice.alternative.instruction());
        if alternatives.any(|next| matches!(next, Instruction::TrustElse { is_negation: true })) {
            return Ok(Err(Obstacle::Negation));
        }
        let mut catchers = inner.iter().rev().filter(|choice| choice.is(&CATCH)).peekable();
        let (mut frame, mut place) =
            (self.newest_choice().frame, self.newest_choice().continuation);
        let Continuations { frames, roots, words, .. } = &mut self.continuations;
        let start = Start { frame: frames.len(), word: words.len() };
        roots.clear();
        roots.extend(terms);
        while frame > bottom {
            if place == raw::resume() {
                self.continuations.frames.truncate(start.frame);
                return Ok(Err(Obstacle::Woken));
            }
            // SAFETY: a generator's continuation is a place in the clause of its frame, and so is
            // that of each frame for the one below.
            let ((layout, position), below) = unsafe { (place.layout(), self.caller(frame)) };
            let Continuations { frames, roots, .. } = &mut self.continuations;
            let before = roots.len();
            let slots = layout.live(position).filter(|&slot| slot < 0);
            roots.extend(slots.map(|slot| self.stack[frame.wrapping_add_signed(slot.into())]));
            while catchers.next_if(|catcher| catcher.frame > frame).is_some() {}
            let catcher = catchers.next_if(|catcher| catcher.frame == frame);
            roots.extend(catcher.iter().flat_map(|choice| &self.stack[choice.top - 2..choice.top]));
            grow(frames, 1);
            let (distance, roots) = (layout.length - position, (roots.len() - before) as u16);
            frames.push(Frame { place, distance, roots, catches: catcher.is_some() });
            (frame, place) = below;
        }
        let room =
            self.continuations.roots.iter().try_for_each(|&root| self.check_room_to_copy(root));
        let Continuations { starts, frames, words, roots, .. } = &mut self.continuations;
        room.inspect_err(|_| frames.truncate(start.frame))?;
        grow(words, roots.len());
        self.scratch.copier.copy(&mut self.heap, roots, words, start.word, Attributes::Keep);
        grow(starts, 1);
        starts.push(start);
        Ok(Ok(starts.len() - 1))
    }

    /// Makes a called builtin go on with a continuation, if it succeeds. Gives the terms kept with that.
    pub fn reinstate(&mut self, number: usize) -> Result<[Cell; 2]> {
        let Continuations { starts, frames, words, .. } = &self.continuations;
        let start = starts[number];
        let end = starts.get(number + 1).copied();
        let end = end.unwrap_or(Start { frame: frames.len(), word: words.len() });
        if end.word - start.word > 256 {
            self.reserve_cells(end.word - start.word)?;
        }
        // SAFETY: the words are one block, the collector keeps the code of every place, and each frame
        // gets every slot that is live there. Its levels are ones that the choice points now have.
        unsafe {
            let first = self.heap.load(&self.continuations.words[start.word..end.word]);
            let own = &self.continuations.frames[start.frame..end.frame];
            let mut after =
                first + 2 + own.iter().map(|frame| usize::from(frame.roots)).sum::<usize>();
            for index in (start.frame..end.frame).rev() {
                let frame = self.continuations.frames[index];
                let (layout, _) = frame.place.offset(frame.distance as i32).layout();
                let lifetimes = layout
                    .lifetimes_at(layout.length - frame.distance)
                    .filter(|life| life.slot < 0);
                after -= usize::from(frame.roots);
                let Ok(()) = self.push_frame(Slow, layout.frame_size.into());
                let mut root = after;
                for life in lifetimes {
                    let value = if life.is_level {
                        Cell::count(self.level())
                    } else {
                        self.heap.cells()[root]
                    };
                    self.stack[self.frame.wrapping_add_signed(life.slot.into())] = value;
                    root += 1;
                }
                self.continuation = frame.place;
                if frame.catches {
                    self.push_redo(&CATCH, &[self.heap.cells()[root], self.heap.cells()[root + 1]]);
                }
            }
            self.next = Next::Code(self.continuation);
            Ok([self.heap.cells()[first], self.heap.cells()[first + 1]])
        }
    }
}
