//! Beam search: walks level by level, each cut to a width by the bounds, and each wider than the last.
//! One that drops nothing of worth proves its answer. If they outgrow the memo's cap first, the one pass
//! goes on depth first from their best solution.

pub(super) use super::dfs::DepthFirst as LastPass;
use crate::model::policy::plan::{LevelsPlan, Plan, Strategy};

/// Beams that `default` turns to come after the passes have found a first solution, so they can start
/// wide. Growing faster spends less on those that prove nothing.
const FIRST_WIDTH: u64 = 8;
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

/// The beams that `default` runs between the slices of a depth-first pass.
pub(in crate::run) struct Beams {
    /// The nodes of all so far and of the last, and the width of the next.
    pub so_far: u64,
    pub last: u64,
    pub width: usize,
    /// About how deep the tree is.
    pub depth: usize,
}

impl Beams {
    /// The nodes that the pass is to have had before the next beam.
    ///
    /// Beams get an eighth as many, so a search that suits the pass loses little. If they are promising,
    /// their share grows for as long as the pass does not end, and they overtake it once it has had
    /// `EVEN_AT` nodes for each level of the tree.
    pub fn passes_due(&self, are_promising: bool) -> u64 {
        const EVEN_AT: u64 = 500;
        let depth = self.depth.max(1) as u64;
        let next = match self.last {
            0 => (2 * depth).saturating_mul(self.width as u64),
            last => last.saturating_mul(GROWTH - 1),
        };
        let beams = self.so_far.saturating_add(next);
        let growing = beams.saturating_mul(depth * EVEN_AT).isqrt();
        beams.saturating_mul(8).min(if are_promising { growing } else { u64::MAX })
    }
}
