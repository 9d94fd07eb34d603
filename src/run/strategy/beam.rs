//! Beam search: walks level by level, each cut to a width by the bounds, and each wider than the last.
//! One that drops nothing of worth proves its answer. If they outgrow the memo's cap first, the one pass
//! goes on depth first from their best solution.

pub(super) use super::dfs::DepthFirst as LastPass;
use crate::model::policy::plan::{LevelsPlan, Plan, Strategy};

/// Beams that `default` turns to come after the passes have found a first solution, so they can start
/// wide. Growing faster spends less on those that prove nothing.
const FIRST_WIDTH: u64 = 16;
const GROWTH: u64 = 4;

/// Whether the walks for a best solution are beams. Without a bound, narrow ones save the last nothing.
pub(in crate::run) fn is_used(plan: &Plan, has_bounds: bool) -> bool {
    plan.strategy == Strategy::Beam || (has_bounds && plan.levels == LevelsPlan::Auto)
}

/// The width after `last`, which is 0 before the first.
pub(in crate::run) fn next_width(plan: &Plan, last: u64) -> usize {
    let (first, growth) =
        if plan.strategy == Strategy::Beam { (1, 2) } else { (FIRST_WIDTH, GROWTH) };
    usize::try_from(last.saturating_mul(growth).max(first)).unwrap_or(usize::MAX)
}
