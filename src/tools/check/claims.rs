//! Tests each claim that a rule makes, by unpruned search from the state in question.

use super::causes::explain;
use super::fault::{Checked, Fault, FaultKind};
use super::graph::CostsToGoal;
use super::keys::KeyTest;
use super::oracle::{Oracle, Reach};
use super::report::Report;
use super::solutions::{Found, difference};
use crate::model::observer::{Effect, RuleCall, Verdict};
use crate::model::problem::ANY_VALUE;
use crate::model::rule::{Keeps, RuleKind};
use crate::tools::erased::{AnyNode, Event, Snapshot, Step};
use crate::tools::figures::plural;

/// Whether a claim could be tested, unless it failed.
type Tested = Checked<bool>;

/// What claims are held against.
#[derive(Clone, Copy)]
pub(super) struct Truth<'o, 'a> {
    /// Searches without rules, in the same order of moves.
    pub plain: Oracle<'o>,
    /// Stands in for those, where states recur.
    pub graph: Option<&'o CostsToGoal>,
    pub root: &'o dyn AnyNode<'a>,
}

impl Truth<'_, '_> {
    /// Some solution below `start` that is worth `target`, if there is one. `None` if it cannot tell.
    pub fn any(&self, start: &dyn AnyNode<'_>, target: i64) -> Option<Option<Found>> {
        let Some(graph) = self.graph else { return self.plain.any(start, target) };
        Some(graph.solution(self.plain, start, target)?.map(|goal| self.plain.found(&*goal)))
    }

    /// The solutions below `start` that are worth `target`; where states recur, only a best one.
    fn all(&self, start: &dyn AnyNode<'_>, target: i64) -> Option<Vec<Found>> {
        if self.graph.is_some() {
            return Some(Vec::from_iter(self.any(start, target)?.map(Found::by_value_alone)));
        }
        let mut all = self.plain.all(start)?;
        all.retain(|found| found.value >= target);
        Some(all)
    }
}

pub(super) struct ClaimTest<'o, 'a> {
    truth: Truth<'o, 'a>,
    /// Searches with the rules under test.
    ruled: Oracle<'o>,
    report: &'o mut Report,
    deduces: bool,
    /// The current node before its latest deduction, if there are deductions.
    before: Option<Snapshot<'a>>,
    keys: Option<KeyTest<'a>>,
}

impl<'o, 'a> ClaimTest<'o, 'a> {
    pub fn new(
        truth: Truth<'o, 'a>,
        ruled: Oracle<'o>,
        report: &'o mut Report,
        keys: Option<KeyTest<'a>>,
    ) -> Self {
        let deduces = ruled.has_rule(&[RuleKind::Deduce]);
        Self { truth, ruled, report, deduces, before: None, keys }
    }

