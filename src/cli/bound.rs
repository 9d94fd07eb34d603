//! The bound that a stopped case has proved, without making the stop late.

use std::time::Instant;

use crate::engine::pass::Branch;
use crate::run::frontier::Frontier;
use crate::search::any::AnySearch;

const MOST_SECONDS: f64 = 0.1;

/// A value that no solution exceeds, for a search that has run for `seconds`.
///
/// The tightest takes a replay of each open branch and a look at its untried moves. Where that would
/// be slow it is the root's, and where the search's nodes are slow there is none.
pub(super) fn prompt_bound(search: &mut dyn AnySearch, seconds: f64) -> Option<i64> {
    let nodes = search.state().frontier().filter(|frontier| frontier.is_seeking())?.tally.nodes;
    if seconds * (search.depth() + 1) as f64 >= nodes as f64 * MOST_SECONDS {
        return None;
    }
    let (mut frontier, mut bound) = (search.whole_frontier()?, None);
    let branches = std::mem::replace(&mut frontier.branches, vec![Branch::default()]);
    search.inspect(&mut |inspector, schedules, seed| {
        let started = Instant::now();
        bound = frontier.upper_bound(inspector, schedules, seed);
        let root_seconds = started.elapsed().as_secs_f64();
        let root_moves = Branch { path: vec![0], ..Branch::default() };
        if root_seconds < MOST_SECONDS
            && inspector.load(&frontier.config(schedules, seed), &root_moves)
        {
            let steps: usize = branches.iter().map(|branch| branch.path.len()).sum();
            if root_seconds * ((inspector.width() + steps) as f64) < MOST_SECONDS {
                let open = Frontier { branches: branches.clone(), ..frontier.clone() };
                bound = open.upper_bound(inspector, schedules, seed);
            }
        }
    });
    bound
}
