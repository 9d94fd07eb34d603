//! One call of a task: what a search hands to the runner.

use std::sync::PoisonError;

use super::adapter::{Adapter, Instance, Visitors};
use super::outcome::Solution;
use super::{Held, Search};
use crate::engine::Engine;
use crate::engine::variants::Visitor;
use crate::model::observer::Observer;
use crate::model::policy::Policy;
use crate::model::policy::plan::MemoPlan;
use crate::model::policy::schedule::Schedules;
use crate::model::problem::{SearchProblem, has_key, needs_objective};
use crate::model::undo::Rewind;
use crate::run::Setup;
use crate::run::frontier::Frontier;
use crate::run::limits::Stop;
use crate::run::task::Task;
use crate::run::ticks::Ticker;

/// Who takes part in one call.
pub(crate) struct Call<'c, P: SearchProblem> {
    /// Takes the solutions that the caller's thread lists. Other threads join only with `visitors`.
    pub visitor: Option<&'c mut dyn Visitor<P>>,
    pub visitors: Option<&'c Visitors<'c, P>>,
    /// These stand in for the search's own.
    pub observer: Option<&'c mut dyn Observer<P>>,
    pub ticker: Option<&'c mut dyn Ticker>,
}

impl<P: SearchProblem> Default for Call<'_, P> {
    fn default() -> Self {
        Self { visitor: None, visitors: None, observer: None, ticker: None }
    }
}

impl<'a, P: SearchProblem> Search<'a, P> {
    /// The policy in use, once the root has shown whether the problem has a key.
    pub(crate) fn current_policy(&mut self) -> &Policy<P> {
        let policy = self.policy.get_or_insert_with(|| Held::Owned(Policy::default()));
        if self.has_key.is_none() {
            let problem = &*self.problem;
            let start = &self.states.get_mut().unwrap_or_else(PoisonError::into_inner).start;
            let root = self.engine.root(|| super::root_of(problem, start));
            let uses_memo = |counting| policy.plan(counting).memo != MemoPlan::Off;
            let uses_memo = uses_memo(false) || uses_memo(true);
            self.has_key = Some((uses_memo || P::UNBOUNDED) && has_key(problem, root));
        }
        policy
    }

    /// Makes `task` the current one, keeping the work so far if it already is.
    pub(crate) fn begin(&mut self, task: Task) -> &Frontier {
        let is_spent =
            |frontier: &Frontier| task == Task::Enumerate && frontier.finished && !self.is_resumed;
        if self.is_running
            || self
                .run
                .frontier()
                .is_none_or(|frontier| frontier.task != task || is_spent(frontier))
        {
            self.forget();
            self.current_policy();
            let schedules = self.policy.as_ref().expect("it was just set").schedules();
            let scope =
                self.run.options.scope(task, &schedules.catalog, self.has_key == Some(true));
            self.run.start_task(task, scope, schedules);
        }
        self.run.frontier().expect("the task has begun")
    }

    /// Works on any task until it is finished or stopped.
    pub(crate) fn call(&mut self, task: Task, call: Call<'_, P>) -> Option<Stop> {
        self.work_on(task, call).or_else(|| self.stray_score(task))
    }

    /// The same for the library's user, who is told if a full memo may be why time ran out. It does not
    /// look for a [stray score](Self::stray_score).
    pub(super) fn ask(&mut self, task: Task, call: Call<'_, P>) -> Option<Stop> {
        match self.work_on(task, call)? {
            Stop::TimeLimit if self.run.is_memo_full() => Some(Stop::MemoFull),
            stop => Some(stop),
        }
    }