    pub fn inspect(&mut self, node: &dyn AnyNode<'a>, event: Event<'_>) -> Checked {
        match (event, &mut self.keys) {
            (Event::Enter, _) if self.deduces => self.before = Some(node.snapshot()),
            (Event::Rule(call), _) => self.test_call(node, call)?,
            (Event::Judged(Verdict::Branch | Verdict::Goal | Verdict::DeadEnd), Some(keys)) => {
                keys.test(self.truth.plain, node, self.report)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn test_call(&mut self, node: &dyn AnyNode<'a>, call: RuleCall<()>) -> Checked {
        let Truth { plain, graph, root } = self.truth;
        let rule = plain.catalog.rules[call.rule];
        let fired = call.effect != Effect::Passed;
        let changed = call.effect == Effect::Changed;
        // A bound that cuts nothing is tested once, in the walk where nothing is cut.
        let is_idle_bound = call.bound.is_some()
            && plain.catalog.objective.is_scored()
            && node.target() <= plain.horizon.target;
        if !fired && !is_idle_bound {
            return Ok(());
        }
        let before =
            self.before.as_deref().filter(|_| rule.kind == RuleKind::Deduce).unwrap_or(node);
        let tested = match rule.keeps {
            Keeps::All if changed => self.test_deduction(before, node),
            Keeps::All => self.test_cut(before, call, node.target()),
            Keeps::OneBelow if self.ruled.plan.rules.len() == 1 && graph.is_none() => {
                self.test_keeps_one_below(before, node.target())
            }
            // What is left of these promises is tested on the answer of the whole walk.
            Keeps::OneBelow | Keeps::One => Ok(!plain.budget.cut_short.get()),
        };
        let tested = tested.map_err(|fault| {
            explain(plain, root, before, call.rule as u8, fault.in_rule(rule.name))
        })?;
        self.report.fired[call.rule] += u64::from(fired && tested);
        if changed {
            self.before = Some(node.snapshot());
        }
        Ok(())
    }

    fn lost(
        &self,
        kind: FaultKind,
        detail: &str,
        node: &dyn AnyNode<'a>,
        found: &Found,
    ) -> Box<Fault> {
        let objective = self.ruled.catalog.objective;
        let mut fault = Fault::new(kind, detail).at(node).with_solution(&found.text);
        if objective.is_scored() {
            fault.detail += &format!(" The solution scores {}.", objective.orient(found.value));
        }
        fault
    }

    /// The moves that a call leaves out are the one that it judged, and perhaps all later ones.
    fn skipped_children(&self, node: &dyn AnyNode<'a>, effect: Effect) -> Vec<Snapshot<'a>> {
        let policy = self.truth.plain.policy;
        let Some(judged) = node.child(policy, Step::Judged) else { return Vec::new() };
        if effect != Effect::CutRest {
            return vec![judged];
        }
        let children = node.children(policy).into_iter();
        children.skip_while(|child| child.last_move() != judged.last_move()).collect()
    }

    /// `node` is as it was before the call. A rule may drop what is worth less than is `wanted`.
    fn test_cut(&self, node: &dyn AnyNode<'a>, call: RuleCall<()>, wanted: i64) -> Tested {
        let objective = self.ruled.catalog.objective;
        let beating = call.bound.map(|bound| objective.upper_bound(bound).saturating_add(1));
        let target = beating.unwrap_or(ANY_VALUE).max(wanted);
        let children = call.step.map(|()| self.skipped_children(node, call.effect));
        let starts = match &children {
            Some(children) => children.iter().map(|child| &**child).collect(),
            None => vec![node],
        };
        let mut tested = true;
        for &start in &starts {
            let found = self.truth.any(start, target);
            tested &= found.is_some();
            let Some(Some(found)) = found else { continue };
            let (kind, verb) = match (call.bound, call.step) {
                (Some(bound), _) => (FaultKind::TightBound, format!("gives the bound {bound} for")),
                (None, Some(())) => (FaultKind::LostSolution, "skips".into()),
                (None, None) => (FaultKind::LostSolution, "cuts".into()),
            };
            let label = call.step.and_then(|()| starts[0].last_label());
            let object = label.map_or("this node".into(), |label| format!("the move {label}"));
            let later = if call.effect == Effect::CutRest { " and all later ones" } else { "" };
            return Err(self.lost(kind, &format!("It {verb} {object}{later}."), node, &found));
        }
        Ok(tested)
    }

    fn test_deduction(&self, before: &dyn AnyNode<'a>, after: &dyn AnyNode<'a>) -> Tested {
        let Truth { plain, graph, .. } = self.truth;
        if let Some(graph) = graph
            && let Some(best) = graph.best_value(plain, before)
            && graph.best_value(plain, after) == Some(best)
        {
            return Ok(true);
        }
        let Some(had) = self.truth.all(before, after.target()) else { return Ok(false) };
        let Some(has) = self.truth.all(after, after.target()) else { return Ok(false) };
        let Some(difference) = difference(&had, &has) else { return Ok(true) };
        let kind = if difference.is_loss {
            FaultKind::LostSolution
        } else if had.is_empty() && (after.is_goal() || before.moves(plain.policy, 1).is_empty()) {
            FaultKind::GoalDisagrees
        } else {
            FaultKind::FalseSolution
        };
        let detail = "It changes the first of these states into the second.";
        let fault = match difference.example {
            Some(found) => self.lost(kind, detail, before, found),
            None => {
                let first = plural(had.len() as u64, "solution");
                let scores = if had.len() == has.len() { ", with other scores" } else { "" };
                let counts = format!("The first has {first} and the second {}{scores}.", has.len());
                Fault::new(kind, format!("{detail} {counts}")).at(before)
            }
        };
        Err(fault.at(after))
    }

    /// The rules, run from this node down, must leave one of its best solutions.
    fn test_keeps_one_below(&self, node: &dyn AnyNode<'a>, wanted: i64) -> Tested {
        let plain = self.truth.plain;
        let (optimum, Reach::WholeTree) = plain.optimum(node, wanted) else { return Ok(false) };
        let Some((best, _)) = optimum else { return Ok(true) };
        let kept = self.ruled.any(node, best);
        if kept == Some(None)
            && let Some(Some(found)) = plain.any(node, best)
        {
            let detail = "It keeps none of the best solutions below this node.";
            return Err(self.lost(FaultKind::LostAnswer, detail, node, &found));
        }
        Ok(kept.is_some())
    }
}
