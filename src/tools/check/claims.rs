//! Tests each claim that a rule makes, by unpruned search from the state in question.

use super::keys::KeyTest;
use super::oracle::{Found, Inspector, Oracle, difference};
use super::report::{Fault, FaultKind, Report, Tested};
use crate::model::observer::{Effect, RuleCall, Verdict};
use crate::model::problem::ANY_VALUE;
use crate::model::rule::{Keeps, RuleKind};
use crate::tools::erased::{AnyNode, AnyObserver, Snapshot, Step};
use crate::tools::figures::plural;

/// Deductions that have changed one node this often are undoing each other.
const MOST_CHANGES: u32 = 10_000;

pub(super) struct ClaimTest<'o, 'a> {
    /// Searches without rules, in the same order of moves.
    plain: Oracle<'o>,
    /// Searches with the rules under test.
    ruled: Oracle<'o>,
    report: &'o mut Report,
    deduces: bool,
    /// The current node before its latest deduction, if there are deductions.
    before: Option<Snapshot<'a>>,
    changes: u32,
    keys: Option<KeyTest<'a>>,
    fault: Option<Box<Fault>>,
}

impl<'o, 'a> ClaimTest<'o, 'a> {
    pub fn new(
        plain: Oracle<'o>,
        ruled: Oracle<'o>,
        report: &'o mut Report,
        tests_keys: bool,
    ) -> Self {
        Self {
            plain,
            ruled,
            report,
            deduces: ruled.has_rule(&[RuleKind::Deduce]),
            before: None,
            changes: 0,
            keys: tests_keys.then(KeyTest::default),
            fault: None,
        }
    }

    fn lost(
        &self,
        kind: FaultKind,
        detail: &str,
        node: &dyn AnyNode<'a>,
        found: &Found,
    ) -> Box<Fault> {
        let objective = self.plain.catalog.objective;
        let score = objective
            .is_scored()
            .then(|| format!(" The solution scores {}.", objective.orient(found.value)));
        Fault::new(kind, format!("{detail}{}", score.unwrap_or_default()))
            .at(node)
            .with_solution(&found.text)
    }

    /// The moves that a call leaves out are the one that it judged, and perhaps all later ones.
    fn skipped_children(&self, node: &dyn AnyNode<'a>, effect: Effect) -> Vec<Snapshot<'a>> {
        let plan = self.plain.plan;
        let Some(judged) = node.child(plan, Step::Judged) else { return Vec::new() };
        if effect != Effect::CutRest {
            return vec![judged];
        }
        let text = |child: &Snapshot<'a>| child.move_text(node.depth());
        node.children(plan).into_iter().skip_while(|child| text(child) != text(&judged)).collect()
    }

    /// `node` is as it was before the call. A rule may drop what is worth less than is `wanted`.
    fn test_cut(&self, node: &dyn AnyNode<'a>, call: RuleCall<()>, wanted: i64) -> Tested {
        let (kind, target) = match call.bound {
            Some(bound) => (
                FaultKind::TightBound,
                self.plain.catalog.objective.upper_bound(bound).saturating_add(1),
            ),
            None => (FaultKind::LostSolution, ANY_VALUE),
        };
        let children = call.step.map(|()| self.skipped_children(node, call.effect));
        let starts = children
            .as_ref()
            .map_or(vec![node], |children| children.iter().map(|child| &**child).collect());
        let mut tested = true;
        for &start in &starts {
            let found = self.plain.any(start, target.max(wanted));
            tested &= found.is_some();
            let Some(Some(found)) = found else { continue };
            let verb = match (call.bound, call.step) {
                (Some(bound), _) => format!("gives the bound {bound} for"),
                (None, Some(())) => "skips".into(),
                (None, None) => "cuts".into(),
            };
            let object = call.step.map_or("this node".into(), |()| {
                format!("the move {}", starts[0].label(node.depth()))
            });
            let later = if call.effect == Effect::CutRest { " and all later ones" } else { "" };
            return Err(self.lost(kind, &format!("It {verb} {object}{later}."), node, &found));
        }
        Ok(tested)
    }

    fn test_deduction(&self, before: &dyn AnyNode<'a>, after: &dyn AnyNode<'a>) -> Tested {
        let wanted = |node| {
            let mut solutions = match self.plain.graph {
                Some(_) => {
                    Vec::from_iter(self.plain.any(node, ANY_VALUE)?.map(Found::by_value_alone))
                }
                None => self.plain.all(node, None)?,
            };
            solutions.retain(|found| found.value >= after.target());
            Some(solutions)
        };
        let Some((had, has)) = wanted(before).and_then(|had| Some((had, wanted(after)?))) else {
            return Ok(false);
        };
        let Some(difference) = difference(&had, &has) else { return Ok(true) };
        let kind =
            if difference.is_loss { FaultKind::LostSolution } else { FaultKind::FalseSolution };
        let detail = "It changes the first of these states into the second.";
        let fault = match difference.example {
            Some(found) => self.lost(kind, detail, before, found),
            None => {
                let counts = format!(
                    "The first has {} and the second {}",
                    plural(had.len() as u64, "solution"),
                    has.len()
                );
                let scores = if had.len() == has.len() { ", with other scores" } else { "" };
                Fault::new(kind, format!("{detail} {counts}{scores}.")).at(before)
            }
        };
        Err(fault.at(after))
    }

    /// The rules, run from this node down, must leave one of its best solutions.
    fn test_keeps_one_below(&self, node: &dyn AnyNode<'a>, wanted: i64) -> Tested {
        let Some((optimum, true)) = self.plain.optimum(node, wanted, None) else {
            return Ok(false);
        };
        let Some((best, _)) = optimum else { return Ok(true) };
        let kept = self.ruled.any(node, best);
        if kept == Some(None)
            && let Some(Some(found)) = self.plain.any(node, best)
        {
            let detail = "It keeps none of the best solutions below this node.";
            return Err(self.lost(FaultKind::LostAnswer, detail, node, &found));
        }
        Ok(kept.is_some())
    }
}

impl<'a> AnyObserver<'a> for ClaimTest<'_, 'a> {
    fn enter(&mut self, node: &dyn AnyNode<'a>) {
        self.changes = 0;
        self.before = self.deduces.then(|| node.snapshot());
    }

