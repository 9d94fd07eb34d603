//! Expanding the nodes of a level. Their children are judged by the rules as in the depth-first step.

use std::sync::Mutex;

use super::batch::{Batch, Child};
use super::findings::Findings;
use super::level::{Nodes, Part, holds_states};
use super::links::Links;
use super::merge::{Merger, Merging};
use super::plan::WalkPlan;
use super::rebuilt::Rebuilder;
use crate::engine::lock;
use crate::engine::marks::Marks;
use crate::engine::pass::{Interrupts, PassConfig};
use crate::engine::rules::{RuleRunner, Which};
use crate::engine::stats::Stats;
use crate::engine::table::room::Room;
use crate::model::moves::{Cursor, MoveStore};
use crate::model::policy::rulebook::Rulebook;
use crate::model::policy::schedule::Schedule;
use crate::model::problem::{SearchProblem, apply, value_of};
use crate::model::undo::Rewind;

/// The children that are merged at once into one part.
const BATCH: usize = 128;

/// Why the expansion of a level ends early.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Halt {
    Budget,
    NoRoom,
    Solved,
}

/// One part of the next level.
pub(super) struct Growing<S> {
    pub part: Part<S>,
    pub merger: Merger,
}

/// What the threads that expand a level share.
pub(super) struct Expansion<'a, P: SearchProblem> {
    pub problem: &'a P,
    pub book: &'a Rulebook<P>,
    pub config: &'a PassConfig<'a>,
    pub interrupts: &'a Interrupts<'a>,
    /// The pass's rules, less those that depend on the way to a state.
    pub schedule: &'a Schedule,
    pub plan: &'a WalkPlan,
    pub how: Merging,
    /// That of the nodes being expanded, unless their ways have their own.
    pub depth: u32,
    pub links: &'a Links,
    pub room: &'a Room,
    pub children: &'a [Mutex<Growing<P::State>>],
}

impl<'a, P: SearchProblem> Expansion<'a, P> {
    #[inline]
    pub fn rules(&self) -> RuleRunner<'a, P> {
        let mut rules = RuleRunner::for_pass(
            self.problem,
            self.book,
            &PassConfig { schedule: self.schedule, ..*self.config },
        );
        rules.context.limits = Some(self.interrupts);
        rules
    }
}

/// One thread's means to expand nodes.
pub(super) struct Expander<P: SearchProblem> {
    pub out: Output<P>,
    pub rebuilder: Rebuilder<P>,
    store: MoveStore<P::Move>,
    marks: Marks<P>,
}

/// Where its children go.
pub(super) struct Output<P: SearchProblem> {
    /// The nodes that it may still enter.
    pub budget: u64,
    pub findings: Findings,
    pub stats: Option<Box<Stats>>,
    batch: Batch,
    states: Vec<P::State>,
    /// The moves since it last looked at the interrupts, and in all before that.
    unpolled: u64,
    polled: u64,
}

impl<P: SearchProblem> Expander<P> {
    pub fn new(cap: usize) -> Self {
        let out = Output {
            budget: 0,
            findings: Findings::default(),
            stats: None,
            batch: Batch::default(),
            states: Vec::new(),
            unpolled: 0,
            polled: 0,
        };
        Self { out, rebuilder: Rebuilder::new(cap), store: MoveStore::default(), marks: Marks::NEW }
    }

    /// Makes the root the one node of the first level, unless a rule cuts it.
    pub fn enter_root(
        &mut self,
        level: &Expansion<'_, P>,
        state: &mut P::State,
    ) -> Result<(), Halt> {
        let (rules, parents) = (level.rules(), Nodes::above_root());
        let child =
            Child { parent: 0, index: 0, depth: 0, value: 0, bound: i64::MAX, is_goal: false };
        let which = Which::Called(&level.schedule.on_nodes);
        let entered = self.out.enter_apart(level, (&rules, which), state, child, &parents);
        self.out.finish(level, &rules, &parents, entered)
    }

