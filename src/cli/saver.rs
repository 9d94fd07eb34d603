//! When a run writes its checkpoint.

use std::path::Path;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::Failure;
use super::console::lock;
use crate::Frontier;
use crate::tools::persist::{Checkpoint, SearchId};

const DEFAULT_EVERY: Duration = Duration::from_secs(5);
/// Unless told how often to save, a run works this many times as long as its last save took.
const WORK_PER_SAVE: u32 = 100;

pub(super) struct Saver {
    pub name: String,
    pub every: Option<Duration>,
    /// With when the next save is due.
    state: Mutex<(Checkpoint, Option<Instant>)>,
}

impl Saver {
    pub fn open(
        path: &Path,
        search: SearchId,
        policy_text: &str,
        every: Option<Duration>,
    ) -> Result<Self, Failure> {
        let name = format!("checkpoint {}", path.display());
        let checkpoint = Checkpoint::open(path, search, policy_text)
            .map_err(|error| Failure::at(&name, error))?;
        Ok(Self { name, every, state: Mutex::new((checkpoint, None)) })
    }

    pub fn policy(&self) -> String {
        lock(&self.state).0.policy().into()
    }

    pub fn frontier(&self, case: u64) -> Option<Frontier> {
        lock(&self.state).0.frontier(case).cloned()
    }

    pub fn record(&self, case: u64, frontier: Frontier) {
        lock(&self.state).0.record(case, frontier);
    }

    pub fn save_if_due(&self) -> Result<(), Failure> {
        let due = lock(&self.state).1.is_some_and(|due| Instant::now() >= due);
        if due { self.save() } else { Ok(()) }
    }

    pub fn save(&self) -> Result<(), Failure> {
        let (checkpoint, due) = &mut *lock(&self.state);
        let started = Instant::now();
        checkpoint.save().map_err(|error| Failure::at(&self.name, error))?;
        *due = Instant::now().checked_add(
            self.every.unwrap_or(DEFAULT_EVERY.max(started.elapsed() * WORK_PER_SAVE)),
        );
        Ok(())
    }
}
