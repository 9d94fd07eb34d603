//! The thin layer between a problem's type and the runner, which knows none.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::outcome::Solution;
use crate::engine::levels::plan::{WalkPlan, Walked};
use crate::engine::levels::{ShareLevel, WalkCall};
use crate::engine::pass::{Branch, Found, PassConfig, Pause, Slice};
use crate::engine::probe::{Prober, Probing};
use crate::engine::rules::RuleRunner;
use crate::engine::stats::Stats;
use crate::engine::tally::Tally;
use crate::engine::variants::Visitor;
use crate::engine::{Engine, Listeners};
use crate::model::migration::OldPass;
use crate::model::moves::MoveStore;
use crate::model::observer::{Node, Observer};
use crate::model::policy::Policy;
use crate::model::problem::{NO_VALUE, SearchProblem};
use crate::run::explorer::Explorer;

/// Lends each thread a visitor of its own.
pub(crate) type Visitors<'a, P> = dyn Fn(&mut dyn FnMut(&mut dyn Visitor<P>)) + Sync + 'a;

pub(super) type OnImprovement<'a, P> = Box<dyn FnMut(&Solution<P>) + Send + 'a>;

/// The states of a search that any of its threads may need. They are boxed, as a search is moved by each of
/// its settings, and a state may be large.
pub(super) struct States<'a, P: SearchProblem> {
    /// What stands in for the root.
    pub start: Option<Box<P::State>>,
    /// The frontier's best solution, in full.
    pub solution: Option<Box<Solution<P>>>,
    pub on_improvement: Option<OnImprovement<'a, P>>,
}

/// What the explorers of one call share. It is `Sync` if the problem is `Threaded`.
pub(super) struct Instance<'s, 'a, P: SearchProblem> {
    pub problem: &'s P,
    pub policy: &'s Policy<P>,
    pub states: &'s Mutex<States<'a, P>>,
    pub visitors: Option<&'s Visitors<'s, P>>,
    pub share_level: Option<ShareLevel<P>>,
    pub gathers_stats: bool,
}

impl<'a, P: SearchProblem> Instance<'_, 'a, P> {
    fn states(&self) -> MutexGuard<'_, States<'a, P>> {
        self.states.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn root(&self) -> P::State {
        super::root_of(self.problem, &self.states().start)
    }

    /// Lends `work` a new explorer, which lives on the calling thread.
    pub fn with_explorer(&self, work: &mut dyn FnMut(&mut dyn Explorer)) {
        let engine = &mut Engine::new();
        match self.visitors {
            Some(visitors) => visitors(&mut |visitor| {
                work(&mut Adapter { visitor: Some(visitor), ..Adapter::new(self, engine) })
            }),
            None => work(&mut Adapter::new(self, engine)),
        }
    }
}

pub(super) struct Adapter<'e, 'a, P: SearchProblem> {
    pub instance: &'e Instance<'e, 'a, P>,
    pub engine: &'e mut Engine<P>,
    pub visitor: Option<&'e mut dyn Visitor<P>>,
    pub observer: Option<&'e mut dyn Observer<P>>,
}

impl<'e, 'a, P: SearchProblem> Adapter<'e, 'a, P> {
    pub fn new(instance: &'e Instance<'e, 'a, P>, engine: &'e mut Engine<P>) -> Self {
        if instance.gathers_stats {
            engine.gather_stats(instance.policy.rulebook().catalog());
        }
        Self { instance, engine, visitor: None, observer: None }
    }

    #[inline(always)]
    pub fn rules<'c>(&self, config: &PassConfig<'c>) -> RuleRunner<'c, P>
    where
        'e: 'c,
    {
        RuleRunner::for_pass(self.instance.problem, self.instance.policy.rulebook(), config)
    }

    pub fn node(&self) -> Node<'_, P> {
        self.engine.node(self.instance.problem, NO_VALUE)
    }
}

impl<P: SearchProblem> Explorer for Adapter<'_, '_, P> {
    fn prepare(&self, config: &PassConfig<'_>, target: i64) -> bool {
        let Instance { problem, policy, .. } = self.instance;
        let (rules, plan) = (self.rules(config), &config.schedule.plan);
        policy.rulebook().prepare(problem, &plan.rules, config.order, rules.context(target))
    }

    fn lead_in(&mut self, config: &PassConfig<'_>, version: u32, seeks_one: bool) -> Option<usize> {
        // Only a constant test keeps the rest from being compiled for every problem.
        if const { P::RULES.migrate.is_none() } {
            return None;
        }
        let migrate = const { P::RULES.migrate }?;
        let first_child = Branch { path: vec![0], ..Branch::default() };
        if !self.load(config, &first_child) {
            // The deductions fail at the root, so no path goes below it.
            return Some(0);
        }
        let old = OldPass {
            version,
            seeks_one,
            root: &self.instance.root(),
            deduced: self.node().state,
            first_move: self.engine.untried_moves().first().copied(),
            catalog: self.instance.policy.rulebook().catalog(),
            plan: &config.schedule.plan,
            order: config.order,
        };
        migrate(self.instance.problem, &old, self.rules(config).context(NO_VALUE))
    }