    /// Expands the nodes of a part from where it was left.
    #[inline(always)]
    pub fn expand(
        &mut self,
        level: &Expansion<'_, P>,
        part: &mut Part<P::State>,
        root: &dyn Fn() -> P::State,
    ) -> Result<(), Halt> {
        let rules = level.rules();
        let expanded = level.problem.expand_part(self, level, &rules, part, root);
        self.out.finish(level, &rules, &part.nodes, expanded)
    }
}

/// A method of the problem, for the same reason as the recursive call.
trait ExpandPart: SearchProblem {
    #[inline(never)]
    fn expand_part(
        &self,
        expander: &mut Expander<Self>,
        level: &Expansion<'_, Self>,
        rules: &RuleRunner<'_, Self>,
        Part { nodes, states }: &mut Part<Self::State>,
        root: &dyn Fn() -> Self::State,
    ) -> Result<(), Halt> {
        let Expander { out, rebuilder, store, marks } = expander;
        let (on_nodes, on_moves) = rules.fastest();
        let target = level.plan.target;
        let batch_size = (BATCH * level.children.len()).min(level.plan.bytes >> 11).max(1);
        while nodes.next < nodes.len {
            let way = nodes.ways.get(nodes.next);
            if way.is_some_and(|way| way.bound <= out.findings.best_value()) {
                nodes.next += 1;
                nodes.next_move = 0;
                continue;
            }
            let depth = way.map_or(level.depth, |way| way.depth) + 1;
            let (state, mut cursor, stored) = if const { holds_states::<Self>() } {
                let state = &mut states[nodes.next];
                let cursor = rules.list_moves_fastest(self, state, store.lend(0));
                (state, cursor, &store.items[..])
            } else {
                let deduce = |state: &mut _| _ = rules.deduce(state, target);
                let link = (nodes.links[nodes.next], level.links);
                let node = rebuilder.get(link, rules, root, deduce);
                (&mut node.state, node.cursor.clone(), &node.store.items[..])
            };
            let mut index = std::mem::take(&mut nodes.next_move);
            (0..index).for_each(|_| _ = cursor.take_move(stored));
            while let Some(step) = cursor.take_move(stored) {
                let stats = out.stats.as_deref_mut();
                let judged = rules.bound_move(on_moves, self, state, step, target, stats);
                if out.is_due(level.interrupts) || (judged.is_continue() && out.budget == 0) {
                    nodes.next_move = index;
                    return Err(Halt::Budget);
                }
                if judged.break_value().is_some_and(|cutoff| cutoff.rest) {
                    break;
                } else if let Some(bound) = judged.continue_value() {
                    let parent = nodes.next as u32;
                    let child = Child { parent, index, depth, value: 0, bound, is_goal: false };
                    if const { holds_states::<Self>() } {
                        out.enter_copy(
                            self,
                            level,
                            (rules, on_nodes),
                            (state, step),
                            child,
                            nodes,
                        )?;
                    } else {
                        marks.take(0, state, true);
                        apply(self, state, step);
                        out.enter(self, level, (rules, on_nodes), state, child, nodes)?;
                        marks.undo(self, 0, state, step);
                    }
                    if out.batch.is_full(batch_size) {
                        out.flush(level, nodes)?;
                    }
                }
                index += 1;
            }
            if let Some(stats) = out.stats.as_deref_mut().filter(|_| index == 0) {
                stats.dead_ends += u64::from(!self.goal(state));
            }
            nodes.next += 1;
        }
        Ok(())
    }
}

impl<P: SearchProblem> ExpandPart for P {}

