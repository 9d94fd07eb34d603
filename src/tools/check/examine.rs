//! The walks that one instance is put through.

use std::ops::ControlFlow;

use super::audit::Audit;
use super::oracle::{Found, Horizon, Inspector, Oracle, Purse, Spot, first_missing};
use super::shape::Shape;
use super::{Fault, FaultKind, Report};
use crate::problem::{ANY_VALUE, cost_is_a_bound};
use crate::{MoveOrder, Plan, Plugin, Policy, RuleKind, Rulebook, Search};

/// How far past its optimum an unbounded tree is searched.
const COST_SLACK: i64 = 2;
/// An unbounded tree without costs is searched to the depth at which it has this many nodes.
const HORIZON_NODES: u64 = 1000;
/// Testing a walk's claims may take this many searches' worth of nodes.
const SEARCHES_PER_WALK: u64 = 64;
/// In a tree too large to walk, claims are tested only where that takes this few nodes.
const SPOT_CHECK_NODES: u64 = 2000;

/// The policies to walk with, for one order of moves.
pub(super) struct Suite<P: Plugin> {
    plain: Policy<P>,
    /// Each rule alone, so that a fault is laid at the right door; then all, and the named policies.
    ruled: Vec<Policy<P>>,
}

pub(super) fn suites<P: Plugin>(book: &Rulebook<P>) -> Result<Vec<Suite<P>>, Box<Fault>> {
    let catalog = book.catalog();
    let mut named = Vec::new();
    for (name, counting) in catalog.policy_names().flat_map(|name| [(name, false), (name, true)]) {
        named.push(catalog.read(name, counting).map_err(|error| {
            Fault::new(FaultKind::Unreadable, format!("In the policy `{name}`: {error}"))
        }));
    }
    let named = named.into_iter().collect::<Result<Vec<_>, _>>()?;
    let orders =
        catalog.orders.values().map(|order| order.0).filter(|&order| order != MoveOrder::Shuffled);
    let suite = |order| {
        let all = 0..catalog.rules.len() as u8;
        let mut sets: Vec<Vec<u8>> = all.clone().map(|rule| vec![rule]).collect();
        for rules in [all.collect()]
            .into_iter()
            .chain(named.iter().filter(|plan| plan.order == order).map(|plan| plan.rules.clone()))
        {
            if !rules.is_empty() && !sets.contains(&rules) {
                sets.push(rules);
            }
        }
        let policy = |rules| book.compile(Plan { rules, order, ..Plan::NONE }, Plan::NONE);
        Suite { plain: policy(Vec::new()), ruled: sets.into_iter().map(policy).collect() }
    };
    Ok(orders.map(suite).collect())
}

pub(super) struct Examination<'a, P: Plugin> {
    pub problem: &'a P,
    pub purse: &'a Purse<'a>,
    pub report: &'a mut Report,
    pub max_depth: usize,
}

impl<'a, P: Plugin> Examination<'a, P> {
    pub fn run(&mut self, suites: &'a [Suite<P>]) -> Result<(), Box<Fault>> {
        let (purse, per_search) = (self.purse, self.purse.per_search.get());
        let root = Spot { problem: self.problem, state: self.problem.root(), moves: Vec::new() };
        let Some(horizon) = self.horizon(&suites[0], &root) else {
            purse.cut_short.set(true);
            return Ok(());
        };
        let mut given: Option<Vec<Found>> = None;
        for suite in suites {
            let plain = self.oracle(&suite.plain, horizon);
            purse.per_search.set(per_search);
            let solutions = self.walk_shape(&plain, &root)?;
            if let (Some(given), Some(own)) = (&given, &solutions) {
                let missing = first_missing(given, own)
                    .map(|lost| ("loses", lost))
                    .or(first_missing(own, given).map(|extra| ("adds", extra)));
                if let Some((verb, found)) = missing {
                    let mut fault = Fault::new(
                        FaultKind::OrderChangesSolutions,
                        format!(
                            "Beside the problem's own order of moves, it {verb} this solution: {}",
                            found.0
                        ),
                    );
                    fault.solution = (verb == "loses").then(|| found.0.clone());
                    return Err(blame(fault, &suite.plain));
                }
            }
            let optimum = solutions.as_ref().and_then(|all| all.iter().max_by_key(|found| found.1));
            if purse.cut_short.get() {
                purse.per_search.set(per_search.min(SPOT_CHECK_NODES));
            }
            for policy in [&suite.plain].into_iter().chain(&suite.ruled) {
                self.walk_claims(&plain, &self.oracle(policy, horizon), &root, optimum)?;
            }
            given = given.or(solutions);
        }
        Ok(())
    }

