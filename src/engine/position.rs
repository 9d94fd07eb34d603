//! Passing unexplored branches into and out of the engine.

use super::Engine;
use super::dfs::Dfs;
use super::pass::{Branch, Found, Interrupts, PassConfig, Slice};
use super::rules::RuleRunner;
use crate::model::moves::{Cursor, MoveStore};
use crate::model::problem::{ANY_VALUE, NO_VALUE, SearchProblem, value_of};

/// The most moves of one node that are looked at outside the search itself.
pub(super) const WIDEST: usize = 1 << 16;

impl<P: SearchProblem> Engine<P> {
    /// From the [`root`](Self::root), takes up a branch by replaying its path, which enters no node.
    /// False if the tree has no such path.
    #[inline]
    pub fn load(
        &mut self,
        rules: RuleRunner<'_, P>,
        config: &PassConfig<'_>,
        branch: &Branch,
    ) -> bool {
        self.open.clear();
        self.shuffled.clear();
        self.landmark.depth = 0;
        self.next = None;
        self.is_busy = true;
        (self.min_depth, self.spent_depth) = (branch.min_depth as usize, 0);
        if !branch.path.is_empty() {
            self.is_busy = self.replay(rules, config, branch, None);
        }
        self.is_busy &= self.min_depth <= self.depth();
        self.is_busy
    }

    /// Goes from the solution that it has [loaded](Self::load) to another, by way of the last node that
    /// their paths share. False if the tree has no such path.
    pub fn move_between(
        &mut self,
        rules: RuleRunner<'_, P>,
        config: &PassConfig<'_>,
        shared_depth: usize,
        next: &Found,
    ) -> bool {
        let depths = shared_depth..self.depth();
        let state = &mut self.working.as_mut().expect("a solution is loaded").state;
        for depth in depths.rev() {
            self.marks.undo(rules.problem, depth, state, self.moves[depth]);
        }
        self.frames.truncate(shared_depth);
        self.replay(rules, config, &next.below(), Some(shared_depth))
    }

    /// Follows a branch's path from the root, or else from a node on it whose deductions are made.
    fn replay(
        &mut self,
        rules: RuleRunner<'_, P>,
        config: &PassConfig<'_>,
        branch: &Branch,
        from: Option<usize>,
    ) -> bool {
        let interrupts = Interrupts::default();
        let slice =
            Slice { budget: 0, target: NO_VALUE, solutions: None, is_exact: false, interrupts };
        let mut working = self.working.take().expect("the root is built");
        let mut dfs = Dfs::new(self, rules, config, &slice, None);
        let exists = dfs.replay(&mut working.state, branch, from).is_some();
        dfs.finish();
        drop(dfs);
        self.working = Some(working);
        exists
    }

    pub fn is_busy(&self) -> bool {
        self.is_busy
    }

    /// Gives up its branch.
    pub fn abandon(&mut self) {
        self.is_busy = false;
    }

    fn path(&self, depth: usize) -> Vec<u32> {
        let mut path = Vec::with_capacity(depth + 1);
        for frame in &self.frames[..depth] {
            path.push(frame.taken - 1);
        }
        path
    }

    fn targets(&self, depth: usize) -> Vec<(u32, i64)> {
        if const { !P::OBJECTIVE.is_scored() } || !self.target_was_read {
            return Vec::new();
        }
        self.targets.iter().copied().filter(|target| target.0 as usize <= depth).collect()
    }

    fn branch(&self, depth: usize, next_index: u32, min_depth: usize) -> Branch {
        let mut path = self.path(depth);
        path.push(next_index);
        Branch { path, min_depth: min_depth as u32, targets: self.targets(depth) }
    }

    /// All that it has yet to search.
    pub fn rest(&self) -> Option<Branch> {
        self.is_busy.then(|| match self.frames.last() {
            Some(frame) => {
                let next_index = self.next.map_or(frame.taken, |next| next.from);
                self.branch(self.depth(), next_index, self.min_depth)
            }
            None => Branch::default(),
        })
    }

    /// The node that it paused at as a solution, found in the pass with this number.
    pub fn found(&self, problem: &P, pass: u64) -> Found {
        let value = value_of(problem, self.node(problem, NO_VALUE).state);
        Found { value, path: self.path(self.depth()), pass, targets: self.targets(self.depth()) }
    }

