//! A search with its problem's type hidden, so that the tools and the command line are compiled once.

use super::resume::ResumeError;
use super::{Call, Search};
use crate::engine::stats::Stats;
use crate::model::count::Count;
use crate::model::policy::schedule::Schedules;
use crate::model::problem::SearchProblem;
use crate::run::explorer::Explorer;
use crate::run::frontier::Frontier;
use crate::run::limits::{Cancel, Stop};
use crate::run::options::Options;
use crate::run::task::Task;
use crate::run::ticks::Ticker;

/// All that the tools may do with a search.
pub(crate) trait AnySearch {
    fn options(&self) -> Options;
    /// It starts over if they change its tree or its question.
    fn set_options(&mut self, options: Options);
    fn cancel(&self) -> Option<&Cancel>;
    /// The policy in use.
    fn schedules(&mut self) -> &Schedules;

    /// Drops the work so far.
    fn start_over(&mut self);
    /// Makes `task` the current one, keeping the work so far if it already is.
    fn begin(&mut self, task: Task) -> &Frontier;
    /// Goes on from a frontier, once its paths are seen to be in this tree.
    fn go_on_from(&mut self, frontier: Frontier) -> Result<(), ResumeError>;
    /// The same, for a frontier that needs no such check.
    fn adopt(&mut self, frontier: Frontier);
    /// Works on `task` until it is finished or stopped. The ticker stands in for any progress reports.
    fn drive(&mut self, task: Task, ticker: Option<&mut dyn Ticker>) -> Option<Stop>;

    /// What the current task has found: its frontier, less the branch that the caller's thread holds.
    fn so_far(&self) -> Option<&Frontier>;
    fn whole_frontier(&self) -> Option<Frontier>;
    /// The depth at which the caller's thread stopped.
    fn depth(&self) -> usize;
    fn statistics(&self) -> Stats;
    /// Lends `work` a spare explorer, with the policy and the seed.
    fn inspect(&mut self, work: &mut dyn FnMut(&mut dyn Explorer, &Schedules, u64));

    fn nodes(&self) -> u64 {
        self.so_far().map_or(0, |frontier| frontier.tally.nodes)
    }

    /// The solutions counted or listed so far.
    fn counted(&self) -> Count {
        self.so_far().map(Frontier::counted).unwrap_or_default()
    }
}

impl<P: SearchProblem> AnySearch for Search<'_, P> {
    fn options(&self) -> Options {
        self.run.options
    }

    fn set_options(&mut self, options: Options) {
        let changes_search = !self.run.options.asks_the_same_as(&options);
        self.run.set_options(options);
        if changes_search {
            self.reconsider();
        }
    }

    fn cancel(&self) -> Option<&Cancel> {
        self.cancel.as_deref()
    }

    fn schedules(&mut self) -> &Schedules {
        self.current_policy().schedules()
    }

    fn start_over(&mut self) {
        self.forget();
    }

    fn begin(&mut self, task: Task) -> &Frontier {
        Search::begin(self, task)
    }

    fn go_on_from(&mut self, frontier: Frontier) -> Result<(), ResumeError> {
        self.load(frontier)
    }

    fn adopt(&mut self, frontier: Frontier) {
        self.forget();
        self.current_policy();
        self.run.start(frontier);
    }

    fn drive(&mut self, task: Task, ticker: Option<&mut dyn Ticker>) -> Option<Stop> {
        self.call(task, Call { ticker: ticker.map(|ticker| ticker as _), ..Call::default() })
    }

    fn so_far(&self) -> Option<&Frontier> {
        self.run.frontier()
    }

    fn whole_frontier(&self) -> Option<Frontier> {
        self.rest()
    }

    fn depth(&self) -> usize {
        self.engine.depth()
    }

    fn statistics(&self) -> Stats {
        self.stats()
    }

    fn inspect(&mut self, work: &mut dyn FnMut(&mut dyn Explorer, &Schedules, u64)) {
        self.current_policy();
        self.with_spare(|adapter, schedules, seed| work(adapter, schedules, seed));
    }
}
