//! The bound that a stopped case has proved, without making the stop late.

use web_time::{Duration, Instant};

use crate::search::any::AnySearch;

const MOST_TIME: Duration = Duration::from_millis(100);

/// A value that no solution exceeds, for a search that has run for `seconds`. There is none if one
/// node alone would take too long.
pub(crate) fn prompt_bound(search: &mut dyn AnySearch, seconds: f64) -> Option<i64> {
    let nodes = search.so_far().filter(|frontier| frontier.is_seeking())?.tally.nodes;
    let frontier =
        search.whole_frontier().filter(|_| seconds < MOST_TIME.as_secs_f64() * nodes as f64)?;
    let (deadline, mut bound) = (Some(Instant::now() + MOST_TIME), None);
    search.inspect(&mut |explorer, schedules, seed| {
        bound = frontier.upper_bound(explorer, schedules, seed, deadline);
    });
    bound
}
