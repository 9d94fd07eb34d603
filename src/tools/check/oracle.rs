//! The searches that `check` runs.

use std::ops::ControlFlow;

use super::budget::Budget;
use super::fault::{Checked, Fault, FaultKind};
use super::solutions::Found;
use crate::model::observer::{Effect, Verdict};
use crate::model::policy::catalog::Catalog;
use crate::model::policy::plan::Plan;
use crate::model::problem::ANY_VALUE;
use crate::model::rule::RuleKind;
use crate::run::limits::Cancel;
use crate::run::task::Task;
use crate::tools::erased::request::Request;
use crate::tools::erased::{AnyNode, Event, PolicyId, Snapshot};

/// A search learns this soon that it is to end.
const POLL_NODES: u64 = 64;
/// Deductions that have changed one node this often are undoing each other.
const MOST_CHANGES: u32 = 10_000;

/// How much of an unbounded tree is looked at.
#[derive(Clone, Copy)]
pub(super) struct Horizon {
    pub target: i64,
    pub depth: Option<usize>,
}

impl Horizon {
    pub const WHOLE: Self = Self { target: ANY_VALUE, depth: None };

    pub fn at_depth(depth: usize) -> Self {
        Self { depth: Some(depth), ..Self::WHOLE }
    }
}

/// The best value, and how many solutions have it.
pub(super) type Optimum = Option<(i64, u64)>;

/// How far a walk got.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    WholeTree,
    /// The horizon's depth hid part of the tree.
    Horizon,
    /// The budget ran out.
    CutShort,
}

/// Sees every event of a walk. A fault ends the walk.
pub(super) type Inspect<'i, 'a, T = ()> =
    &'i mut dyn FnMut(&dyn AnyNode<'a>, Event<'_>) -> Checked<T>;
/// Sees its solutions. `Break` says that it has seen enough.
type Visit<'v, 'a> = &'v mut dyn FnMut(&dyn AnyNode<'a>) -> ControlFlow<()>;

/// Searches of one instance under one plan.
#[derive(Clone, Copy)]
pub(super) struct Oracle<'o> {
    pub catalog: &'o Catalog,
    pub plan: &'o Plan,
    /// The same plan, compiled.
    pub policy: PolicyId,
    pub budget: &'o Budget<'o>,
    pub horizon: Horizon,
}

