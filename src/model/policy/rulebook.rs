//! A problem's own rules together with those that a user adds from outside.

use std::sync::Arc;

use super::catalog::{Catalog, PolicyError};
use crate::model::context::Context;
use crate::model::problem::{SearchProblem, is_written};
use crate::model::rule::{Deduced, Keeps, Move, RuleInfo, RuleKind, Ruling, Skip, State, Test};
use crate::model::rules::{Order, Rules, assert_fits};

type OnNode<P> = dyn Fn(&P, &mut State<P>) -> Ruling + Send + Sync;
type OnMove<P> = dyn Fn(&P, &State<P>, Move<P>) -> Ruling + Send + Sync;

/// A rule's function, or a closure in its place.
enum AnyTest<P: SearchProblem> {
    Declared(Test<P>),
    OnNode(Arc<OnNode<P>>),
    OnMove(Arc<OnMove<P>>),
}

/// The rules that policies for `P` choose from. Add your own to try them on someone else's problem;
/// they then work in policy text, `compare` and `check` like the declared ones.
///
/// [`with`](Self::with) adds whatever [`Rules`] can declare. The other methods take closures, which
/// may own data.
pub struct Rulebook<P: SearchProblem> {
    pub(super) catalog: Arc<Catalog>,
    tests: Vec<AnyTest<P>>,
    pub(crate) orders: Vec<Order<P>>,
    /// The number of the rule that stands for [`SearchProblem::prune`].
    pub(crate) prune: Option<u8>,
}

impl<P: SearchProblem> Rulebook<P> {
    /// The rules that the problem declares.
    ///
    /// # Panics
    /// If two of them share a name, or one has a name that policy text could not hold.
    pub fn new() -> Self {
        let rules = const { &P::RULES };
        Self {
            catalog: Arc::new(Catalog::new(&rules.names, P::OBJECTIVE, P::UNBOUNDED)),
            tests: rules.tests.iter().map(AnyTest::Declared).collect(),
            orders: rules.orders.iter().collect(),
            prune: None,
        }
    }

    /// Adds rules, orders, settings and policies. A policy replaces one of the same name.
    pub fn with(mut self, rules: Rules<P>) -> Result<Self, PolicyError> {
        Arc::make_mut(&mut self.catalog).add(&rules.names)?;
        self.tests.extend(rules.tests.iter().map(AnyTest::Declared));
        self.orders.extend(rules.orders.iter());
        Ok(self)
    }

    /// Adds a rule like [`Rules::cut`].
    pub fn cut(
        self,
        name: &'static str,
        about: &'static str,
        hopeless: impl Fn(&P, &P::State) -> bool + Send + Sync + 'static,
    ) -> Result<Self, PolicyError> {
        let test = move |problem: &P, state: &mut _| Ruling::Skip(hopeless(problem, state).into());
        self.add(name, about, RuleKind::Cut, AnyTest::OnNode(Arc::new(test)))
    }

    /// Adds a rule like [`Rules::bound`].
    pub fn bound(
        self,
        name: &'static str,
        about: &'static str,
        best: impl Fn(&P, &P::State) -> i64 + Send + Sync + 'static,
    ) -> Result<Self, PolicyError> {
        const { assert_fits::<P>(RuleKind::Bound) };
        let test =
            move |problem: &P, state: &mut _| Ruling::Bound(best(problem, state), Skip::This);
        self.add(name, about, RuleKind::Bound, AnyTest::OnNode(Arc::new(test)))
    }

    /// Adds a rule like [`Rules::deduce`].
    pub fn deduce(
        self,
        name: &'static str,
        about: &'static str,
        deduce: impl Fn(&P, &mut P::State) -> Deduced + Send + Sync + 'static,
    ) -> Result<Self, PolicyError> {
        const { assert_fits::<P>(RuleKind::Deduce) };
        let test = move |problem: &P, state: &mut _| Ruling::Deduced(deduce(problem, state));
        self.add(name, about, RuleKind::Deduce, AnyTest::OnNode(Arc::new(test)))
    }

    /// Adds a rule like [`Rules::skip`].
    pub fn skip(
        self,
        name: &'static str,
        about: &'static str,
        skip: impl Fn(&P, &P::State, P::Move) -> Skip + Send + Sync + 'static,
    ) -> Result<Self, PolicyError> {
        let test = move |problem: &P, state: &_, step| Ruling::Skip(skip(problem, state, step));
        self.add(name, about, RuleKind::Skip, AnyTest::OnMove(Arc::new(test)))
    }

