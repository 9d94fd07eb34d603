//! Reading the cases that a command was asked for.

use std::marker::PhantomData;

use super::Failure;
use super::args::Cases;
use super::console::Source;
use crate::tools::figures::plural;
use crate::tools::plugin::Settings;
use crate::{Case, Input, Plugin};

/// Streams all cases, or the one that `--case` names.
pub(super) struct CaseReader<P> {
    pub input: Input<'static>,
    only: Option<u64>,
    problem: PhantomData<P>,
}

impl<P: Plugin> CaseReader<P> {
    pub fn new(source: Source, only: Option<u64>) -> Self {
        Self { input: source.into_input(), only, problem: PhantomData }
    }

    pub fn open(cases: &Cases) -> Result<Self, Failure> {
        Self::new(Source::open(cases.file.as_deref())?, cases.case)
            .with(&cases.settings(P::SETTINGS)?)
    }

    pub fn with(mut self, settings: &Settings) -> Result<Self, Failure> {
        for (name, value) in settings {
            let set = self.input.set::<P>(name, value);
            set.map_err(|error| Failure::at(format_args!("--set {name}"), error.cause))?;
        }
        Ok(self)
    }

    /// The case that `--case` names, or else the first.
    pub fn first(mut self) -> Result<Case<P>, Failure> {
        self.only.get_or_insert(1);
        Ok(self.all()?.remove(0))
    }

    /// The next problem; `input` then has its number and its text.
    #[inline]
    pub fn next_problem(&mut self) -> Result<Option<P>, Failure> {
        let Some(only) = self.only else { return Ok(self.input.next_case()?) };
        while self.input.case() < only {
            match self.input.next_case()? {
                Some(problem) if self.input.case() == only => return Ok(Some(problem)),
                Some(_) => {}
                None => {
                    return Err(Failure::new(format!(
                        "there is no case {only}: the input has {}",
                        plural(self.input.case() - 1, "case")
                    )));
                }
            }
        }
        Ok(None)
    }

    pub fn next_case(&mut self) -> Result<Option<Case<P>>, Failure> {
        Ok(self.next_problem()?.map(|problem| Case {
            number: self.input.case(),
            text: self.input.text_with_settings(),
            problem,
        }))
    }

    /// All of them, for a command that cannot stream. None at all is an error.
    pub fn all(mut self) -> Result<Vec<Case<P>>, Failure> {
        let cases: Vec<_> =
            std::iter::from_fn(|| self.next_case().transpose()).collect::<Result<_, _>>()?;
        if cases.is_empty() {
            Err(self.input.error("the input has no case").into())
        } else {
            Ok(cases)
        }
    }
}
