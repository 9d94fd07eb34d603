//! Policies: which rules run in which order, with which move order, settings, memo and strategy.

pub(crate) mod catalog;
pub(crate) mod plan;
pub(crate) mod rulebook;
pub(crate) mod schedule;
mod standard;
mod strategies;
pub(crate) mod text;

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use catalog::PolicyError;
use plan::Plan;
use rulebook::Rulebook;
use schedule::Schedules;
use standard::{Shared, Standard};

use super::problem::SearchProblem;

/// A choice of rules, move order, settings, memo and strategy. It changes the work, never the answer.
///
/// Its text starts from `none` and applies comma-separated terms from left to right:
///
/// | Term | Effect |
/// |---|---|
/// | `none`, `default`, `all`, or a name of the problem's | that policy |
/// | `RULE`, `-RULE` | runs the rule after those so far; drops it |
/// | `SETTING=NUMBER` | a [setting](crate::Rules::setting) |
/// | `order=NAME`, `order=shuffled`, `order=A/B` | the order of moves; under restarts, several in turn |
/// | `memo`, `memo=N`, `memo=auto`, `-memo` | the memo: at once, after N nodes, while it pays, off |
/// | `levels`, `levels=auto`, `-levels` | going level by level: at once, where it pays (unless set), never |
/// | `dominance`, `-dominance` | whether a key's [resources](crate::Key::less_is_better) cut states; they do unless set |
/// | `strategy=dfs`, `deepen`, `ida`, `lds`, `restarts`, `beam` | the passes that the search makes |
/// | `solve:TERM`, `count:TERM` | the term, for solving only or for counting and listing only |
///
/// It displays as text that names no policy, and so means the same when `default` is retuned.
pub struct Policy<P: SearchProblem> {
    book: Rulebook<P>,
    schedules: Shared<Schedules>,
}

impl<P: SearchProblem> Rulebook<P> {
    /// Reads [policy text](Policy).
    pub fn policy(&self, text: &str) -> Result<Policy<P>, PolicyError> {
        let schedules = Schedules::read(self.catalog.clone(), const { P::RULES.tests.len }, text)?;
        Ok(self.policy_with(schedules))
    }

    /// The policy with these plans for solving and counting, sound or not.
    pub(crate) fn compile_as_given(&self, plans: [Plan; 2]) -> Policy<P> {
        self.policy_with(Schedules::new(self.catalog.clone(), const { P::RULES.tests.len }, plans))
    }

    fn policy_with(&self, schedules: Schedules) -> Policy<P> {
        Policy { book: self.clone(), schedules: Shared::Counted(Arc::new(schedules)) }
    }
}

impl<P: SearchProblem> Policy<P> {
    /// The rules that it chose from.
    #[inline]
    pub fn rulebook(&self) -> &Rulebook<P> {
        &self.book
    }

    #[inline]
    pub(crate) fn schedules(&self) -> &Schedules {
        &self.schedules
    }

    /// What it does when solving, or when counting and listing.
    #[inline]
    pub(crate) fn plan(&self, counting: bool) -> &Plan {
        self.schedules().plan(counting)
    }
}

impl<P: SearchProblem> Clone for Policy<P> {
    fn clone(&self) -> Self {
        Self { book: self.book.clone(), schedules: self.schedules.clone() }
    }
}

impl<P: SearchProblem> Default for Policy<P> {
    /// # Panics
    /// If the problem's own `default` is not valid policy text.
    #[inline]
    fn default() -> Self {
        let standard = Standard::of::<P>();
        let schedules = Shared::Static(standard.default_schedules());
        Self { book: Rulebook::with_catalog(&standard.catalog), schedules }
    }
}

impl<P: SearchProblem> FromStr for Policy<P> {
    type Err = PolicyError;

    fn from_str(text: &str) -> Result<Self, PolicyError> {
        let standard = Standard::of::<P>();
        let schedules = standard.schedules(text)?;
        Ok(Self { book: Rulebook::with_catalog(&standard.catalog), schedules })
    }
}

impl<P: SearchProblem> fmt::Display for Policy<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.schedules().fmt(f)
    }
}

impl<P: SearchProblem> fmt::Debug for Policy<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Policy({self})")
    }
}
