//! When a run writes its checkpoint.

use std::path::Path;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::console::lock;
use super::failure::Failure;
use super::listing_file::ListingFile;
use crate::run::frontier::Frontier;
use crate::tools::persist::SearchId;
use crate::tools::persist::checkpoint::{CheckpointFile, Head, Output, Record};
use crate::tools::plugin::Settings;

const DEFAULT_EVERY: Duration = Duration::from_secs(5);
/// Unless told how often to save, a run works this many times as long as its last save took.
const WORK_PER_SAVE: u32 = 100;

pub(super) struct Saver {
    name: String,
    every: Option<Duration>,
    pub search: SearchId,
    pub settings: Settings,
    /// Earlier runs left nothing of the cases from this one on.
    first_fresh_case: u64,
    state: Mutex<State>,
}

struct State {
    file: CheckpointFile,
    due: Option<Instant>,
}

impl Saver {
    pub fn open(
        path: &Path,
        wanted: Head,
        version_1_settings: Settings,
        every: Option<Duration>,
    ) -> Result<Self, Failure> {
        let name = format!("checkpoint {}", path.display());
        let file = CheckpointFile::open(path, wanted, version_1_settings)
            .map_err(|error| Failure::at(&name, error))?;
        let (search, settings) = (file.head.search.clone(), file.head.settings.clone());
        let first_fresh_case = file.end();
        Ok(Self {
            name,
            every,
            search,
            settings,
            first_fresh_case,
            state: State { file, due: None }.into(),
        })
    }

    pub fn has_cases(&self) -> bool {
        self.first_fresh_case > 0
    }

    pub fn fail(&self, cause: impl std::fmt::Display) -> Failure {
        Failure::at(&self.name, cause)
    }

    /// Saves once, as a file that cannot be written is better known now than after an hour. Opens
    /// the file of `enumerate -o` as the last run saved it; `options` decide its lines.
    pub fn start(
        &self,
        path: Option<&Path>,
        options: String,
        limit: Option<u64>,
    ) -> Result<Option<ListingFile>, Failure> {
        let state = lock(&self.state);
        let saved = match (&state.file.head.output, path) {
            (_, None) if !self.has_cases() => None,
            _ if !self.has_cases() => Some(Output { options, ..Output::default() }),
            (None, None) => None,
            (Some(saved), Some(_)) if saved.options == options => Some(saved.clone()),
            (Some(saved), _) => {
                return Err(self
                    .fail(format!("it was begun with `{}`; go on with the same", saved.options)));
            }
            (None, Some(_)) => {
                let cause =
                    "it was begun without -o, so the file would lack the solutions listed so far";
                return Err(
                    self.fail(format!("{cause}; go on without -o, or delete it to start over"))
                );
            }
        };
        drop(state);
        self.save(saved.clone())?;
        let Some((path, saved)) = path.zip(saved) else { return Ok(None) };
        let mut output = ListingFile::open(path, saved)?;
        if let Some(case) = output.go_back_for(limit)? {
            lock(&self.state).file.forget_after(case).map_err(|error| self.fail(error))?;
        }
        self.save(Some(output.synced()?))?;
        output.cut_off().map(|()| Some(output))
    }

    /// What an earlier run left of a case.
    #[inline]
    pub fn earlier(&self, case: u64) -> Result<Option<Record>, Failure> {
        if case >= self.first_fresh_case {
            return Ok(None);
        }
        lock(&self.state).file.get(case).map_err(|error| self.fail(error))
    }

    pub fn frontier(&self, record: &Record) -> Result<Frontier, Failure> {
        record.frontier(&self.search).map_err(|error| self.fail(error))
    }

    /// Takes in where some cases have got to, and says whether it is time to save.
    pub fn record(&self, records: Vec<(u64, Record)>) -> Result<bool, Failure> {
        let State { file, due } = &mut *lock(&self.state);
        for (case, record) in records {
            file.set(case, record).map_err(|error| self.fail(error))?;
        }
        Ok(due.take_if(|due| Instant::now() >= *due).is_some())
    }

    /// `output` must hold just the solutions that the records count as listed.
    pub fn save(&self, output: Option<Output>) -> Result<(), Failure> {
        let State { file, due } = &mut *lock(&self.state);
        let started = Instant::now();
        file.head.output = output;
        file.save().map_err(|error| self.fail(error))?;
        *due = Instant::now().checked_add(
            self.every.unwrap_or(DEFAULT_EVERY.max(started.elapsed() * WORK_PER_SAVE)),
        );
        Ok(())
    }
}
