//! The next level, as it grows. On several threads it has a part for each.

use std::sync::Mutex;

use super::batch::Batch;
use super::level::{Nodes, Part};
use super::merge::{Arrivals, Merger, Merging};
use crate::engine::lock;
use crate::engine::table::room::Room;
use crate::model::out_of_line::OutOfLine;
use crate::model::undo::Rewind;

/// The walk has outgrown its room.
pub(super) struct NoRoom;

/// What holds for all the children of a level.
#[derive(Clone, Copy)]
pub(super) struct Terms<'a> {
    pub how: Merging,
    /// Their depth, where a level is a depth.
    pub depth: u32,
    pub room: &'a Room,
    pub cap: usize,
}

pub(super) struct Growing<S> {
    pub part: Part<S>,
    pub merger: OutOfLine<Merger>,
}

/// Aligned so that threads on different parts share no cache line.
#[repr(align(128))]
pub(super) struct NextPart<S> {
    pub growing: Mutex<Growing<S>>,
}

/// Children, with their states if levels hold those.
pub(super) struct Children<S> {
    pub batch: OutOfLine<Batch>,
    pub states: Vec<S>,
}

impl<S> Default for Children<S> {
    fn default() -> Self {
        Self { batch: OutOfLine::default(), states: Vec::new() }
    }
}

impl<S: Rewind> NextPart<S> {
    pub fn new() -> Self {
        Self {
            growing: Mutex::new(Growing { part: Part::default(), merger: OutOfLine::default() }),
        }
    }

    /// Merges the children that were sorted into the part with this number.
    #[inline(never)]
    pub fn merge(
        &self,
        children: &Children<S>,
        number: usize,
        parents: &Nodes,
        terms: Terms<'_>,
    ) -> Result<(), NoRoom> {
        let Terms { how, depth, room, cap } = terms;
        let Growing { part, merger } = &mut *lock(&self.growing);
        let mut left = children.batch.of_part(number);
        while !left.is_empty() {
            let most = merger.beam.as_ref().map_or(usize::MAX, |beam| beam.arrivals_to_review());
            let numbers;
            (numbers, left) = left.split_at(left.len().min(most));
            let arrivals = Arrivals { batch: &children.batch, numbers, parents, depth, how, room };
            let states = numbers.len().min(children.states.len());
            while !(merger.reserve(&mut part.nodes, &arrivals)
                && room.reserve(&mut part.states, states))
            {
                (how.states_recur && merger.forget_oldest(room, cap))
                    .then_some(())
                    .ok_or(NoRoom)?;
            }
            merger.merge(&mut part.nodes, &arrivals);
            if states > 0 {
                for &(child, node) in &merger.placed {
                    part.put_state(node as usize, &children.states[child as usize]);
                }
            }
        }
        Ok(())
    }
}

/// One thread's way to the parts of a level that threads share.
pub(super) trait Deliver<S> {
    /// Merges or posts children that have been sorted into parts.
    fn deliver(
        &self,
        parts: &[NextPart<S>],
        children: &Children<S>,
        parents: &Nodes,
        terms: Terms<'_>,
    ) -> Result<(), NoRoom>;
}
