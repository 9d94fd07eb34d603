//! The envelope of everything that is stored, and the identity of a search.

use std::{fmt, io};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use xxhash_rust::xxh3::Xxh3Default;

use super::json::json_line;
use crate::model::policy::Policy;
use crate::model::policy::catalog::PRUNE_NAMES;
use crate::run::limits::Stop;
use crate::run::stored::{self, wide, wide_or_null};
use crate::run::task::Task;
use crate::tools::plugin::Plugin;

const FORMAT_VERSION: u32 = 3;

/// A checkpoint, job or result that cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PersistError {
    /// It cannot be read back as it was written.
    #[error("damaged, or not a Tremaux {kind}: {cause}")]
    Damaged {
        /// What was expected: a checkpoint, job or result.
        kind: &'static str,
        /// What is wrong with it.
        cause: String,
    },
    /// A later release wrote it.
    #[error(
        "written in format version {0}, but this program reads versions up to {FORMAT_VERSION}"
    )]
    Version(u32),
    /// It is sound, but from another search.
    #[error("belongs to another search: {0}")]
    OtherSearch(String),
    /// A job that was handed back is run without the text of its case.
    #[error(
        "this job was handed back, so it does not hold its case: run what `merge --pending` prints, \
         or give `work` the option `--cases JOBS`; replace a driver from 0.1 by that of `script dask`"
    )]
    NoCase,
    /// A job met a limit that its rest would meet again.
    #[error("{0}")]
    Stopped(Stop),
    /// Two results of one job contradict each other.
    #[error("two results of one job disagree: {0}")]
    Disagreement(String),
    /// The file could not be read or written.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

/// Everything that decides a search's tree and answer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SearchId {
    /// The plugin's name.
    pub problem: String,
    /// Its [`Plugin::VERSION`].
    pub problem_version: u32,
    /// The task.
    #[serde(with = "stored::Task")]
    pub task: Task,
    /// The policy, spelled out.
    pub policy: String,
    /// The seed.
    #[serde(deserialize_with = "wide")]
    pub seed: u64,
    /// A fingerprint of the input.
    pub input: String,
    /// The limit of [`Search::within`](crate::Search::within).
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "wide_or_null")]
    pub within: Option<i64>,
}

impl SearchId {
    /// The identity of a search of `input`.
    pub fn new<P: Plugin>(input: &[u8], task: Task, policy: &Policy<P>, seed: u64) -> Self {
        Self {
            problem: P::NAME.into(),
            problem_version: P::VERSION,
            task,
            policy: policy.to_string(),
            seed,
            input: fingerprint(input),
            within: None,
        }
    }

    /// Fails, naming the first difference, unless a `stored` identity is this one.
    pub(crate) fn expect(&self, stored: &Self) -> Result<(), PersistError> {
        let parts = |id: &Self| {
            [
                ("problem", id.problem.clone()),
                ("version of the problem", id.problem_version.to_string()),
                ("task", id.task.to_string()),
                ("limit on the score", id.within.map_or("none".into(), |score| score.to_string())),
                ("input's fingerprint", id.input.clone()),
                ("policy", without_prune(&id.policy)),
                ("seed", id.seed.to_string()),
            ]
        };
        match parts(stored).into_iter().zip(parts(self)).find(|(theirs, ours)| theirs != ours) {
            Some(((what, theirs), (_, ours))) => {
                Err(PersistError::OtherSearch(format!("its {what} is {theirs}, not {ours}")))
            }
            None => Ok(()),
        }
    }
}

pub(super) fn fingerprint(bytes: &[u8]) -> String {
    let mut sum = Fingerprint::default();
    sum.add(bytes);
    sum.to_string()
}

/// A spelled policy without `prune`, which changes no path, and which not every stored `default` has.
fn without_prune(policy: &str) -> String {
    let is_prune =
        |term: &str| term.rsplit(':').next().is_some_and(|name| PRUNE_NAMES.contains(&name));
    let terms: Vec<_> = policy.split(',').filter(|term| !is_prune(term)).collect();
    if terms.is_empty() { "none".into() } else { terms.join(",") }
}

/// The fingerprint of whatever is written to it.
#[derive(Clone, Default)]
pub(crate) struct Fingerprint(Xxh3Default);

impl Fingerprint {
    pub fn add(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }
}

impl io::Write for Fingerprint {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.add(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", self.0.digest128())
    }
}

/// The fingerprint of a value's plain JSON, so that other tools may respace a record.
pub(super) fn digest(value: &impl Serialize) -> String {
    fingerprint(&serde_json::to_vec(value).expect("records hold only strings, numbers and lists"))
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Envelope<T> {
    tremaux: String,
    pub version: u32,
    pub body: T,
    checksum: String,
}

impl<T: Serialize> Envelope<T> {
    pub fn new(kind: &str, body: T) -> Self {
        Self { tremaux: kind.into(), version: FORMAT_VERSION, checksum: digest(&body), body }
    }

    pub fn verified(self, kind: &'static str) -> Result<T, PersistError> {
        if digest(&self.body) == self.checksum {
            Ok(self.body)
        } else {
            Err(PersistError::Damaged { kind, cause: "its checksum does not match".into() })
        }
    }
}

impl<T: DeserializeOwned> Envelope<T> {
    pub fn read(kind: &'static str, text: &str) -> Result<Self, PersistError> {
        version_of(kind, text)?;
        from_json(kind, text)
    }
}

/// One line of JSON that says what it is and can tell if it was changed.
pub(super) fn seal(kind: &str, body: &impl Serialize) -> String {
    json_line(&Envelope::new(kind, body))
}

fn from_json<T: DeserializeOwned>(kind: &'static str, text: &str) -> Result<T, PersistError> {
    serde_json::from_str(text)
        .map_err(|error| PersistError::Damaged { kind, cause: error.to_string() })
}

/// The version of a record, if it is of this kind and can be read.
pub(super) fn version_of(kind: &'static str, text: &str) -> Result<u32, PersistError> {
    #[derive(Deserialize)]
    struct Label {
        tremaux: String,
        version: u32,
    }
    let Label { tremaux: found, version } = from_json(kind, text)?;
    match version {
        _ if found != kind => {
            Err(PersistError::Damaged { kind, cause: format!("it is a {}", found.escape_debug()) })
        }
        1..=FORMAT_VERSION => Ok(version),
        _ => Err(PersistError::Version(version)),
    }
}
