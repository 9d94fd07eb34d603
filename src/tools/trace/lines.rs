//! Every node as a line of JSON, written while the search runs.

use std::io::{self, Write};

use serde::Serialize;

use super::recorder::Outcome;
use crate::observer::{Node, Observer, Verdict};
use crate::policy::{Catalog, Policy};
use crate::problem::SearchProblem;
use crate::search::Cancel;
use crate::tools::plugin::Plugin;
use crate::tools::view::View;

/// An [`Observer`] that writes each node as one JSON object with `id` (from 0), `parent`, `depth`,
/// `move`, `outcome` and `rule`. Nothing is folded, and memory is linear in depth.
pub struct JsonLines<'a, P: SearchProblem, W> {
    problem: &'a P,
    view: View<P>,
    out: W,
    writer: LineWriter<'a>,
}

impl<'a, P: SearchProblem, W: Write> JsonLines<'a, P, W> {
    /// Writes to `out`, which should be buffered. If a write fails, it uses `cancel`.
    pub fn new(problem: &'a P, policy: &'a Policy<P>, out: W, cancel: Cancel) -> Self
    where
        P: Plugin,
    {
        Self::with_view(problem, policy, out, cancel, View::plugin())
    }

    /// The same for any problem, with the labels of `view`.
    pub fn with_view(
        problem: &'a P,
        policy: &'a Policy<P>,
        out: W,
        cancel: Cancel,
        view: View<P>,
    ) -> Self {
        let (catalog, path, line) = (policy.rulebook().catalog(), Vec::new(), Vec::new());
        let writer = LineWriter { catalog, next_id: 0, path, line, failure: None, cancel };
        Self { problem, view, out, writer }
    }

    /// Flushes, and reports the first write that failed.
    pub fn finish(mut self) -> io::Result<()> {
        self.writer.failure.map_or_else(|| self.out.flush(), Err)
    }
}

impl<P: SearchProblem, W: Write> Observer<P> for JsonLines<'_, P, W> {
    fn judged(&mut self, node: Node<'_, P>, verdict: Verdict) {
        let label = node.moves.last().map(|&step| self.view.label(self.problem, step));
        self.writer.write(&mut self.out, node.moves.len(), label, verdict.into());
    }
}

struct LineWriter<'a> {
    catalog: &'a Catalog,
    next_id: u64,
    path: Vec<u64>,
    line: Vec<u8>,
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

impl LineWriter<'_> {
    fn write(
        &mut self,
        out: &mut dyn Write,
        depth: usize,
        label: Option<String>,
        outcome: Outcome,
    ) {
        if self.failure.is_some() {
            return;
        }
        self.path.truncate(depth);
        let line = Line {
            id: self.next_id,
            parent: self.path.last().copied(),
            depth,
            r#move: label,
            outcome: outcome.name(),
            rule: outcome.rule().map(|rule| self.catalog.rules[rule].name),
        };
        self.path.push(self.next_id);
        self.next_id += 1;
        self.line.clear();
        serde_json::to_writer(&mut self.line, &line).expect("a line is plain data");
        self.line.push(b'\n');
        self.failure = out.write_all(&self.line).err().inspect(|_| self.cancel.cancel());
    }
}
