//! The frontiers of a file's cases, saved so that a killed run can go on.
//!
//! The file has a sealed line that says what the search is, and then a line for each page of cases.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use same_file::Handle;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::draft::{Draft, in_use, lock};
use super::packed::{pack, unpack};
use super::pages::{PageLine, Pages};
use super::record::{Envelope, PersistError, SearchId, seal, version_of};
use crate::run::frontier::Frontier;
use crate::run::stored::{self, wide};
use crate::tools::plugin::Settings;

const KIND: &str = "checkpoint";

/// A file with a [`Frontier`] for each case that was begun, finished ones included. While it is open,
/// no other run can open that file.
pub struct Checkpoint {
    file: Mutex<CheckpointFile>,
    policy: String,
    frontiers: BTreeMap<u64, Frontier>,
}

impl Checkpoint {
    /// Reads the file, or starts an empty checkpoint if there is none. A file that is damaged, in use
    /// or from another search is refused and left as it is.
    ///
    /// `policy_text` is the policy as typed. If the file was begun with the same text, the policy
    /// spelled out in it holds, even if that text now means another: search with [`policy`](Self::policy).
    pub fn open(
        path: impl Into<PathBuf>,
        search: SearchId,
        policy_text: &str,
    ) -> Result<Self, PersistError> {
        let head = Head::new(search, policy_text, Settings::new());
        let mut file = CheckpointFile::open(&path.into(), head, Settings::new())?;
        let mut frontiers = BTreeMap::new();
        for (case, record) in file.pages.all()? {
            let search = &file.head.search;
            let origin = Some((search.policy.clone(), search.seed));
            frontiers.insert(case, Frontier { origin, ..Record(record).frontier(search)? });
        }
        Ok(Self { policy: file.head.search.policy.clone(), file: file.into(), frontiers })
    }

    /// The policy that its frontiers belong to.
    pub fn policy(&self) -> &str {
        &self.policy
    }

    /// Where a case had got to.
    pub fn frontier(&self, case: u64) -> Option<&Frontier> {
        self.frontiers.get(&case)
    }

    /// Notes where a case has got to, for the next [`save`](Self::save).
    pub fn record(&mut self, case: u64, frontier: Frontier) {
        self.frontiers.insert(case, frontier);
    }

    /// Replaces the file in one step, so that a crash leaves the old one or the new one.
    pub fn save(&self) -> Result<(), PersistError> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        for (&case, frontier) in &self.frontiers {
            file.set(case, Record::of(frontier))?;
        }
        file.save()
    }
}

/// One case's frontier, packed.
pub(crate) struct Record(String);

impl Record {
    pub fn of(frontier: &Frontier) -> Self {
        Self(pack(&frontier.clone().into()))
    }

    pub fn frontier(&self, search: &SearchId) -> Result<Frontier, PersistError> {
        unpack(&self.0, search.task)
            .map(Frontier::from)
            .ok_or_else(|| damaged("a case's record breaks off"))
    }
}

/// The file's first line.
#[derive(Serialize, Deserialize)]
pub(crate) struct Head {
    pub search: SearchId,
    /// The policy as it was typed.
    asked: String,
    /// Those that came from outside the input.
    pub settings: Settings,
    /// If so, no one typed the settings, and no one has to.
    from_version_1: bool,
    pub output: Option<Output>,
    /// A checksum of the lines below.
    pages: String,
}

impl Head {
    pub fn new(search: SearchId, policy_text: &str, settings: Settings) -> Self {
        let asked = policy_text.into();
        Self { search, asked, settings, from_version_1: false, output: None, pages: String::new() }
    }

    /// Fails unless a run that asks for `wanted` is this search.
    fn admit(&self, mut wanted: Self) -> Result<(), PersistError> {
        if self.asked == wanted.asked {
            wanted.search.policy.clone_from(&self.search.policy);
        }
        wanted.search.expect(&self.search)?;
        if self.from_version_1 {
            wanted.settings = self.settings.clone().into_iter().chain(wanted.settings).collect();
        }
        let spell =
            |settings: &Settings, name| settings.get(name).cloned().unwrap_or("unset".into());
        let mut names = self.settings.keys().chain(wanted.settings.keys());
        match names.find(|&name| self.settings.get(name) != wanted.settings.get(name)) {
            Some(name) => Err(PersistError::OtherSearch(format!(
                "its setting {name} is {}, not {}",
                spell(&self.settings, name),
                spell(&wanted.settings, name)
            ))),
            None => Ok(()),
        }
    }
}

/// The file that solutions are listed in, as far as the frontiers account for it.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Output {
    /// The options that decide what its lines are like.
    pub options: String,
    #[serde(deserialize_with = "wide")]
    pub bytes: u64,
    pub fingerprint: String,
    pub first_at_limit: Option<AtLimit>,
}

