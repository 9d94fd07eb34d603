//! The searches that `check` runs, and what they may spend.

use std::cell::Cell;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::graph::CostsToGoal;
use super::report::{Fault, labels};
use crate::model::observer::{RuleCall, Verdict};
use crate::model::policy::catalog::Catalog;
use crate::model::policy::plan::Plan;
use crate::model::problem::ANY_VALUE;
use crate::model::rule::RuleKind;
use crate::run::limits::Cancel;
use crate::run::task::Task;
use crate::tools::erased::{AnyNode, AnyObserver, Request, Snapshot};

/// A search learns this soon that it is to end.
const POLL_NODES: u64 = 64;

/// An observer that can find a fault, which ends its search.
pub(super) trait Inspector<'a>: AnyObserver<'a> {
    fn fault(&mut self) -> &mut Option<Box<Fault>>;
}

/// What is left to spend on one instance.
#[derive(Clone)]
pub(super) struct Budget<'a> {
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

impl Budget<'_> {
    pub fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|end| end.saturating_duration_since(Instant::now()))
    }

    pub fn is_spent(&self) -> bool {
        let is_spent = self.spent.get() >= self.limit.get()
            || self.cancel.is_cancelled()
            || self.time_left().is_some_and(|left| left.is_zero());
        self.cut_short.update(|cut_short| cut_short || is_spent);
        is_spent
    }
}

/// How much of an unbounded tree is looked at.
#[derive(Clone, Copy)]
pub(super) struct Horizon {
    pub target: i64,
    pub depth: Option<usize>,
}

impl Horizon {
    pub const WHOLE: Self = Self { target: ANY_VALUE, depth: None };
}

/// A solution.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Found {
    /// Its name or, failing that, the best guess at what tells it from others.
    identity: String,
    pub value: i64,
    is_named: bool,
    pub text: String,
}

impl Found {
    /// As one of several that are equally good.
    pub fn by_value_alone(self) -> Self {
        Self { identity: String::new(), is_named: true, ..self }
    }
}

/// The best value, and how many solutions have it.
pub(super) type Optimum = Option<(i64, u64)>;

/// Searches of one instance under one plan. Each gives `None` if it was cut short.
#[derive(Clone, Copy)]
pub(super) struct Oracle<'o> {
    pub catalog: &'o Catalog,
    pub plan: &'o Plan,
    pub budget: &'o Budget<'o>,
    pub horizon: Horizon,
    /// Stands in for unpruned search, where states recur.
    pub graph: Option<&'o CostsToGoal>,
}

type Visitor<'v, 'a> = &'v mut dyn FnMut(&dyn AnyNode<'a>) -> ControlFlow<()>;

impl Oracle<'_> {
    pub fn value(&self, node: &dyn AnyNode<'_>) -> i64 {
        self.catalog.objective.orient(node.score()).max(ANY_VALUE)
    }

    pub fn has_rule(&self, kinds: &[RuleKind]) -> bool {
        self.plan
            .rules
            .iter()
            .any(|&rule| kinds.contains(&self.catalog.rules[usize::from(rule)].kind))
    }

    /// Says that `fault` shows under this plan.
    pub fn blame(&self, mut fault: Box<Fault>) -> Box<Fault> {
        fault.policy = self.catalog.spell(self.plan);
        fault
    }

    fn request<'r>(
        &'r self,
        task: Task,
        start: &dyn AnyNode<'_>,
        target: i64,
        cancel: &'r Cancel,
    ) -> Request<'r> {
        let mut request = Request::new(task, [self.plan; 2], cancel)
            .limited(self.budget.per_search.get(), self.budget.time_left());
        request.options.within =
            self.catalog.objective.is_scored().then_some(target.max(self.horizon.target));
        request.options.horizon =
            self.horizon.depth.map(|depth| depth.saturating_sub(start.depth()) as u64);
        request
    }

    /// Visits the solutions below `start` that are worth `target`. `Some(false)` if the horizon's
    /// depth hid part of the tree.
    fn explore<'a>(
        &self,
        start: &dyn AnyNode<'a>,
        target: i64,
        inspector: Option<&mut dyn Inspector<'a>>,
        visit: Visitor<'_, 'a>,
    ) -> Option<bool> {
        if self.budget.is_spent() {
            return None;
        }
        let (cancel, target) = (&Cancel::new(), target.max(self.horizon.target));
        let mut request = self.request(Task::Enumerate, start, target, cancel);
        request.options.poll_every = Some(POLL_NODES);
        let inspector = inspector.map(|inspector| inspector as _);
        let mut walk = Walk {
            oracle: self,
            inspector,
            visit,
            target,
            cancel,
            has_enough: false,
            is_whole: true,
        };
        let stop = start.search(&request, Some(&mut walk)).stop;
        if walk.has_fault() {
            return None;
        } else if stop.is_some() && !walk.has_enough {
            self.budget.cut_short.set(true);
            return None;
        }
        Some(walk.is_whole)
    }

    pub fn children<'a>(&self, node: &dyn AnyNode<'a>) -> Vec<Snapshot<'a>> {
        let children = node.children(self.plan);
        self.budget.spent.update(|spent| spent + children.len() as u64);
        children
    }

    fn found(&self, goal: &dyn AnyNode<'_>) -> Found {
        let name = goal.solution_name();
        let is_named = name.is_some();
        let text = name.unwrap_or_else(|| labels(goal).join(" "));
        let drawing = (!is_named).then(|| goal.draw()).filter(|drawing| !drawing.is_empty());
        Found {
            identity: drawing.unwrap_or_else(|| text.clone()),
            value: self.value(goal),
            is_named,
            text,
        }
    }

    /// Some solution below `start` that is worth `target`, if there is one.
    pub fn any(&self, start: &dyn AnyNode<'_>, target: i64) -> Option<Option<Found>> {
        if let Some(graph) = self.graph {
            return Some(graph.solution(*self, start, target)?.map(|goal| self.found(&*goal)));
        }
        if self.budget.is_spent() {
            return None;
        }
        // Nearly always there is none, and a search that nothing watches shows that sooner.
        let request =
            self.request(Task::Count { limit: Some(1) }, start, target, self.budget.cancel);
        let counted = start.search(&request, None);
        self.budget.spent.update(|spent| spent + counted.nodes);
        self.budget.cut_short.update(|cut_short| cut_short || counted.stop.is_some());
        if counted.count == 0 {
            return counted.stop.is_none().then_some(None);
        }
        let mut found = None;
        self.explore(start, target, None, &mut |goal| {
            found = Some(self.found(goal));
            ControlFlow::Break(())
        })?;
        Some(found)
    }

    /// Every solution below `start`, sorted.
    pub fn all<'a>(
        &self,
        start: &dyn AnyNode<'a>,
        inspector: Option<&mut dyn Inspector<'a>>,
    ) -> Option<Vec<Found>> {
        let (mut all, most) = (Vec::new(), self.budget.copies);
        let whole = self.explore(start, ANY_VALUE, inspector, &mut |goal| {
            all.push(self.found(goal));
            if all.len() < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        if all.len() == most {
            self.budget.cut_short.set(true);
            return None;
        }
        all.sort_unstable();
        whole.then_some(all)
    }

    /// The optimum within the horizon, and whether that is the whole tree.
    pub fn optimum<'a>(
        &self,
        start: &dyn AnyNode<'a>,
        target: i64,
        inspector: Option<&mut dyn Inspector<'a>>,
    ) -> Option<(Optimum, bool)> {
        let mut optimum: Optimum = None;
        let whole = self.explore(start, target, inspector, &mut |goal| {
            let value = self.value(goal);
            optimum = match optimum {
                Some((best, count)) if best >= value => {
                    Some((best, count + u64::from(best == value)))
                }
                _ => Some((value, 1)),
            };
            ControlFlow::Continue(())
        })?;
        Some((optimum, whole))
    }
}

