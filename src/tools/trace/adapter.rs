//! The part of tracing that knows the problem's types: it feeds the recorder, and replays its nodes.

use super::Run;
use super::merge::Guide;
use super::recorder::{Kept, Recorder};
use super::tree::{Replay, Tree};
use crate::engine::Judge;
use crate::frontier::Task;
use crate::observer::{Effect, Node, Observer, RuleCall, Verdict};
use crate::policy::Runs;
use crate::problem::{NO_VALUE, SearchProblem};
use crate::search::Search;
use crate::stats::Stats;
use crate::tools::view::View;
use crate::undo::Rewind;

struct Recording<P: SearchProblem> {
    recorder: Recorder,
    guide: Option<Guide>,
    view: View<P>,
    stats: Stats,
    /// The move to each of the recorder's nodes.
    steps: Vec<Option<P::Move>>,
}

impl<P: SearchProblem> Observer<P> for Recording<P> {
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
        let index = self.recorder.judged(depth, verdict.into(), node.target);
        self.steps.truncate(index);
        self.steps.push(step);
        if let Verdict::Memo { solutions } = verdict {
            self.recorder.credit(index, &u64::from(solutions).into());
        }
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

    fn leave(&mut self, depth: usize) {
        self.recorder.left(depth);
    }
}

fn label<P: SearchProblem>(view: &View<P>, problem: &P, step: Option<P::Move>) -> String {
    step.map_or(String::new(), |step| view.label(problem, step))
}

struct Replaying<'a, P: SearchProblem> {
    judge: Judge<'a, P>,
    view: View<P>,
    steps: Vec<Option<P::Move>>,
    state: P::State,
    moves: Vec<P::Move>,
    marks: Vec<<P::State as Rewind>::Mark>,
}

impl<P: SearchProblem> Replay for Replaying<'_, P> {
    fn enter(&mut self, index: usize, node: &Kept) -> String {
        self.marks.truncate(node.level);
        self.moves.truncate(node.level.saturating_sub(2));
        if let Some(parent) = self.marks.last() {
            self.state.rewind(parent);
        }
        if let Some(step) = self.steps[index] {
            self.judge.problem.apply(&mut self.state, step);
            self.state.changed();
            self.moves.push(step);
        }
        for &rule in &node.deductions {
            self.judge.node_quietly(&Runs::of([rule]), &mut self.state, NO_VALUE);
        }
        self.marks.push(self.state.mark());
        label(&self.view, self.judge.problem, self.steps[index])
    }

    fn draw(&self) -> String {
        self.view.draw(self.judge.problem, &self.state, &self.moves)
    }
}

/// How to record a search.
pub(crate) struct Setup {
    pub(super) task: Task,
    pub(super) recorder: Recorder,
    pub(super) guide: Option<Guide>,
}

impl Setup {
    pub(crate) fn record<P: SearchProblem>(self, search: &mut Search<'_, P>, view: View<P>) -> Run {
        let Self { task, recorder, guide } = self;
        let policy = search.current_policy().clone();
        let catalog = policy.rulebook().catalog();
        let stats = Stats::new(catalog);
        let mut recording = Recording { recorder, guide, view, stats, steps: vec![None] };
        let stop = search.run_watched(task, &mut recording);
        let Recording { recorder, mut stats, steps, .. } = recording;
        stats.memo = search.stats().memo;
        let mut replaying = Replaying {
            judge: Judge::new(search.problem(), &policy, false),
            view,
            steps,
            state: search.problem().root(),
            moves: Vec::new(),
            marks: Vec::new(),
        };
        let tree = Tree::draw(recorder, &mut replaying);
        let score = search.best_score().filter(|_| P::OBJECTIVE.is_scored());
        let answer = super::answer(task, stop, search.counted(), score, stats.goals > 0);
        Run::new(catalog, policy.plan(task.is_counting()), answer, stop, stats, tree)
    }
}
