//! The nodes of a level, a column for each thing that is known of them.

use std::ops::Range;

use super::counts::PathCounts;
use super::links::{Link, NO_LINK, Renumber};
use crate::engine::marks::is_small;
use crate::engine::table::room::Room;
use crate::model::out_of_line::{OutOfLine, drop_out_of_line};
use crate::model::problem::{NO_VALUE, SearchProblem};
use crate::model::undo::Rewind;

/// Whether levels hold their states. Nothing tells how much memory any other state owns, so that is
/// made again from the way to it.
pub(super) const fn holds_states<P: SearchProblem>() -> bool {
    is_small::<P::State>() && !<P::State as Rewind>::HAS_TRAIL
}

/// The best way to a node.
#[derive(Clone, Copy)]
pub(super) struct Way {
    pub value: i64,
    /// No solution through it is worth more. `NO_VALUE` once the node is dropped.
    pub bound: i64,
    pub link: Link,
    pub depth: u32,
    /// Where states recur, the place of its record in the table, or 0.
    pub place: u32,
}

impl Way {
    #[inline]
    pub fn is_dropped(&self) -> bool {
        self.bound == NO_VALUE
    }
}

/// A walk leaves empty the columns that it does not need.
#[derive(Default)]
pub(super) struct Nodes {
    pub len: usize,
    pub ways: Vec<Way>,
    pub counts: PathCounts,
    /// Once the level is being expanded, each node's own link.
    pub links: Vec<u32>,
}

/// The next move to make: that of a node, by its index.
#[derive(Clone, Copy, Default)]
pub(super) struct Position {
    pub node: u32,
    pub index: u32,
}

drop_out_of_line!(Nodes);

impl Nodes {
    /// A level with one path to it, of which the root is the only child.
    pub fn above_root() -> Self {
        Self { len: 1, counts: PathCounts::one(), ..Self::default() }
    }

    /// Takes what the children of some of `other`'s nodes need of them, in a level that is a depth.
    pub fn copy_as_parents(&mut self, other: &Self, nodes: Range<usize>) {
        self.counts.copy_from(&other.counts, nodes.clone());
        self.links.clear();
        self.links.extend(other.links.get(nodes).into_iter().flatten());
    }

    /// The link of the child that a node's move leads to.
    #[inline]
    pub fn link_to(&self, node: u32, index: u32) -> Link {
        Link { parent: self.links.get(node as usize).copied().unwrap_or(NO_LINK), index }
    }

    fn drop_first(&mut self, nodes: usize, room: &Room) {
        self.len -= nodes;
        room.drop_first(&mut self.ways, nodes);
        room.drop_first(&mut self.links, nodes);
        self.counts.drop_first(nodes, room);
    }

    /// Lends `visit` the parent's link of each node that is not dropped.
    pub fn visit_parents(&mut self, visit: &mut Renumber<'_>) {
        let ways = self.ways.iter_mut().filter(|way| !way.is_dropped());
        ways.for_each(|way| visit(&mut way.link.parent));
    }

    pub fn clear(&mut self) {
        self.len = 0;
        self.ways.clear();
        self.counts.clear();
        self.links.clear();
    }
}

/// A level, or as much of one as has the same few bits in its keys' hashes.
pub(super) struct Part<S> {
    pub nodes: OutOfLine<Nodes>,
    pub states: Vec<S>,
    pub next: Position,
}

impl<S> Default for Part<S> {
    fn default() -> Self {
        Self { nodes: OutOfLine::default(), states: Vec::new(), next: Position::default() }
    }
}

impl<S: Rewind> Part<S> {
    /// Puts a copy of `state` at `node`, which may be just past the end.
    #[inline(always)]
    pub fn put_state(&mut self, node: usize, state: &S) {
        match self.states.get_mut(node) {
            Some(slot) => *slot = state.fork(),
            None => self.states.push(state.fork()),
        }
    }

    /// Gives back the memory of the nodes that have been expanded.
    #[cold]
    pub fn drop_expanded(&mut self, room: &Room) {
        let expanded = std::mem::take(&mut self.next.node) as usize;
        self.nodes.drop_first(expanded, room);
        room.drop_first(&mut self.states, expanded);
    }

    pub fn clear(&mut self) {
        self.nodes.clear();
        self.states.clear();
        self.next = Position::default();
    }
}
