//! The walks that one instance is put through.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::answers::test_answers;
use super::budget::Budget;
use super::claims::{ClaimTest, Truth};
use super::fault::{Checked, Fault, FaultKind};
use super::graph::StateGraph;
use super::keys::KeyTest;
use super::oracle::{Horizon, Oracle, Reach};
use super::repeats::test_repeat;
use super::report::Report;
use super::solutions::{Found, difference};
use super::states::StateTest;
use super::suites::Suite;
use crate::model::policy::catalog::Catalog;
use crate::model::policy::plan::{MemoPlan, Plan};
use crate::model::problem::{ANY_VALUE, Objective};
use crate::model::rule::RuleKind;
use crate::run::task::Task;
use crate::tools::erased::request::Request;
use crate::tools::erased::{AnyNode, AnyProblem, Event};

/// How far past its optimum an unbounded tree is searched.
const COST_SLACK: i64 = 2;
/// An unbounded tree without costs is searched to the depth at which it has this many nodes.
const HORIZON_NODES: u64 = 1000;
const DEEPEST_HORIZON: usize = 256;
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
    /// One for each order of moves, from the problem's own.
    pub suites: &'o [Suite],
    pub budget: &'o Budget<'o>,
    pub report: &'o mut Report,
    /// A bounded problem's branch is taken to be endless at this depth.
    pub max_depth: usize,
}

impl<'o, 'a> Examination<'o, 'a> {
    pub fn run(&mut self) -> Checked {
        for plan in &self.suites[0].single_rules {
            test_repeat(self.oracle(plan, Horizon::WHOLE), self.root)?;
        }
        if self.catalog.unbounded {
            self.test_unbounded()
        } else {
            self.test_tree(Some(Horizon::WHOLE))
        }
    }

    fn test_unbounded(&mut self) -> Checked {
        let per_search = self.budget.per_search.get();
        let has_costs = self.catalog.objective == Objective::Minimize;
        if self.problem.has_key() {
            // A small tree is quicker to walk than the graph, whose states may lie far past the optimum.
            let small = per_search / SMALL_TREE;
            let horizon = if has_costs { self.cost_horizon(small) } else { None };
            if horizon.is_some_and(|horizon| self.fits(horizon, small)) {
                return self.test_tree(horizon);
            }
            let plain = self.oracle(&self.suites[0].plain, Horizon::WHOLE);
            let graph = StateGraph::explore(plain, self.root)?;
            if graph.is_whole {
                return self.test_graph(&graph);
            }
            self.note_too_many_states(&graph);
        }
        let horizon = if has_costs {
            self.cost_horizon(per_search.saturating_mul(4))
        } else {
            self.depth_horizon()
        };
        self.test_tree(horizon)
    }

    fn note_too_many_states(&mut self, graph: &StateGraph<'_>) {
        if self.budget.is_spent() {
            return;
        }
        self.report.too_many_states += 1;
        // A resource may well grow for ever, as dominance cuts the states that have too much.
        if !graph.has_cycle() && !self.problem.has_resources() {
            self.report.key_never_repeats += 1;
            // Nothing shows that a search of it would ever end.
            self.budget.cut_short.update(|cut_short| cut_short || !graph.has_goal());
        }
    }

    fn test_tree(&mut self, horizon: Option<Horizon>) -> Checked {
        let budget = self.budget;
        let per_search = budget.per_search.get();
        let Some(horizon) = horizon else {
            budget.cut_short.set(true);
            return Ok(());
        };
        let mut given: Option<Vec<Found>> = None;
        let mut digests = HashSet::new();
        for (order, suite) in self.suites.iter().enumerate() {
            let plain = self.oracle(&suite.plain, horizon);
            budget.per_search.set(per_search);
            self.refill();
            let (solutions, digest) = self.test_plain_tree(plain)?;
            let is_new_tree = digests.insert(digest);
            if let (Some(given), Some(own)) = (&given, &solutions) {
                test_order(given, own).map_err(|fault| plain.blame(fault))?;
            }
            let optimum = solutions.iter().flatten().max_by_key(|found| found.value);
            if budget.cut_short.get() {
                budget.per_search.set(per_search.min(SPOT_CHECK_NODES));
            }
            // An order often chooses among others, and so repeats one of their trees.
            for plan in suite.plans().filter(|plan| is_new_tree || plan.rules.len() > 1) {
                let ruled = self.oracle(plan, horizon);
                // Each plan's claims are tested in every order. Its states hardly depend on that.
                let tests_states = order == 0 || plan.rules.is_empty() || ruled.has_all_rules();
                self.test_claims(plain, ruled, optimum, tests_states)?;
            }
            given = given.or(solutions);
        }
        budget.per_search.set(per_search);
        if let Some(solutions) = given.filter(|_| !self.catalog.unbounded) {
            let suite = &self.suites[0];
            for plan in [&suite.plain].into_iter().chain(suite.plans().last()) {
                test_answers(self.oracle(plan, horizon), self.problem, &solutions)?;
            }
        }
        Ok(())
    }

