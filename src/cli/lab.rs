//! What `trace`, `compare` and `check` have in common: a plugin's cases, with their type hidden.

use super::args::{Cases, Shared};
use super::cases::CaseReader;
use super::console::INTERRUPT;
use super::declared::{Declared, Problem};
use super::failure::Failure;
use crate::model::policy::catalog::Catalog;
use crate::model::policy::plan::Plan;
use crate::run::task::Task;
use crate::tools::erased::request::Request;
use crate::tools::erased::{AnyProblem, ErasedCase};
use crate::tools::plugin::Case;

pub(super) struct Lab<'a> {
    pub plugin: &'a Declared,
    pub catalog: &'a Catalog,
    /// Takes a problem that the plugin has read.
    pub erase: &'a dyn Fn(Problem) -> Box<dyn AnyProblem + 'a>,
    pub shared: &'a Shared,
}

impl<'a> Lab<'a> {
    fn erase_case(&self, Case { number, text, problem }: Case<Problem>) -> ErasedCase<'a> {
        ErasedCase { number, text: text.into(), problem: (self.erase)(problem) }
    }

    pub fn all_cases(&self, cases: &Cases) -> Result<Vec<ErasedCase<'a>>, Failure> {
        let cases = CaseReader::of_plugin(self.plugin, cases)?.all()?;
        Ok(cases.into_iter().map(|case| self.erase_case(case)).collect())
    }

    pub fn first_case(&self, cases: &Cases) -> Result<ErasedCase<'a>, Failure> {
        Ok(self.erase_case(CaseReader::of_plugin(self.plugin, cases)?.first()?))
    }

    /// The plans of a policy, for solving and for counting.
    pub fn plans(&self, text: &str) -> Result<[Plan; 2], Failure> {
        Ok([self.catalog.read(text, false)?, self.catalog.read(text, true)?])
    }

    /// A search with the shared options.
    pub fn request(&self, task: Task) -> Request<'static> {
        let shared = self.shared;
        Request {
            within: shared.within,
            seed: shared.seed,
            memo_size: shared.memo_size,
            max_nodes: shared.max_nodes,
            time_limit: shared.timeout,
            max_depth: shared.max_depth,
            ..Request::new(task, &INTERRUPT)
        }
    }
}
