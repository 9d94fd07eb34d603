//! A problem's own rules together with those that a user adds from outside.

use std::sync::Arc;

use super::catalog::{Catalog, PolicyError};
use super::plan::MoveOrder;
use super::standard::{Shared, Standard};
use crate::model::context::Context;
use crate::model::problem::SearchProblem;
use crate::model::rule::{Deduced, Keeps, Move, RuleInfo, RuleKind, Ruling, Skip, State, Test};
use crate::model::rules::{Order, PrepareFn, Reader, Rules, assert_fits};

type OnNode<P> = dyn Fn(&P, &mut State<P>) -> Ruling + Send + Sync;
type OnMove<P> = dyn Fn(&P, &State<P>, Move<P>) -> Ruling + Send + Sync;

/// A rule's function, or a closure in its place.
enum AnyTest<P: SearchProblem> {
    Declared(Test<P>),
    OnNode(Arc<OnNode<P>>),
    OnMove(Arc<OnMove<P>>),
}

/// What a user has added. It is numbered after what the problem declares.
struct Added<P: SearchProblem> {
    tests: Vec<AnyTest<P>>,
    orders: Vec<Order<P>>,
    preparations: Vec<(Reader, PrepareFn<P>)>,
}

/// The rules that policies for `P` choose from. Add your own to try them on someone else's problem;
/// they then work in policy text, `compare` and `check` like the declared ones.
///
/// [`with`](Self::with) adds whatever [`Rules`] can declare. The other methods take closures, which
/// may own data.
pub struct Rulebook<P: SearchProblem> {
    pub(super) catalog: Shared<Catalog>,
    added: Option<Arc<Added<P>>>,
}

impl<P: SearchProblem> Rulebook<P> {
    /// The rules that the problem declares.
    ///
    /// # Panics
    /// If two of them share a name, or one has a name that policy text could not hold.
    pub fn new() -> Self {
        Self::with_catalog(&Standard::of::<P>().catalog)
    }

    #[inline]
    pub(super) fn with_catalog(catalog: &'static Catalog) -> Self {
        Self { catalog: Shared::Static(catalog), added: None }
    }

    /// Adds rules, orders, settings and policies. A policy replaces one of the same name.
    pub fn with(mut self, rules: Rules<P>) -> Result<Self, PolicyError> {
        self.catalog.make_mut().extend(|catalog| catalog.add_declared(&rules.names))?;
        let added = self.added_mut();
        let first_rule = (const { P::RULES.tests.len } + added.tests.len()) as u8;
        let first_order = (const { P::RULES.orders.len } + added.orders.len()) as u8;
        let renumbered = |reader| match reader {
            Reader::Problem => Reader::Problem,
            Reader::Rule(rule) => Reader::Rule(first_rule + rule),
            Reader::Order(order) => Reader::Order(first_order + order),
        };
        let preparations = rules.preparations.iter();
        added.preparations.extend(preparations.map(|(reader, work)| (renumbered(reader), work)));
        added.tests.extend(rules.tests.iter().map(AnyTest::Declared));
        added.orders.extend(rules.orders.iter());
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
        let last = usize::from(self.catalog.prune()).checked_sub(1);
        if let Some(last) = last.filter(|&last| last >= const { P::RULES.tests.len }) {
            self.catalog.make_mut().rules[last].keeps = keeps;
        }
        self
    }

    /// The names of the rules, orders, settings and policies.
    pub fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    fn add(
        mut self,
        name: &'static str,
        about: &'static str,
        kind: RuleKind,
        test: AnyTest<P>,
    ) -> Result<Self, PolicyError> {
        let rule = RuleInfo { name, about, kind, keeps: Keeps::All };
        self.catalog.make_mut().extend(|catalog| catalog.add_rule(rule))?;
        self.added_mut().tests.push(test);
        Ok(self)
    }

    fn added_mut(&mut self) -> &mut Added<P> {
        let nothing = || Added { tests: Vec::new(), orders: Vec::new(), preparations: Vec::new() };
        Arc::make_mut(self.added.get_or_insert_with(|| Arc::new(nothing())))
    }

    /// The test of a rule that the problem does not declare. There is none for `prune`.
    #[inline]
    fn added_test(&self, rule: u8) -> Option<&AnyTest<P>> {
        self.added.as_ref()?.tests.get(usize::from(rule) - const { P::RULES.tests.len })
    }

    #[inline]
    pub(crate) fn order(&self, number: u8) -> Order<P> {
        let declared = const { &P::RULES.orders };
        let added = || Some(self.added.as_ref()?.orders[usize::from(number) - declared.len]);
        declared.get(number).or_else(added).expect("a plan's orders are in its rulebook")
    }

    /// The preparations that the problem declares are numbered first.
    #[inline]
    fn preparation(&self, index: usize) -> Option<(Reader, PrepareFn<P>)> {
        let declared = const { &P::RULES.preparations };
        match index.checked_sub(declared.len) {
            None => declared.items[index],
            Some(index) => self.added.as_ref()?.preparations.get(index).copied(),
        }
    }

    #[inline]
    pub(crate) fn has_preparations(&self) -> bool {
        self.preparation(0).is_some()
    }

    /// Advances the first unfinished preparation of these rules and this order. True if none is left.
    pub(crate) fn prepare(
        &self,
        problem: &P,
        rules: &[u8],
        order: MoveOrder,
        cx: Context<'_, P>,
    ) -> bool {
        let is_used = |reader| match reader {
            Reader::Problem => true,
            Reader::Rule(rule) => rules.contains(&rule),
            Reader::Order(named) => order == MoveOrder::Named(named),
        };
        let mut index = 0;
        while let Some((reader, advance)) = self.preparation(index) {
            if is_used(reader) && !advance(problem, cx) {
                return false;
            }
            index += 1;
        }
        true
    }

    #[inline]
    pub(crate) fn on_node(
        &self,
        rule: u8,
        problem: &P,
        state: &mut P::State,
        cx: Context<'_, P>,
    ) -> Ruling {
        if let Some(test) = const { &P::RULES.tests }.get(rule) {
            return test.on_node(problem, state, cx);
        }
        match self.added_test(rule) {
            Some(AnyTest::Declared(test)) => test.on_node(problem, state, cx),
            Some(AnyTest::OnNode(test)) => test(problem, state),
            Some(AnyTest::OnMove(_)) => Ruling::Skip(Skip::No),
            None => Ruling::Skip(problem.prune(state).into()),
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
        if let Some(test) = const { &P::RULES.tests }.get(rule) {
            return test.on_move(problem, state, step, cx);
        }
        match self.added_test(rule) {
            Some(AnyTest::Declared(test)) => test.on_move(problem, state, step, cx),
            Some(AnyTest::OnMove(test)) => test(problem, state, step),
            Some(AnyTest::OnNode(_)) | None => Ruling::Skip(Skip::No),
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
        Self { catalog: self.catalog.clone(), added: self.added.clone() }
    }
}

impl<P: SearchProblem> Clone for Added<P> {
    fn clone(&self) -> Self {
        let tests = self.tests.iter().map(|test| match test {
            AnyTest::Declared(test) => AnyTest::Declared(*test),
            AnyTest::OnNode(test) => AnyTest::OnNode(test.clone()),
            AnyTest::OnMove(test) => AnyTest::OnMove(test.clone()),
        });
        Self {
            tests: tests.collect(),
            orders: self.orders.clone(),
            preparations: self.preparations.clone(),
        }
    }
}
