//! The walks that one instance is put through.

use super::claims::ClaimTest;
use super::graph::StateGraph;
use super::oracle::{Budget, Found, Horizon, Inspector, Oracle, difference};
use super::report::{Fault, FaultKind, Report};
use super::states::StateTest;
use super::suites::Suite;
use crate::model::policy::catalog::Catalog;
use crate::model::policy::plan::{MemoPlan, Plan};
use crate::model::problem::{ANY_VALUE, Objective};
use crate::model::rule::RuleKind;
use crate::run::task::Task;
use crate::tools::erased::{AnyNode, AnyProblem, Request, Snapshot};

/// How far past its optimum an unbounded tree is searched.
const COST_SLACK: i64 = 2;
/// An unbounded tree without costs is searched to the depth at which it has this many nodes.
const HORIZON_NODES: u64 = 1000;
/// A tree is small if it takes one part in so many of the nodes of a search.
const SMALL_TREE: u64 = 5;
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
        let (suite, per_search) = (&suites[0], self.budget.per_search.get());
        let has_costs = self.catalog.objective == Objective::Minimize;
        if !self.catalog.unbounded {
            return self.test_tree(suites, Some(Horizon::WHOLE));
        } else if self.problem.has_key() {
            // A small tree is quicker to walk than the graph, whose states may lie far past the optimum.
            let horizon =
                has_costs.then(|| self.cost_horizon(suite, per_search / SMALL_TREE)).flatten();
            if horizon.is_some_and(|horizon| self.fits(suite, horizon, per_search / SMALL_TREE)) {
                return self.test_tree(suites, horizon);
            }
            let plain = self.oracle(&suite.plain, Horizon::WHOLE);
            if let Some(graph) = StateGraph::explore(plain, self.root)? {
                self.test_tree(suites, self.depth_horizon(suite))?;
                return self.test_graph(suites, &graph);
            }
        }
        let horizon = if has_costs {
            self.cost_horizon(suite, per_search.saturating_mul(4))
        } else {
            self.depth_horizon(suite)
        };
        self.test_tree(suites, horizon)
    }

    fn test_tree(
        &mut self,
        suites: &'o [Suite],
        horizon: Option<Horizon>,
    ) -> Result<(), Box<Fault>> {
        let (budget, per_search) = (self.budget, self.budget.per_search.get());
        let Some(horizon) = horizon else {
            budget.cut_short.set(true);
            return Ok(());
        };
        let mut given: Option<Vec<Found>> = None;
        for suite in suites {
            let plain = self.oracle(&suite.plain, horizon);
            budget.per_search.set(per_search);
            self.refill();
            let solutions = self.test_states(plain, self.root)?;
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
        budget.per_search.set(per_search);
        Ok(())
    }

    fn oracle(&self, plan: &'o Plan, horizon: Horizon) -> Oracle<'o> {
        Oracle { catalog: self.catalog, plan, budget: self.budget, horizon, graph: None }
    }

    fn refill(&self) {
        let Budget { limit, spent, per_search, .. } = self.budget;
        limit.set(spent.get().saturating_add(per_search.get().saturating_mul(SEARCHES_PER_WALK)));
    }

    /// `None` if it takes more than `max_nodes`; else the best score, if there is a solution.
    fn solve(&self, plan: Plan, max_nodes: u64) -> Option<Option<i64>> {
        let plan = self.catalog.make_sound(plan, false);
        let task = if self.catalog.objective.is_scored() { Task::Solve } else { Task::First };
        let request = Request::new(task, [&plan; 2], self.budget.cancel);
        let result =
            self.problem.search(&request.limited(max_nodes, self.budget.time_left()), None);
        self.budget.spent.update(|spent| spent + result.nodes);
        result.stop.is_none().then_some(result.best_score)
    }

    /// Rules may serve to place the horizon: wherever it lies, the tests within it are sound.
    fn cost_horizon(&self, suite: &Suite, max_nodes: u64) -> Option<Horizon> {
        let mut plans = [&suite.plain].into_iter().chain(suite.ruled.last());
        let optimum = plans.find_map(|plan| self.solve(plan.clone(), max_nodes))?;
        let target =
            optimum.map_or(ANY_VALUE, |score| score.saturating_add(COST_SLACK).saturating_neg());
        Some(Horizon { target, depth: None })
    }

    fn fits(&self, suite: &'o Suite, horizon: Horizon, nodes: u64) -> bool {
        let budget = Budget { per_search: nodes.into(), ..self.budget.clone() };
        let oracle = Oracle { budget: &budget, ..self.oracle(&suite.plain, horizon) };
        let fits = oracle.optimum(self.root, ANY_VALUE, None).is_some();
        self.budget.spent.set(budget.spent.get());
        fits
    }

    fn depth_horizon(&self, suite: &'o Suite) -> Option<Horizon> {
        let mut horizon = Horizon::WHOLE;
        while horizon.depth < Some(256) {
            horizon.depth = Some(horizon.depth.map_or(1, |depth| depth + 1));
            self.refill();
            let spent = self.budget.spent.get();
            let (_, whole) =
                self.oracle(&suite.plain, horizon).optimum(self.root, ANY_VALUE, None)?;
            if whole || self.budget.spent.get() - spent > HORIZON_NODES {
                break;
            }
        }
        Some(horizon)
    }

    /// Gives the solutions, if the walk got to the end.
    fn test_states(
        &self,
        oracle: Oracle<'_>,
        start: &dyn AnyNode<'_>,
    ) -> Result<Option<Vec<Found>>, Box<Fault>> {
        let mut test =
            StateTest::new(oracle, self.max_depth, self.problem.has_undo(), start.depth());
        let solutions = oracle.all(start, Some(&mut test));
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
            self.refill();
            self.test_states(ruled, self.root)?;
        }
        for target in targets(ruled, optimum) {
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
                return Err(self.lost_answer(ruled, best));
            }
        }
        Ok(())
    }

    /// Tests each state once, with its moves, and then the answer of a search that uses the memo.
    fn test_graph(
        &mut self,
        suites: &'o [Suite],
        StateGraph { states, costs, key_pairs }: &StateGraph<'_>,
    ) -> Result<(), Box<Fault>> {
        let plain = Oracle { graph: Some(costs), ..self.oracle(&suites[0].plain, Horizon::WHOLE) };
        self.refill();
        *self.report.key_pairs.get_or_insert(0) += key_pairs;
        let optimum = plain.any(self.root, ANY_VALUE).flatten();
        let one_move = |plan, state: &Snapshot<'_>| {
            let horizon = Horizon { target: ANY_VALUE, depth: Some(state.depth() + 1) };
            Oracle { plan, horizon, graph: None, ..plain }
        };
        for suite in suites {
            self.refill();
            for state in states {
                self.test_states(one_move(&suite.plain, state), &**state)?;
            }
            for plan in [&suite.plain].into_iter().chain(&suite.ruled) {
                let (plain, ruled) =
                    (Oracle { plan: &suite.plain, ..plain }, Oracle { plan, ..plain });
                for target in targets(ruled, optimum.as_ref()).filter(|_| !plan.rules.is_empty()) {
                    self.refill();
                    for state in states {
                        let mut test = ClaimTest::new(plain, ruled, self.report, false);
                        one_move(plan, state).optimum(&**state, target, Some(&mut test));
                        test.fault().take().map_or(Ok(()), |fault| Err(ruled.blame(fault)))?;
                    }
                }
                let Some(best) = &optimum else { continue };
                let with_memo = Plan { memo: MemoPlan::After(0), ..plan.clone() };
                let max_nodes = self.budget.per_search.get().saturating_mul(SEARCHES_PER_WALK);
                let objective = self.catalog.objective;
                match self.solve(with_memo, max_nodes) {
                    None => self.budget.cut_short.set(true),
                    Some(Some(score))
                        if objective != Objective::Minimize
                            || objective.orient(score) >= best.value => {}
                    Some(_) => return Err(self.lost_answer(ruled, best)),
                }
            }
        }
        Ok(())
    }

    fn lost_answer(&self, ruled: Oracle<'_>, best: &Found) -> Box<Fault> {
        let detail = "With this policy, the search finds no solution as good as this one.";
        let mut fault =
            Fault::new(FaultKind::LostAnswer, detail).at(self.root).with_solution(&best.text);
        if let [rule] = ruled.plan.rules[..] {
            fault = fault.in_rule(self.catalog.rules[usize::from(rule)].name);
        }
        ruled.blame(fault)
    }
}

/// Bounds cut only against a target, so they also meet the two that every proof ends with. So do all
/// the rules together, as any of them may read the score to beat.
fn targets(ruled: Oracle<'_>, optimum: Option<&Found>) -> impl Iterator<Item = i64> + use<> {
    let has_all =
        !ruled.plan.rules.is_empty() && ruled.plan.rules.len() == ruled.catalog.rules.len();
    let matters = ruled.catalog.objective.is_scored()
        && (has_all || ruled.has_rule(&[RuleKind::Bound, RuleKind::MoveBound]));
    let proof = optimum.filter(|_| matters).map(|best| [best.value, best.value.saturating_add(1)]);
    [ANY_VALUE].into_iter().chain(proof.into_iter().flatten())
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