type Judges<'a, 'r, P> = (&'a RuleRunner<'r, P>, Which<'a>);

impl<P: SearchProblem> Output<P> {
    /// It counts skipped moves too, and is never due at the first move of a call.
    #[inline(always)]
    fn is_due(&mut self, interrupts: &Interrupts<'_>) -> bool {
        self.unpolled += 1;
        if self.unpolled <= self.polled.clamp(8, 64) {
            return false;
        }
        std::hint::cold_path();
        self.polled += std::mem::take(&mut self.unpolled);
        interrupts.are_due()
    }

    #[inline(always)]
    fn enter_copy(
        &mut self,
        problem: &P,
        level: &Expansion<'_, P>,
        judges: Judges<'_, '_, P>,
        (parent, step): (&P::State, P::Move),
        child: Child,
        parents: &Nodes,
    ) -> Result<(), Halt> {
        let mut state = parent.fork();
        apply(problem, &mut state, step);
        self.enter(problem, level, judges, &mut state, child, parents)
    }

    #[inline(never)]
    fn enter_apart(
        &mut self,
        level: &Expansion<'_, P>,
        judges: Judges<'_, '_, P>,
        state: &mut P::State,
        child: Child,
        parents: &Nodes,
    ) -> Result<(), Halt> {
        self.enter(level.problem, level, judges, state, child, parents)
    }

    /// Judges the node that `state` has just reached, and adds it to the batch unless it is cut.
    #[inline(always)]
    fn enter(
        &mut self,
        problem: &P,
        level: &Expansion<'_, P>,
        (rules, which): Judges<'_, '_, P>,
        state: &mut P::State,
        mut child: Child,
        parents: &Nodes,
    ) -> Result<(), Halt> {
        let plan = level.plan;
        self.budget -= 1;
        let mut stats = self.stats.as_deref_mut();
        if let Some(stats) = &mut stats {
            stats.note_node(child.depth as usize);
        }
        let judged = rules.bound_node(which, problem, state, plan.target, stats);
        let Some(bound) = judged.continue_value() else { return Ok(()) };
        child.bound = child.bound.min(bound);
        child.value = value_of(problem, state);
        child.is_goal = problem.goal(state) && child.value >= plan.target;
        if child.is_goal {
            self.stats.iter_mut().for_each(|stats| stats.goals += 1);
            if self.findings.add(plan.aim, &{ child }, parents) {
                return Err(Halt::Solved);
            }
        }
        let key = &mut self.batch.keys;
        let start = key.begin();
        problem.key(state, key);
        if P::OBJECTIVE.is_scored() && level.how.keys_on_value && key.is_written_from(start) {
            key.push(child.value as u64);
        }
        self.batch.push(child, start, plan.dominance);
        if const { holds_states::<P>() } {
            push_copy(&mut self.states, state);
        }
        Ok(())
    }

    /// Merges what is left of the batch, which is of these parents.
    fn finish(
        &mut self,
        level: &Expansion<'_, P>,
        rules: &RuleRunner<'_, P>,
        parents: &Nodes,
        expanded: Result<(), Halt>,
    ) -> Result<(), Halt> {
        self.findings.target_was_read |= rules.context.target_was_read.get();
        match expanded {
            Ok(()) | Err(Halt::Budget) => self.flush(level, parents).and(expanded),
            Err(_) => expanded,
        }
    }

    #[inline(never)]
    fn flush(&mut self, level: &Expansion<'_, P>, parents: &Nodes) -> Result<(), Halt> {
        let Expansion { how, room, children, .. } = *level;
        self.batch.sort_into(children.len());
        for (number, growing) in children.iter().enumerate() {
            let batch = (&self.batch, self.batch.of_part(number));
            let Growing { part, merger } = &mut *lock(growing);
            let states = if holds_states::<P>() { batch.1.len() } else { 0 };
            while !(merger.reserve((&mut part.nodes, parents), batch, how, room)
                && room.reserve(&mut part.states, states))
            {
                if !(how.states_recur && merger.forget_oldest(room, level.plan.bytes)) {
                    return Err(Halt::NoRoom);
                }
            }
            if !merger.merge((&mut part.nodes, parents), batch, how, room) {
                return Err(Halt::NoRoom);
            }
            if const { holds_states::<P>() } {
                for &(child, node) in &merger.placed {
                    part.put_state(node as usize, &self.states[child as usize]);
                }
            }
        }
        self.batch.clear();
        self.states.clear();
        Ok(())
    }
}

#[inline(always)]
fn push_copy<S: Rewind>(states: &mut Vec<S>, state: &S) {
    states.push(state.fork());
}