    fn rule(&mut self, node: &dyn AnyNode<'a>, call: RuleCall<()>) {
        let rule = self.ruled.catalog.rules[call.rule];
        let (fired, changed) = (call.effect != Effect::Passed, call.effect == Effect::Changed);
        self.changes += u32::from(changed);
        if self.changes > MOST_CHANGES {
            let detail = "It and another deduction go on reporting a change at this node.";
            let fault = Fault::new(FaultKind::Endless, detail).at(node).in_rule(rule.name);
            // The engine cannot be paused inside a node, so the fault is thrown past it.
            std::panic::resume_unwind(self.fault.take().unwrap_or(fault));
        }
        // A bound that cuts nothing is tested once, in the walk where nothing is cut.
        let claims = fired
            || (call.bound.is_some()
                && self.plain.catalog.objective.is_scored()
                && node.target() <= self.plain.horizon.target);
        if self.fault.is_some() || !claims {
            return;
        }
        let before =
            self.before.as_deref().filter(|_| rule.kind == RuleKind::Deduce).unwrap_or(node);
        let tested = match rule.keeps {
            Keeps::All if changed => self.test_deduction(before, node),
            Keeps::All => self.test_cut(before, call, node.target()),
            Keeps::OneBelow if self.ruled.plan.rules.len() == 1 && self.plain.graph.is_none() => {
                self.test_keeps_one_below(before, node.target())
            }
            // What is left of these promises is tested on the answer of the whole walk.
            Keeps::OneBelow | Keeps::One => Ok(!self.plain.budget.cut_short.get()),
        };
        match tested {
            Ok(tested) => self.report.fired[call.rule] += u64::from(fired && tested),
            Err(fault) => self.fault = Some(fault.in_rule(rule.name)),
        }
        if changed {
            self.before = Some(node.snapshot());
        }
    }

    fn judged(&mut self, node: &dyn AnyNode<'a>, verdict: Verdict) {
        if let (Some(keys), None) = (&mut self.keys, &self.fault)
            && matches!(verdict, Verdict::Branch | Verdict::Goal | Verdict::DeadEnd)
        {
            self.fault = keys.test(self.plain, node, &mut self.report.key_pairs).err();
        }
    }
}

impl<'a> Inspector<'a> for ClaimTest<'_, 'a> {
    fn fault(&mut self) -> &mut Option<Box<Fault>> {
        &mut self.fault
    }
}