    /// Adds a rule like [`Rules::move_bound`].
    pub fn move_bound(
        self,
        name: &'static str,
        about: &'static str,
        best: impl Fn(&P, &P::State, P::Move) -> i64 + Send + Sync + 'static,
    ) -> Result<Self, PolicyError> {
        const { assert_fits::<P>(RuleKind::MoveBound) };
        let test = move |problem: &P, state: &_, step| {
            Ruling::Bound(best(problem, state, step), Skip::This)
        };
        self.add(name, about, RuleKind::MoveBound, AnyTest::OnMove(Arc::new(test)))
    }

    /// Says that the rule added last keeps less than all solutions.
    pub fn keeps(mut self, keeps: Keeps) -> Self {
        if self.tests.len() > P::RULES.tests.len
            && let Some((_, rule)) = Arc::make_mut(&mut self.catalog).rules.last_mut()
        {
            rule.keeps = keeps;
        }
        self
    }

    /// With the rule `prune`, if the problem writes that hook. Only an instance can tell. A search
    /// asks for itself, so this is needed only to see the rule in the [`catalog`](Self::catalog).
    pub fn for_problem(&self, problem: &P) -> Self {
        self.with_written_prune(problem, &problem.root()).unwrap_or_else(|| self.clone())
    }

    /// The names of the rules, orders, settings and policies.
    pub fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    /// `None` if there is no `prune` to add.
    pub(super) fn with_written_prune(&self, problem: &P, state: &P::State) -> Option<Self> {
        let is_missing = self.prune.is_none() && is_written::<P, _>(|| problem.prune(state));
        is_missing.then(|| self.with_prune().unwrap_or_else(|error| panic!("{error}")))
    }

    pub(super) fn with_prune(&self) -> Result<Self, PolicyError> {
        let (about, test) = ("the problem's own prune", AnyTest::Declared(Test::Cut(P::prune)));
        let book = self.clone().add("prune", about, RuleKind::Cut, test)?;
        Ok(Self { prune: Some(self.tests.len() as u8), ..book })
    }

    fn add(
        mut self,
        name: &'static str,
        about: &'static str,
        kind: RuleKind,
        test: AnyTest<P>,
    ) -> Result<Self, PolicyError> {
        let rule = RuleInfo { name, about, kind, keeps: Keeps::All };
        Arc::make_mut(&mut self.catalog).add_rule(rule)?;
        self.tests.push(test);
        Ok(self)
    }

    #[inline]
    pub(crate) fn on_node(
        &self,
        rule: u8,
        problem: &P,
        state: &mut P::State,
        cx: Context<'_, P>,
    ) -> Ruling {
        match &self.tests[usize::from(rule)] {
            AnyTest::Declared(test) => test.on_node(problem, state, cx),
            AnyTest::OnNode(test) => test(problem, state),
            AnyTest::OnMove(_) => Ruling::Skip(Skip::No),
        }
    }

    #[inline]
    pub(crate) fn on_move(
        &self,
        rule: u8,
        problem: &P,
        state: &P::State,
        step: P::Move,
        cx: Context<'_, P>,
    ) -> Ruling {
        match &self.tests[usize::from(rule)] {
            AnyTest::Declared(test) => test.on_move(problem, state, step, cx),
            AnyTest::OnMove(test) => test(problem, state, step),
            AnyTest::OnNode(_) => Ruling::Skip(Skip::No),
        }
    }
}

impl<P: SearchProblem> Default for Rulebook<P> {
    fn default() -> Self {
        Self::new()
    }
}

impl<P: SearchProblem> Clone for Rulebook<P> {
    fn clone(&self) -> Self {
        let tests = self.tests.iter().map(|test| match test {
            AnyTest::Declared(test) => AnyTest::Declared(*test),
            AnyTest::OnNode(test) => AnyTest::OnNode(test.clone()),
            AnyTest::OnMove(test) => AnyTest::OnMove(test.clone()),
        });
        let (catalog, orders) = (self.catalog.clone(), self.orders.clone());
        Self { catalog, tests: tests.collect(), orders, prune: self.prune }
    }
}
