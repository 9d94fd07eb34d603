//! Policies: which rules run in which order, with which move order, settings, memo and strategy.

pub(crate) mod catalog;
pub(crate) mod plan;
pub(crate) mod rulebook;
pub(crate) mod schedule;
pub(crate) mod text;

use std::fmt;
use std::str::FromStr;
use std::sync::{Arc, OnceLock};

use catalog::PolicyError;
use plan::Plan;
use rulebook::Rulebook;
use schedule::Schedules;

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
/// | `strategy=dfs`, `deepen`, `ida`, `lds`, `restarts` | the passes that the search makes |
/// | `solve:TERM`, `count:TERM` | the term, for solving only or for counting and listing only |
///
/// It displays as text that names no policy, and so means the same when `default` is retuned.
pub struct Policy<P: SearchProblem>(Arc<Compiled<P>>);

struct Compiled<P: SearchProblem> {
    book: Rulebook<P>,
    schedules: Schedules,
    /// What it was read from, until an instance has shown whether that takes in `prune`.
    text: Option<String>,
    with_prune: OnceLock<Option<Policy<P>>>,
}

impl<P: SearchProblem> Rulebook<P> {
    /// Reads [policy text](Policy).
    pub fn policy(&self, text: &str) -> Result<Policy<P>, PolicyError> {
        // Text that reads only with `prune` in the catalog is taken at its word.
        (self.clone().read(text))
            .or_else(|error| self.with_prune().and_then(|book| book.read(text)).map_err(|_| error))
    }

    pub(crate) fn read(self, text: &str) -> Result<Policy<P>, PolicyError> {
        let plans = [self.catalog.read(text, false)?, self.catalog.read(text, true)?];
        Ok(self.into_policy(plans, Some(text.into())))
    }

    /// The policy with these plans for solving and counting, sound or not.
    pub(crate) fn compile_as_given(&self, plans: [Plan; 2]) -> Policy<P> {
        self.clone().into_policy(plans, None)
    }

    fn into_policy(self, plans: [Plan; 2], text: Option<String>) -> Policy<P> {
        let declared = const { P::RULES.tests.len };
        let schedules = Schedules::new(self.catalog.clone(), declared, self.prune, plans);
        Policy(Arc::new(Compiled { book: self, schedules, text, with_prune: OnceLock::new() }))
    }
}

impl<P: SearchProblem> Policy<P> {
    /// The rules that it chose from.
    #[inline]
    pub fn rulebook(&self) -> &Rulebook<P> {
        &self.compiled().book
    }

    #[inline]
    pub(crate) fn schedules(&self) -> &Schedules {
        &self.compiled().schedules
    }

    /// What it does when solving, or when counting and listing.
    #[inline]
    pub(crate) fn plan(&self, counting: bool) -> &Plan {
        self.schedules().plan(counting)
    }

    /// Finds out, once, whether the problem writes `prune`.
    #[inline]
    pub(crate) fn meet(&self, problem: &P, state: &P::State) {
        self.0.with_prune.get_or_init(|| {
            let text = self.0.text.as_ref()?;
            self.0.book.with_written_prune(problem, state)?.read(text).ok()
        });
    }

    #[inline]
    fn compiled(&self) -> &Compiled<P> {
        &self.0.with_prune.get().and_then(Option::as_ref).unwrap_or(self).0
    }
}

impl<P: SearchProblem> Clone for Policy<P> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<P: SearchProblem> Default for Policy<P> {
    /// # Panics
    /// If the problem's own `default` is not valid policy text.
    fn default() -> Self {
        "default"
            .parse()
            .unwrap_or_else(|error| panic!("the problem's default policy is wrong: {error}"))
    }
}

impl<P: SearchProblem> FromStr for Policy<P> {
    type Err = PolicyError;

    fn from_str(text: &str) -> Result<Self, PolicyError> {
        Rulebook::new().read(text).or_else(|_| Rulebook::new().policy(text))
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
