//! The next level, as it grows.
//!
//! On several threads it has a part for each. A table that two threads write to is slow, so a thread merges
//! into its own part only, and posts the other children to theirs.

use std::sync::Mutex;

use super::batch::Batch;
use super::level::{Nodes, Part};
use super::merge::{Arrivals, Merger, Merging};
use crate::engine::lock;
use crate::engine::table::room::Room;
use crate::model::undo::Rewind;

/// Past so many, a thread merges another's parcels itself, as that one may be done or held up.
const MOST_PARCELS: usize = 16;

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
    pub merger: Merger,
}

/// Aligned so that threads on different parts share no cache line.
#[repr(align(128))]
pub(super) struct NextPart<S> {
    pub growing: Mutex<Growing<S>>,
    inbox: Inbox<S>,
}

#[repr(align(128))]
struct Inbox<S>(Mutex<Vec<Parcel<S>>>);

/// Children, with their states if levels hold those.
pub(super) struct Children<S> {
    pub batch: Batch,
    pub states: Vec<S>,
}

impl<S> Default for Children<S> {
    fn default() -> Self {
        Self { batch: Batch::default(), states: Vec::new() }
    }
}

/// Children for another thread's part, with what merging needs of their parents.
pub(super) struct Parcel<S> {
    children: Children<S>,
    parents: Nodes,
}

impl<S: Rewind> NextPart<S> {
    pub fn new(merger: Merger) -> Self {
        Self {
            growing: Mutex::new(Growing { part: Part::default(), merger }),
            inbox: Inbox(Mutex::default()),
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
pub(super) struct Post<S> {
    /// The number of its own part.
    own: usize,
    spares: Vec<Parcel<S>>,
}

impl<S: Rewind> Post<S> {
    pub fn new(own: usize) -> Self {
        Self { own, spares: Vec::new() }
    }

    /// Merges or posts children that have been sorted into parts.
    pub fn send(
        &mut self,
        parts: &[NextPart<S>],
        children: &Children<S>,
        parents: &Nodes,
        terms: Terms<'_>,
    ) -> Result<(), NoRoom> {
        for (number, part) in parts.iter().enumerate() {
            if number == self.own {
                part.merge(children, number, parents, terms)?;
            } else {
                let parcel = self.pack(children, number, parents);
                let mut inbox = lock(&part.inbox.0);
                inbox.push(parcel);
                if inbox.len() <= MOST_PARCELS {
                    continue;
                }
            }
            self.empty_inbox(part, terms)?;
        }
        Ok(())
    }

    fn pack(&mut self, children: &Children<S>, number: usize, parents: &Nodes) -> Parcel<S> {
        let empty = || Parcel { children: Children::default(), parents: Nodes::default() };
        let mut parcel = self.spares.pop().unwrap_or_else(empty);
        let range = parcel.children.batch.copy_part(&children.batch, number);
        parcel.parents.copy_as_parents(parents, range);
        let states = children
            .batch
            .of_part(number)
            .iter()
            .map(|&child| children.states[child as usize].fork());
        parcel.children.states.clear();
        parcel.children.states.extend(states);
        parcel
    }

    pub fn empty_inbox(&mut self, part: &NextPart<S>, terms: Terms<'_>) -> Result<(), NoRoom> {
        let first = self.spares.len();
        self.spares.append(&mut lock(&part.inbox.0));
        let merged = self.spares[first..]
            .iter()
            .try_for_each(|parcel| part.merge(&parcel.children, 0, &parcel.parents, terms));
        self.spares.truncate(MOST_PARCELS);
        merged
    }
}
