//! The solutions that a frontier keeps as paths, made into states again.

use web_time::Instant;

use super::Search;
use super::adapter::Adapter;
use super::outcome::Solution;
use crate::engine::pass::{Found, PassConfig};
use crate::model::observer::Node;
use crate::model::problem::SearchProblem;
use crate::run::explorer::Explorer;
use crate::run::limits::{Cancel, Stop};

/// A solution that is still a path.
pub(crate) struct Kept<'k, 'e, 'a, P: SearchProblem> {
    found: &'k Found,
    config: &'k PassConfig<'k>,
    spare: &'k mut Adapter<'e, 'a, P>,
    /// The solution that the spare engine stands at.
    loaded: Option<&'k Found>,
}

impl<'k, P: SearchProblem> Kept<'k, '_, '_, P> {
    pub fn path(&self) -> &'k [u32] {
        &self.found.path
    }

    /// Replays the path from where it leaves the one that was replayed last.
    pub fn node(&mut self) -> Option<Node<'_, P>> {
        let Self { found, config, spare, loaded } = self;
        let exists = match loaded.and_then(|loaded| loaded.shared_depth(found)) {
            Some(depth) => spare.engine.move_between(spare.rules(config), config, depth, found),
            None => spare.load(config, &found.below()),
        };
        *loaded = exists.then_some(found);
        exists.then(|| spare.node())
    }
}

impl<'a, P: SearchProblem> Search<'a, P> {
    /// The first or best solution.
    pub(crate) fn take_solution(&mut self) -> Option<Box<Solution<P>>> {
        if let Some(solution) = self.states().solution.take() {
            return Some(solution);
        }
        let frontier = self.run.frontier()?;
        let best = frontier.best.as_ref()?;
        self.with_spare(|spare, schedules, seed| {
            let config = frontier.config_of(false, best.pass, schedules, seed);
            spare.load(&config, &best.below()).then(|| Solution::boxed(spare.node()))
        })?
    }

    /// Lends `visit` the best few solutions, best first, or a finished sample's picks as they were
    /// drawn, without the first `skip`. It holds one state at a time. It stops if the search is
    /// cancelled, or after `deadline`.
    pub(crate) fn visit_kept(
        &mut self,
        skip: usize,
        deadline: Option<Instant>,
        visit: &mut dyn FnMut(&mut Kept<'_, '_, 'a, P>),
    ) -> Option<Stop> {
        let cancel = self.cancel.as_deref().cloned();
        let stop = || {
            if cancel.as_ref().is_some_and(Cancel::is_cancelled) {
                return Some(Stop::Cancelled);
            }
            deadline.is_some_and(|deadline| Instant::now() >= deadline).then_some(Stop::TimeLimit)
        };
        self.replay_kept(skip, &stop, visit)
    }

    /// The same, until `stop` gives a reason. Each call does some work first, so that calls end.
    pub(crate) fn replay_kept(
        &mut self,
        skip: usize,
        stop: &dyn Fn() -> Option<Stop>,
        visit: &mut dyn FnMut(&mut Kept<'_, '_, 'a, P>),
    ) -> Option<Stop> {
        while self.run.draw_ranks() {
            if let Some(reason) = stop() {
                return Some(reason);
            }
        }
        let frontier = self.run.frontier()?;
        let mut paths = self.run.kept().skip(skip);
        self.with_spare(|spare, schedules, seed| {
            let config = frontier.config_of(true, 0, schedules, seed);
            let mut kept = Kept { found: paths.next()?, config: &config, spare, loaded: None };
            loop {
                visit(&mut kept);
                kept.found = paths.next()?;
                if let Some(reason) = stop() {
                    return Some(reason);
                }
            }
        })?
    }
}
