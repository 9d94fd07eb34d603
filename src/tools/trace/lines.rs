//! Every node as a line of JSON, written while the search runs.

use std::io::{self, Write};

use serde::Serialize;

use crate::{Cancel, Node, Observer, Plugin, Policy, Verdict};

/// An [`Observer`] that writes each node as one JSON object with `id` (from 0), `parent`, `depth`,
/// `move`, `outcome` and `rule`. Nothing is folded, and memory is linear in depth.
pub struct JsonLines<'a, P: Plugin, W> {
    problem: &'a P,
    policy: &'a Policy<P>,
    out: W,
    next_id: u64,
    path: Vec<u64>,
    failure: Option<io::Error>,
    cancel: Cancel,
}

#[derive(Serialize)]
struct Line {
    id: u64,
    parent: Option<u64>,
    depth: usize,
    r#move: Option<String>,
    outcome: &'static str,
    rule: Option<&'static str>,
}

impl<'a, P: Plugin, W: Write> JsonLines<'a, P, W> {
    /// Writes to `out`, which should be buffered. If a write fails, it uses `cancel`.
    pub fn new(problem: &'a P, policy: &'a Policy<P>, out: W, cancel: Cancel) -> Self {
        Self { problem, policy, out, next_id: 0, path: Vec::new(), failure: None, cancel }
    }

    /// Flushes, and reports the first write that failed.
    pub fn finish(mut self) -> io::Result<()> {
        self.failure.map_or_else(|| self.out.flush(), Err)
    }
}

impl<P: Plugin, W: Write> Observer<P> for JsonLines<'_, P, W> {
    fn judged(&mut self, node: Node<'_, P>, verdict: Verdict) {
        if self.failure.is_some() {
            return;
        }
        let depth = node.moves.len();
        self.path.truncate(depth);
        let (outcome, rule) = super::outcome(verdict, self.policy.rulebook().catalog());
        let r#move = node.moves.last().map(|&step| self.problem.label(step));
        let line = Line {
            id: self.next_id,
            parent: self.path.last().copied(),
            depth,
            r#move,
            outcome,
            rule,
        };
        self.path.push(self.next_id);
        self.next_id += 1;
        if let Err(error) = serde_json::to_writer(&mut self.out, &line)
            .map_err(io::Error::from)
            .and_then(|()| self.out.write_all(b"\n"))
        {
            self.failure = Some(error);
            self.cancel.cancel();
        }
    }
}
