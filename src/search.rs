//! The public face of a search: its settings here, and its tasks in the modules below.

mod adapter;
pub(crate) mod any;
mod call;
mod classes;
mod kept;
pub(crate) mod outcome;
pub(crate) mod resume;
pub(crate) mod tasks;
#[cfg(feature = "threads")]
pub(crate) mod threads;

use std::any::Any;
use std::ops::Deref;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use adapter::{Instance, States};
pub(crate) use call::Call;
use outcome::Solution;

use crate::engine::Engine;
use crate::engine::levels::ShareLevel;
use crate::engine::stats::Stats;
use crate::model::observer::Observer;
use crate::model::out_of_line::OutOfLine;
use crate::model::policy::Policy;
use crate::model::policy::catalog::PolicyError;
use crate::model::problem::SearchProblem;
use crate::model::undo::Rewind;
use crate::run::Run;
use crate::run::explorer::SharedExplorers;
use crate::run::limits::Cancel;
use crate::run::options::Options;
use crate::run::progress::{Progress, Reporter};

/// A value, or a reference to one.
pub enum Held<'a, T> {
    Owned(T),
    Borrowed(&'a T),
}

impl<T> From<T> for Held<'_, T> {
    #[inline]
    fn from(value: T) -> Self {
        Self::Owned(value)
    }
}

impl<'a, T> From<&'a T> for Held<'a, T> {
    #[inline]
    fn from(value: &'a T) -> Self {
        Self::Borrowed(value)
    }
}

impl<T> Deref for Held<'_, T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        match self {
            Self::Owned(value) => value,
            Self::Borrowed(value) => value,
        }
    }
}

/// It is chosen where `P` is known to be shareable, so that no other search needs that bound.
type Share<P> = for<'s> fn(&'s Instance<'s, '_, P>) -> SharedExplorers<'s>;

/// A search of one problem: set it up, then call a task such as [`first`](Self::first),
/// [`best`](Self::best), [`count`](Self::count) or [`solutions`](Self::solutions).
///
/// A task that was stopped goes on where it left off when it is called again, with its limits
/// afresh. Another task, policy or seed starts over. It is `Send` if threads can share the problem.
pub struct Search<'a, P: SearchProblem> {
    problem: Held<'a, P>,
    /// `default` is read when the first task starts, if no other was set.
    policy: Option<Held<'a, Policy<P>>>,
    cancel: Option<Held<'a, Cancel>>,
    observer: Option<&'a mut (dyn Observer<P> + Send)>,
    reporter: Option<Box<Reporter<'a>>>,
    share: Option<Share<P>>,
    share_level: Option<ShareLevel<P>>,
    /// Whether the problem has a key that the policy can use, once the root has shown that.
    has_key: Option<bool>,
    /// Whether no task has run since `resume`, and whether a later setting does not fit that frontier.
    is_resumed: bool,
    is_misfit: bool,
    /// It stays set if a hook panics, which loses the branch that it was on.
    is_running: bool,
    run: OutOfLine<Run>,
    /// That of the caller's thread.
    engine: Box<Engine<P>>,
    states: Mutex<States<'a, P>>,
    /// What a stopped `count_by` has counted.
    classes: Option<Box<dyn Any + Send>>,
    /// The picks that a stopped `sample` has replayed.
    picks: Vec<Solution<P>>,
}

fn root_of<P: SearchProblem>(problem: &P, start: &Option<Box<P::State>>) -> P::State {
    start.as_deref().map_or_else(|| problem.root(), Rewind::fork)
}

impl<'a, P: SearchProblem> Search<'a, P> {
    /// A search with the policy `default`, on one thread, without limits.
    pub fn new(problem: &'a P) -> Self {
        Self::holding(Held::Borrowed(problem))
    }

    /// The same, owning the problem, so that a function can return the search or its solutions.
    pub fn owning(problem: P) -> Self {
        Self::holding(Held::Owned(problem))
    }

    #[inline]
    fn holding(problem: Held<'a, P>) -> Self {
        Self {
            problem,
            policy: None,
            cancel: None,
            observer: None,
            reporter: None,
            share: None,
            share_level: None,
            has_key: None,
            is_resumed: false,
            is_misfit: false,
            is_running: false,
            run: Run::new(P::MAX_DEPTH).into(),
            engine: Box::new(Engine::new()),
            states: Mutex::new(States { start: None, solution: None, on_improvement: None }),
            classes: None,
            picks: Vec::new(),
        }
    }

    fn states(&mut self) -> &mut States<'a, P> {
        self.states.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    /// Drops the work so far.
    pub(crate) fn forget(&mut self) {
        if self.run.frontier().is_some() {
            self.run.forget();
            self.engine.reset();
            self.states().solution = None;
            self.classes = None;
            self.picks.clear();
            self.is_resumed = false;
            self.is_misfit = false;
            self.is_running = false;
        }
    }

    /// Starts over on another problem, with the same settings and the same memory. It takes a reference,
    /// as [`new`](Self::new) does, or the problem itself.
    pub fn set_problem(&mut self, problem: impl Into<Held<'a, P>>) {
        self.forget();
        self.set_start(None);
        self.problem = problem.into();
    }

