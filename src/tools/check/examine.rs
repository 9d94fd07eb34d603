//! The walks that one instance is put through.

use std::ops::ControlFlow;

use super::claims::ClaimTest;
use super::oracle::{Budget, Found, Horizon, Inspector, Oracle, difference};
use super::report::{Fault, FaultKind, Report};
use super::states::StateTest;
use super::suites::Suite;
use crate::frontier::Task;
use crate::policy::{Catalog, Plan};
use crate::problem::{ANY_VALUE, Objective};
use crate::rules::RuleKind;
use crate::tools::erased::{AnyNode, AnyProblem, Run};

/// How far past its optimum an unbounded tree is searched.
const COST_SLACK: i64 = 2;
/// An unbounded tree without costs is searched to the depth at which it has this many nodes.
const HORIZON_NODES: u64 = 1000;
/// Testing a walk's claims may take this many searches' worth of nodes.
const SEARCHES_PER_WALK: u64 = 64;
/// In a tree too large to walk, claims are tested only where that takes this few nodes.
const SPOT_CHECK_NODES: u64 = 2000;

pub(super) struct Examination<'o, 'a> {
    pub catalog: &'o Catalog,
    pub problem: &'a dyn AnyProblem,
    pub root: &'o dyn AnyNode<'a>,
    pub budget: &'o Budget<'o>,
    pub report: &'o mut Report,
    pub max_depth: usize,
}

impl<'o> Examination<'o, '_> {
    pub fn run(&mut self, suites: &'o [Suite]) -> Result<(), Box<Fault>> {
        let (budget, per_search) = (self.budget, self.budget.per_search.get());
        let Some(horizon) = self.horizon(&suites[0]) else {
            budget.cut_short.set(true);
            return Ok(());
        };
        let mut given: Option<Vec<Found>> = None;
        for suite in suites {
            let plain = self.oracle(&suite.plain, horizon);
            budget.per_search.set(per_search);
            let solutions = self.test_states(plain)?;
            if let (Some(given), Some(own)) = (&given, &solutions) {
                test_order(given, own).map_err(|fault| plain.blame(fault))?;
            }
            let optimum =
                solutions.as_ref().and_then(|all| all.iter().max_by_key(|found| found.value));
            if budget.cut_short.get() {
                budget.per_search.set(per_search.min(SPOT_CHECK_NODES));
            }
            for plan in [&suite.plain].into_iter().chain(&suite.ruled) {
                self.test_claims(plain, self.oracle(plan, horizon), optimum)?;
            }
            given = given.or(solutions);
        }
        Ok(())
    }

    fn oracle(&self, plan: &'o Plan, horizon: Horizon) -> Oracle<'o> {
        Oracle { catalog: self.catalog, plan, budget: self.budget, horizon }
    }

    fn refill(&self) {
        let Budget { limit, spent, per_search, .. } = self.budget;
        limit.set(spent.get().saturating_add(per_search.get().saturating_mul(SEARCHES_PER_WALK)));
    }

    fn horizon(&self, suite: &'o Suite) -> Option<Horizon> {
        let Catalog { unbounded, objective, .. } = *self.catalog;
        if unbounded && objective == Objective::Minimize {
            // Rules may serve to place the horizon: wherever it lies, the tests within it are sound.
            let solved = [&suite.plain].into_iter().chain(suite.ruled.last()).find_map(|plan| {
                let plans = [plan.clone(), Plan::NONE];
                let max_nodes = self.budget.per_search.get().saturating_mul(4);
                let run = Run { max_nodes, ..Run::new(Task::Solve, &plans, self.budget.cancel) };
                let result = self.problem.run(&run, None);
                self.budget.spent.update(|spent| spent + result.nodes);
                result.stop.is_none().then_some(result)
            })?;
            let target = solved.best_score.map_or(ANY_VALUE, |score| {
                objective.orient(score).saturating_sub(COST_SLACK).max(ANY_VALUE)
            });
            return Some(Horizon { target, depth: None });
        }
        let mut horizon = Horizon::WHOLE;
        while unbounded && horizon.depth < Some(256) {
            horizon.depth = Some(horizon.depth.map_or(1, |depth| depth + 1));
            self.refill();
            let spent = self.budget.spent.get();
            let oracle = self.oracle(&suite.plain, horizon);
            let whole =
                oracle.explore(self.root, ANY_VALUE, None, &mut |_| ControlFlow::Continue(()))?;
            if whole || self.budget.spent.get() - spent > HORIZON_NODES {
                break;
            }
        }
        Some(horizon)
    }

    /// Gives the solutions, if the walk got to the end.
    fn test_states(&self, oracle: Oracle<'_>) -> Result<Option<Vec<Found>>, Box<Fault>> {
        self.refill();
        let mut test = StateTest::new(oracle, self.max_depth);
        let solutions = oracle.all(self.root, Some(&mut test));
        test.fault().take().map_or(Ok(solutions), |fault| Err(oracle.blame(fault)))
    }

    fn test_claims(
        &mut self,
        plain: Oracle<'_>,
        ruled: Oracle<'_>,
        optimum: Option<&Found>,
    ) -> Result<(), Box<Fault>> {
        let (rules, deduces) = (&ruled.plan.rules, ruled.has_rule(&[RuleKind::Deduce]));
        if deduces {
            self.test_states(ruled)?;
        }
        // Bounds cut only against a target, so they also meet the two that every proof ends with.
        let proof = optimum.filter(|_| ruled.has_rule(&[RuleKind::Bound, RuleKind::MoveBound]));
        let targets = proof.into_iter().flat_map(|best| [best.value, best.value.saturating_add(1)]);
        for target in [ANY_VALUE].into_iter().chain(targets) {
            self.refill();
            let tests_keys = target == ANY_VALUE && (deduces || rules.len() != 1);
            let mut test = ClaimTest::new(plain, ruled, self.report, tests_keys);
            let reached = ruled.optimum(self.root, target, Some(&mut test));
            if let Some(fault) = test.fault().take() {
                return Err(ruled.blame(fault));
            }
            if let (Some((reached, true)), Some(best)) =
                (reached, optimum.filter(|best| best.value >= target))
                && reached.map(|(value, _)| value) != Some(best.value)
            {
                let detail = "With this policy, the search finds no solution as good as this one.";
                let mut fault = Fault::new(FaultKind::LostAnswer, detail)
                    .at(self.root)
                    .with_solution(&best.text);
                if let [rule] = rules[..] {
                    fault = fault.in_rule(self.catalog.rules[usize::from(rule)].name);
                }
                return Err(ruled.blame(fault));
            }
        }
        Ok(())
    }
}

fn test_order(given: &[Found], own: &[Found]) -> Result<(), Box<Fault>> {
    let Some(difference) = difference(given, own) else { return Ok(()) };
    let change = match difference.example {
        Some(found) if difference.is_loss => format!("loses this solution: {}", found.text),
        Some(found) => format!("adds this solution: {}", found.text),
        None if own.len() == given.len() => "has solutions with other scores.".into(),
        None => format!("changes the number of solutions from {} to {}.", given.len(), own.len()),
    };
    let detail = format!("Beside the problem's own order of moves, it {change}");
    let mut fault = Fault::new(FaultKind::OrderChangesSolutions, detail);
    fault.solution =
        difference.example.filter(|_| difference.is_loss).map(|found| found.text.clone());
    Err(fault)
}
