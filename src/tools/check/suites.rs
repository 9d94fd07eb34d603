//! The policies that an instance is walked with.

use super::fault::{Checked, Fault, FaultKind};
use crate::model::dice::Dice;
use crate::model::policy::catalog::Catalog;
use crate::model::policy::plan::{MoveOrder, Plan};

/// Besides each value alone, and all settings at their lowest and at their highest.
const RANDOM_COMBINATIONS: usize = 8;

/// The plans for one order of moves and one combination of settings.
pub(super) struct Suite {
    pub plain: Plan,
    /// Each rule alone, so that a fault is blamed on the right one.
    pub single_rules: Vec<Plan>,
    /// The rules of the named policies, and then all of them.
    pub rule_sets: Vec<Plan>,
}

impl Suite {
    pub fn plans(&self) -> impl Iterator<Item = &Plan> {
        [&self.plain].into_iter().chain(&self.single_rules).chain(&self.rule_sets)
    }
}

/// For each combination of settings, from that of `default`, a suite for each order.
pub(super) fn suites(catalog: &Catalog) -> Checked<Vec<Vec<Suite>>> {
    let mut named = Vec::new();
    for name in ["default"].into_iter().chain(catalog.policy_names()) {
        for counting in [false, true] {
            named.push(catalog.read(name, counting).map_err(|error| {
                Fault::new(FaultKind::Unreadable, format!("In the policy `{name}`: {error}"))
            })?);
        }
    }
    let suite = |base: &Plan, order| {
        let all = 0..catalog.rules.len() as u8;
        let named =
            named.iter().filter(|plan| plan.order == order || plan.other_orders.contains(&order));
        let sets = named.map(|plan| plan.rules.clone()).chain([all.clone().collect()]);
        let plan = |rules| Plan { rules, order, ..base.clone() };
        Suite {
            plain: plan(Vec::new()),
            single_rules: all.map(|rule| plan(vec![rule])).collect(),
            rule_sets: distinct(sets.filter(|rules| rules.len() > 1).map(plan)),
        }
    };
    let orders =
        || catalog.orders().map(|order| order.1).filter(|&order| order != MoveOrder::Shuffled);
    Ok(combinations(catalog, &named)
        .iter()
        .map(|base| orders().map(|order| suite(base, order)).collect())
        .collect())
}

/// Plans that differ in their settings, and have nothing else.
fn combinations(catalog: &Catalog, named: &[Plan]) -> Vec<Plan> {
    let mut plans: Vec<_> =
        named.iter().map(|plan| Plan { settings: plan.settings.clone(), ..Plan::NONE }).collect();
    let values: Vec<_> =
        catalog.settings().map(|setting| [&[setting.default], setting.to_try].concat()).collect();
    let mut choose_all = |choose: &mut dyn FnMut(usize, &[i64]) -> Option<i64>| {
        let mut plan = plans[0].clone();
        for (setting, values) in values.iter().enumerate() {
            choose(setting, values).inspect(|&value| catalog.set(&mut plan, setting, value));
        }
        plans.push(plan);
    };
    choose_all(&mut |_, values| values.iter().copied().min());
    choose_all(&mut |_, values| values.iter().copied().max());
    for (varied, own) in values.iter().enumerate() {
        for &value in own {
            choose_all(&mut |setting, _| (setting == varied).then_some(value));
        }
    }
    let mut dice = Dice::new(0);
    for _ in 0..RANDOM_COMBINATIONS {
        choose_all(&mut |_, values| Some(values[dice.below(values.len())]));
    }
    distinct(plans)
}

fn distinct(plans: impl IntoIterator<Item = Plan>) -> Vec<Plan> {
    indexmap::IndexSet::<Plan>::from_iter(plans).into_iter().collect()
}
