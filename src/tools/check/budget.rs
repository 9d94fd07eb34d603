//! What the searches of one instance may spend.

use std::cell::Cell;
use std::time::Instant;

use crate::run::limits::Cancel;
use crate::run::task::Task;
use crate::tools::erased::request::Request;

#[derive(Clone)]
pub(super) struct Budget<'a> {
    /// The nodes so far.
    pub spent: Cell<u64>,
    /// No search starts once `spent` is this much.
    pub limit: Cell<u64>,
    /// The nodes of any one search.
    pub per_search: Cell<u64>,
    /// How many copies of a state or solution one walk may hold.
    pub copies: usize,
    pub deadline: Option<Instant>,
    pub cancel: &'a Cancel,
    pub cut_short: Cell<bool>,
}

impl Budget<'_> {
    pub fn spend(&self, nodes: u64) {
        self.spent.update(|spent| spent + nodes);
    }

    /// If it is, the instance counts as cut short.
    pub fn is_spent(&self) -> bool {
        let is_spent = self.spent.get() >= self.limit.get()
            || self.cancel.is_cancelled()
            || self.deadline.is_some_and(|end| Instant::now() >= end);
        self.cut_short.update(|cut_short| cut_short || is_spent);
        is_spent
    }

    /// A search within these limits.
    pub fn request(&self, task: Task) -> Request<'_> {
        Request {
            max_nodes: Some(self.per_search.get()),
            time_limit: self.deadline.map(|end| end.saturating_duration_since(Instant::now())),
            ..Request::new(task, self.cancel)
        }
    }
}
