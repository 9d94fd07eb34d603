//! Expanding the nodes of a level. Their children are judged by the rules as in the depth-first step.

use super::batch::Child;
use super::level::{Nodes, Part, Position, holds_states};
use super::links::Links;
use super::merge::Merging;
use super::next::{Deliver, NextPart, NoRoom, Terms};
use super::output::{MoveBound, Output};
use super::plan::WalkPlan;
use super::rebuilt::Rebuilder;
use crate::engine::marks::{Marks, with_copy};
use crate::engine::pass::{Interrupts, PassConfig};
use crate::engine::rules::{RuleRunner, Which};
use crate::engine::table::room::Room;
use crate::model::moves::{Cursor, MoveStore};
use crate::model::policy::rulebook::Rulebook;
use crate::model::policy::schedule::Schedule;
use crate::model::problem::SearchProblem;

/// Why the expansion of a level ends early.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Halt {
    Budget,
    /// Room is short, and the nodes that have been expanded can give theirs back.
    Crowded,
    NoRoom,
    Solved,
}

impl From<NoRoom> for Halt {
    #[inline]
    fn from(_: NoRoom) -> Self {
        Self::NoRoom
    }
}

/// What the expansion of a level needs.
pub(super) struct Expansion<'a, P: SearchProblem> {
    pub problem: &'a P,
    pub book: &'a Rulebook<P>,
    pub config: &'a PassConfig<'a>,
    pub interrupts: &'a Interrupts<'a>,
    /// The pass's rules, less those that depend on the way to a state.
    pub schedule: &'a Schedule,
    pub plan: &'a WalkPlan,
    pub how: Merging,
    /// That of the children, where a level is a depth.
    pub depth: u32,
    pub links: &'a Links,
    pub room: &'a Room,
    pub children: &'a [NextPart<P::State>],
    /// This thread's way to the parts of others, if it shares the level.
    pub post: Option<&'a (dyn Deliver<P::State> + Sync)>,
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

    pub fn terms(&self) -> Terms<'a> {
        Terms { how: self.how, depth: self.depth, room: self.room, cap: self.plan.bytes }
    }

    /// The depth of a node's children.
    pub fn depth_below(&self, parents: &Nodes, parent: u32) -> usize {
        parents.ways.get(parent as usize).map_or(self.depth, |way| way.depth + 1) as usize
    }
}

/// One thread's means to expand nodes.
pub(super) struct Expander<P: SearchProblem> {
    pub out: Output<P>,
    pub rebuilder: Rebuilder<P>,
    store: MoveStore<P::Move>,
    marks: Marks<P>,
}

impl<P: SearchProblem> Expander<P> {
    /// The states that it makes again may take so many bytes.
    pub fn new(bytes: usize) -> Self {
        Self {
            out: Output::new(),
            rebuilder: Rebuilder::new(bytes),
            store: MoveStore::default(),
            marks: Marks::NEW,
        }
    }

    /// Makes the root the one node of the first level, unless a rule cuts it.
    pub fn enter_root(
        &mut self,
        level: &Expansion<'_, P>,
        state: &mut P::State,
    ) -> Result<(), Halt> {
        let (rules, parents) = (&level.rules(), &Nodes::above_root());
        self.out.budget -= 1;
        let bound = self.out.judge_apart(level, rules, parents, 0, state);
        let child = Child { parent: 0, index: 0, value: 0, bound };
        let entered = self.out.take(level.problem, level, parents, state, child);
        self.out.finish(level, rules, parents, entered)
    }

    /// Expands the nodes of a part from where it was left.
    #[inline(always)]
    pub fn expand(
        &mut self,
        level: &Expansion<'_, P>,
        part: &mut Part<P::State>,
        root: &dyn Fn() -> P::State,
    ) -> Result<(), Halt> {
        let rules = &level.rules();
        loop {
            let Part { nodes, states, next } = part;
            let expanded =
                level.problem.expand_part(self, (level, rules, root), nodes, states, next);
            match self.out.finish(level, rules, nodes, expanded) {
                Err(Halt::Crowded) => part.drop_expanded(level.room),
                expanded => return expanded,
            }
        }
    }
}

type Means<'a, 'l, P> =
    (&'a Expansion<'l, P>, &'a RuleRunner<'l, P>, &'a dyn Fn() -> <P as SearchProblem>::State);

/// A method of the problem, for the same reason as the recursive call.
trait ExpandPart: SearchProblem {
    #[inline(never)]
    fn expand_part(
        &self,
        Expander { out, rebuilder, store, marks }: &mut Expander<Self>,
        (level, rules, root): Means<'_, '_, Self>,
        nodes: &Nodes,
        states: &mut [Self::State],
        next: &mut Position,
    ) -> Result<(), Halt> {
        let wanted = level.plan.target;
        let masks = rules.schedule.masks.filter(|_| out.stats.is_none());
        // The moves that it may make or skip before it must look up from its work.
        let mut granted = out.grant(level);
        for parent in next.node..nodes.len as u32 {
            let mut index = std::mem::take(&mut next.index);
            let way = nodes.ways.get(parent as usize);
            if Self::OBJECTIVE.is_scored()
                && index == 0
                && way.is_some_and(|way| way.bound <= out.findings.best_value())
            {
                continue;
            }
            let (state, mut cursor, stored) = if const { holds_states::<Self>() } {
                let state = &mut states[parent as usize];
                let cursor = rules.list_moves_fastest(self, state, store.lend(0));
                (state, cursor, &store.items[..])
            } else {
                let link = (nodes.links[parent as usize], level.links);
                let node =
                    rebuilder.get(link, rules, root, |state| _ = rules.deduce(state, wanted));
                (&mut node.state, node.cursor.clone(), &node.moves[..])
            };
            if index > 0 {
                std::hint::cold_path();
                (0..index).for_each(|_| _ = cursor.take_move(stored));
            }
            while let Some(step) = cursor.take_move(stored) {
                let judged = match masks {
                    Some(masks) => rules
                        .bound_move(Which::Inlined(masks.on_moves), self, state, step, wanted, None)
                        .into(),
                    None => out.judge_move_apart(rules, state, step, wanted),
                };
                if granted == 0 {
                    *next = Position { node: parent, index };
                    granted = out.look_up(level, nodes, parent, judged)?;
                    next.index = 0;
                } else if !matches!(judged, MoveBound::Made(_)) {
                    out.budget += 1;
                }
                granted -= 1;
                let child = Child { parent, index, value: 0, bound: i64::MAX };
                index += 1;
                let MoveBound::Made(bound) = judged else {
                    if judged == MoveBound::SkipsRest { break } else { continue }
                };
                let (child, rules) = (Child { bound, ..child }, (rules, masks));
                let entered = if const { holds_states::<Self>() } {
                    with_copy(state, |state| {
                        out.enter(self, level, rules, nodes, (state, step), child)
                    })
                } else {
                    marks.take(0, state, true);
                    let entered = out.enter(self, level, rules, nodes, (state, step), child);
                    marks.undo(self, 0, state, step);
                    entered
                };
                if entered.is_err() {
                    out.budget += granted;
                    return entered;
                }
            }
            if index == 0
                && let Some(stats) = &mut out.stats
            {
                stats.dead_ends += u64::from(!self.goal(state));
            }
        }
        out.give_back(granted);
        Ok(())
    }
}

impl<P: SearchProblem> ExpandPart for P {}