    fn load(&mut self, config: &PassConfig<'_>, branch: &Branch) -> bool {
        self.engine.root(|| self.instance.root());
        self.engine.load(self.rules(config), config, branch)
    }

    fn step(&mut self, config: &PassConfig<'_>, slice: &Slice<'_>) -> (Pause, Tally) {
        let rules = self.rules(config);
        // The passes that prove an optimum list nothing.
        let visitor = self.visitor.as_deref_mut().filter(|_| config.lists);
        self.engine.step(
            rules,
            config,
            slice,
            Listeners { visitor, observer: self.observer.as_deref_mut() },
        )
    }

    fn walk(
        &mut self,
        config: &PassConfig<'_>,
        slice: &Slice<'_>,
        plan: &WalkPlan,
        threads: usize,
    ) -> Walked {
        let Instance { problem, policy, share_level, .. } = *self.instance;
        let (book, root) = (policy.rulebook(), &|| self.instance.root());
        self.engine.walk(
            plan,
            &WalkCall { problem, book, root, config, slice, threads, share: share_level },
        )
    }

    fn drop_walk(&mut self) {
        self.engine.drop_walk();
    }

    fn keep_found(&mut self, config: &PassConfig<'_>, found: &Found) {
        let mut states = self.instance.states();
        // It is replayed when it is asked for.
        states.solution = None;
        let is_awaited = states.on_improvement.is_some();
        drop(states);
        // No walk looks for one solution of a finite tree without a score.
        if const { P::OBJECTIVE.is_scored() || P::UNBOUNDED } && is_awaited {
            let engine = &mut Engine::new();
            let spare = &mut Adapter::new(self.instance, engine);
            if spare.load(&PassConfig { memo: None, ..*config }, &found.below()) {
                spare.keep_solution(false, true);
            }
        }
    }

    fn is_busy(&self) -> bool {
        self.engine.is_busy()
    }

    fn abandon(&mut self) {
        self.engine.abandon();
    }

    fn rest(&self) -> Option<Branch> {
        self.engine.rest()
    }

    fn donate(&mut self) -> Option<Branch> {
        self.engine.donate()
    }

    fn depth(&self) -> usize {
        self.engine.depth()
    }

    fn share_left(&self) -> f64 {
        self.engine.share_left()
    }

    fn is_at_goal(&self) -> bool {
        self.instance.problem.goal(self.node().state)
    }

    fn found(&self, pass: u64) -> Found {
        self.engine.found(self.instance.problem, pass)
    }

    fn keep_solution(&mut self, is_needed: bool, is_improvement: bool) {
        let states = &mut *self.instance.states();
        let report = states.on_improvement.as_mut().filter(|_| is_improvement);
        let solution = (is_needed || report.is_some()).then(|| Solution::boxed(self.node()));
        if let Some((report, solution)) = report.zip(solution.as_ref()) {
            report(solution);
        }
        states.solution = solution.filter(|_| is_needed);
    }

    fn stats(&self) -> Option<&Stats> {
        self.engine.stats()
    }

    fn probe(&mut self, config: &PassConfig<'_>, probing: &mut Probing) -> (f64, f64) {
        let rules = self.rules(config);
        let state = self.engine.root(|| self.instance.root());
        Prober { rules, store: MoveStore::default(), probing }.probe(state)
    }

    #[cfg(feature = "persist")]
    fn width(&self) -> usize {
        self.engine.untried_moves().len()
    }

    #[cfg(feature = "persist")]
    fn weigh(&mut self, config: &PassConfig<'_>, probing: &mut Probing, most: (u32, u64)) -> f64 {
        use crate::model::undo::Rewind;

        let (steps, mut state) = (self.engine.untried_moves(), self.node().state.fork());
        let (mark, first) = (state.mark(), probing.dice.below(steps.len()));
        let mut prober = Prober { rules: self.rules(config), store: MoveStore::default(), probing };
        let (mut probes, mut sum) = (0, 0.0);
        // Going round the moves in turn takes the choice among them out of the variance.
        for &step in steps.iter().cycle().skip(first) {
            sum += prober.probe_after(&mut state, step);
            state.rewind(&mark);
            probes += 1;
            if probes >= most.0 || prober.probing.work >= most.1 {
                break;
            }
        }
        sum / f64::from(probes.max(1)) * steps.len() as f64
    }

    fn upper_bound(
        &mut self,
        config: &PassConfig<'_>,
        branch: &Branch,
        target: i64,
        is_late: &dyn Fn() -> bool,
    ) -> i64 {
        if const { !P::OBJECTIVE.is_scored() } {
            return i64::MAX;
        }
        self.rules(config).upper_bound(self.instance.root(), branch, target, is_late)
    }
}
