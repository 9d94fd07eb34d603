//! How a problem declares its rules, move orders, settings and named policies.

use super::context::{Context, SettingInfo};
use super::migration::OldPass;
use super::moves::Buffer;
use super::problem::SearchProblem;
use super::rule::{Deduced, Keeps, Move, RuleInfo, RuleKind, Skip, State, Test};
use super::undo::Rewind;

/// The most rules of one problem besides `prune`, those added through a
/// [`Rulebook`](crate::Rulebook) included.
pub const MAX_RULES: usize = 32;
/// The most orders, settings or named policies in one declaration.
const MAX_NAMES: usize = 16;

/// A problem's named rules, move orders, settings and policies, built in a constant so that they inline.
///
/// Each rule must be right on its own, whichever others run and in whatever order. Unless a policy
/// named `default` says otherwise, all of them run in the order declared, with the memo if there is
/// a key. A problem can have 32 rules, and 16 each of orders, preparations, settings and policies.
///
/// ```
/// # use tremaux::*;
/// /// Subsets of the numbers with a given sum. The state is the next index and the sum so far.
/// struct SubsetSum(Vec<u32>, u32);
///
/// impl SearchProblem for SubsetSum {
///     const RULES: Rules<Self> = Rules::<Self>::new()
///         .cut("over", "the sum is too large already", |p, &(_, sum)| sum > p.1)
///         .cut("short", "all the rest would not be enough", |p, &(next, sum)| {
///             sum + p.0[next..].iter().sum::<u32>() < p.1
///         });
/// #   type State = (usize, u32);
/// #   type Move = usize;
/// #   type Moves = std::ops::Range<usize>;
/// #   fn root(&self) -> (usize, u32) { (0, 0) }
/// #   fn moves(&self, s: &(usize, u32), _: Buffer<usize>) -> Self::Moves { s.0..self.0.len() }
/// #   fn apply(&self, s: &mut (usize, u32), i: usize) { *s = (i + 1, s.1 + self.0[i]) }
/// #   fn goal(&self, s: &(usize, u32)) -> bool { s.1 == self.1 }
///     // ...
/// }
///
/// let problem = SubsetSum((1..=12).collect(), 10);
/// let mut pruned = Search::new(&problem);
/// let mut plain = Search::new(&problem).policy("none")?;
/// assert_eq!(pruned.count(), plain.count());
/// assert!(pruned.nodes() < plain.nodes() / 10);
/// # Ok::<(), PolicyError>(())
/// ```
///
/// A bound needs an objective, and a deduction cannot be taken back by `UNDO`. Either mistake is a
/// compile error.
///
/// Begin with `Rules::<Self>::new()`. Without the `Self`, the compiler cannot infer the types in a closure.
pub struct Rules<P: SearchProblem> {
    pub(crate) names: Declared,
    pub(crate) tests: List<Test<P>, MAX_RULES>,
    pub(crate) orders: List<Order<P>>,
    pub(crate) preparations: List<(Reader, PrepareFn<P>)>,
    /// What was declared last.
    last: Reader,
    pub(crate) migrate: Option<MigrateFn<P>>,
}

/// What needs a preparation. Rules and orders are known by their numbers.
#[derive(Clone, Copy)]
pub(crate) enum Reader {
    Problem,
    Rule(u8),
    Order(u8),
}

