//! The one depth-first engine. It searches a branch of the tree, and can pause at any node.
//!
//! `recursion` is the depth-first step as the textbook has it. When it must pause, it unwinds into
//! the explicit `stack`, which goes on from there, and which also takes the nodes that need a record
//! of their own: for the memo, an observer, a shuffle or a pass's limit. Both judge nodes and moves
//! through `rules`. The cheapest counts go faster still in `batches`.
//! `position` passes unexplored branches in and out.

mod batches;
mod dfs;
mod frames;
mod handover;
pub(crate) mod memo;
pub(crate) mod open_nodes;
pub(crate) mod pass;
mod position;
pub(crate) mod probe;
mod recursion;
pub(crate) mod rules;
mod stack;
pub(crate) mod stats;
pub(crate) mod survey;
pub(crate) mod tally;
pub(crate) mod variants;

use batches::Batches;
use dfs::Dfs;
use open_nodes::OpenNodes;
use pass::{PassConfig, Pause, Slice};
use rules::RuleRunner;
use stats::Stats;
use tally::Tally;
use variants::Visitor;

use crate::model::moves::{Listed, MoveStore};
use crate::model::observer::{Node, Observer};
use crate::model::policy::catalog::Catalog;
use crate::model::problem::SearchProblem;
use crate::model::undo::Rewind;

type Mark<P> = <<P as SearchProblem>::State as Rewind>::Mark;

/// A node on the path, and how far its moves have been tried.
struct Frame<P: SearchProblem> {
    cursor: P::Moves,
    taken: u32,
    /// The way back from the child being searched. A node's last child may have none.
    mark: Option<Mark<P>>,
}

/// What a frame has besides, in a pass that shuffles.
struct Shuffled {
    seed: u64,
    /// Its moves, unless the order did the shuffling. Its own cursor is then spent.
    moves: Option<Listed>,
    /// Where its children's lists may start.
    end: usize,
}

/// A move of the deepest frame that the rules let through, but that there was no budget for.
#[derive(Clone, Copy)]
struct NextMove<M> {
    step: M,
    /// The index from which to look for it again.
    from: u32,
}

/// Who hears of a search as it goes.
pub(crate) struct Listeners<'a, 'v, 'o, P: SearchProblem> {
    pub visitor: Option<&'a mut (dyn Visitor<P> + 'v)>,
    pub observer: Option<&'a mut (dyn Observer<P> + 'o)>,
}

pub(crate) struct Engine<P: SearchProblem> {
    /// That of the deepest frame, or of the root if there is none.
    state: Option<P::State>,
    root: Option<Mark<P>>,
    /// Whether it holds a branch with work left. Without frames, that is the whole tree.
    is_busy: bool,
    /// One for each node on the path.
    frames: Vec<Frame<P>>,
    next: Option<NextMove<P::Move>>,
    /// The untried moves of shallower frames are not this engine's.
    min_depth: usize,
    /// Shallower frames are known to have no move to give away.
    spent_depth: usize,
    /// The move taken at each depth.
    moves: Vec<P::Move>,
    store: MoveStore<P::Move>,
    shuffled: Vec<Shuffled>,
    shuffled_store: MoveStore<P::Move>,
    /// Under limited discrepancy search, how often the path leaves the first move.
    discrepancies: u64,
    /// The depths at which the target changes on the path, if any rule has read it.
    targets: Vec<(u32, i64)>,
    target_was_read: bool,
    /// For each frame that the recursion leaves as it unwinds, the move that it took last, if it has
    /// not come back from that.
    unwound_moves: Vec<Option<P::Move>>,
    /// Marks that own memory, to be used again.
    spare_marks: Vec<Mark<P>>,
    batches: Batches<P::State, P::Moves>,
    open: OpenNodes,
    stats: Option<Box<Stats>>,
}

impl<P: SearchProblem> Engine<P> {
    pub fn new() -> Self {
        Self {
            state: None,
            root: None,
            is_busy: false,
            frames: Vec::new(),
            next: None,
            min_depth: 0,
            spent_depth: 0,
            moves: Vec::new(),
            store: MoveStore::default(),
            shuffled: Vec::new(),
            shuffled_store: MoveStore::default(),
            discrepancies: 0,
            targets: Vec::new(),
            target_was_read: false,
            unwound_moves: Vec::new(),
            spare_marks: Vec::new(),
            batches: Batches::NEW,
            open: OpenNodes::default(),
            stats: None,
        }
    }

    /// Drops its problem's state and its counts, and keeps its memory for the next problem.
    #[inline]
    pub fn reset(&mut self) {
        (self.state, self.root, self.is_busy, self.stats) = (None, None, false, None);
        self.frames.clear();
        self.batches = Batches::NEW;
        self.open.reset();
    }

    /// Goes back to the root, before any rule. `make` builds that the first time.
    pub fn root(&mut self, make: impl FnOnce() -> P::State) -> &mut P::State {
        let state = self.state.get_or_insert_with(make);
        match &self.root {
            Some(root) => state.rewind(root),
            None => self.root = Some(state.mark()),
        }
        self.is_busy = false;
        self.frames.clear();
        state
    }

    /// Searches on until the slice is used up, its solutions are found or the branch is done.
    #[inline(always)]
    pub fn step(
        &mut self,
        rules: RuleRunner<'_, P>,
        config: &PassConfig<'_>,
        slice: &Slice<'_>,
        listeners: Listeners<'_, '_, '_, P>,
    ) -> (Pause, Tally) {
        let mut state = self.state.take().expect("a branch is loaded");
        let observer = listeners.observer.map(|observer| observer as _);
        let mut dfs = Dfs::new(self, rules, config, slice, observer);
        let pause = dfs.search(&mut state, listeners.visitor);
        let tally = dfs.finish();
        (self.state, self.is_busy) = (Some(state), pause != Pause::Done);
        (pause, tally)
    }

    /// It is built where it will lie, as a copy would stall on the narrow writes just made to it.
    #[inline(always)]
    fn push_frame(&mut self, cursor: P::Moves, taken: u32, mark: Option<Mark<P>>) {
        self.frames.extend(std::iter::once_with(|| Frame { cursor, taken, mark }));
    }

    pub fn depth(&self) -> usize {
        self.frames.len().saturating_sub(1)
    }

    /// The node that it paused at.
    #[inline]
    pub fn node<'a>(&'a self, problem: &'a P, target: i64) -> Node<'a, P> {
        let state = self.state.as_ref().expect("a branch is loaded");
        Node { problem, state, moves: &self.moves[..self.depth()], target }
    }

    /// Its statistics, which it gathers from when they are set.
    pub fn stats(&self) -> Option<&Stats> {
        self.stats.as_deref()
    }

    pub fn stats_mut(&mut self) -> Option<&mut Stats> {
        self.stats.as_deref_mut()
    }

    pub fn gather_stats(&mut self, catalog: &Catalog) {
        self.stats.get_or_insert_with(|| Box::new(Stats::new(catalog)));
    }
}
