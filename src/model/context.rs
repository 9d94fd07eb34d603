//! What a rule or an order may know besides the state.

use std::cell::Cell;
use std::marker::PhantomData;

use super::failures::Failures;
use super::problem::SearchProblem;

/// A number that policy text can set; see [`Rules::setting`](crate::Rules::setting).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SettingInfo {
    /// Its name in a policy.
    pub name: &'static str,
    /// One line on what it does.
    pub about: &'static str,
    /// Its value unless a policy gives another.
    pub default: i64,
    /// The values that tuning and `check` try.
    pub to_try: &'static [i64],
}

/// The last argument of the rules and orders that are declared with [`cut_with`](crate::Rules::cut_with)
/// and its like.
pub struct Context<'a, P> {
    pub(crate) pass: &'a PassContext<'a>,
    pub(crate) target: i64,
    pub(crate) problem: PhantomData<fn(&P)>,
}

pub(crate) trait Limits {
    /// Whether the search is cancelled or out of time.
    fn are_reached(&self) -> bool;
}

pub(crate) struct PassContext<'a> {
    /// Every setting of the catalog, in its order.
    pub settings: &'a [(&'static str, i64)],
    pub number: u64,
    pub limits: Option<&'a dyn Limits>,
    pub failures: Failures<'a>,
    pub reveals_target: bool,
    /// Whether any rule has been told the target, so that the tree may depend on it.
    pub target_was_read: Cell<bool>,
}

impl<P: SearchProblem> Context<'_, P> {
    /// The value that the policy gives a [setting](crate::Rules::setting).
    ///
    /// # Panics
    /// If there is none of that name.
    #[inline(always)]
    #[track_caller]
    pub fn setting(self, name: &str) -> i64 {
        // With a literal name, this search is done by the compiler.
        let declared =
            const { P::RULES.names.settings.items.split_at(P::RULES.names.settings.len).0 };
        for (index, setting) in declared.iter().enumerate() {
            if setting.is_some_and(|setting| setting.name == name) {
                return self.pass.settings[index].1;
            }
        }
        self.pass.added_setting(name)
    }

    /// The worst score that the search accepts at the moment. A rule may drop the solutions that are
    /// worse. It is `None` before there is such a limit, in the passes of IDA*, and for an order.
    #[inline]
    pub fn wanted_score(self) -> Option<i64> {
        let wanted = P::OBJECTIVE.wanted_score(self.target).filter(|_| self.pass.reveals_target);
        wanted.inspect(|_| self.pass.target_was_read.set(true))
    }

    /// The same limit, in the passes of IDA* too. It may only be used to choose among bounds that
    /// are all true, as when a costly one pays in long passes alone.
    #[inline]
    pub fn score_limit(self) -> Option<i64> {
        P::OBJECTIVE.wanted_score(self.target)
    }

    /// Whether the search is cancelled or out of time. A cut or a bound that is at some long work, such
    /// as building a table, may then give a weaker answer. Deductions and orders must not depend on it.
    pub fn is_stopping(self) -> bool {
        self.pass.limits.is_some_and(Limits::are_reached)
    }

    /// The strategy's current pass, from 0.
    #[inline]
    pub fn pass(self) -> u64 {
        self.pass.number
    }

    /// Notes that `item` made this node fail. What the items are is up to the problem: its variables
    /// or its constraints, say, numbered from 0. Numbers that are equal modulo 2²⁰ are one item.
    ///
    /// Only `strategy=restarts` keeps count. It saves the counts with the frontier.
    #[inline]
    pub fn blame(self, item: usize) {
        self.pass.failures.blame(item);
    }

    /// How often `item` was [blamed](Self::blame) before this pass began. It stays the same throughout
    /// a pass, so an order may depend on it. It is 0 unless the pass is a restart.
    #[inline]
    pub fn failures(self, item: usize) -> u64 {
        self.pass.failures.of(item)
    }
}

impl PassContext<'_> {
    #[track_caller]
    fn added_setting(&self, name: &str) -> i64 {
        match self.settings.iter().find(|setting| setting.0 == name) {
            Some(setting) => setting.1,
            None => panic!("a rule reads the setting `{name}`, which is not declared"),
        }
    }
}

impl<P> Clone for Context<'_, P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P> Copy for Context<'_, P> {}