    /// Searches below this state in place of the root. A solution's moves then start here.
    pub fn start_at(mut self, state: P::State) -> Self {
        self.set_start(Some(Box::new(state)));
        self.reconsider();
        self
    }

    fn set_start(&mut self, start: Option<Box<P::State>>) {
        self.run.options.has_start = start.is_some();
        self.states().start = start;
        self.engine.reset();
    }

    /// Takes only the solutions with this score or a better one. It is the first bound of
    /// [`best`](Self::best); counting and listing take all such solutions, not just the optimal ones.
    ///
    /// For an [`UNBOUNDED`](SearchProblem::UNBOUNDED) problem without a score, it limits the moves.
    ///
    /// # Panics
    /// For any other problem without a score.
    #[track_caller]
    pub fn within(mut self, score: i64) -> Self {
        assert!(
            self.run.options.set_within(score, P::OBJECTIVE, P::UNBOUNDED),
            "`within` needs a score: set `OBJECTIVE`"
        );
        self.reconsider();
        self
    }

    /// Uses the [policy](Policy) with this text.
    pub fn policy(self, text: &str) -> Result<Self, PolicyError> {
        Ok(self.holding_policy(Held::Owned(text.parse()?)))
    }

    /// Uses a policy that was read once for many searches, or that comes from a
    /// [`Rulebook`](crate::Rulebook).
    pub fn with_policy(self, policy: &'a Policy<P>) -> Self {
        self.holding_policy(Held::Borrowed(policy))
    }

    #[inline]
    fn holding_policy(mut self, policy: Held<'a, Policy<P>>) -> Self {
        self.policy = Some(policy);
        self.has_key = None;
        self.reconsider();
        self
    }

    /// Seeds shuffled orders, restarts, samples and estimates. It is 0 unless set.
    pub fn seed(mut self, seed: u64) -> Self {
        self.run.options.seed = Some(seed);
        self.reconsider();
        self
    }

    /// Stops each call of a task after this many nodes.
    pub fn max_nodes(mut self, nodes: u64) -> Self {
        self.run.options.max_nodes = nodes;
        self
    }

    /// Stops each call of a task after this long.
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.run.options.time_limit = Some(limit);
        self
    }

    /// Stops rather than go deeper than this, in place of [`SearchProblem::MAX_DEPTH`].
    pub fn max_depth(mut self, depth: usize) -> Self {
        self.run.options.max_depth = depth;
        self
    }

    /// Stops when the handle, or a clone of it, is used.
    pub fn cancel_on(mut self, cancel: &Cancel) -> Self {
        self.cancel = Some(Held::Owned(cancel.clone()));
        self
    }

    /// [`cancel_on`](Self::cancel_on) without touching a reference count that threads fight over.
    pub(crate) fn cancel_on_borrowed(mut self, cancel: &'a Cancel) -> Self {
        self.cancel = Some(Held::Borrowed(cancel));
        self
    }

    /// Caps the memo, over all threads, with its keys, counts and growth. It is 256 MiB unless set,
    /// and is taken only as needed. A full memo makes the search slower, never wrong.
    pub fn memo_size(mut self, bytes: usize) -> Self {
        let options = Options { memo_size: bytes, ..self.run.options };
        self.run.set_options(options);
        self
    }

    /// Has each thread report, and look for idle ones, every so many nodes from the first. It lets a
    /// test share a tiny search among threads.
    #[doc(hidden)]
    pub fn poll_every(mut self, nodes: u64) -> Self {
        self.run.options.poll_every = Some(nodes.max(1));
        self
    }

    /// Shows every node to `observer`. The search then runs on one thread.
    pub fn observe(mut self, observer: &'a mut (dyn Observer<P> + Send)) -> Self {
        // Loading the branch again gives every open node the record that an observer needs.
        if let Some((rest, policy)) = self.engine.rest().zip(self.policy.as_ref()) {
            self.run.take_back(rest, policy.schedules());
            self.engine.abandon();
        }
        self.observer = Some(observer);
        self
    }

    /// Calls `report` about this often while a task runs, on the thread that called the task.
    pub fn on_progress(
        mut self,
        every: Duration,
        report: impl FnMut(&Progress) + Send + 'a,
    ) -> Self {
        self.reporter = Some(Box::new(Reporter::new(every, Box::new(report))));
        self
    }

    /// Calls `report` with each solution that beats all before it, on the thread that finds it.
    pub fn on_improvement(mut self, report: impl FnMut(&Solution<P>) + Send + 'a) -> Self {
        self.states().on_improvement = Some(Box::new(report));
        self
    }

    /// Gathers [`stats`](Self::stats), which slows the cheapest searches.
    pub fn with_stats(mut self) -> Self {
        self.run.options.gathers_stats = true;
        self
    }

    /// The problem.
    #[inline]
    pub fn problem(&self) -> &P {
        &self.problem
    }

    /// The states that the current task has entered, over all calls and passes. The root and pruned
    /// states count; skipped moves do not.
    #[inline]
    pub fn nodes(&self) -> u64 {
        self.run.nodes()
    }

    /// The figures of the current task. All but the memo's need [`with_stats`](Self::with_stats).
    pub fn stats(&self) -> Stats {
        self.run.stats(self.engine.stats())
    }
}