    fn work_on(&mut self, task: Task, call: Call<'_, P>) -> Option<Stop> {
        self.begin(task);
        if self.is_misfit {
            return Some(Stop::OtherSearch);
        }
        let is_resumed = std::mem::take(&mut self.is_resumed);
        let policy = self.policy.as_ref()?;
        let Call { visitor, visitors, observer, ticker } = call;
        let own_observer = self.observer.as_mut().map(|observer| &mut **observer as _);
        let observer = observer.map(|observer| observer as _).or(own_observer);
        let (nodes, gathers_stats) = (self.run.nodes(), self.run.options.gathers_stats);
        let reporter = self.reporter.as_mut().map(|reporter| reporter.begin(nodes) as _);
        let ticker = ticker.map(|ticker| ticker as &mut dyn Ticker).or(reporter);

        let instance = Instance {
            problem: &*self.problem,
            policy,
            states: &self.states,
            visitors,
            share_level: self.share_level,
            gathers_stats,
        };
        let can_share = observer.is_none() && (visitor.is_none() || visitors.is_some());
        let helpers = self.share.filter(|_| can_share).map(|share| {
            let instance = &instance;
            move || share(instance)
        });
        let setup = Setup {
            schedules: policy.schedules(),
            has_key: self.has_key == Some(true),
            has_preparations: policy.rulebook().has_preparations(),
            is_resumed,
            is_observed: observer.is_some(),
            cancel: self.cancel.as_deref(),
            explorers: &|work| instance.with_explorer(work),
            helpers: helpers.as_ref().map(|helpers| helpers as _),
        };
        let mut leader = Adapter {
            visitor: visitor.map(|visitor| visitor as _),
            observer,
            ..Adapter::new(&instance, &mut self.engine)
        };
        self.is_running = true;
        let stop = self.run.drive(&setup, &mut leader, ticker);
        self.is_running = false;
        stop
    }

    /// The stop of a task that ranks solutions, if it has found one with a score but there is no objective.
    pub(super) fn stray_score(&mut self, task: Task) -> Option<Stop> {
        (const { !P::OBJECTIVE.is_scored() } && self.has_stray_score(task))
            .then_some(Stop::NoObjective)
    }

    fn has_stray_score(&mut self, task: Task) -> bool {
        let is_stray =
            |found: &Solution<P>| needs_objective(found.score, found.moves.len(), P::UNBOUNDED);
        match task {
            Task::Solve => {
                let solution = self.take_solution();
                self.states().solution = solution;
                self.states().solution.as_deref().is_some_and(is_stray)
            }
            Task::Top { .. } => {
                let mut has_stray = false;
                self.replay_kept(0, &|| None, &mut |kept| {
                    let Some(node) = kept.node() else { return };
                    let score = node.problem.score(node.state);
                    has_stray |= needs_objective(score, node.moves.len(), P::UNBOUNDED);
                });
                has_stray
            }
            Task::CountByScore => self.counted_solution().as_deref().is_some_and(is_stray),
            _ => false,
        }
    }

    /// The first of the solutions that a finished count has counted. It keeps none of them itself.
    fn counted_solution(&mut self) -> Option<Box<Solution<P>>> {
        if self.run.counted() == 0 {
            return None;
        }
        let start = self.states().start.as_deref().map(|start| Box::new(start.fork()));
        let mut search = Search::new(&*self.problem).with_policy(self.policy.as_ref()?);
        search.run.set_options(self.run.options);
        search.cancel = self.cancel.as_deref().map(Held::Borrowed);
        search.states().start = start;
        search.ask(Task::First, Call::default()).is_none().then(|| search.take_solution())?
    }

    /// Lends `work` an engine that is not the search's own, with the policy and the seed.
    pub(super) fn with_spare<T>(
        &self,
        work: impl FnOnce(&mut Adapter<'_, 'a, P>, &Schedules, u64) -> T,
    ) -> Option<T> {
        let (problem, policy) = (&*self.problem, &**self.policy.as_ref()?);
        let instance = Instance {
            problem,
            policy,
            states: &self.states,
            visitors: None,
            share_level: None,
            gathers_stats: false,
        };
        let engine = &mut Engine::new();
        Some(work(
            &mut Adapter::new(&instance, engine),
            policy.schedules(),
            self.run.options.seed(),
        ))
    }
}
