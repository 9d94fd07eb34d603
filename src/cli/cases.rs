//! Reading the cases that a command was asked for.

use super::args::Cases;
use super::console::remark;
use super::declared::{Declared, Parse, Problem};
use super::failure::Failure;
use super::source::Source;
use crate::tools::figures::plural;
use crate::tools::plugin::{Case, Input, Settings};

/// Streams all cases, or the one that `--case` names.
pub(super) struct CaseReader {
    pub input: Input<'static>,
    only: Option<u64>,
    parse: Parse,
}

impl CaseReader {
    pub fn new(plugin: &Declared, source: Source, only: Option<u64>, settings: Settings) -> Self {
        Self { input: source.into_input().with_settings(settings), only, parse: plugin.parse }
    }

    pub fn of_plugin(plugin: &Declared, cases: &Cases) -> Result<Self, Failure> {
        let settings = cases.settings(plugin.settings)?;
        Ok(Self::new(plugin, Source::open(cases.file.as_deref())?, cases.case, settings))
    }

    /// The next problem; `input` then has its number and its text.
    pub fn next_problem(&mut self) -> Result<Option<Problem>, Failure> {
        while self.only.is_none_or(|only| self.input.case() < only) {
            let problem = (self.parse)(&mut self.input)?;
            self.input.take_notes().for_each(|note| remark(format_args!("note: {note}")));
            match (problem, self.only) {
                (None, Some(only)) => return Err(no_such_case(only, &self.input)),
                (Some(_), Some(only)) if self.input.case() < only => {}
                (problem, _) => return Ok(problem),
            }
        }
        Ok(None)
    }

    /// All of them, for a command that cannot stream. None at all is an error.
    pub fn all(mut self) -> Result<Vec<Case<Problem>>, Failure> {
        let mut cases = Vec::new();
        while let Some(problem) = self.next_problem()? {
            cases.push(Case {
                number: self.input.case(),
                text: self.input.text_with_settings(),
                problem,
            });
        }
        if cases.is_empty() {
            Err(self.input.error("the input has no case").into())
        } else {
            Ok(cases)
        }
    }

    /// The case that `--case` names, or else the first.
    pub fn first(mut self) -> Result<Case<Problem>, Failure> {
        self.only.get_or_insert(1);
        Ok(self.all()?.remove(0))
    }
}

fn no_such_case(case: u64, input: &Input<'_>) -> Failure {
    Failure::new(format!(
        "there is no case {case}: the input has {}",
        plural(input.case() - 1, "case")
    ))
}
