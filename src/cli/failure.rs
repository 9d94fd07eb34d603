//! How a command ends.

use std::fmt::Display;
use std::io;

use crate::model::policy::catalog::PolicyError;
use crate::tools::plugin::InputError;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Status {
    Finished = 0,
    Fault = 1,
    Incomplete = 3,
}

/// What ends a command early.
#[derive(Clone)]
pub(super) enum Failure {
    /// Bad input or usage.
    Message(String),
    /// The reader of the output has seen enough.
    ClosedPipe,
}

impl Failure {
    pub fn new(message: impl Into<String>) -> Self {
        Self::Message(message.into())
    }

    pub fn at(place: impl Display, cause: impl Display) -> Self {
        Self::Message(format!("{place}: {cause}"))
    }

    pub fn of_output(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::BrokenPipe {
            Self::ClosedPipe
        } else {
            Self::at("standard output", error)
        }
    }
}

impl From<InputError> for Failure {
    fn from(error: InputError) -> Self {
        Self::Message(error.to_string())
    }
}

impl From<PolicyError> for Failure {
    fn from(error: PolicyError) -> Self {
        Self::at("--policy", error)
    }
}