/// Hands a listing's solutions to a visitor, and all its events to an inspector.
struct Walk<'w, 'a> {
    oracle: &'w Oracle<'w>,
    inspector: Option<&'w mut dyn Inspector<'a>>,
    visit: Visitor<'w, 'a>,
    target: i64,
    /// Ends this listing alone.
    cancel: &'w Cancel,
    has_enough: bool,
    is_whole: bool,
}

impl Walk<'_, '_> {
    fn has_fault(&mut self) -> bool {
        self.inspector.as_mut().is_some_and(|inspector| inspector.fault().is_some())
    }
}

impl<'a> AnyObserver<'a> for Walk<'_, 'a> {
    fn enter(&mut self, node: &dyn AnyNode<'a>) {
        self.inspector.iter_mut().for_each(|inspector| inspector.enter(node));
    }

    fn rule(&mut self, node: &dyn AnyNode<'a>, call: RuleCall<()>) {
        self.inspector.iter_mut().for_each(|inspector| inspector.rule(node, call));
    }

    fn judged(&mut self, node: &dyn AnyNode<'a>, verdict: Verdict) {
        self.inspector.iter_mut().for_each(|inspector| inspector.judged(node, verdict));
        let Oracle { budget, horizon, plan, .. } = *self.oracle;
        if horizon.depth.is_some_and(|depth| node.depth() >= depth) && self.is_whole {
            self.is_whole = matches!(verdict, Verdict::Cut(_)) || node.moves(plan, 1).is_empty();
        }
        if verdict == Verdict::Goal && !self.has_enough && self.oracle.value(node) >= self.target {
            self.has_enough = (self.visit)(node).is_break();
        }
        budget.spent.update(|spent| spent + 1);
        // The inspector's own searches may have taken long.
        let polls = self.inspector.is_some() || budget.spent.get().is_multiple_of(POLL_NODES);
        if self.has_enough || self.has_fault() || (polls && budget.is_spent()) {
            self.cancel.cancel();
        }
    }

    fn back(&mut self, node: &dyn AnyNode<'a>) {
        self.inspector.iter_mut().for_each(|inspector| inspector.back(node));
    }
}

/// How a second list of solutions differs from a first.
pub(super) struct Difference<'a> {
    /// Whether the second lacks a solution, as opposed to having one more.
    pub is_loss: bool,
    /// That solution, if it can be told which.
    pub example: Option<&'a Found>,
}

/// Both lists are sorted. Solutions without names differ only in their number or their values.
pub(super) fn difference<'a>(first: &'a [Found], second: &'a [Found]) -> Option<Difference<'a>> {
    let identity = |found: &'a Found| (&found.identity, found.value);
    let missing = |left: &'a [Found], right: &'a [Found]| {
        let mut right = right.iter().map(identity);
        left.iter()
            .find(|&found| right.find(|&other| other >= identity(found)) != Some(identity(found)))
    };
    let (lost, added) = (missing(first, second), missing(second, first));
    let example = lost.or(added)?;
    if example.is_named || lost.is_none() || added.is_none() {
        return Some(Difference { is_loss: lost.is_some(), example: Some(example) });
    }
    let [had, has] = [first, second].map(|list| {
        let mut values: Vec<_> = list.iter().map(|found| found.value).collect();
        values.sort_unstable();
        values
    });
    (had != has).then_some(Difference { is_loss: had.len() >= has.len(), example: None })
}
