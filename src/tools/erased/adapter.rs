//! The generic side: calls of the problem's hooks and of its search, and nothing else.

use std::borrow::{Borrow, Cow};
use std::time::Instant;

use super::{
    AnyNode, AnyObserver, AnyProblem, ErasedCase, Listed, Listing, Run, RunResult, Snapshot, Step,
};
use crate::engine::{Course, Engine, Judge, Pause};
use crate::frontier::{Branch, Frontier};
use crate::key::Key;
use crate::moves::MoveStore;
use crate::observer::{Node, Observer, RuleCall, Verdict};
use crate::policy::{Plan, Policy, Rulebook};
use crate::problem::{ANY_VALUE, SearchProblem};
use crate::search::Search;
use crate::tools::plugin::Case;
use crate::tools::view::View;
use crate::undo::Rewind;

enum Held<'a, T> {
    Owned(T),
    Borrowed(&'a T),
}

impl<T> std::ops::Deref for Held<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        match self {
            Self::Owned(value) => value,
            Self::Borrowed(value) => value,
        }
    }
}

pub(crate) struct Instance<'a, P: SearchProblem> {
    problem: Held<'a, P>,
    rules: &'a Rulebook<P>,
    view: View<P>,
}

impl<'a> ErasedCase<'a> {
    fn new<P: SearchProblem>(
        number: u64,
        text: Option<&'a str>,
        problem: &'a P,
        rules: &'a Rulebook<P>,
        view: View<P>,
    ) -> Self {
        Self {
            number,
            text,
            problem: Box::new(Instance { problem: Held::Borrowed(problem), rules, view }),
        }
    }

    pub fn of_cases<P: SearchProblem>(
        cases: &'a [Case<P>],
        rules: &'a Rulebook<P>,
        view: View<P>,
    ) -> Vec<Self> {
        cases
            .iter()
            .map(|case| Self::new(case.number, Some(&case.text), &case.problem, rules, view))
            .collect()
    }

    pub fn of_problems<P: SearchProblem>(
        problems: &'a [impl Borrow<P>],
        rules: &'a Rulebook<P>,
        view: View<P>,
    ) -> Vec<Self> {
        (1..)
            .zip(problems)
            .map(|(number, problem)| Self::new(number, None, problem.borrow(), rules, view))
            .collect()
    }
}

impl<'a, P: SearchProblem> Instance<'a, P> {
    pub fn owning(problem: P, rules: &'a Rulebook<P>, view: View<P>) -> Box<dyn AnyProblem + 'a> {
        Box::new(Self { problem: Held::Owned(problem), rules, view })
    }

    fn policy(&self, solving: &Plan, counting: &Plan) -> Policy<P> {
        self.rules.compile(solving.clone(), counting.clone())
    }

    fn search<'s>(&'s self, run: &Run<'s>, policy: &'s Policy<P>) -> Search<'s, P> {
        let search = Search::new(&*self.problem)
            .with_policy(policy)
            .seed(run.seed)
            .memo_size(run.memo_size)
            .max_nodes(run.max_nodes)
            .cancel_on(run.cancel);
        let search = if run.with_stats { search.with_stats() } else { search };
        match run.time_limit {
            Some(limit) => search.time_limit(limit),
            None => search,
        }
    }

    fn snapshot(&'a self, state: P::State, moves: Vec<P::Move>) -> Snapshot<'a> {
        let (state, moves) = (Held::Owned(state), Cow::Owned(moves));
        Box::new(TypedNode {
            instance: self,
            state,
            above: &[],
            moves,
            judged: None,
            target: ANY_VALUE,
        })
    }
}

impl<P: SearchProblem> AnyProblem for Instance<'_, P> {
    fn describe(&self) -> String {
        self.view.describe(&self.problem)
    }

    fn root(&self) -> Snapshot<'_> {
        self.snapshot(self.problem.root(), Vec::new())
    }

    fn run<'a>(&'a self, run: &Run<'_>, observer: Option<&mut dyn AnyObserver<'a>>) -> RunResult {
        let policy = self.policy(&run.plans[0], &run.plans[1]);
        let started = Instant::now();
        let mut relay = observer.map(|observer| Relay { instance: self, above: &[], observer });
        let mut search = self.search(run, &policy);
        if let Some(relay) = &mut relay {
            search = search.observe(relay);
        }
        let stop = search.run(run.task);
        RunResult {
            seconds: started.elapsed().as_secs_f64(),
            stop,
            nodes: search.nodes(),
            count: search.counted(),
            best_score: search.best_score(),
            stats: search.stats(),
        }
    }

    fn estimate(&self, run: &Run<'_>, optimum: Option<i64>) -> f64 {
        let policy = self.policy(&run.plans[0], &run.plans[1]);
        let mut frontier = Frontier::new(run.task, &policy);
        frontier.pass.target =
            optimum.map_or(frontier.pass.target, |score| P::OBJECTIVE.orient(score));
        self.search(run, &policy)
            .resume(frontier)
            .map_or(0.0, |search| search.estimate(run.task).nodes.mean)
    }
}

struct TypedNode<'a, 'n, P: SearchProblem> {
    instance: &'a Instance<'a, P>,
    state: Held<'n, P::State>,
    /// The moves to the node that its search started at; `moves` go on from there.
    above: &'n [P::Move],
    moves: Cow<'n, [P::Move]>,
    judged: Option<P::Move>,
    target: i64,
}

impl<P: SearchProblem> TypedNode<'_, '_, P> {
    fn path(&self) -> Vec<P::Move> {
        let mut path = self.above.to_vec();
        path.extend_from_slice(&self.moves);
        path
    }

    fn step(&self, depth: usize) -> P::Move {
        depth
            .checked_sub(self.above.len())
            .map_or_else(|| self.above[depth], |below| self.moves[below])
    }

