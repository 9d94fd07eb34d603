//! The part of tracing that knows the problem's types: it feeds the recorder, and replays its nodes.

use super::Record;
use super::merge::Guide;
use super::recorder::{Kept, Outcome, Recorder};
use super::tree::{Passes, Tree};
use crate::engine::rules::RuleRunner;
use crate::engine::stats::Stats;
use crate::model::count::Count;
use crate::model::observer::{Effect, Node, Observer, RuleCall, Verdict};
use crate::model::policy::rulebook::Rulebook;
use crate::model::problem::{SearchProblem, apply};
use crate::model::undo::Rewind;
use crate::run::task::Task;
use crate::search::any::AnySearch;
use crate::search::{Call, Search};
use crate::tools::view::View;

struct Recording<P: SearchProblem> {
    recorder: Recorder,
    guide: Option<Guide>,
    view: View<P>,
    stats: Stats,
    /// The move to each of the recorder's nodes.
    steps: Vec<Option<P::Move>>,
    /// Where the search started, before any deduction.
    root: Option<P::State>,
    /// Of the node that is being judged.
    is_dominated: bool,
}

impl<P: SearchProblem> Observer<P> for Recording<P> {
    fn enter(&mut self, node: Node<'_, P>) {
        self.root.get_or_insert_with(|| node.state.fork());
    }

    fn remembered(&mut self, _: Node<'_, P>, solutions: &Count) {
        self.recorder.remembered.clone_from(solutions);
    }

    fn dominated(&mut self, _: Node<'_, P>) {
        self.is_dominated = true;
    }

    fn rule(&mut self, node: Node<'_, P>, call: RuleCall<P::Move>) {
        self.stats.rule(node, call);
        match (call.effect, call.step) {
            (Effect::Changed, _) => self.recorder.deduced(call.rule),
            (Effect::Cut | Effect::CutRest, Some(_)) => {
                self.recorder.skipped(node.moves.len(), call.rule)
            }
            _ => {}
        }
    }

    fn judged(&mut self, node: Node<'_, P>, verdict: Verdict) {
        self.stats.judged(node, verdict);
        let (depth, step) = (node.moves.len(), node.moves.last().copied());
        let is_dominated = std::mem::take(&mut self.is_dominated);
        let outcome = Outcome::new(verdict, is_dominated, || node.problem.goal(node.state));
        let index = self.recorder.judged(depth, outcome, node.target);
        self.steps.truncate(index);
        self.steps.push(step);
        if let Some(guide) = &mut self.guide
            && guide.leads_to(depth, &|| label(&self.view, node.problem, step))
        {
            self.recorder.pin(index);
        }
        if self.recorder.is_full() {
            let former = self.recorder.fold();
            (0..former.len()).for_each(|index| self.steps[index] = self.steps[former[index]]);
        }
    }

    fn leave(&mut self, _: usize) {
        self.recorder.close();
    }
}

fn label<P: SearchProblem>(view: &View<P>, problem: &P, step: Option<P::Move>) -> String {
    step.map_or(String::new(), |step| view.label(problem, step))
}

struct Replaying<'a, P: SearchProblem> {
    rules: RuleRunner<'a, P>,
    book: &'a Rulebook<P>,
    passes: Passes<'a>,
    view: View<P>,
    steps: Vec<Option<P::Move>>,
    state: P::State,
    moves: Vec<P::Move>,
    marks: Vec<<P::State as Rewind>::Mark>,
}

impl<P: SearchProblem> Replaying<'_, P> {
    fn enter(&mut self, index: usize, node: &Kept, is_drawn: bool) -> (String, String) {
        let problem = self.rules.problem;
        self.marks.truncate(node.level);
        self.moves.truncate(node.level.saturating_sub(2));
        if let Some(parent) = self.marks.last() {
            self.state.rewind(parent);
        }
        if let Some(step) = self.steps[index] {
            apply(problem, &mut self.state, step);
            self.moves.push(step);
        } else if node.level == 1 {
            self.rules = RuleRunner::for_pass(problem, self.book, &self.passes.next(node.lumped));
        }
        for &rule in &node.notes().deductions {
            let _ = self.rules.judge_node(&[rule], &mut self.state, node.notes().target);
        }
        self.marks.push(self.state.mark());
        let drawing = is_drawn.then(|| self.view.draw(problem, &self.state, &self.moves));
        (label(&self.view, problem, self.steps[index]), drawing.unwrap_or_default())
    }
}

/// How to record a search.
pub(crate) struct Setup {
    pub(super) task: Task,
    pub(super) recorder: Recorder,
    pub(super) guide: Option<Guide>,
}

impl Setup {
    pub(crate) fn record<P: SearchProblem>(
        self,
        search: &mut Search<'_, P>,
        view: View<P>,
    ) -> Record {
        let Self { task, recorder, guide } = self;
        search.start_over();
        let policy = search.current_policy().clone();
        let schedules = policy.schedules();
        let (stats, steps) = (Stats::new(&schedules.catalog), vec![None]);
        let mut recording =
            Recording { recorder, guide, view, stats, steps, root: None, is_dominated: false };
        let stop = search.call(task, Call { observer: Some(&mut recording), ..Call::default() });
        let Recording { recorder, mut stats, steps, root, .. } = recording;
        let problem = search.problem();
        let frontier = search.so_far().expect("a task has run");
        stats.memo = search.stats().memo;
        let mut replaying = Replaying {
            rules: RuleRunner::new(problem, &policy, false),
            book: policy.rulebook(),
            passes: Passes::new(frontier, schedules, &stats),
            view,
            steps,
            state: root.unwrap_or_else(|| problem.root()),
            moves: Vec::new(),
            marks: Vec::new(),
        };
        let tree = Tree::draw(recorder, &mut |index, node, is_drawn| {
            replaying.enter(index, node, is_drawn)
        });
        Record::new(frontier, schedules, stop, stats, tree)
    }
}
