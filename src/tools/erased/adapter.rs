//! The generic side: calls of the problem's hooks and of its search, and nothing else.

use std::borrow::Borrow;
use std::cell::RefCell;
use std::time::Instant;

use indexmap::IndexMap;

use super::path::Path;
use super::request::{Request, SearchResult};
use super::{AnyNode, AnyProblem, ErasedCase, Event, PolicyId, Snapshot, Step, Watcher};
use crate::engine::rules::RuleRunner;
use crate::model::count::Count;
use crate::model::key::Key;
use crate::model::moves::MoveStore;
use crate::model::observer::{Node, Observer, RuleCall, Verdict};
use crate::model::policy::Policy;
use crate::model::policy::plan::Plan;
use crate::model::policy::rulebook::Rulebook;
use crate::model::problem::{ANY_VALUE, SearchProblem, apply, has_key};
use crate::model::undo::Rewind;
use crate::search::any::AnySearch;
use crate::search::{Call, Held, Search};
use crate::tools::bound::prompt_bound;
use crate::tools::plugin::Case;
#[cfg(feature = "cli")]
use crate::tools::trace::{Record, Setup};
use crate::tools::view::View;

/// What the instances of one check or comparison have in common.
pub(crate) struct ProblemType<P: SearchProblem> {
    rules: Rulebook<P>,
    view: View<P>,
    /// A [`PolicyId`] is a place here.
    policies: RefCell<IndexMap<[Plan; 2], Policy<P>>>,
}

impl<P: SearchProblem> ProblemType<P> {
    pub fn new(rules: &Rulebook<P>, view: View<P>) -> Self {
        Self { rules: rules.clone(), view, policies: RefCell::default() }
    }

    pub fn owning(&self, problem: P) -> Box<dyn AnyProblem + '_> {
        Box::new(Instance { problem: Held::Owned(problem), problem_type: self })
    }

    fn case<'s>(&'s self, number: u64, text: &'s str, problem: &'s P) -> ErasedCase<'s> {
        let problem = Box::new(Instance { problem: Held::Borrowed(problem), problem_type: self });
        ErasedCase { number, text: text.into(), problem }
    }

    pub fn cases<'s>(&'s self, cases: &'s [Case<P>]) -> Vec<ErasedCase<'s>> {
        cases.iter().map(|case| self.case(case.number, &case.text, &case.problem)).collect()
    }

    pub fn problems<'s>(&'s self, problems: &'s [impl Borrow<P>]) -> Vec<ErasedCase<'s>> {
        let numbered = (1..).zip(problems);
        numbered.map(|(number, problem)| self.case(number, "", problem.borrow())).collect()
    }
}

struct Instance<'a, P: SearchProblem> {
    problem: Held<'a, P>,
    problem_type: &'a ProblemType<P>,
}

impl<'a, P: SearchProblem> Instance<'a, P> {
    fn policy(&self, id: PolicyId) -> Policy<P> {
        self.problem_type.policies.borrow()[id.0].clone()
    }

