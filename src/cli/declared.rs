//! A plugin's constants and its functions of no instance, as plain data.

use std::any::Any;
use std::ops::RangeInclusive;

use super::args::Shared;
use crate::model::dice::Dice;
use crate::model::policy::schedule::Schedules;
use crate::model::problem::Objective;
use crate::run::task::Task;
use crate::tools::persist::SearchId;
use crate::tools::plugin::{Input, InputError, Plugin, Setting};

/// An instance of some plugin.
pub(super) type Problem = Box<dyn Any + Send>;
pub(super) type Parse = fn(&mut Input<'_>) -> Result<Option<Problem>, InputError>;

/// What a [`Plugin`] declares.
pub(super) struct Declared {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    pub about: &'static str,
    pub format: &'static str,
    pub version: u32,
    pub sizes: RangeInclusive<usize>,
    pub check_sizes: RangeInclusive<usize>,
    pub one_case_a_file: bool,
    pub terminator: &'static str,
    pub settings: &'static [Setting],
    pub answer_is_verdict: bool,
    pub objective: Objective,
    pub unbounded: bool,
    pub parse: Parse,
    pub generate: fn(usize, &mut Dice) -> String,
}

impl Declared {
    pub fn of<P: Plugin + 'static>() -> Self {
        Self {
            name: P::NAME,
            aliases: P::ALIASES,
            about: P::ABOUT,
            format: P::FORMAT,
            version: P::VERSION,
            sizes: P::SIZES,
            check_sizes: P::CHECK_SIZES,
            one_case_a_file: P::ONE_CASE_A_FILE,
            terminator: P::TERMINATOR,
            settings: P::SETTINGS,
            answer_is_verdict: P::ANSWER_IS_VERDICT,
            objective: P::OBJECTIVE,
            unbounded: P::UNBOUNDED,
            parse: |input| Ok(input.next_case::<P>()?.map(|problem| Box::new(problem) as _)),
            generate: P::generate,
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        [self.name].into_iter().chain(self.aliases.iter().copied())
    }

    /// The identity of a search, but for its input.
    pub fn search_id(&self, task: Task, policy: &Schedules, shared: &Shared) -> SearchId {
        SearchId {
            problem: self.name.into(),
            problem_version: self.version,
            task,
            policy: policy.to_string(),
            seed: shared.seed,
            input: String::new(),
            within: shared.within,
        }
    }
}
