//! What becomes of a child: it is judged, waits in a batch, and is merged into the next level.

use std::ops::ControlFlow;

use super::batch::Child;
use super::expand::{Expansion, Halt};
use super::findings::Findings;
use super::level::{Nodes, holds_states};
use super::next::Children;
use super::plan::Aim;
use crate::engine::rules::{Judged, RuleRunner, Which};
use crate::engine::stats::Stats;
use crate::model::key::Key;
use crate::model::policy::schedule::{PRUNE_BIT, RuleMasks};
use crate::model::problem::{NO_VALUE, SearchProblem, apply, value_of};
use crate::model::undo::Rewind;

/// The children that are merged at once into one part, unless their keys take more than so many words.
const BATCH: usize = 128;
const SHARED_BATCH: usize = 256;
const BATCH_WORDS: usize = 1 << 13;

/// Fewer hold too little memory to give back.
const FEW_NODES: usize = 256;

/// What the rules say of a move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum MoveBound {
    Made(i64),
    Skipped,
    SkipsRest,
}

impl From<Judged> for MoveBound {
    #[inline(always)]
    fn from(judged: Judged) -> Self {
        match judged {
            ControlFlow::Continue(bound) => Self::Made(bound),
            ControlFlow::Break(cutoff) if cutoff.rest => Self::SkipsRest,
            ControlFlow::Break(_) => Self::Skipped,
        }
    }
}

/// One thread's children and solutions.
pub(super) struct Output<P: SearchProblem> {
    /// The nodes that it may still enter, less the moves that are granted.
    pub budget: u64,
    /// The moves before it looks at the interrupts again, and how many there were last time.
    unpolled: u64,
    interval: u64,
    /// The words of a long key, going by the last batch.
    key_words: usize,
    pub findings: Findings,
    pub stats: Option<Box<Stats>>,
    key: Key,
    children: Children<P::State>,
}

impl<P: SearchProblem> Output<P> {
    pub fn new() -> Self {
        Self {
            budget: 0,
            unpolled: u64::MAX,
            interval: 0,
            key_words: 0,
            findings: Findings::default(),
            stats: None,
            key: Key::default(),
            children: Children::default(),
        }
    }

    fn batch_size(&self, level: &Expansion<'_, P>) -> usize {
        let parts = level.children.len();
        let size = if parts == 1 { BATCH } else { SHARED_BATCH * parts };
        // Threads hold some dozens of batches in their parcels.
        let size = size.min(level.plan.bytes >> if parts == 1 { 11 } else { 16 });
        if self.key_words * size > BATCH_WORDS { BATCH_WORDS / self.key_words } else { size }.max(1)
    }

    /// Takes from the budget the moves up to the next look at it, at the interrupts or at the batch.
    pub fn grant(&mut self, level: &Expansion<'_, P>) -> u64 {
        self.unpolled = self.unpolled.min(level.interrupts.interval(self.interval));
        let room = self.batch_size(level).saturating_sub(self.children.batch.waiting.len());
        let granted = self.budget.min(self.unpolled).min(room as u64);
        self.budget -= granted;
        self.unpolled -= granted;
        granted
    }

    #[inline]
    pub fn give_back(&mut self, granted: u64) {
        self.budget += granted;
        self.unpolled += granted;
    }

    /// Sees to all three once the granted moves are spent, and grants more, from this move of the `next` node on.
    #[cold]
    #[inline(never)]
    pub fn look_up(
        &mut self,
        level: &Expansion<'_, P>,
        parents: &Nodes,
        next: u32,
        judged: MoveBound,
    ) -> Result<u64, Halt> {
        let expanded = next as usize;
        if expanded >= FEW_NODES.max(parents.len / 8) && level.room.left() < level.plan.bytes / 4 {
            return Err(Halt::Crowded);
        }
        if 4 * self.children.batch.waiting.len() >= 3 * self.batch_size(level) {
            self.flush(level, parents)?;
        }
        if self.unpolled == 0 {
            self.interval = level.interrupts.interval(self.interval.saturating_mul(2));
            self.unpolled = self.interval;
            if level.interrupts.are_due() {
                return Err(Halt::Budget);
            }
        }
        // A move that is skipped is no node, and so needs no budget.
        self.budget += u64::from(!matches!(judged, MoveBound::Made(_)));
        Some(self.grant(level)).filter(|&granted| granted > 0).ok_or(Halt::Budget)
    }

    /// The rules on a child of this parent, each by a call, with statistics. Gives its bound, which is no
    /// value if it is cut.
    #[inline(never)]
    pub fn judge_apart(
        &mut self,
        level: &Expansion<'_, P>,
        rules: &RuleRunner<'_, P>,
        parents: &Nodes,
        parent: u32,
        state: &mut P::State,
    ) -> i64 {
        if let Some(stats) = &mut self.stats {
            stats.note_node(level.depth_below(parents, parent));
        }
        let (which, stats) = (Which::Called(&rules.schedule.on_nodes), self.stats.as_deref_mut());
        bound_of(rules.bound_node(which, rules.problem, state, level.plan.target, stats))
    }

