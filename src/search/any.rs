//! A search with its problem's type hidden, so that the tools and the command line are compiled once.

use super::Search;
use super::resume::ResumeError;
use crate::engine::stats::Stats;
use crate::model::policy::schedule::Schedules;
use crate::model::problem::SearchProblem;
use crate::run::Run;
use crate::run::explorer::Inspector;
use crate::run::frontier::Frontier;
use crate::run::limits::{Cancel, Stop};
use crate::run::task::Task;
use crate::run::ticks::Ticker;

pub(crate) trait AnySearch {
    /// Its options, its memo and what it has found.
    fn state(&self) -> &Run;
    fn state_mut(&mut self) -> &mut Run;
    /// Drops the work so far.
    fn start_over(&mut self);
    /// Makes `task` the current one, keeping the work so far if it already is.
    fn begin(&mut self, task: Task) -> &Frontier;
    /// The policy in use.
    fn schedules(&mut self) -> &Schedules;
    /// Works on `task` until it is finished or stopped. The ticker stands in for any progress reports.
    fn drive(&mut self, task: Task, ticker: Option<&mut dyn Ticker>) -> Option<Stop>;
    fn cancel(&self) -> Option<&Cancel>;
    /// The depth at which the caller's thread stopped.
    fn depth(&self) -> usize;
    fn whole_frontier(&self) -> Option<Frontier>;
    fn go_on_from(&mut self, frontier: Frontier) -> Result<(), ResumeError>;
    fn statistics(&self) -> Stats;
    /// Lends `work` a spare engine, with the policy and the seed.
    fn inspect(&mut self, work: &mut dyn FnMut(&mut dyn Inspector, &Schedules, u64));
}

impl<P: SearchProblem> AnySearch for Search<'_, P> {
    fn state(&self) -> &Run {
        &self.run
    }

    fn state_mut(&mut self) -> &mut Run {
        &mut self.run
    }

    fn start_over(&mut self) {
        self.forget();
    }

    fn begin(&mut self, task: Task) -> &Frontier {
        Search::begin(self, task)
    }

    fn schedules(&mut self) -> &Schedules {
        self.current_policy().schedules()
    }

    fn drive(&mut self, task: Task, ticker: Option<&mut dyn Ticker>) -> Option<Stop> {
        self.call(
            task,
            super::Call { ticker: ticker.map(|ticker| ticker as _), ..Default::default() },
        )
    }

    fn cancel(&self) -> Option<&Cancel> {
        self.cancel.as_deref()
    }

    fn depth(&self) -> usize {
        self.engine.depth()
    }

    fn whole_frontier(&self) -> Option<Frontier> {
        self.rest()
    }

    fn go_on_from(&mut self, frontier: Frontier) -> Result<(), ResumeError> {
        self.load(frontier)
    }

    fn statistics(&self) -> Stats {
        self.stats()
    }

    fn inspect(&mut self, work: &mut dyn FnMut(&mut dyn Inspector, &Schedules, u64)) {
        self.current_policy();
        self.with_spare(|adapter, schedules, seed| work(adapter, schedules, seed));
    }
}
