//! Taking a search's frontier out, and going on from one.

use std::fmt;

use super::{Held, Search};
use crate::model::problem::SearchProblem;
use crate::run::frontier::Frontier;

/// A frontier whose paths are not in this search's tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ResumeError;

impl fmt::Display for ResumeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(
            "the saved position is not in this search's tree: the problem, its version, the policy \
             or the seed differs",
        )
    }
}

impl std::error::Error for ResumeError {}

impl<P: SearchProblem> Search<'_, P> {
    /// What the current task has found and has yet to do; `None` before any task, and after a panic.
    pub fn frontier(&self) -> Option<Frontier> {
        let origin = Some((self.policy.as_ref()?.to_string(), self.run.options.seed()));
        Some(Frontier { origin, ..self.rest()? })
    }

    pub(super) fn rest(&self) -> Option<Frontier> {
        // After a panic, some of the tree is in no branch.
        (!self.is_running).then_some(())?;
        self.run.frontier_with(self.engine.rest(), self.policy.as_ref()?.schedules())
    }

    /// Makes the next call of the frontier's task go on from it, on the same problem. Call
    /// [`start_at`](Self::start_at) first if its search did.
    ///
    /// The search takes the frontier's policy, seed and [`within`](Self::within), unless it has its own,
    /// which must then give the same tree. One that is set later and does not stops the task with
    /// [`Stop::OtherSearch`](crate::Stop::OtherSearch).
    pub fn resume(mut self, frontier: Frontier) -> Result<Self, ResumeError> {
        self.load(frontier).map(|()| self)
    }

    pub(super) fn load(&mut self, mut frontier: Frontier) -> Result<(), ResumeError> {
        self.forget();
        if let Some((text, seed)) = &frontier.origin {
            self.run.options.seed.get_or_insert(*seed);
            if self.policy.is_none() {
                self.policy = Some(Held::Owned(text.parse().map_err(|_| ResumeError)?));
            }
        }
        self.current_policy();
        let migrated =
            self.with_spare(|spare, schedules, seed| frontier.migrate(spare, schedules, seed));
        if migrated != Some(true) || !self.fits(&frontier) {
            return Err(ResumeError);
        }
        self.run.start(frontier);
        self.is_resumed = true;
        Ok(())
    }

    fn fits(&mut self, frontier: &Frontier) -> bool {
        self.current_policy();
        let options = self.run.options;
        self.with_spare(|spare, schedules, _| frontier.fits(spare, schedules, &options))
            == Some(true)
    }

    /// Starts over, as the tree or the question has changed. A frontier that was just resumed is kept,
    /// so that the order of the settings does not matter.
    pub(super) fn reconsider(&mut self) {
        match self.is_resumed.then(|| self.rest()).flatten() {
            Some(frontier) => self.is_misfit = !self.fits(&frontier),
            None => self.forget(),
        }
    }
}
