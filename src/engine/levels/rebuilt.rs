//! States that levels do not hold, made again from the ways to them.

use super::links::{Links, NO_LINK};
use crate::engine::rules::RuleRunner;
use crate::model::moves::{Cursor, MoveStore};
use crate::model::problem::{SearchProblem, apply};
use crate::model::undo::Rewind;

/// What a state owns cannot be measured, so one is kept for each so many bytes of the cap.
const BYTES_PER_STATE: usize = 32 << 10;

/// A node, ready to be expanded.
pub(super) struct Rebuilt<P: SearchProblem> {
    link: u32,
    pub state: P::State,
    pub cursor: P::Moves,
    pub store: MoveStore<P::Move>,
}

/// The nodes that were made last. A level is in the order of its parents, so the next node's parent, or
/// a near ancestor, is usually among them.
pub(super) struct Rebuilder<P: SearchProblem> {
    /// By the lowest bits of their links.
    nodes: Vec<Option<Box<Rebuilt<P>>>>,
    size: usize,
    missing: Vec<u32>,
}

impl<P: SearchProblem> Rebuilder<P> {
    pub fn new(cap: usize) -> Self {
        let size = cap / BYTES_PER_STATE.max(8 * size_of::<P::State>());
        Self { nodes: Vec::new(), size: 1 << size.max(1).ilog2(), missing: Vec::new() }
    }

    /// For when the links are numbered anew.
    pub fn clear(&mut self) {
        self.nodes.iter_mut().flatten().for_each(|node| node.link = NO_LINK);
    }

    fn held(&self, link: u32) -> Option<&Rebuilt<P>> {
        self.nodes.get(link as usize & (self.size - 1))?.as_deref().filter(|node| node.link == link)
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
            let parent = self.held(way.parent).filter(|_| way.parent != NO_LINK);
            let mut state =
                parent.map_or_else(root, |parent| parent.child(rules.problem, way.index));
            deduce(&mut state);
            let slot = next as usize & (self.size - 1);
            self.nodes.resize_with(self.nodes.len().max(slot + 1), || None);
            Rebuilt::put(&mut self.nodes[slot], next, state, rules);
        }
        self.nodes[link as usize & (self.size - 1)].as_mut().expect("it was just made")
    }
}

impl<P: SearchProblem> Rebuilt<P> {
    fn child(&self, problem: &P, index: u32) -> P::State {
        let mut cursor = self.cursor.clone();
        let step = std::iter::from_fn(|| cursor.take_move(&self.store.items)).nth(index as usize);
        let mut child = self.state.fork();
        apply(problem, &mut child, step.expect("a state must give the same moves on every visit"));
        child
    }

    /// Uses the memory of the node that was there.
    fn put(slot: &mut Option<Box<Self>>, link: u32, state: P::State, rules: &RuleRunner<'_, P>) {
        let mut store = slot.as_mut().map(|old| std::mem::take(&mut old.store)).unwrap_or_default();
        let cursor = rules.cursor(&state, store.lend(0));
        match slot {
            Some(old) => **old = Self { link, state, cursor, store },
            None => *slot = Some(Box::new(Self { link, state, cursor, store })),
        }
    }
}
