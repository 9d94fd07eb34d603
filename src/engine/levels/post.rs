//! Passing children between the threads that share a level.
//!
//! A table that two threads write to is slow, so a thread merges into its own part only, and posts the other
//! children to theirs.

use std::sync::Mutex;

use super::level::Nodes;
use super::next::{Children, Deliver, NextPart, NoRoom, Terms};
use crate::engine::lock;
use crate::model::undo::Rewind;

/// Past so many, a thread merges another's parcels itself, as that one may be done or held up.
const MOST_PARCELS: usize = 16;

/// Children for another thread's part, with what merging needs of their parents.
struct Parcel<S> {
    children: Children<S>,
    parents: Nodes,
}

/// The parcels for one part. Aligned so that threads on different parts share no cache line.
#[repr(align(128))]
pub(super) struct Inbox<S>(Mutex<Vec<Parcel<S>>>);

impl<S> Default for Inbox<S> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

/// One thread's way to the inboxes, of which each part has one.
pub(super) struct Post<'a, S> {
    inboxes: &'a [Inbox<S>],
    /// The number of its own part.
    own: usize,
    spares: Mutex<Vec<Parcel<S>>>,
}

impl<S: Rewind> Deliver<S> for Post<'_, S> {
    fn deliver(
        &self,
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
                let mut inbox = lock(&self.inboxes[number].0);
                inbox.push(parcel);
                if inbox.len() <= MOST_PARCELS {
                    continue;
                }
            }
            self.empty_inbox(parts, number, terms)?;
        }
        Ok(())
    }
}

impl<'a, S: Rewind> Post<'a, S> {
    pub fn new(inboxes: &'a [Inbox<S>], own: usize) -> Self {
        Self { inboxes, own, spares: Mutex::default() }
    }

    fn pack(&self, children: &Children<S>, number: usize, parents: &Nodes) -> Parcel<S> {
        let empty = || Parcel { children: Children::default(), parents: Nodes::default() };
        let mut parcel = lock(&self.spares).pop().unwrap_or_else(empty);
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

    pub fn empty_inbox(
        &self,
        parts: &[NextPart<S>],
        number: usize,
        terms: Terms<'_>,
    ) -> Result<(), NoRoom> {
        let mut spares = lock(&self.spares);
        let first = spares.len();
        spares.append(&mut lock(&self.inboxes[number].0));
        let merged = spares[first..].iter().try_for_each(|parcel| {
            parts[number].merge(&parcel.children, 0, &parcel.parents, terms)
        });
        spares.truncate(MOST_PARCELS);
        merged
    }
}
