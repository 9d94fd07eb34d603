//! The policies that an instance is walked with.

use super::report::{Fault, FaultKind};
use crate::policy::{Catalog, MoveOrder, Plan};

/// The plans for one order of moves.
pub(super) struct Suite {
    pub plain: Plan,
    /// Each rule alone, so that a fault is blamed on the right one; then all, and the named policies.
    pub ruled: Vec<Plan>,
}

pub(super) fn suites(catalog: &Catalog) -> Result<Vec<Suite>, Box<Fault>> {
    let mut named = Vec::new();
    for (name, counting) in catalog.policy_names().flat_map(|name| [(name, false), (name, true)]) {
        named.push(catalog.read(name, counting).map_err(|error| {
            Fault::new(FaultKind::Unreadable, format!("In the policy `{name}`: {error}"))
        })?);
    }
    let suite = |order| {
        let all = 0..catalog.rules.len() as u8;
        let mut sets: Vec<Vec<u8>> = all.clone().map(|rule| vec![rule]).collect();
        let named = named.iter().filter(|plan| plan.order == order).map(|plan| plan.rules.clone());
        for rules in [all.collect()].into_iter().chain(named) {
            if !rules.is_empty() && !sets.contains(&rules) {
                sets.push(rules);
            }
        }
        let plan = |rules| Plan { rules, order, ..Plan::NONE };
        Suite { plain: plan(Vec::new()), ruled: sets.into_iter().map(plan).collect() }
    };
    let orders = catalog.orders.values().map(|order| order.0);
    Ok(orders.filter(|&order| order != MoveOrder::Shuffled).map(suite).collect())
}