/// A case whose listing was ended by a limit, and where it ends in the file.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct AtLimit {
    pub case: u64,
    #[serde(deserialize_with = "wide")]
    pub limit: u64,
    #[serde(deserialize_with = "wide")]
    pub bytes: u64,
}

#[derive(Serialize, Deserialize)]
struct Version1 {
    search: SearchId,
    asked: String,
    cases: BTreeMap<u64, stored::Frontier>,
}

fn damaged(cause: impl ToString) -> PersistError {
    PersistError::Damaged { kind: KIND, cause: cause.to_string() }
}

/// A checkpoint in memory that does not grow with the number of cases.
pub(crate) struct CheckpointFile {
    pub head: Head,
    path: PathBuf,
    pages: Pages,
    /// The file as last saved, locked.
    held: Option<File>,
    /// The first line that it would be given if nothing has changed since.
    unchanged_head: Option<String>,
}

impl CheckpointFile {
    /// A file of version 1 is taken to have `version_1_settings`.
    pub fn open(
        path: &Path,
        wanted: Head,
        version_1_settings: Settings,
    ) -> Result<Self, PersistError> {
        let (held, mut pages) = (hold(path)?, Pages::new(path.into()));
        let Some(file) = &held else {
            return Ok(Self { head: wanted, path: path.into(), pages, held, unchanged_head: None });
        };
        let mut json = serde_json::Deserializer::from_reader(BufReader::new(file));
        let first = Box::<RawValue>::deserialize(&mut json).map_err(damaged)?;
        let head = if version_of(KIND, first.get())? == 1 {
            let old = Envelope::<Version1>::read(KIND, first.get())?.verified(KIND)?;
            json.end().map_err(damaged)?;
            for (case, frontier) in old.cases {
                pages.set(case, pack(&frontier))?;
            }
            Head { from_version_1: true, ..Head::new(old.search, &old.asked, version_1_settings) }
        } else {
            let head = Envelope::<Head>::read(KIND, first.get())?.verified(KIND)?;
            for line in json.into_iter::<PageLine>() {
                pages.add(&line.map_err(damaged)?)?;
            }
            if pages.digest() != head.pages {
                return Err(damaged("the checksum of its cases does not match"));
            }
            head
        };
        head.admit(wanted)?;
        let unchanged_head = Some(seal(KIND, &head));
        Ok(Self { head, path: path.into(), pages, held, unchanged_head })
    }

    /// No case from here on has a record.
    pub fn end(&self) -> u64 {
        self.pages.end()
    }

    pub fn get(&mut self, case: u64) -> Result<Option<Record>, PersistError> {
        Ok(self.pages.get(case)?.map(|record| Record(record.into())))
    }

    pub fn set(&mut self, case: u64, record: Record) -> Result<(), PersistError> {
        Ok(self.pages.set(case, record.0)?)
    }

    pub fn forget_after(&mut self, case: u64) -> Result<(), PersistError> {
        Ok(self.pages.forget_after(case)?)
    }

    /// A file that has not changed keeps its format, so that the release that began it can still finish
    /// a search that this one refuses.
    pub fn save(&mut self) -> Result<(), PersistError> {
        let draft = Draft::new(&self.path)?;
        self.head.pages = self.pages.digest();
        let head = seal(KIND, &self.head);
        if self.unchanged_head.as_ref() == Some(&head) {
            return Ok(());
        }
        let mut out = BufWriter::with_capacity(1 << 16, draft);
        writeln!(out, "{head}")?;
        self.pages.write(&mut out)?;
        let draft = out.into_inner().map_err(io::Error::from)?;
        let is_raced = |error: &io::Error| error.kind() == ErrorKind::AlreadyExists;
        self.held = Some(match self.held {
            Some(_) => draft.replace()?,
            None => {
                draft.create().map_err(|error| if is_raced(&error) { in_use() } else { error })?
            }
        });
        self.unchanged_head = Some(head);
        Ok(())
    }
}

/// Opens and locks the file, if there is one.
fn hold(path: &Path) -> Result<Option<File>, PersistError> {
    match std::fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        Ok(about) if !about.is_file() => return Err(damaged("it is not a regular file")),
        about => about?,
    };
    // Over NFS, only a file that is open for writing can be locked.
    let file = File::options().read(true).write(true).open(path).or_else(|_| File::open(path))?;
    lock(&file)?;
    // Its holder lets go of a file once it has put a newer one in its place.
    let is_current = Handle::from_file(file.try_clone()?)? == Handle::from_path(path)?;
    if is_current { Ok(Some(file)) } else { Err(in_use().into()) }
}
