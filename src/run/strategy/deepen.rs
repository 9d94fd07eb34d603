//! Iterative deepening: passes to depth 0, 1, 2 and so on, so that the first solution is a shallowest.
//! A pass's number is its depth.

use super::{Passes, next_if_cut_short};
use crate::engine::pass::PassConfig;
use crate::model::policy::catalog::Catalog;
use crate::run::frontier::{Frontier, Pass, Phase};
use crate::run::task::Task;

pub(super) struct Deepen;

impl Passes for Deepen {
    fn first(&self, frontier: &Frontier, catalog: &Catalog, target: i64) -> Pass {
        let last_depth = frontier.pass.number;
        let depth = match frontier.phase {
            Phase::Count if frontier.scope.shortest => last_depth,
            Phase::Pick { .. } if catalog.unbounded => last_depth,
            // In a bounded tree, the memo may have counted solutions below the last pass's depth.
            Phase::Pick { .. } => frontier.scope.horizon.unwrap_or(u32::MAX.into()),
            _ => 0,
        };
        Pass { number: depth, target, ..Pass::default() }
    }

    fn configure(&self, config: &mut PassConfig<'_>, depth: u64, frontier: &Frontier, _: u64) {
        config.horizon = Some(depth);
        if config.lists && !frontier.scope.shortest {
            config.lists_from_depth = depth as usize;
        }
        // The best few are told apart by their paths, so every pass must have the same tree.
        config.reveals_target &= !matches!(frontier.task, Task::Top { .. });
    }

    fn next(&self, frontier: &Frontier) -> Option<Pass> {
        let has_shortest = frontier.scope.shortest && frontier.tally.count != 0;
        let deepest = frontier.short_cut.extent.map(|extent| extent.depth);
        let limits = [frontier.scope.horizon, deepest].into_iter().flatten().min();
        let is_in_scope = |pass: &Pass| limits.is_none_or(|most| pass.number <= most);
        next_if_cut_short(frontier).filter(|pass| !has_shortest && is_in_scope(pass))
    }
}