    /// Tests its states. It gives the solutions, if the walk got to the end, and a digest of the moves.
    fn test_plain_tree(&self, plain: Oracle<'o>) -> Checked<(Option<Vec<Found>>, u64)> {
        let mut states = self.state_test(plain, self.root);
        let mut digest = DefaultHasher::new();
        let solutions = plain.all_inspected(self.root, &mut |node, event| {
            if let Event::Enter = event {
                (node.depth(), node.last_move()).hash(&mut digest);
            }
            states.inspect(node, event)
        })?;
        Ok((solutions, digest.finish()))
    }

    fn oracle(&self, plan: &'o Plan, horizon: Horizon) -> Oracle<'o> {
        let policy = self.problem.compile([plan; 2]);
        Oracle { catalog: self.catalog, plan, policy, budget: self.budget, horizon }
    }

    fn refill(&self) {
        let Budget { limit, spent, per_search, .. } = self.budget;
        limit.set(spent.get().saturating_add(per_search.get().saturating_mul(SEARCHES_PER_WALK)));
    }

    /// `None` if it takes more than `max_nodes`; else the best score, if there is a solution.
    fn solve(&self, plan: Plan, max_nodes: u64) -> Option<Option<i64>> {
        let plan = self.catalog.make_sound(plan, false);
        let task = if self.catalog.objective.is_scored() { Task::Solve } else { Task::First };
        let request = Request { max_nodes: Some(max_nodes), ..self.budget.request(task) };
        let result = self.problem.search(self.problem.compile([&plan; 2]), &request, None);
        self.budget.spend(result.nodes);
        result.stop.is_none().then_some(result.best_score)
    }

    /// Rules may serve to place the horizon: wherever it lies, the tests within it are sound.
    fn cost_horizon(&self, max_nodes: u64) -> Option<Horizon> {
        let suite = &self.suites[0];
        let mut plans = [&suite.plain].into_iter().chain(suite.plans().last());
        let optimum = plans.find_map(|plan| self.solve(plan.clone(), max_nodes))?;
        let target =
            optimum.map_or(ANY_VALUE, |score| score.saturating_add(COST_SLACK).saturating_neg());
        Some(Horizon { target, depth: None })
    }

    fn fits(&self, horizon: Horizon, nodes: u64) -> bool {
        let budget = Budget { per_search: nodes.into(), ..self.budget.clone() };
        let oracle = Oracle { budget: &budget, ..self.oracle(&self.suites[0].plain, horizon) };
        let (_, reach) = oracle.optimum(self.root, ANY_VALUE);
        self.budget.spent.set(budget.spent.get());
        reach != Reach::CutShort
    }

    fn depth_horizon(&self) -> Option<Horizon> {
        for depth in 1..DEEPEST_HORIZON {
            self.refill();
            let spent_before = self.budget.spent.get();
            let plain = self.oracle(&self.suites[0].plain, Horizon::at_depth(depth));
            match plain.optimum(self.root, ANY_VALUE).1 {
                Reach::CutShort => return None,
                Reach::Horizon if self.budget.spent.get() - spent_before <= HORIZON_NODES => {}
                Reach::Horizon | Reach::WholeTree => return Some(plain.horizon),
            }
        }
        Some(Horizon::at_depth(DEEPEST_HORIZON))
    }

    fn state_test(&self, oracle: Oracle<'o>, start: &dyn AnyNode<'_>) -> StateTest<'o, 'a> {
        StateTest::new(oracle, self.max_depth, self.problem.has_undo(), start.depth())
    }

    fn test_states(&self, oracle: Oracle<'o>, start: &dyn AnyNode<'a>) -> Checked {
        let mut test = self.state_test(oracle, start);
        oracle.optimum_inspected(start, ANY_VALUE, &mut |node, event| test.inspect(node, event))?;
        Ok(())
    }

    fn test_claims(
        &mut self,
        plain: Oracle<'o>,
        ruled: Oracle<'o>,
        optimum: Option<&Found>,
        tests_states: bool,
    ) -> Checked {
        let deduces = ruled.has_rule(&[RuleKind::Deduce]);
        if deduces && tests_states {
            self.refill();
            self.test_states(ruled, self.root)?;
        }
        let truth = Truth { plain, graph: None, root: self.root };
        for target in targets(ruled, optimum) {
            self.refill();
            // A single cut reaches no state that the walk without rules did not.
            let has_new_states = deduces || ruled.plan.rules.len() != 1;
            let tests_keys = tests_states && has_new_states && target == ANY_VALUE;
            let keys = tests_keys.then(KeyTest::default);
            let mut test = ClaimTest::new(truth, ruled, self.report, keys);
            let inspect = &mut |node: &dyn AnyNode<'a>, event: Event<'_>| test.inspect(node, event);
            let (reached, reach) = ruled.optimum_inspected(self.root, target, inspect)?;
            if let Some(best) = optimum.filter(|best| best.value >= target)
                && reach == Reach::WholeTree
                && reached.map(|(value, _)| value) != Some(best.value)
            {
                return Err(self.lost_answer(ruled, best));
            }
        }
        Ok(())
    }

    /// Tests each state once, with its moves, and then the answer of a search that uses the memo.
    fn test_graph(&mut self, graph: &StateGraph<'a>) -> Checked {
        let costs = graph.costs_to_goal()?;
        *self.report.key_pairs.get_or_insert(0) += graph.key_pairs;
        self.test_tree(self.depth_horizon())?;
        let one_move = |oracle, state: &dyn AnyNode<'_>| Oracle {
            horizon: Horizon::at_depth(state.depth() + 1),
            ..oracle
        };
        for suite in self.suites {
            let plain = self.oracle(&suite.plain, Horizon::WHOLE);
            let truth = Truth { plain, graph: Some(&costs), root: self.root };
            self.refill();
            let optimum = truth.any(self.root, ANY_VALUE).flatten();
            for state in &graph.states {
                self.test_states(one_move(plain, &**state), &**state)?;
            }
            for plan in suite.plans() {
                let ruled = self.oracle(plan, Horizon::WHOLE);
                for target in targets(ruled, optimum.as_ref()).filter(|_| !plan.rules.is_empty()) {
                    self.refill();
                    for state in &graph.states {
                        let mut test = ClaimTest::new(truth, ruled, self.report, None);
                        one_move(ruled, &**state).optimum_inspected(
                            &**state,
                            target,
                            &mut |node, event| test.inspect(node, event),
                        )?;
                    }
                }
                if let Some(best) = &optimum {
                    self.test_answer_with_memo(ruled, best)?;
                }
            }
        }
        Ok(())
    }

    fn test_answer_with_memo(&self, ruled: Oracle<'_>, best: &Found) -> Checked {
        let with_memo = Plan { memo: MemoPlan::After(0), ..ruled.plan.clone() };
        let max_nodes = self.budget.per_search.get().saturating_mul(SEARCHES_PER_WALK);
        let Some(score) = self.solve(with_memo, max_nodes) else {
            self.budget.cut_short.set(true);
            return Ok(());
        };
        let objective = self.catalog.objective;
        let is_best =
            |score| objective != Objective::Minimize || objective.orient(score) >= best.value;
        if score.is_some_and(is_best) { Ok(()) } else { Err(self.lost_answer(ruled, best)) }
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
    let matters = ruled.catalog.objective.is_scored()
        && (ruled.has_all_rules() || ruled.has_rule(&[RuleKind::Bound, RuleKind::MoveBound]));
    let proof = optimum.filter(|_| matters).map(|best| [best.value, best.value.saturating_add(1)]);
    [ANY_VALUE].into_iter().chain(proof.into_iter().flatten())
}

fn test_order(given: &[Found], own: &[Found]) -> Checked {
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
