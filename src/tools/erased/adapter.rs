//! The generic side: calls of the problem's hooks and of its search, and nothing else.

use std::any::Any;
use std::borrow::{Borrow, Cow};
use std::cell::RefCell;
use std::time::Instant;

use super::{
    AnyNode, AnyObserver, AnyProblem, AnyProblemType, ErasedCase, Request, SearchResult, Snapshot,
    Step,
};
use crate::engine::rules::RuleRunner;
use crate::model::key::Key;
use crate::model::moves::MoveStore;
use crate::model::observer::{Node, Observer, RuleCall, Verdict};
use crate::model::policy::Policy;
use crate::model::policy::catalog::Catalog;
use crate::model::policy::plan::Plan;
use crate::model::policy::rulebook::Rulebook;
use crate::model::problem::{ANY_VALUE, SearchProblem, apply, has_key};
use crate::model::undo::Rewind;
use crate::search::any::AnySearch;
use crate::search::{Call, Held, Search};
use crate::tools::plugin::Case;
use crate::tools::view::View;

/// What the instances of one check or comparison have in common.
pub(crate) struct ProblemType<P: SearchProblem> {
    rules: Rulebook<P>,
    view: View<P>,
    /// Those compiled so far, the one in use last.
    policies: RefCell<Vec<Policy<P>>>,
}

impl<P: SearchProblem> ProblemType<P> {
    pub fn new(rules: &Rulebook<P>, view: View<P>) -> Self {
        Self { rules: rules.clone(), view, policies: RefCell::default() }
    }

    pub fn owning(&self, problem: P) -> Box<dyn AnyProblem + '_> {
        Box::new(Instance { problem: Held::Owned(problem), problem_type: self })
    }

    fn case<'s>(&'s self, number: u64, text: &'s str, problem: &'s P) -> ErasedCase<'s> {
        ErasedCase {
            number,
            text: text.into(),
            problem: Box::new(Instance { problem: Held::Borrowed(problem), problem_type: self }),
        }
    }

    pub fn cases<'s>(&'s self, cases: &'s [Case<P>]) -> Vec<ErasedCase<'s>> {
        cases.iter().map(|case| self.case(case.number, &case.text, &case.problem)).collect()
    }

    pub fn problems<'s>(&'s self, problems: &'s [impl Borrow<P>]) -> Vec<ErasedCase<'s>> {
        (1..)
            .zip(problems)
            .map(|(number, problem)| self.case(number, "", problem.borrow()))
            .collect()
    }
}

impl<P: SearchProblem + 'static> AnyProblemType for ProblemType<P> {
    fn catalog(&self) -> &Catalog {
        self.rules.catalog()
    }

    fn instance(&self, problem: Box<dyn Any>) -> Box<dyn AnyProblem + '_> {
        self.owning(*problem.downcast().expect("a case goes to the plugin that read it"))
    }
}

struct Instance<'a, P: SearchProblem> {
    problem: Held<'a, P>,
    problem_type: &'a ProblemType<P>,
}

impl<'a, P: SearchProblem> Instance<'a, P> {
    fn rules(&self) -> &Rulebook<P> {
        &self.problem_type.rules
    }

    fn policy(&self, plans: [&Plan; 2]) -> Policy<P> {
        let mut policies = self.problem_type.policies.borrow_mut();
        let known =
            policies.iter().rposition(|policy| [policy.plan(false), policy.plan(true)] == plans);
        let index = known.unwrap_or_else(|| {
            policies.push(self.rules().compile_as_given(plans.map(Plan::clone)));
            policies.len() - 1
        });
        for later in index + 1..policies.len() {
            policies.swap(later - 1, later);
        }
        policies[policies.len() - 1].clone()
    }

