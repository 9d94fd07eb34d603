//! States that levels do not hold, made again from the ways to them.

use std::hint::black_box;

use web_time::{Duration, Instant};

use super::links::{Links, NO_LINK};
use crate::engine::rules::RuleRunner;
use crate::engine::table::room::bytes_of;
use crate::model::moves::{Cursor, MoveStore};
use crate::model::problem::{SearchProblem, apply};
use crate::model::undo::Rewind;

/// The nodes that are kept at first, unless that leaves less than so many bytes for each.
const FIRST_NODES: usize = 256;
const FIRST_BYTES_PER_NODE: usize = 8 << 10;

/// A node, ready to be expanded.
pub(super) struct Rebuilt<P: SearchProblem> {
    link: u32,
    pub state: P::State,
    pub cursor: P::Moves,
    pub moves: Vec<P::Move>,
}

/// The nodes that were made last. A level is in the order of its parents, so with about a level of them,
/// the next node's parent is among them. With fewer, a near ancestor often is.
pub(super) struct Rebuilder<P: SearchProblem> {
    /// By the lowest bits of their links.
    nodes: Vec<Option<Box<Rebuilt<P>>>>,
    size: usize,
    /// The memory that they may take, and the link before which it does not try to keep more.
    bytes: usize,
    next_growth: usize,
    missing: Vec<u32>,
    store: MoveStore<P::Move>,
}

impl<P: SearchProblem> Rebuilder<P> {
    pub fn new(bytes: usize) -> Self {
        let size = bytes / FIRST_BYTES_PER_NODE.max(size_of::<Rebuilt<P>>());
        Self {
            nodes: Vec::new(),
            size: 1 << size.clamp(1, FIRST_NODES).ilog2(),
            bytes,
            next_growth: 0,
            missing: Vec::new(),
            store: MoveStore::default(),
        }
    }

    /// For when the links are numbered anew.
    pub fn clear(&mut self) {
        self.nodes.iter_mut().flatten().for_each(|node| node.link = NO_LINK);
        self.next_growth = 0;
    }

    fn slot(&self, link: u32) -> usize {
        link as usize & (self.size - 1)
    }

    fn held(&self, link: u32) -> Option<&Rebuilt<P>> {
        let node = self.nodes.get(self.slot(link))?.as_deref()?;
        (node.link == link && link != NO_LINK).then_some(node)
    }

    /// The node with this link. `root` is its state before any rule, and `deduce` runs the deductions.
    pub fn get(
        &mut self,
        (link, links): (u32, &Links),
        rules: &RuleRunner<'_, P>,
        root: &dyn Fn() -> P::State,
        deduce: impl Fn(&mut P::State),
    ) -> &mut Rebuilt<P> {
        let mut ancestor = link;
        while ancestor != NO_LINK && self.held(ancestor).is_none() {
            self.missing.push(ancestor);
            ancestor = links.get(ancestor).parent;
        }
        while let Some(next) = self.missing.pop() {
            let way = links.get(next);
            let child_of = |parent: &Rebuilt<P>| parent.child(rules.problem, way.index);
            let mut state = self.held(way.parent).map_or_else(root, child_of);
            deduce(&mut state);
            self.put(next, state, rules);
        }
        let distance = link.saturating_sub(links.get(link).parent) as usize;
        if 4 * distance > 3 * self.size && link as usize >= self.next_growth {
            self.grow(link);
        }
        let slot = self.slot(link);
        self.nodes[slot].as_mut().expect("it was just made")
    }

    /// Uses the memory of the node that was there.
    fn put(&mut self, link: u32, state: P::State, rules: &RuleRunner<'_, P>) {
        let cursor = rules.cursor(&state, self.store.lend(0));
        let listed = &self.store.items[..cursor.listed().end];
        let slot = self.slot(link);
        self.nodes.resize_with(self.nodes.len().max(slot + 1), || None);
        match &mut self.nodes[slot] {
            Some(old) => {
                listed.clone_into(&mut old.moves);
                old.link = link;
                old.state = state;
                old.cursor = cursor;
            }
            free => *free = Some(Box::new(Rebuilt { link, state, cursor, moves: listed.to_vec() })),
        }
    }

    /// Keeps twice as many nodes, if so many fit that are like the one with this link.
    #[cold]
    fn grow(&mut self, link: u32) {
        self.next_growth = link as usize + self.size;
        let Some(node) = self.held(link) else { return };
        let node_bytes = size_of_val(node) + bytes_of(&node.moves) + bytes_owned(&node.state);
        if 2 * self.size > self.bytes / node_bytes {
            return;
        }
        self.size *= 2;
        self.next_growth = 0;
        self.nodes.resize_with(self.size, || None);
        for old in 0..self.size / 2 {
            let new = self.nodes[old].as_ref().map_or(old, |node| self.slot(node.link));
            self.nodes.swap(old, new);
        }
    }
}

impl<P: SearchProblem> Rebuilt<P> {
    fn child(&self, problem: &P, index: u32) -> P::State {
        let mut cursor = self.cursor.clone();
        let step = std::iter::from_fn(|| cursor.take_move(&self.moves)).nth(index as usize);
        let mut child = self.state.fork();
        apply(problem, &mut child, step.expect("a state must give the same moves on every visit"));
        child
    }
}

/// Nothing tells how much memory a state owns, so this goes by what can be written in the time of one
/// copy. The estimate changes only the speed of a walk, never its nodes.
fn bytes_owned<S: Rewind>(state: &S) -> usize {
    const BYTES_PER_NANOSECOND: u128 = 32;
    const TRIAL: Duration = Duration::from_micros(20);
    let (began, mut copies) = (Instant::now(), 1);
    let nanoseconds = loop {
        // The clock is read seldom, as that takes as long as a small copy.
        (0..copies).for_each(|_| drop(black_box(state.fork())));
        let elapsed = began.elapsed();
        copies *= 2;
        if elapsed >= TRIAL {
            break elapsed.as_nanos() / (copies - 1);
        }
    };
    (nanoseconds * BYTES_PER_NANOSECOND).min(1 << 30) as usize
}