    fn steps(&self, plan: &Plan, most: usize) -> Vec<P::Move> {
        let policy = self.instance.policy(plan, &Plan::NONE);
        Judge::new(&*self.instance.problem, &policy, false)
            .moves(&self.state, &mut MoveStore::new())
            .take(most)
            .collect()
    }

    fn after(&self, step: P::Move) -> P::State {
        let mut state = self.state.fork();
        self.instance.problem.apply(&mut state, step);
        state.changed();
        state
    }
}

impl<'a, P: SearchProblem> AnyNode<'a> for TypedNode<'a, '_, P> {
    fn depth(&self) -> usize {
        self.above.len() + self.moves.len()
    }

    fn is_goal(&self) -> bool {
        self.instance.problem.goal(&self.state)
    }

    fn score(&self) -> i64 {
        self.instance.problem.score(&self.state)
    }

    fn key(&self) -> Key {
        let mut key = Key::default();
        self.instance.problem.key(&self.state, &mut key);
        key
    }

    fn target(&self) -> i64 {
        self.target
    }

    fn label(&self, depth: usize) -> String {
        self.instance.view.label(&self.instance.problem, self.step(depth))
    }

    fn move_text(&self, depth: usize) -> String {
        format!("{:?}", self.step(depth))
    }

    fn draw(&self) -> String {
        self.instance.view.draw(&self.instance.problem, &self.state, &self.path())
    }

    fn own_drawing(&self) -> Option<String> {
        self.instance.view.own_drawing(&self.instance.problem, &self.state, &self.path())
    }

    fn solution_name(&self) -> Option<String> {
        self.instance.view.solution_name(&self.instance.problem, &self.state, &self.path())
    }

    fn moves(&self, plan: &Plan, most: usize) -> Vec<String> {
        let mut texts = Vec::new();
        for step in self.steps(plan, most) {
            texts.push(format!("{step:?}"));
        }
        texts
    }

    fn snapshot(&self) -> Snapshot<'a> {
        self.instance.snapshot(self.state.fork(), self.path())
    }

    fn child(&self, plan: &Plan, step: Step) -> Option<Snapshot<'a>> {
        let step = match step {
            Step::Judged => self.judged?,
            Step::Nth(index) => *self.steps(plan, index + 1).get(index)?,
        };
        let mut path = self.path();
        path.push(step);
        Some(self.instance.snapshot(self.after(step), path))
    }

    fn is_cut_by(&self, plan: &Plan) -> bool {
        let policy = self.instance.policy(plan, &Plan::NONE);
        let judge = Judge::new(&*self.instance.problem, &policy, false);
        let skips = |step| {
            judge
                .step::<false>(
                    &judge.schedule.on_moves,
                    &self.state,
                    step,
                    self.target,
                    false,
                    |_| {},
                )
                .is_some()
        };
        self.judged.is_some_and(skips) || {
            let mut state = self.judged.map_or_else(|| self.state.fork(), |step| self.after(step));
            judge.node_quietly(&judge.schedule.on_nodes, &mut state, self.target).is_some()
        }
    }

    fn list(&self, listing: &Listing<'_>, observer: &mut dyn AnyObserver<'a>) -> Listed {
        let policy = self.instance.policy(listing.plan, &Plan::NONE);
        let course = Course {
            judge: Judge::new(&*self.instance.problem, &policy, false),
            memo: None,
            shuffle: None,
            max_depth: listing.max_depth,
            max_discrepancies: None,
        };
        let mut relay = Relay { instance: self.instance, above: &self.path(), observer };
        let mut engine = Engine::new(Some(self.state.fork()));
        engine.load(&course, &Branch::default());
        (engine.target, engine.wanted) = (listing.target, Some(1));
        let stopped = loop {
            let granted = 64.min(listing.max_nodes - engine.tally.nodes);
            engine.tally.count = 0.into();
            let pause = engine.run(&course, Some(&mut relay), &mut { granted });
            if relay.observer.poll().is_break() || (pause == Pause::OutOfFuel && granted == 0) {
                break true;
            } else if pause == Pause::Exhausted {
                break false;
            }
        };
        Listed { nodes: engine.tally.nodes, stopped, reached_max_depth: engine.tally.cut_short }
    }
}

/// Passes a search's events on, without their types.
struct Relay<'a, 'r, P: SearchProblem> {
    instance: &'a Instance<'a, P>,
    above: &'r [P::Move],
    observer: &'r mut dyn AnyObserver<'a>,
}

impl<'a, 'r, P: SearchProblem> Relay<'a, 'r, P> {
    fn node<'n>(&self, node: Node<'n, P>, judged: Option<P::Move>) -> TypedNode<'a, 'n, P>
    where
        'r: 'n,
    {
        let (state, moves) = (Held::Borrowed(node.state), Cow::Borrowed(node.moves));
        TypedNode {
            instance: self.instance,
            state,
            above: self.above,
            moves,
            judged,
            target: node.target,
        }
    }
}

impl<P: SearchProblem> Observer<P> for Relay<'_, '_, P> {
    fn enter(&mut self, node: Node<'_, P>) {
        self.observer.enter(&self.node(node, None));
    }

    fn rule(
        &mut self,
        node: Node<'_, P>,
        RuleCall { rule, step, bound, effect }: RuleCall<P::Move>,
    ) {
        self.observer
            .rule(&self.node(node, step), RuleCall { rule, step: step.map(drop), bound, effect });
    }

    fn judged(&mut self, node: Node<'_, P>, verdict: Verdict) {
        self.observer.judged(&self.node(node, None), verdict);
    }

    fn back(&mut self, node: Node<'_, P>) {
        self.observer.back(&self.node(node, None));
    }
}