    fn new_search<'s>(&'s self, request: &Request<'s>, policy: &'s Policy<P>) -> Search<'s, P> {
        let mut search =
            Search::new(&*self.problem).with_policy(policy).cancel_on_borrowed(request.cancel);
        request.configure(&mut search);
        search
    }

    /// `above` are the moves to `start`.
    fn search_from(
        &'a self,
        start: Option<P::State>,
        above: &[P::Move],
        request: &Request<'_>,
        observer: Option<&mut dyn AnyObserver<'a>>,
    ) -> SearchResult {
        let policy = self.policy(request.plans);
        let mut relay = observer.map(|observer| Relay { instance: self, above, observer });
        let started = Instant::now();
        let mut search = self.new_search(request, &policy);
        if let Some(start) = start {
            search = search.start_at(start);
        }
        let observer = relay.as_mut().map(|relay| relay as _);
        let stop = search.call(request.task, Call { observer, ..Call::default() });
        SearchResult {
            seconds: started.elapsed().as_secs_f64(),
            stop,
            nodes: search.nodes(),
            count: search.counted(),
            best_score: search.best_score(),
            stats: search.stats(),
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
        self.problem_type.view.describe(&self.problem)
    }

    fn has_key(&self) -> bool {
        has_key(&*self.problem, &self.problem.root())
    }

    fn has_undo(&self) -> bool {
        P::UNDO.is_some()
    }

    fn inlines(&self, plans: [&Plan; 2]) -> bool {
        let policy = self.policy(plans);
        [false, true]
            .into_iter()
            .all(|counting| RuleRunner::new(&*self.problem, &policy, counting).can_inline())
    }

    fn root(&self) -> Snapshot<'_> {
        self.snapshot(self.problem.root(), Vec::new())
    }

    fn search<'a>(
        &'a self,
        request: &Request<'_>,
        observer: Option<&mut dyn AnyObserver<'a>>,
    ) -> SearchResult {
        self.search_from(None, &[], request, observer)
    }

    fn estimate(&self, request: &Request<'_>, optimum: Option<i64>) -> f64 {
        let policy = self.policy(request.plans);
        super::estimate_nodes(&mut self.new_search(request, &policy), request.task, optimum)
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

impl<'a, P: SearchProblem> TypedNode<'a, '_, P> {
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
        let policy = self.instance.policy([plan; 2]);
        let runner = RuleRunner::new(&*self.instance.problem, &policy, false);
        runner.moves(&self.state, &mut MoveStore::default()).take(most).collect()
    }

    fn chosen(&self, plan: &Plan, step: Step) -> Option<P::Move> {
        match step {
            Step::Judged => self.judged,
            Step::Nth(index) => self.steps(plan, index + 1).get(index).copied(),
        }
    }

    fn after(&self, step: P::Move) -> Snapshot<'a> {
        let (mut state, mut path) = (self.state.fork(), self.path());
        apply(&*self.instance.problem, &mut state, step);
        path.push(step);
        self.instance.snapshot(state, path)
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
        self.instance.problem_type.view.label(&self.instance.problem, self.step(depth))
    }

    fn move_text(&self, depth: usize) -> String {
        format!("{:?}", self.step(depth))
    }

    fn draw(&self) -> String {
        self.instance.problem_type.view.draw(&self.instance.problem, &self.state, &self.path())
    }

    fn own_drawing(&self) -> Option<String> {
        self.instance.problem_type.view.own_drawing(
            &self.instance.problem,
            &self.state,
            &self.path(),
        )
    }

    fn solution_name(&self) -> Option<String> {
        self.instance.problem_type.view.solution_name(
            &self.instance.problem,
            &self.state,
            &self.path(),
        )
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
        Some(self.after(self.chosen(plan, step)?))
    }

    fn children(&self, plan: &Plan) -> Vec<Snapshot<'a>> {
        let mut children = Vec::new();
        for step in self.steps(plan, usize::MAX) {
            children.push(self.after(step));
        }
        children
    }

    fn undone(&self, plan: &Plan, step: Step) -> Option<Snapshot<'a>> {
        let (undo, step, mut state) = (P::UNDO?, self.chosen(plan, step)?, self.state.fork());
        apply(&*self.instance.problem, &mut state, step);
        undo(&self.instance.problem, &mut state, step);
        state.changed();
        Some(self.instance.snapshot(state, self.path()))
    }

    fn judge(&self, plan: &Plan, rules: &[u8], step: Option<Step>, target: i64) -> Option<i64> {
        let policy = self.instance.policy([plan; 2]);
        let runner = RuleRunner::new(&*self.instance.problem, &policy, false);
        let judged = match step {
            Some(step) => runner.judge_move(rules, &self.state, self.chosen(plan, step)?, target),
            None => runner.judge_node(rules, &mut self.state.fork(), target),
        };
        judged.continue_value()
    }

    fn search(
        &self,
        request: &Request<'_>,
        observer: Option<&mut dyn AnyObserver<'a>>,
    ) -> SearchResult {
        let above = if observer.is_some() { self.path() } else { Vec::new() };
        self.instance.search_from(Some(self.state.fork()), &above, request, observer)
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