    fn new_search<'s>(&'s self, policy: &'s Policy<P>, request: &Request<'s>) -> Search<'s, P> {
        let mut search =
            Search::new(&*self.problem).with_policy(policy).cancel_on_borrowed(request.cancel);
        search.set_options(request.options(search.options(), self.problem_type.rules.catalog()));
        if let Some((every, report)) = request.on_progress {
            search = search.on_progress(every, report);
        }
        search
    }

    /// `above` are the moves to `start`.
    fn search_from(
        &'a self,
        start: Option<P::State>,
        above: Path<P::Move>,
        policy: PolicyId,
        request: &Request<'_>,
        watcher: Option<Watcher<'_, 'a>>,
    ) -> SearchResult {
        let policy = self.policy(policy);
        let mut relay = watcher.map(|watcher| Relay { instance: self, above, watcher });
        let mut improvements = Vec::new();
        let started = Instant::now();
        let mut search = self.new_search(&policy, request);
        if let Some(start) = start {
            search = search.start_at(start);
        }
        if request.with_quality {
            search = search.on_improvement(|found| {
                improvements.push((started.elapsed().as_secs_f64(), found.score));
            });
        }
        let observer = relay.as_mut().map(|relay| relay as _);
        let stop = search.call(request.task, Call { observer, ..Call::default() });
        let seconds = started.elapsed().as_secs_f64();
        let bound = match stop {
            _ if !request.with_quality => None,
            None => search.best_score(),
            Some(_) => prompt_bound(&mut search, seconds).map(|value| P::OBJECTIVE.orient(value)),
        };
        let result = SearchResult {
            seconds,
            stop,
            nodes: search.nodes(),
            count: search.counted(),
            best_score: search.best_score(),
            improvements: Vec::new(),
            bound,
            stats: search.stats(),
        };
        drop(search);
        SearchResult { improvements, ..result }
    }

    fn snapshot(&'a self, state: P::State, above: Path<P::Move>) -> Snapshot<'a> {
        Box::new(TypedNode {
            instance: self,
            state: Held::Owned(state),
            above,
            moves: &[],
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

    fn has_resources(&self) -> bool {
        self.root().key().is_some_and(|key| !key.resources.is_empty())
    }

    fn has_undo(&self) -> bool {
        P::UNDO.is_some()
    }

    fn compile(&self, plans: [&Plan; 2]) -> PolicyId {
        let ProblemType { rules, policies, .. } = self.problem_type;
        let mut policies = policies.borrow_mut();
        let entry = policies.entry(plans.map(Plan::clone));
        let id = PolicyId(entry.index());
        entry.or_insert_with_key(|plans| rules.compile_as_given(plans.clone()));
        id
    }

    fn inlines(&self, policy: PolicyId) -> bool {
        let policy = self.policy(policy);
        let inlines = |counting| RuleRunner::new(&*self.problem, &policy, counting).can_inline();
        inlines(false) && inlines(true)
    }

    fn root(&self) -> Snapshot<'_> {
        self.snapshot(self.problem.root(), Path::EMPTY)
    }

    fn search<'a>(
        &'a self,
        policy: PolicyId,
        request: &Request<'_>,
        watcher: Option<Watcher<'_, 'a>>,
    ) -> SearchResult {
        self.search_from(None, Path::EMPTY, policy, request, watcher)
    }

    #[cfg(feature = "cli")]
    fn record(&self, policy: PolicyId, request: &Request<'_>, setup: Setup) -> Record {
        let policy = self.policy(policy);
        setup.record(&mut self.new_search(&policy, request), self.problem_type.view)
    }
}

struct TypedNode<'a, 'n, P: SearchProblem> {
    instance: &'a Instance<'a, P>,
    state: Held<'n, P::State>,
    /// The moves to the node that its search started at; `moves` go on from there.
    above: Path<P::Move>,
    moves: &'n [P::Move],
    judged: Option<P::Move>,
    target: i64,
}

impl<'a, P: SearchProblem> TypedNode<'a, '_, P> {
    fn problem(&self) -> &P {
        &self.instance.problem
    }

    fn view(&self) -> &View<P> {
        &self.instance.problem_type.view
    }

    fn path(&self) -> Path<P::Move> {
        self.above.followed_by(self.moves)
    }

    fn all_moves(&self) -> Vec<P::Move> {
        self.above.to_vec_with(self.moves)
    }

    fn last_step(&self) -> Option<P::Move> {
        self.moves.last().copied().or_else(|| self.above.last())
    }

    fn steps(&self, policy: PolicyId, most: usize) -> Vec<P::Move> {
        let policy = self.instance.policy(policy);
        let runner = RuleRunner::new(self.problem(), &policy, false);
        runner.moves(&self.state, &mut MoveStore::default()).take(most).collect()
    }

    fn chosen(&self, policy: PolicyId, step: Step) -> Option<P::Move> {
        match step {
            Step::Judged => self.judged,
            Step::Nth(index) => self.steps(policy, index + 1).get(index).copied(),
        }
    }

    fn after(&self, step: P::Move) -> Snapshot<'a> {
        let mut state = self.state.fork();
        apply(self.problem(), &mut state, step);
        self.instance.snapshot(state, self.path().followed_by(&[step]))
    }
}

impl<'a, P: SearchProblem> AnyNode<'a> for TypedNode<'a, '_, P> {
    fn depth(&self) -> usize {
        self.above.len() + self.moves.len()
    }

    fn is_goal(&self) -> bool {
        self.problem().goal(&self.state)
    }

    fn score(&self) -> i64 {
        self.problem().score(&self.state)
    }

    fn key(&self) -> Option<Key> {
        let mut key = Key::default();
        self.problem().key(&self.state, &mut key);
        Some(key).filter(|key| !key.is_empty())
    }

    fn target(&self) -> i64 {
        self.target
    }

