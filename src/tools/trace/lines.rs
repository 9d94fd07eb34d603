//! Every node as a line of JSON, written while the search runs.

use std::io::{self, Write};

use serde::Serialize;

use super::recorder::Outcome;
use crate::model::count::Count;
use crate::model::observer::{Node, Observer, Verdict};
use crate::model::policy::Policy;
use crate::model::policy::catalog::Catalog;
use crate::model::problem::SearchProblem;
use crate::run::limits::Cancel;
use crate::tools::plugin::Plugin;
use crate::tools::view::View;

/// An [`Observer`] that writes each node as one JSON object with `id` (from 0), `parent`, `depth`,
/// `move`, `outcome`, `rule` and, for a memo hit, `solutions`. Nothing is folded, and memory is linear in depth.
pub struct JsonLines<'a, P: SearchProblem, W> {
    policy: &'a Policy<P>,
    view: View<P>,
    out: W,
    writer: LineWriter,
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
        _problem: &'a P,
        policy: &'a Policy<P>,
        out: W,
        cancel: Cancel,
        view: View<P>,
    ) -> Self {
        Self { policy, view, out, writer: LineWriter::new(cancel) }
    }

    /// Flushes, and reports the first write that failed.
    pub fn finish(mut self) -> io::Result<()> {
        self.writer.finish(&mut self.out)
    }
}

impl<P: SearchProblem, W: Write> Observer<P> for JsonLines<'_, P, W> {
    fn remembered(&mut self, _: Node<'_, P>, solutions: &Count) {
        self.writer.remembered = Some(solutions.clone());
    }

    fn dominated(&mut self, _: Node<'_, P>) {
        self.writer.is_dominated = true;
    }

    fn judged(&mut self, node: Node<'_, P>, verdict: Verdict) {
        let label = node.moves.last().map(|&step| self.view.label(node.problem, step));
        let catalog = &self.policy.schedules().catalog;
        let outcome = self.writer.outcome(verdict, || node.problem.goal(node.state));
        self.writer.write(&mut self.out, catalog, node.moves.len(), label, outcome);
    }
}

/// The part that knows no problem's type.
#[derive(Default)]
pub(crate) struct LineWriter {
    /// What the memo has for the node that is being judged.
    pub remembered: Option<Count>,
    pub is_dominated: bool,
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
    #[serde(skip_serializing_if = "Option::is_none")]
    solutions: Option<Count>,
}

impl LineWriter {
    pub fn new(cancel: Cancel) -> Self {
        Self { cancel, ..Self::default() }
    }

    pub fn outcome(&mut self, verdict: Verdict, is_goal: impl FnOnce() -> bool) -> Outcome {
        Outcome::new(verdict, std::mem::take(&mut self.is_dominated), is_goal)
    }

    pub fn finish(self, out: &mut dyn Write) -> io::Result<()> {
        self.failure.map_or_else(|| out.flush(), Err)
    }

    pub fn write(
        &mut self,
        out: &mut dyn Write,
        catalog: &Catalog,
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
            rule: outcome.rule().map(|rule| catalog.rules[rule].name),
            solutions: self.remembered.take(),
        };
        self.path.push(self.next_id);
        self.next_id += 1;
        self.line.clear();
        serde_json::to_writer(&mut self.line, &line).expect("a line is plain data");
        self.line.push(b'\n');
        self.failure = out.write_all(&self.line).err().inspect(|_| self.cancel.cancel());
    }
}
