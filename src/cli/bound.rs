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
        let (config, root_seconds) =
            (frontier.config(schedules, seed), started.elapsed().as_secs_f64());
        let mut load = |path| {
            inspector
                .load(&config, &Branch { path, ..Branch::default() })
                .then(|| inspector.width())
        };
        let Some(width) = (root_seconds < MOST_SECONDS).then(|| load(vec![0])).flatten() else {
            return;
        };
        // A root's work is often done beforehand, so one of its children is timed too.
        let started = Instant::now();
        load(vec![width as u32 / 2, 0]);
        let steps: usize = branches.iter().map(|branch| branch.path.len()).sum();
        if started.elapsed().as_secs_f64() * ((width + steps) as f64) < MOST_SECONDS {
            let open = Frontier { branches: branches.clone(), ..frontier.clone() };
            bound = open.upper_bound(inspector, schedules, seed);
        }
    });
    bound
}
