//! What a problem is asked about a search that was stored when its tree was another.

use super::policy::catalog::Catalog;
use super::policy::plan::{MoveOrder, Plan};
use super::problem::SearchProblem;

/// One pass of a stored search, as [`Rules::version`](crate::Rules::version) shows it to the problem.
pub struct OldPass<'a, P: SearchProblem> {
    /// The version that stored it.
    pub version: u32,
    /// Whether it ends at its first solution.
    pub seeks_one: bool,
    /// The state that it starts from.
    pub root: &'a P::State,
    /// The same after the policy's deductions.
    pub deduced: &'a P::State,
    /// The first move from there, in today's tree.
    pub first_move: Option<P::Move>,
    pub(crate) catalog: &'a Catalog,
    pub(crate) plan: &'a Plan,
    pub(crate) order: MoveOrder,
}

impl<P: SearchProblem> OldPass<'_, P> {
    /// The name of its order of moves.
    pub fn order(&self) -> &'static str {
        let mut orders = self.catalog.orders();
        orders.find(|order| order.1 == self.order).expect("a plan's orders are in its catalog").0
    }

    /// Whether it runs the rule of this name.
    pub fn has_rule(&self, name: &str) -> bool {
        self.plan.rules.iter().any(|&rule| self.catalog.rules[usize::from(rule)].name == name)
    }
}
