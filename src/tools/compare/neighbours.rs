//! The plans that tuning tries next to the best so far.

use super::bench::Bench;
use crate::model::policy::plan::{LevelsPlan, MemoPlan, MoveOrder, Plan, Strategy};
use crate::model::policy::text::RESTART_UNIT;

/// The plans that differ from `plan` in one thing, those that tend to matter most first. `rules` are
/// all that it may have.
pub(super) fn neighbours(bench: &Bench<'_>, plan: &Plan, rules: &[u8]) -> Vec<Plan> {
    let catalog = bench.catalog;
    let mut plans = Vec::new();
    let mut add = |change: &dyn Fn(&mut Plan)| {
        let mut other = plan.clone();
        change(&mut other);
        plans.push(catalog.make_sound(other, bench.is_counting()));
    };
    for strategy in strategies(bench) {
        add(&|plan| plan.strategy = strategy);
    }
    for (_, order, _) in catalog.orders().filter(|order| order.1 != MoveOrder::Shuffled) {
        add(&|plan| {
            plan.order = order;
            plan.other_orders.clear();
        });
    }
    if bench.has_key() {
        for memo in [MemoPlan::Off, MemoPlan::Auto, MemoPlan::After(0)] {
            add(&|plan| plan.memo = memo);
        }
        for levels in [LevelsPlan::Off, LevelsPlan::Auto, LevelsPlan::On] {
            add(&|plan| plan.levels = levels);
        }
    }
    if bench.has_resources() {
        add(&|plan| plan.dominance = !plan.dominance);
    }
    for (index, setting) in catalog.settings().enumerate() {
        for &value in setting.to_try.iter().chain([&setting.default]) {
            add(&|plan| catalog.set(plan, index, value));
        }
    }
    for &rule in rules {
        if plan.rules.contains(&rule) {
            add(&|plan| plan.rules.retain(|&other| other != rule));
        } else {
            add(&|plan| plan.rules.push(rule));
            add(&|plan| plan.rules.insert(0, rule));
        }
    }
    for index in 1..plan.rules.len() {
        add(&|plan| plan.rules.swap(index - 1, index));
        add(&|plan| plan.rules[..=index].rotate_right(1));
    }
    plans
}

fn strategies(bench: &Bench<'_>) -> Vec<Strategy> {
    if bench.catalog.unbounded {
        return Vec::new();
    }
    let mut strategies = vec![
        Strategy::DepthFirst,
        Strategy::Restarts { unit: RESTART_UNIT },
        Strategy::Discrepancy,
    ];
    if bench.catalog.objective.is_scored() {
        strategies.push(Strategy::Ida);
    }
    if bench.suits_beam() {
        strategies.push(Strategy::Beam);
    }
    strategies
}
