//! The frontiers of a file's cases, saved so that a killed run can go on.

use std::collections::BTreeMap;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::record::{seal, unseal};
use super::{PersistError, SearchId};
use crate::Frontier;

const KIND: &str = "checkpoint";

/// A file with a [`Frontier`] for each case that was begun, finished ones included.
pub struct Checkpoint {
    path: PathBuf,
    saved: Saved,
}

#[derive(Serialize, Deserialize)]
struct Saved {
    search: SearchId,
    /// The policy as it was typed.
    asked: String,
    cases: BTreeMap<u64, Frontier>,
}

impl Checkpoint {
    /// Reads the file, or starts an empty checkpoint if there is none. A file that is damaged or from
    /// another search is refused and left as it is.
    ///
    /// `policy_text` is the policy as typed. If the file was begun with the same text, the policy
    /// spelled out in it holds, even if that text now means another: search with [`policy`](Self::policy).
    pub fn open(
        path: impl Into<PathBuf>,
        mut search: SearchId,
        policy_text: &str,
    ) -> Result<Self, PersistError> {
        let path = path.into();
        let saved = match std::fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                Saved { search, asked: policy_text.into(), cases: BTreeMap::new() }
            }
            bytes => {
                let saved: Saved = unseal(KIND, &bytes?)?;
                if saved.asked == policy_text {
                    search.policy.clone_from(&saved.search.policy);
                }
                search.expect(&saved.search)?;
                saved
            }
        };
        Ok(Self { path, saved })
    }

    /// The policy that its frontiers belong to.
    pub fn policy(&self) -> &str {
        &self.saved.search.policy
    }

    /// Where a case had got to.
    pub fn frontier(&self, case: u64) -> Option<&Frontier> {
        self.saved.cases.get(&case)
    }

    /// Notes where a case has got to, for the next [`save`](Self::save).
    pub fn record(&mut self, case: u64, frontier: Frontier) {
        self.saved.cases.insert(case, frontier);
    }

    /// Replaces the file in one step, so that a crash leaves the old one or the new one.
    pub fn save(&self) -> Result<(), PersistError> {
        let mut file = draft_of(&self.path)?;
        file.write_all((seal(KIND, &self.saved) + "\n").as_bytes())?;
        file.as_file().sync_all()?;
        file.persist(&self.path).map_err(|failure| failure.error)?;
        Ok(())
    }
}

/// A temporary file that can be renamed to `path`, with the permissions that a new file would get.
pub(crate) fn draft_of(path: &Path) -> std::io::Result<tempfile::NamedTempFile> {
    let folder =
        path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    tempfile::Builder::new().make_in(folder, |draft| std::fs::File::create_new(draft))
}
