//! The searches that `check` runs, and what they may spend.

use std::cell::Cell;
use std::ops::ControlFlow;
use std::time::Instant;

use super::{Fault, Place};
use crate::engine::{Course, Engine, Judge, Pause};
use crate::frontier::Branch;
use crate::problem::{ANY_VALUE, value_of};
use crate::{Cancel, Node, Observer, Plugin, Policy, Rewind};

/// A search looks at its inspector's finding and the time this often.
const SLICE: u64 = 64;

/// An observer that can find a fault, which ends its search.
pub(super) trait Inspector<P: Plugin>: Observer<P> {
    fn finding(&mut self) -> &mut Option<Box<Fault>>;
}

/// What is left to spend on one instance.
pub(super) struct Purse<'a> {
    pub spent: Cell<u64>,
    /// No search starts once `spent` is this much.
    pub limit: Cell<u64>,
    /// The nodes of any one search.
    pub per_search: Cell<u64>,
    /// How many copies of a state or solution one walk may hold.
    pub copies: usize,
    pub deadline: Option<Instant>,
    pub cancel: &'a Cancel,
    pub cut_short: Cell<bool>,
}

impl Purse<'_> {
    pub fn is_empty(&self) -> bool {
        let empty = self.spent.get() >= self.limit.get()
            || self.cancel.is_cancelled()
            || self.deadline.is_some_and(|end| Instant::now() >= end);
        self.cut_short.set(self.cut_short.get() || empty);
        empty
    }
}

/// How much of an unbounded tree is looked at.
#[derive(Clone, Copy)]
pub(super) struct Horizon {
    pub target: i64,
    pub depth: Option<u64>,
}

impl Horizon {
    pub const WHOLE: Self = Self { target: ANY_VALUE, depth: None };
}

/// A state outside any engine, with the moves that led to it.
pub(super) struct Spot<'a, P: Plugin> {
    pub problem: &'a P,
    pub state: P::State,
    pub moves: Vec<P::Move>,
}

impl<'a, P: Plugin> Spot<'a, P> {
    pub fn of(problem: &'a P, node: Node<'_, P>) -> Self {
        Self { problem, state: node.state.fork(), moves: node.moves.to_vec() }
    }

    pub fn node(&self) -> Node<'_, P> {
        Node { problem: self.problem, state: &self.state, moves: &self.moves, target: ANY_VALUE }
    }
}

/// A solution's text and value.
pub(super) type Found = (String, i64);
/// The best value, and how many solutions have it.
pub(super) type Summit = Option<(i64, u64)>;

/// Searches of one instance under one policy. Each gives `None` if it was cut short.
pub(super) struct Oracle<'a, P: Plugin> {
    pub problem: &'a P,
    pub policy: &'a Policy<P>,
    pub purse: &'a Purse<'a>,
    pub horizon: Horizon,
}

impl<P: Plugin> Oracle<'_, P> {
    pub fn judge(&self) -> Judge<'_, P> {
        Judge::new(self.problem, self.policy, false)
    }

    pub fn place(&self, node: Node<'_, P>) -> Place {
        Place {
            moves: node.moves.iter().map(|&step| self.problem.label(step)).collect(),
            drawing: self.problem.draw(node.state, node.moves),
        }
    }

    /// Visits the solutions below `start` that are worth `target`. `Some(false)` if the horizon's
    /// depth hid part of the tree.
    pub fn explore(
        &self,
        start: Node<'_, P>,
        target: i64,
        mut inspector: Option<&mut dyn Inspector<P>>,
        visit: &mut dyn FnMut(Node<'_, P>) -> ControlFlow<()>,
    ) -> Option<bool> {
        let max_depth =
            self.horizon.depth.map(|depth| depth.saturating_sub(start.moves.len() as u64));
        let course = Course {
            judge: self.judge(),
            memo: None,
            shuffle: None,
            max_depth,
            max_discrepancies: None,
        };
        let mut engine = Engine::new(Some(start.state.fork()));
        engine.load(&course, &Branch::default())?;
        (engine.target, engine.wanted) = (target.max(self.horizon.target), Some(1));
        while !self.purse.is_empty() {
            let granted = SLICE.min(self.purse.per_search.get().saturating_sub(engine.tally.nodes));
            let mut fuel = granted;
            let pause = engine.run(
                &course,
                inspector.as_deref_mut().map(|inspector| inspector as _),
                &mut fuel,
            );
            self.purse.spent.set(self.purse.spent.get() + granted - fuel);
            engine.tally.count = 0.into();
            if inspector.as_mut().is_some_and(|inspector| inspector.finding().is_some()) {
                return None;
            }
            match pause {
                Pause::Found if visit(engine.node(self.problem)).is_continue() => {}
                Pause::Found | Pause::Exhausted => return Some(!engine.tally.cut_short),
                Pause::OutOfFuel if granted == 0 => break,
                Pause::OutOfFuel => {}
            }
        }
        self.purse.cut_short.set(true);
        None
    }

    fn found(&self, start: Node<'_, P>, goal: Node<'_, P>) -> Found {
        (
            self.problem.solution(goal.state, &[start.moves, goal.moves].concat()),
            value_of(self.problem, goal.state),
        )
    }

    /// Some solution below `start` that is worth `target`, if there is one.
    pub fn any(&self, start: Node<'_, P>, target: i64) -> Option<Option<Found>> {
        let mut found = None;
        self.explore(start, target, None, &mut |goal| {
            found = Some(self.found(start, goal));
            ControlFlow::Break(())
        })?;
        Some(found)
    }

    /// Every solution below `start`, sorted.
    pub fn all(
        &self,
        start: Node<'_, P>,
        inspector: Option<&mut dyn Inspector<P>>,
    ) -> Option<Vec<Found>> {
        let mut all = Vec::new();
        let whole = self.explore(start, ANY_VALUE, inspector, &mut |goal| {
            all.push(self.found(start, goal));
            if all.len() < self.purse.copies {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        })?;
        if all.len() == self.purse.copies {
            self.purse.cut_short.set(true);
            return None;
        }
        all.sort_unstable();
        whole.then_some(all)
    }

    pub fn summit(
        &self,
        start: Node<'_, P>,
        target: i64,
        inspector: Option<&mut dyn Inspector<P>>,
    ) -> Option<Summit> {
        let mut summit: Summit = None;
        let whole = self.explore(start, target, inspector, &mut |goal| {
            let value = value_of(self.problem, goal.state);
            summit = match summit {
                Some((best, count)) if best >= value => {
                    Some((best, count + u64::from(best == value)))
                }
                _ => Some((value, 1)),
            };
            ControlFlow::Continue(())
        })?;
        whole.then_some(summit)
    }
}

/// The first of the sorted `left` that the sorted `right` lacks, or holds fewer times.
pub(super) fn first_missing<'a>(left: &'a [Found], right: &[Found]) -> Option<&'a Found> {
    let mut right = right.iter();
    left.iter().find(|&item| right.find(|other| *other >= item) != Some(item))
}