    #[inline(never)]
    pub fn judge_move_apart(
        &mut self,
        rules: &RuleRunner<'_, P>,
        state: &P::State,
        step: P::Move,
        wanted: i64,
    ) -> MoveBound {
        let which = Which::Called(&rules.schedule.on_moves);
        rules
            .bound_move(which, rules.problem, state, step, wanted, self.stats.as_deref_mut())
            .into()
    }

    /// Makes a move and judges the child. Its rules are inlined if they have `masks`.
    #[inline(always)]
    pub fn enter(
        &mut self,
        problem: &P,
        level: &Expansion<'_, P>,
        (rules, masks): (&RuleRunner<'_, P>, Option<RuleMasks>),
        parents: &Nodes,
        (state, step): (&mut P::State, P::Move),
        child: Child,
    ) -> Result<(), Halt> {
        apply(problem, state, step);
        let mut judge_apart =
            |state: &mut _| self.judge_apart(level, rules, parents, child.parent, state);
        let bound = match masks {
            Some(RuleMasks { on_nodes: mut mask, .. }) => {
                // A child that is kept needs all its bounds, so `prune` saves more by going first.
                if P::OBJECTIVE.is_scored()
                    && mask & PRUNE_BIT != 0
                    && rules.schedule.deductions.is_empty()
                {
                    if problem.prune(state) {
                        return Ok(());
                    }
                    mask &= !PRUNE_BIT;
                }
                bound_of(rules.bound_node(
                    Which::Inlined(mask),
                    problem,
                    state,
                    level.plan.target,
                    None,
                ))
            }
            // The call gets a copy, so that the state itself can stay in registers.
            None if const { holds_states::<P>() } => edit_copy(state, judge_apart),
            None => judge_apart(state),
        };
        self.take(problem, level, parents, state, Child { bound: bound.min(child.bound), ..child })
    }

    /// Takes a child that has been judged.
    #[inline(always)]
    pub fn take(
        &mut self,
        problem: &P,
        level: &Expansion<'_, P>,
        parents: &Nodes,
        state: &P::State,
        mut child: Child,
    ) -> Result<(), Halt> {
        if child.bound == NO_VALUE {
            return Ok(());
        }
        child.value = value_of(problem, state);
        if problem.goal(state) && child.value >= level.plan.target {
            self.take_goal(level, parents, child)?;
        }
        if const { holds_states::<P>() } {
            push_copy(&mut self.children.states, state);
        }
        self.key.clear();
        problem.key(state, &mut self.key);
        let keys_on_value =
            const { P::OBJECTIVE.is_scored() && !P::UNBOUNDED } && level.how.keys_on_value;
        self.children.batch.push(child, &mut self.key, level.plan.dominance, keys_on_value);
        Ok(())
    }

    #[inline(never)]
    fn take_goal(
        &mut self,
        level: &Expansion<'_, P>,
        parents: &Nodes,
        child: Child,
    ) -> Result<(), Halt> {
        // The walk gives way at that node's level.
        if level.depth_below(parents, child.parent) > level.config.max_depth {
            return Ok(());
        }
        self.stats.iter_mut().for_each(|stats| stats.goals += 1);
        if level.plan.aim == Aim::Extent {
            let number = self.children.batch.waiting.len() as u32;
            self.children.batch.goals.push(number);
        }
        if self.findings.add(level.plan.aim, child, parents) { Err(Halt::Solved) } else { Ok(()) }
    }

    /// Ends the expansion of a part, and merges what is left of its batch.
    pub fn finish(
        &mut self,
        level: &Expansion<'_, P>,
        rules: &RuleRunner<'_, P>,
        parents: &Nodes,
        expanded: Result<(), Halt>,
    ) -> Result<(), Halt> {
        self.findings.target_was_read |= rules.context.target_was_read.get();
        match expanded {
            Ok(()) | Err(Halt::Budget | Halt::Crowded)
                if !self.children.batch.waiting.is_empty() =>
            {
                self.flush(level, parents).and(expanded)
            }
            _ => expanded,
        }
    }

    #[inline(never)]
    fn flush(&mut self, level: &Expansion<'_, P>, parents: &Nodes) -> Result<(), Halt> {
        self.children.batch.sort_into(level.children.len());
        let (children, terms) = (&self.children, level.terms());
        if let Some(post) = level.post {
            post.deliver(level.children, children, parents, terms)?;
        } else {
            for (number, part) in level.children.iter().enumerate() {
                part.merge(children, number, parents, terms)?;
            }
        }
        if !self.children.batch.long_keys.is_empty() {
            self.key_words =
                self.children.batch.long_keys.len() / self.children.batch.waiting.len();
        }
        self.children.batch.clear();
        self.children.states.clear();
        Ok(())
    }
}

#[inline(always)]
fn bound_of(judged: Judged) -> i64 {
    judged.continue_value().unwrap_or(NO_VALUE)
}

#[inline(always)]
fn push_copy<S: Rewind>(states: &mut Vec<S>, state: &S) {
    states.push(state.fork());
}

#[inline(always)]
fn edit_copy<S: Rewind, T>(state: &mut S, edit: impl FnOnce(&mut S) -> T) -> T {
    let mut copy = state.fork();
    let result = edit(&mut copy);
    *state = copy;
    result
}