    fn labels(&self) -> Vec<String> {
        let mut labels = Vec::new();
        for step in self.all_moves() {
            labels.push(self.view().label(self.problem(), step));
        }
        labels
    }

    fn last_label(&self) -> Option<String> {
        Some(self.view().label(self.problem(), self.last_step()?))
    }

    fn last_move(&self) -> Option<String> {
        Some(format!("{:?}", self.last_step()?))
    }

    fn draw(&self) -> String {
        self.view().draw(self.problem(), &self.state, &self.all_moves())
    }

    fn own_drawing(&self) -> Option<String> {
        self.view().own_drawing(self.problem(), &self.state, &self.all_moves())
    }

    fn solution_name(&self) -> Option<String> {
        self.view().solution_name(self.problem(), &self.state, &self.all_moves())
    }

    fn moves(&self, policy: PolicyId, most: usize) -> Vec<String> {
        let mut texts = Vec::new();
        for step in self.steps(policy, most) {
            texts.push(format!("{step:?}"));
        }
        texts
    }

    fn snapshot(&self) -> Snapshot<'a> {
        self.instance.snapshot(self.state.fork(), self.path())
    }

    fn child(&self, policy: PolicyId, step: Step) -> Option<Snapshot<'a>> {
        Some(self.after(self.chosen(policy, step)?))
    }

    fn children(&self, policy: PolicyId) -> Vec<Snapshot<'a>> {
        let mut children = Vec::new();
        for step in self.steps(policy, usize::MAX) {
            children.push(self.after(step));
        }
        children
    }

    fn undone(&self, policy: PolicyId, step: Step) -> Option<Snapshot<'a>> {
        let undo = P::UNDO?;
        let step = self.chosen(policy, step)?;
        let mut state = self.state.fork();
        apply(self.problem(), &mut state, step);
        undo(self.problem(), &mut state, step);
        state.changed();
        Some(self.instance.snapshot(state, self.path()))
    }

    fn judge(&self, id: PolicyId, rules: &[u8], step: Option<Step>, target: i64) -> Option<i64> {
        let policy = self.instance.policy(id);
        let runner = RuleRunner::new(self.problem(), &policy, false);
        let judged = match step {
            Some(step) => runner.judge_move(rules, &self.state, self.chosen(id, step)?, target),
            None => runner.judge_node(rules, &mut self.state.fork(), target),
        };
        judged.continue_value()
    }

    fn search(
        &self,
        policy: PolicyId,
        request: &Request<'_>,
        watcher: Option<Watcher<'_, 'a>>,
    ) -> SearchResult {
        let above = if watcher.is_some() { self.path() } else { Path::EMPTY };
        self.instance.search_from(Some(self.state.fork()), above, policy, request, watcher)
    }
}

/// Passes a search's events on, without their types.
struct Relay<'a, 'w, P: SearchProblem> {
    instance: &'a Instance<'a, P>,
    above: Path<P::Move>,
    watcher: Watcher<'w, 'a>,
}

impl<P: SearchProblem> Relay<'_, '_, P> {
    fn tell(&mut self, node: Node<'_, P>, judged: Option<P::Move>, event: Event<'_>) {
        let node = TypedNode {
            instance: self.instance,
            state: Held::Borrowed(node.state),
            above: self.above.clone(),
            moves: node.moves,
            judged,
            target: node.target,
        };
        (self.watcher)(&node, event);
    }
}

impl<P: SearchProblem> Observer<P> for Relay<'_, '_, P> {
    fn enter(&mut self, node: Node<'_, P>) {
        self.tell(node, None, Event::Enter);
    }

    fn rule(&mut self, node: Node<'_, P>, call: RuleCall<P::Move>) {
        let RuleCall { rule, step, bound, effect } = call;
        self.tell(node, step, Event::Rule(RuleCall { rule, step: step.map(drop), bound, effect }));
    }

    fn remembered(&mut self, node: Node<'_, P>, solutions: &Count) {
        self.tell(node, None, Event::Remembered(solutions));
    }

    fn dominated(&mut self, node: Node<'_, P>) {
        self.tell(node, None, Event::Dominated);
    }

    fn judged(&mut self, node: Node<'_, P>, verdict: Verdict) {
        self.tell(node, None, Event::Judged(verdict));
    }

    fn back(&mut self, node: Node<'_, P>) {
        self.tell(node, None, Event::Back);
    }
}