pub(crate) type PrepareFn<P> = fn(&P, Context<'_, P>) -> bool;
type MigrateFn<P> = fn(&P, &OldPass<'_, P>, Context<'_, P>) -> Option<usize>;

/// The part of [`Rules`] that is the same type for every problem.
pub(crate) struct Declared {
    pub rules: List<RuleInfo, MAX_RULES>,
    pub given_order: (&'static str, &'static str),
    pub orders: List<(&'static str, &'static str)>,
    pub settings: List<SettingInfo>,
    pub policies: List<(&'static str, &'static str)>,
    pub version: u32,
    pub lesser_solutions_since: u32,
}

/// A list that a constant can build.
pub(crate) struct List<T, const MAX: usize = MAX_NAMES> {
    pub items: [Option<T>; MAX],
    pub len: usize,
}

impl<T: Copy, const MAX: usize> List<T, MAX> {
    const EMPTY: Self = Self { items: [None; MAX], len: 0 };

    const fn push(&mut self, item: T) {
        assert!(self.len < MAX, "at most 32 rules, and 16 each of whatever else is declared");
        self.items[self.len] = Some(item);
        self.len += 1;
    }

    #[inline]
    pub fn get(&self, index: u8) -> Option<T> {
        *self.items[..self.len].get(usize::from(index))?
    }

    pub fn iter(&self) -> impl Iterator<Item = T> {
        self.items[..self.len].iter().flatten().copied()
    }
}

type Moves<P> = <P as SearchProblem>::Moves;
type OrderFn<P> = fn(&P, &State<P>, Buffer<'_, Move<P>>) -> Moves<P>;
type OrderWithFn<P> = fn(&P, &State<P>, Buffer<'_, Move<P>>, Context<'_, P>) -> Moves<P>;

pub(crate) enum Order<P: SearchProblem> {
    Plain(OrderFn<P>),
    With(OrderWithFn<P>),
}

impl<P: SearchProblem> Order<P> {
    #[inline(always)]
    pub fn moves(
        self,
        problem: &P,
        state: &State<P>,
        buffer: Buffer<'_, Move<P>>,
        cx: Context<'_, P>,
    ) -> P::Moves {
        match self {
            Self::Plain(moves) => moves(problem, state, buffer),
            Self::With(moves) => moves(problem, state, buffer, cx),
        }
    }
}

impl<P: SearchProblem> Clone for Order<P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P: SearchProblem> Copy for Order<P> {}

impl<P: SearchProblem> Default for Rules<P> {
    fn default() -> Self {
        Self::new()
    }
}

/// Panics, which in a constant is a compile error, if `P` can have no rule of this kind.
pub(crate) const fn assert_fits<P: SearchProblem>(kind: RuleKind) {
    assert!(
        P::OBJECTIVE.is_scored() || !matches!(kind, RuleKind::Bound | RuleKind::MoveBound),
        "a bound needs a score to bound: set `OBJECTIVE`"
    );
    assert!(
        P::UNDO.is_none() || !matches!(kind, RuleKind::Deduce),
        "`UNDO` cannot take back a deduction: use a `Clone` or `reversible!` state without it"
    );
}

impl<P: SearchProblem> Rules<P> {
    /// No rules.
    pub const fn new() -> Self {
        assert!(
            P::UNDO.is_none() || !<P::State as Rewind>::HAS_TRAIL,
            "with `UNDO` nothing would empty the state's undo stacks: use plain fields"
        );
        let names = Declared {
            rules: List::EMPTY,
            given_order: ("given", "as the problem lists them"),
            orders: List::EMPTY,
            settings: List::EMPTY,
            policies: List::EMPTY,
            version: 1,
            lesser_solutions_since: 1,
        };
        Self {
            names,
            tests: List::EMPTY,
            orders: List::EMPTY,
            preparations: List::EMPTY,
            last: Reader::Problem,
            migrate: None,
        }
    }

    const fn rule(mut self, name: &'static str, about: &'static str, test: Test<P>) -> Self {
        assert_fits::<P>(test.kind());
        self.names.rules.push(RuleInfo { name, about, kind: test.kind(), keeps: Keeps::All });
        self.last = Reader::Rule(self.tests.len as u8);
        self.tests.push(test);
        self
    }

    const fn named_order(
        mut self,
        name: &'static str,
        about: &'static str,
        order: Order<P>,
    ) -> Self {
        self.names.orders.push((name, about));
        self.last = Reader::Order(self.orders.len as u8);
        self.orders.push(order);
        self
    }

    /// Cuts a node when `hopeless` is true: neither the state nor any below it is a solution.
    pub const fn cut(
        self,
        name: &'static str,
        about: &'static str,
        hopeless: fn(&P, &State<P>) -> bool,
    ) -> Self {
        self.rule(name, about, Test::Cut(hopeless))
    }

    /// [`cut`](Self::cut), with the [`Context`].
    pub const fn cut_with(
        self,
        name: &'static str,
        about: &'static str,
        hopeless: fn(&P, &State<P>, Context<'_, P>) -> bool,
    ) -> Self {
        self.rule(name, about, Test::CutWith(hopeless))
    }

    /// Gives a total score that no solution at or below the state can beat. The engine cuts the node
    /// when that is not good enough.
    pub const fn bound(
        self,
        name: &'static str,
        about: &'static str,
        best: fn(&P, &State<P>) -> i64,
    ) -> Self {
        self.rule(name, about, Test::Bound(best))
    }

    /// [`bound`](Self::bound), with the [`Context`].
    pub const fn bound_with(
        self,
        name: &'static str,
        about: &'static str,
        best: fn(&P, &State<P>, Context<'_, P>) -> i64,
    ) -> Self {
        self.rule(name, about, Test::BoundWith(best))
    }

    /// Changes the state in a way that keeps its solutions. It runs again only after another
    /// deduction has changed the state, so it should do all that it can in one call.
    pub const fn deduce(
        self,
        name: &'static str,
        about: &'static str,
        deduce: fn(&P, &mut State<P>) -> Deduced,
    ) -> Self {
        self.rule(name, about, Test::Deduce(deduce))
    }

    /// [`deduce`](Self::deduce), with the [`Context`].
    pub const fn deduce_with(
        self,
        name: &'static str,
        about: &'static str,
        deduce: fn(&P, &mut State<P>, Context<'_, P>) -> Deduced,
    ) -> Self {
        self.rule(name, about, Test::DeduceWith(deduce))
    }

    /// Skips moves before they are made. A skipped move is not a node.
    pub const fn skip(
        self,
        name: &'static str,
        about: &'static str,
        skip: fn(&P, &State<P>, Move<P>) -> Skip,
    ) -> Self {
        self.rule(name, about, Test::Skip(skip))
    }

    /// [`skip`](Self::skip), with the [`Context`].
    pub const fn skip_with(
        self,
        name: &'static str,
        about: &'static str,
        skip: fn(&P, &State<P>, Move<P>, Context<'_, P>) -> Skip,
    ) -> Self {
        self.rule(name, about, Test::SkipWith(skip))
    }

    /// Like [`bound`](Self::bound), for the solutions that a move leads to, before it is made.
    pub const fn move_bound(
        self,
        name: &'static str,
        about: &'static str,
        best: fn(&P, &State<P>, Move<P>) -> i64,
    ) -> Self {
        self.rule(name, about, Test::MoveBound(best, Skip::This))
    }

    /// [`move_bound`](Self::move_bound), with the [`Context`].
    pub const fn move_bound_with(
        self,
        name: &'static str,
        about: &'static str,
        best: fn(&P, &State<P>, Move<P>, Context<'_, P>) -> i64,
    ) -> Self {
        self.rule(name, about, Test::MoveBoundWith(best, Skip::This))
    }

    /// A [`move_bound`](Self::move_bound) that also holds for all later moves, in every order of the
    /// problem's own, so that the first failure ends the node.
    pub const fn sorted_move_bound(
        self,
        name: &'static str,
        about: &'static str,
        best: fn(&P, &State<P>, Move<P>) -> i64,
    ) -> Self {
        self.rule(name, about, Test::MoveBound(best, Skip::Rest))
    }

    /// [`sorted_move_bound`](Self::sorted_move_bound), with the [`Context`].
    pub const fn sorted_move_bound_with(
        self,
        name: &'static str,
        about: &'static str,
        best: fn(&P, &State<P>, Move<P>, Context<'_, P>) -> i64,
    ) -> Self {
        self.rule(name, about, Test::MoveBoundWith(best, Skip::Rest))
    }

    /// Says that the rule declared last keeps less than all solutions.
    pub const fn keeps(mut self, keeps: Keeps) -> Self {
        assert!(self.tests.len > 0, "`keeps` follows the rule that it describes");
        if let Some(info) = &mut self.names.rules.items[self.tests.len - 1] {
            info.keeps = keeps;
        }
        self
    }

    /// Names the order of [`SearchProblem::moves`], which is otherwise called `given`.
    pub const fn given_order(mut self, name: &'static str, about: &'static str) -> Self {
        self.names.given_order = (name, about);
        self.last = Reader::Problem;
        self
    }

    /// A stand-in for [`SearchProblem::moves`], chosen with `order=NAME`. It may branch on something
    /// else, as long as it leads to the same solutions.
    pub const fn order(self, name: &'static str, about: &'static str, moves: OrderFn<P>) -> Self {
        self.named_order(name, about, Order::Plain(moves))
    }

    /// [`order`](Self::order), with the [`Context`].
    pub const fn order_with(
        self,
        name: &'static str,
        about: &'static str,
        moves: OrderWithFn<P>,
    ) -> Self {
        self.named_order(name, about, Order::With(moves))
    }

    /// Says that the rule or order declared last reads something [`Prepared`](crate::Prepared). Before
    /// each pass that uses it, the search calls `advance` until that is true, and may stop between
    /// two calls. Before any rule, or after [`given_order`](Self::given_order), it is for every pass.
    pub const fn prepared_by(mut self, advance: fn(&P, Context<'_, P>) -> bool) -> Self {
        self.preparations.push((self.last, advance));
        self
    }

    /// Numbers the tree, which is version 1 unless this says otherwise, and lets searches that were
    /// stored under an earlier number go on.
    ///
    /// For each pass of such a search, `migrate` says how many moves the old tree had above today's
    /// root, each the only move of its node. That is 0 if the two trees are the same, and `None` if
    /// they differ in any other way: the search is then refused.
    pub const fn version(
        mut self,
        version: u32,
        migrate: fn(&P, &OldPass<'_, P>, Context<'_, P>) -> Option<usize>,
    ) -> Self {
        assert!(version > 1, "the first version has nothing to migrate");
        self.names.version = version;
        self.migrate = Some(migrate);
        self
    }

    /// Says that the [`version`](Self::version) just declared has other solutions below the optimum.
    /// Older searches for the optimum or the optimal solutions go on, and all others are refused.
    pub const fn changes_lesser_solutions(mut self) -> Self {
        self.names.lesser_solutions_since = self.names.version;
        self
    }

    /// A number that changes only the work, such as a rule's strength. Policy text sets it with
    /// `NAME=VALUE`, and [`Context::setting`] reads it. Tuning and `check` also try the values `to_try`.
    ///
    /// A stored search names only the settings that differ from `default`, so keep that as it is.
    pub const fn setting(
        mut self,
        name: &'static str,
        about: &'static str,
        default: i64,
        to_try: &'static [i64],
    ) -> Self {
        self.names.settings.push(SettingInfo { name, about, default, to_try });
        self
    }

    /// Names a [policy](crate::Policy), whose text may use those named before it.
    pub const fn policy(mut self, name: &'static str, text: &'static str) -> Self {
        self.names.policies.push((name, text));
        self
    }
}
