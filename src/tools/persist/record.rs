//! The envelope of everything that is stored, and the identity of a search.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Plugin, Policy, Task};

const FORMAT_VERSION: u32 = 1;

/// A checkpoint, job or result that cannot be used.
#[derive(Debug, thiserror::Error)]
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
    #[error("written in format version {0}, but this program reads version {FORMAT_VERSION}")]
    Version(u32),
    /// It is sound, but from another search.
    #[error("belongs to another search: {0}")]
    OtherSearch(String),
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
    pub task: Task,
    /// The policy, spelled out.
    pub policy: String,
    /// The seed.
    pub seed: u64,
    /// A fingerprint of the input.
    pub input: String,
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
        }
    }

    /// Fails, naming the first difference, unless a `stored` identity is this one.
    pub(crate) fn expect(&self, stored: &Self) -> Result<(), PersistError> {
        let parts = |id: &Self| {
            [
                ("problem", id.problem.clone()),
                ("version of the problem", id.problem_version.to_string()),
                ("task", id.task.to_string()),
                ("input's fingerprint", id.input.clone()),
                ("policy", id.policy.clone()),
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

fn fingerprint(bytes: &[u8]) -> String {
    format!("{:032x}", xxhash_rust::xxh3::xxh3_128(bytes))
}

/// The fingerprint of a value's JSON as written here, so that other tools may respace a record.
pub(super) fn digest(value: &impl Serialize) -> String {
    fingerprint(json(value).as_bytes())
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("records hold only strings, numbers and lists")
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Envelope<T> {
    tremaux: String,
    version: u32,
    pub body: T,
    checksum: String,
}

impl<T: Serialize> Envelope<T> {
    pub fn new(kind: &str, body: T) -> Self {
        Self { tremaux: kind.into(), version: FORMAT_VERSION, checksum: digest(&body), body }
    }
}

/// One line of JSON that says what it is and can tell if it was changed.
pub(super) fn seal(kind: &str, body: &impl Serialize) -> String {
    json(&Envelope::new(kind, body))
}

pub(super) fn unseal<T: Serialize + DeserializeOwned>(
    kind: &'static str,
    text: &[u8],
) -> Result<T, PersistError> {
    #[derive(Deserialize)]
    struct Label {
        tremaux: String,
        version: u32,
    }
    let damaged = |cause: String| PersistError::Damaged { kind, cause };
    let label: Label = serde_json::from_slice(text).map_err(|error| damaged(error.to_string()))?;
    if label.tremaux != kind {
        return Err(damaged(format!("it is a {}", label.tremaux.escape_debug())));
    }
    if label.version != FORMAT_VERSION {
        return Err(PersistError::Version(label.version));
    }
    let envelope: Envelope<T> =
        serde_json::from_slice(text).map_err(|error| damaged(error.to_string()))?;
    if digest(&envelope.body) != envelope.checksum {
        return Err(damaged("its checksum does not match".into()));
    }
    Ok(envelope.body)
}
