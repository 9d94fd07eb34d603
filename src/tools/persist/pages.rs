//! A checkpoint's record of each case. Only a few pages of them are in memory at a time.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::draft::scratch_beside;
use super::json::json_line;
use super::record::{digest, fingerprint};

const PAGE_CASES: u64 = 1024;
const MOST_LOADED: usize = 16;

/// A page as a line of the file.
#[derive(Serialize, Deserialize)]
pub(super) struct PageLine {
    page: u64,
    /// A word for each case; an empty one if it was not begun.
    cases: String,
}

impl PageLine {
    fn of(page: u64, records: &[String]) -> String {
        json_line(&Self { page, cases: records.join(" ") }) + "\n"
    }
}

/// Where a page's line is in the scratch file.
struct Spilled {
    start: u64,
    len: usize,
    fingerprint: String,
}

pub(super) struct Pages {
    /// The scratch file is made beside this, when it is first needed.
    beside: PathBuf,
    scratch: Option<File>,
    loaded: BTreeMap<u64, Vec<String>>,
    /// A page that is in both maps has not changed since it was loaded.
    spilled: BTreeMap<u64, Spilled>,
}

impl Pages {
    pub fn new(beside: PathBuf) -> Self {
        Self { beside, scratch: None, loaded: BTreeMap::new(), spilled: BTreeMap::new() }
    }

    pub fn add(&mut self, line: &PageLine) -> io::Result<()> {
        self.spill(line.page, &(json_line(line) + "\n"))
    }

    /// No case from here on has a record.
    pub fn end(&self) -> u64 {
        let last = self.loaded.keys().last().max(self.spilled.keys().last());
        last.map_or(0, |page| page.saturating_add(1).saturating_mul(PAGE_CASES))
    }

    pub fn get(&mut self, case: u64) -> io::Result<Option<&str>> {
        let record = self.load(case / PAGE_CASES)?.get((case % PAGE_CASES) as usize);
        Ok(record.map(String::as_str).filter(|record| !record.is_empty()))
    }

    pub fn set(&mut self, case: u64, record: String) -> io::Result<()> {
        let (records, index) = (self.load(case / PAGE_CASES)?, (case % PAGE_CASES) as usize);
        records.resize(records.len().max(index + 1), String::new());
        records[index] = record;
        self.spilled.remove(&(case / PAGE_CASES));
        Ok(())
    }

    pub fn forget_after(&mut self, case: u64) -> io::Result<()> {
        let page = case / PAGE_CASES;
        self.load(page)?.truncate((case % PAGE_CASES) as usize + 1);
        self.loaded.split_off(&(page + 1));
        self.spilled.split_off(&page);
        Ok(())
    }

    /// Every case with a record, in order.
    pub fn all(&mut self) -> io::Result<Vec<(u64, String)>> {
        let mut all = Vec::new();
        for page in self.fingerprints().into_keys() {
            let records =
                (page.saturating_mul(PAGE_CASES)..=u64::MAX).zip(self.load(page)?.clone());
            all.extend(records.filter(|(_, record)| !record.is_empty()));
        }
        Ok(all)
    }

    fn load(&mut self, page: u64) -> io::Result<&mut Vec<String>> {
        if !self.loaded.contains_key(&page) {
            if self.loaded.len() == MOST_LOADED
                && let Some((oldest, records)) = self.loaded.pop_first()
                && !(self.spilled.contains_key(&oldest) || records.is_empty())
            {
                self.spill(oldest, &PageLine::of(oldest, &records))?;
            }
            if let Some(line) = self.spilled_line(page)? {
                let line: PageLine = serde_json::from_slice(&line)?;
                self.loaded.insert(page, line.cases.split(' ').map(String::from).collect());
            }
        }
        Ok(self.loaded.entry(page).or_default())
    }

    fn spill(&mut self, page: u64, line: &str) -> io::Result<()> {
        let scratch = match &mut self.scratch {
            Some(file) => file,
            none => none.insert(scratch_beside(&self.beside)?),
        };
        let start = scratch.seek(SeekFrom::End(0))?;
        scratch.write_all(line.as_bytes())?;
        let fingerprint = fingerprint(line.as_bytes());
        self.spilled.insert(page, Spilled { start, len: line.len(), fingerprint });
        Ok(())
    }

    fn spilled_line(&self, page: u64) -> io::Result<Option<Vec<u8>>> {
        let Some((place, mut scratch)) = self.spilled.get(&page).zip(self.scratch.as_ref()) else {
            return Ok(None);
        };
        let mut line = vec![0; place.len];
        scratch.seek(SeekFrom::Start(place.start))?;
        scratch.read_exact(&mut line).map(|()| Some(line))
    }

    fn fingerprints(&self) -> BTreeMap<u64, String> {
        let changed = self
            .loaded
            .iter()
            .filter(|(page, records)| !self.spilled.contains_key(page) && !records.is_empty());
        changed
            .map(|(&page, records)| (page, fingerprint(PageLine::of(page, records).as_bytes())))
            .chain(self.spilled.iter().map(|(&page, place)| (page, place.fingerprint.clone())))
            .collect()
    }

    /// A checksum of all the pages.
    pub fn digest(&self) -> String {
        digest(&self.fingerprints())
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        self.fingerprints().into_keys().try_for_each(|page| match self.spilled_line(page)? {
            Some(line) => out.write_all(&line),
            None => out.write_all(PageLine::of(page, &self.loaded[&page]).as_bytes()),
        })
    }
}
