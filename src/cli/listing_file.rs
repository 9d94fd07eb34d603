//! The file of `enumerate -o`, which a checkpoint keeps exact.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use super::failure::Failure;
use crate::tools::persist::checkpoint::{AtLimit, Output};
use crate::tools::persist::draft::lock;
use crate::tools::persist::record::Fingerprint;

pub(super) struct ListingFile {
    pub name: String,
    file: File,
    sum: Fingerprint,
    written: Output,
}

impl ListingFile {
    /// Opens it as `saved` describes it, and cuts off what was written after that save.
    pub fn open(path: &Path, saved: Output) -> Result<Self, Failure> {
        let name = path.display().to_string();
        let is_new = saved.bytes == 0;
        let opened =
            File::options().read(!is_new).write(true).create(is_new).truncate(false).open(path);
        let changed = || {
            let cause = "it no longer holds the solutions that the checkpoint counts as listed";
            Failure::at(
                &name,
                format!("{cause}; restore it, or delete the checkpoint to start over"),
            )
        };
        let file = opened.map_err(|error| match error.kind() {
            io::ErrorKind::NotFound if !is_new => changed(),
            _ => Failure::at(&name, error),
        })?;
        let mut listing =
            Self { name: name.clone(), file, sum: Fingerprint::default(), written: saved };
        if listing.is_regular() {
            lock(&listing.file).map_err(|error| listing.fail(error))?;
            listing.reread(listing.written.bytes)?;
        }
        if !is_new && listing.sum.to_string() != listing.written.fingerprint {
            return Err(changed());
        }
        listing.cut_off().map(|()| listing)
    }

    fn is_regular(&self) -> bool {
        self.file.metadata().is_ok_and(|about| about.is_file())
    }

    fn fail(&self, error: io::Error) -> Failure {
        Failure::at(&self.name, error)
    }

    fn reread(&mut self, bytes: u64) -> Result<(), Failure> {
        self.sum = Fingerprint::default();
        let read = (self.file.seek(SeekFrom::Start(0)))
            .and_then(|_| io::copy(&mut (&self.file).take(bytes), &mut self.sum));
        read.map(|bytes| self.written.bytes = bytes).map_err(|error| self.fail(error))
    }

    pub fn cut_off(&self) -> Result<(), Failure> {
        let cut = if self.is_regular() { self.file.set_len(self.written.bytes) } else { Ok(()) };
        cut.map_err(|error| self.fail(error))
    }

    pub fn has_noted(&self, limit: u64) -> bool {
        self.written.first_at_limit.is_some_and(|first| first.limit <= limit)
    }

    /// Notes that `limit` ended a case's listing here.
    pub fn note_limit(&mut self, case: u64, limit: u64) {
        let here = AtLimit { case, limit, bytes: self.written.bytes };
        let first = self.written.first_at_limit.get_or_insert(here);
        first.limit = first.limit.min(limit);
    }

    pub fn write(&mut self, text: &str) -> Result<(), Failure> {
        self.file.write_all(text.as_bytes()).map_err(|error| self.fail(error))?;
        self.sum.add(text.as_bytes());
        self.written.bytes += text.len() as u64;
        Ok(())
    }

    /// If a case may go on under this new limit, its solutions must come before those of later
    /// cases. This leaves those out of the next [`synced`](Self::synced), and gives that case.
    pub fn go_back_for(&mut self, limit: Option<u64>) -> Result<Option<u64>, Failure> {
        let is_raised = |ended: &mut AtLimit| limit.is_none_or(|limit| limit > ended.limit);
        let Some(ended) = self.written.first_at_limit.take_if(is_raised) else { return Ok(None) };
        self.reread(ended.bytes).map(|()| Some(ended.case))
    }

    /// What is on the disk, for a checkpoint to hold.
    pub fn synced(&self) -> Result<Output, Failure> {
        let synced = if self.is_regular() { self.file.sync_data() } else { Ok(()) };
        synced.map_err(|error| self.fail(error))?;
        Ok(Output { fingerprint: self.sum.to_string(), ..self.written.clone() })
    }
}