impl Oracle<'_> {
    pub fn value(&self, node: &dyn AnyNode<'_>) -> i64 {
        self.catalog.objective.orient(node.score()).max(ANY_VALUE)
    }

    pub fn found(&self, goal: &dyn AnyNode<'_>) -> Found {
        Found::new(goal, self.value(goal))
    }

    pub fn has_rule(&self, kinds: &[RuleKind]) -> bool {
        let kind = |&rule: &u8| self.catalog.rules[usize::from(rule)].kind;
        self.plan.rules.iter().any(|rule| kinds.contains(&kind(rule)))
    }

    pub fn has_all_rules(&self) -> bool {
        self.plan.rules.len() == self.catalog.rules.len()
    }

    /// Says that `fault` shows under this plan.
    pub fn blame(&self, mut fault: Box<Fault>) -> Box<Fault> {
        fault.policy = self.catalog.spell(self.plan);
        fault
    }

    pub fn children<'a>(&self, node: &dyn AnyNode<'a>) -> Vec<Snapshot<'a>> {
        let children = node.children(self.policy);
        self.budget.spend(children.len() as u64);
        children
    }

    /// A search below `start` for the solutions that are worth `target`, within the horizon.
    pub fn request(&self, task: Task, start: &dyn AnyNode<'_>, target: i64) -> Request<'_> {
        let objective = self.catalog.objective;
        let least_value = target.max(self.horizon.target);
        Request {
            within: objective.is_scored().then(|| objective.orient(least_value)),
            horizon: self.horizon.depth.map(|depth| depth.saturating_sub(start.depth()) as u64),
            ..self.budget.request(task)
        }
    }

    /// Runs a search that `inspect` watches, until that breaks off or finds a fault. Says whether the
    /// search got to its end.
    pub fn watch<'a>(
        &self,
        start: &dyn AnyNode<'a>,
        request: Request<'_>,
        inspect: Inspect<'_, 'a, ControlFlow<()>>,
    ) -> Checked<bool> {
        // It ends this search alone.
        let cancel = &Cancel::new();
        let request = Request { cancel, poll_every: Some(POLL_NODES), ..request };
        let mut state = Ok(ControlFlow::Continue(()));
        let mut changes = 0;
        let mut watcher = |node: &dyn AnyNode<'a>, event: Event<'_>| {
            match event {
                Event::Enter => {
                    self.budget.spend(1);
                    changes = 0;
                }
                Event::Rule(call) if call.effect == Effect::Changed => {
                    changes += 1;
                    if changes > MOST_CHANGES {
                        let fault = state.clone().err();
                        self.throw(fault.unwrap_or_else(|| self.endless_changes(node, call.rule)));
                    }
                }
                _ => {}
            }
            if matches!(state, Ok(ControlFlow::Continue(()))) {
                state = inspect(node, event);
            } else {
                cancel.cancel();
            }
        };
        let stop = start.search(self.policy, &request, Some(&mut watcher)).stop;
        let flow = state.map_err(|fault| self.blame(fault))?;
        Ok(stop.is_none() && flow.is_continue())
    }

    fn endless_changes(&self, node: &dyn AnyNode<'_>, rule: usize) -> Box<Fault> {
        let detail = "It and another deduction go on reporting a change at this node.";
        Fault::new(FaultKind::Endless, detail).at(node).in_rule(self.catalog.rules[rule].name)
    }

    /// The engine cannot be paused inside a node, so the fault is thrown past it.
    fn throw(&self, fault: Box<Fault>) -> ! {
        std::panic::resume_unwind(self.blame(fault))
    }

    /// Walks the tree below `start`, and visits the solutions that are worth `target`.
    fn walk<'a>(
        &self,
        start: &dyn AnyNode<'a>,
        target: i64,
        inspect: Inspect<'_, 'a>,
        visit: Visit<'_, 'a>,
    ) -> Checked<Reach> {
        if self.budget.is_spent() {
            return Ok(Reach::CutShort);
        }
        let mut reach = Reach::WholeTree;
        let mut has_enough = false;
        let mut polled_at = self.budget.spent.get();
        let request = self.request(Task::Enumerate, start, target);
        let has_ended = self.watch(start, request, &mut |node, event| {
            inspect(node, event)?;
            let Event::Judged(verdict) = event else { return Ok(ControlFlow::Continue(())) };
            if reach == Reach::WholeTree && self.hides_children(node, verdict) {
                reach = Reach::Horizon;
            }
            if verdict == Verdict::Goal && visit(node).is_break() {
                has_enough = true;
                return Ok(ControlFlow::Break(()));
            }
            // The inspector's own searches count too.
            if self.budget.spent.get() >= polled_at + POLL_NODES {
                polled_at = self.budget.spent.get();
                if self.budget.is_spent() {
                    return Ok(ControlFlow::Break(()));
                }
            }
            Ok(ControlFlow::Continue(()))
        })?;
        if has_ended || has_enough {
            return Ok(reach);
        }
        self.budget.cut_short.set(true);
        Ok(Reach::CutShort)
    }

    fn hides_children(&self, node: &dyn AnyNode<'_>, verdict: Verdict) -> bool {
        self.horizon.depth.is_some_and(|depth| node.depth() >= depth)
            && !matches!(verdict, Verdict::Cut(_))
            && !node.moves(self.policy, 1).is_empty()
    }

    /// The first solution below `start` that is worth `target` and is `wanted`, if there is one.
    /// `None` if the search was cut short.
    pub fn first_where<'a>(
        &self,
        start: &dyn AnyNode<'a>,
        target: i64,
        wanted: &dyn Fn(&dyn AnyNode<'a>) -> bool,
    ) -> Option<Option<Snapshot<'a>>> {
        let mut first = None;
        let reach = self.walk(start, target, &mut |_, _| Ok(()), &mut |goal| {
            if !wanted(goal) {
                return ControlFlow::Continue(());
            }
            first = Some(goal.snapshot());
            ControlFlow::Break(())
        });
        (reach.ok()? != Reach::CutShort).then_some(first)
    }

    /// The number of solutions below `start` that are worth `target`, from a search that nothing watches
    /// and so is far quicker than a walk. `None` if it was cut short.
    fn count(&self, start: &dyn AnyNode<'_>, target: i64, limit: Option<u64>) -> Option<u64> {
        if self.budget.is_spent() {
            return None;
        }
        let request = self.request(Task::Count { limit }, start, target);
        let counted = start.search(self.policy, &request, None);
        self.budget.spend(counted.nodes);
        if counted.stop.is_some() {
            self.budget.cut_short.set(true);
            return None;
        }
        counted.count.to_u64()
    }

    /// Some solution below `start` that is worth `target`, if there is one. `None` if the search was
    /// cut short.
    pub fn any(&self, start: &dyn AnyNode<'_>, target: i64) -> Option<Option<Found>> {
        if self.count(start, target, Some(1))? == 0 {
            return Some(None);
        }
        let goal = self.first_where(start, target, &|_| true)?;
        Some(goal.map(|goal| self.found(&*goal)))
    }

    /// Every solution below `start`, sorted. `None` unless the walk saw the whole tree.
    pub fn all(&self, start: &dyn AnyNode<'_>) -> Option<Vec<Found>> {
        if !self.catalog.unbounded && self.count(start, ANY_VALUE, Some(1))? == 0 {
            return Some(Vec::new());
        }
        self.all_inspected(start, &mut |_, _| Ok(())).ok()?
    }

    pub fn all_inspected<'a>(
        &self,
        start: &dyn AnyNode<'a>,
        inspect: Inspect<'_, 'a>,
    ) -> Checked<Option<Vec<Found>>> {
        let most = self.budget.copies;
        let mut all = Vec::new();
        let reach = self.walk(start, ANY_VALUE, inspect, &mut |goal| {
            all.push(self.found(goal));
            if all.len() < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        if all.len() == most {
            self.budget.cut_short.set(true);
            return Ok(None);
        }
        all.sort_unstable();
        Ok((reach == Reach::WholeTree).then_some(all))
    }

    /// The optimum of the part of the tree that the walk reached.
    pub fn optimum(&self, start: &dyn AnyNode<'_>, target: i64) -> (Optimum, Reach) {
        if !self.catalog.unbounded && !self.catalog.objective.is_scored() {
            let Some(count) = self.count(start, target, None) else {
                return (None, Reach::CutShort);
            };
            return ((count > 0).then_some((0, count)), Reach::WholeTree);
        }
        let walked = self.optimum_inspected(start, target, &mut |_, _| Ok(()));
        walked.unwrap_or((None, Reach::CutShort))
    }

    pub fn optimum_inspected<'a>(
        &self,
        start: &dyn AnyNode<'a>,
        target: i64,
        inspect: Inspect<'_, 'a>,
    ) -> Checked<(Optimum, Reach)> {
        let mut optimum: Optimum = None;
        let reach = self.walk(start, target, inspect, &mut |goal| {
            let value = self.value(goal);
            optimum = match optimum {
                Some((best, count)) if best == value => Some((best, count + 1)),
                Some((best, _)) if best > value => optimum,
                _ => Some((value, 1)),
            };
            ControlFlow::Continue(())
        })?;
        Ok((optimum, reach))
    }
}