    fn oracle(&self, policy: &'a Policy<P>, horizon: Horizon) -> Oracle<'a, P> {
        Oracle { problem: self.problem, policy, purse: self.purse, horizon }
    }

    fn refill(&self) {
        self.purse.limit.set(
            self.purse
                .spent
                .get()
                .saturating_add(self.purse.per_search.get().saturating_mul(SEARCHES_PER_WALK)),
        );
    }

    fn horizon(&self, suite: &'a Suite<P>, root: &Spot<'_, P>) -> Option<Horizon> {
        if cost_is_a_bound::<P>() {
            // Rules may serve to place the horizon: wherever it lies, the tests within it are sound.
            let optimum =
                [&suite.plain].into_iter().chain(suite.ruled.last()).find_map(|policy| {
                    let mut search = Search::new(self.problem)
                        .with_policy(policy)
                        .max_nodes(self.purse.per_search.get().saturating_mul(4));
                    let best = search.best().finished();
                    self.purse.spent.set(self.purse.spent.get() + search.nodes());
                    best
                })?;
            let target = optimum.map_or(ANY_VALUE, |best| {
                P::OBJECTIVE.orient(best.score).saturating_sub(COST_SLACK).max(ANY_VALUE)
            });
            return Some(Horizon { target, depth: None });
        }
        let mut horizon = Horizon::WHOLE;
        while P::UNBOUNDED && horizon.depth < Some(256) {
            horizon.depth = Some(horizon.depth.map_or(1, |depth| depth + 1));
            self.refill();
            let spent = self.purse.spent.get();
            let whole = self.oracle(&suite.plain, horizon).explore(
                root.node(),
                ANY_VALUE,
                None,
                &mut |_| ControlFlow::Continue(()),
            )?;
            if whole || self.purse.spent.get() - spent > HORIZON_NODES {
                break;
            }
        }
        Some(horizon)
    }

    /// Gives the solutions, if the walk got to the end.
    fn walk_shape(
        &self,
        oracle: &Oracle<'_, P>,
        root: &Spot<'_, P>,
    ) -> Result<Option<Vec<Found>>, Box<Fault>> {
        self.refill();
        let mut shape = Shape::new(oracle, self.max_depth);
        let solutions = oracle.all(root.node(), Some(&mut shape));
        shape.finding().take().map_or(Ok(solutions), |fault| Err(blame(fault, oracle.policy)))
    }

    fn walk_claims(
        &mut self,
        plain: &Oracle<'_, P>,
        ruled: &Oracle<'_, P>,
        root: &Spot<'_, P>,
        optimum: Option<&Found>,
    ) -> Result<(), Box<Fault>> {
        let catalog = ruled.policy.rulebook().catalog();
        let rules: Vec<_> = ruled
            .policy
            .plan(false)
            .rules
            .iter()
            .map(|&rule| catalog.rules[usize::from(rule)])
            .collect();
        let deduces = rules.iter().any(|rule| rule.kind == RuleKind::Deduce);
        if deduces {
            self.walk_shape(ruled, root)?;
        }
        // Bounds cut only against a target, so they also meet the two that every proof ends with.
        let bounds =
            rules.iter().any(|rule| matches!(rule.kind, RuleKind::Bound | RuleKind::MoveBound));
        let best = optimum.map(|found| found.1);
        let targets =
            best.filter(|_| bounds).into_iter().flat_map(|best| [best, best.saturating_add(1)]);
        for target in [ANY_VALUE].into_iter().chain(targets) {
            self.refill();
            let tests_keys = target == ANY_VALUE && (deduces || rules.len() != 1);
            let mut audit = Audit::new(plain, ruled, self.report, tests_keys);
            let summit = ruled.summit(root.node(), target, Some(&mut audit));
            if let Some(fault) = audit.finding().take() {
                return Err(blame(fault, ruled.policy));
            }
            if let (Some(summit), Some((text, best))) =
                (summit, optimum.filter(|found| found.1 >= target))
                && summit.map(|summit| summit.0) != Some(*best)
            {
                let mut fault = Fault::new(
                    FaultKind::LostAnswer,
                    "With this policy, the search finds no solution as good as this one.",
                );
                fault.rule = rules.first().filter(|_| rules.len() == 1).map(|rule| rule.name);
                (fault.solution, fault.places) =
                    (Some(text.clone()), vec![plain.place(root.node())]);
                return Err(blame(fault, ruled.policy));
            }
        }
        Ok(())
    }
}

fn blame<P: Plugin>(mut fault: Box<Fault>, policy: &Policy<P>) -> Box<Fault> {
    fault.policy = policy.rulebook().catalog().spell(policy.plan(false));
    fault
}