    /// Gives away the untried moves of the shallowest ancestor that has any.
    pub fn donate(&mut self) -> Option<Branch> {
        let mut ancestors = self.min_depth.max(self.spent_depth)..self.depth();
        let depth = ancestors.find(|&depth| self.has_untried(depth, &self.store));
        self.spent_depth = depth.unwrap_or(self.depth());
        self.min_depth = depth? + 1;
        depth.map(|depth| self.branch(depth, self.frames[depth].taken, depth))
    }

    #[inline]
    pub(super) fn has_untried(&self, depth: usize, store: &MoveStore<P::Move>) -> bool {
        match self.shuffled.get(depth).and_then(|shuffled| shuffled.moves) {
            Some(list) => list.next < list.end,
            None => store.has_move(&self.frames[depth].cursor),
        }
    }

    /// The moves of a frame that are yet to be tried, or the first of them if they are very many.
    pub(super) fn untried<'s>(
        &'s self,
        depth: usize,
        store: &'s MoveStore<P::Move>,
    ) -> impl Iterator<Item = P::Move> + use<'s, P> {
        let mut list = self.shuffled.get(depth).and_then(|shuffled| shuffled.moves);
        let mut cursor = self.frames[depth].cursor.clone();
        let next = move || match &mut list {
            Some(list) => list.take_move(&self.shuffled_store.items),
            None => cursor.take_move(&store.items),
        };
        std::iter::from_fn(next).take(WIDEST)
    }

    /// Those of the deepest frame, just after a [`load`](Self::load).
    pub fn untried_moves(&self) -> Vec<P::Move> {
        let deepest = self.frames.len().checked_sub(1);
        deepest.map_or(Vec::new(), |depth| self.untried(depth, &self.store).collect())
    }

    /// Just after a [`load`](Self::load), the share of the whole tree that it has yet to search, if
    /// all siblings were the same size.
    pub fn share_left(&self) -> f64 {
        let (mut weight, mut share) = (1.0, f64::from(u8::from(self.frames.is_empty())));
        for (depth, frame) in self.frames.iter().enumerate() {
            let untried = self.untried(depth, &self.store).count() as f64;
            weight /= (untried + f64::from(frame.taken)).max(1.0);
            if depth >= self.min_depth {
                share += weight * untried;
            }
        }
        share
    }
}

impl<P: SearchProblem> Dfs<'_, P> {
    fn replay(&mut self, state: &mut P::State, branch: &Branch, from: Option<usize>) -> Option<()> {
        let problem = self.rules.problem;
        for (depth, &index) in branch.path.iter().enumerate().skip(from.unwrap_or(0)) {
            let changes = branch.targets.partition_point(|change| change.0 as usize <= depth);
            let target = branch.targets[..changes].last().map_or(ANY_VALUE, |change| change.1);
            self.note_target(depth, target);
            if Some(depth) != from {
                let deductions = &self.rules.schedule.deductions;
                self.rules.judge_node(deductions, state, target).continue_value()?;
            }
            if const { P::UNBOUNDED }
                && let Some(cost) = self.config.memo.and_then(|memo| memo.cost)
            {
                let cost = cost.of(value_of(problem, state), depth);
                problem.key(state, self.engine.open.new_key());
                self.engine.open.note_ancestor(depth, cost);
            }
            self.push_frame(state);
            let mut seeks_first_choice = self.config.max_discrepancies.is_some();
            if seeks_first_choice {
                self.engine.discrepancies.enter(depth);
            }
            for _ in 0..index {
                let step = self.take_move()?;
                if seeks_first_choice && self.survives(state, step, target) {
                    self.engine.discrepancies.pass_first_choice();
                    seeks_first_choice = false;
                }
            }
            if depth + 1 < branch.path.len() {
                let step = self.take_move()?;
                self.go_down(problem, state, step);
            }
        }
        Some(())
    }

    /// Whether the rules let a move of the deepest frame through, and the node that it leads to.
    fn survives(&mut self, state: &mut P::State, step: P::Move, target: i64) -> bool {
        let (problem, schedule) = (self.rules.problem, self.rules.schedule);
        if self.rules.judge_move(&schedule.on_moves, state, step, target).is_break() {
            return false;
        }
        self.go_down(problem, state, step);
        let survives = self.rules.judge_node(&schedule.on_nodes, state, target).is_continue();
        self.engine.marks.undo(problem, self.engine.depth(), state, step);
        survives
    }
}
