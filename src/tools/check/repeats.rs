//! Tests that a rule keeps nothing from one call to the next.

use std::ops::ControlFlow;

use super::fault::{Checked, Fault, FaultKind};
use super::oracle::Oracle;
use crate::model::observer::Effect;
use crate::run::task::Task;
use crate::tools::erased::request::Request;
use crate::tools::erased::{AnyNode, Event};

const NODES: u64 = 300;

/// One call of a rule.
struct Call {
    /// The depth of its node and the move to that. With the calls before, they tell where it was.
    place: (usize, Option<String>),
    effect: Effect,
}

/// Runs the start of one search twice, and compares what the rules say. They must not have run on this
/// instance before, or both searches would find them with the same things in mind.
pub(super) fn test_repeat(ruled: Oracle<'_>, root: &dyn AnyNode<'_>) -> Checked {
    let is_scored = ruled.catalog.objective.is_scored();
    let task = if is_scored { Task::Solve } else { Task::Count { limit: None } };
    let request = Request { max_nodes: Some(NODES), ..ruled.budget.request(task) };

    let mut calls = Vec::new();
    ruled.watch(root, request, &mut |node, event| {
        if let Event::Rule(call) = event {
            calls.push(Call { place: (node.depth(), node.last_move()), effect: call.effect });
        }
        Ok(ControlFlow::Continue(()))
    })?;

    let mut calls = calls.into_iter();
    ruled.watch(root, request, &mut |node, event| {
        let Event::Rule(call) = event else { return Ok(ControlFlow::Continue(())) };
        // Where the moves differ, another test says so.
        let place = (node.depth(), node.last_move());
        let Some(first) = calls.next().filter(|first| first.place == place) else {
            return Ok(ControlFlow::Break(()));
        };
        // A rule that is out of time may give a weaker answer.
        if first.effect == call.effect || ruled.budget.is_spent() {
            return Ok(ControlFlow::Continue(()));
        }
        let object = if call.step.is_some() { "a move of this node" } else { "this node" };
        let detail = format!(
            "In one search it {} {object}, and in the same search again it {} it. A rule must keep \
             nothing from one call to the next. To drop states that were seen before, write a `key`.",
            in_words(first.effect),
            in_words(call.effect)
        );
        let rule = ruled.catalog.rules[call.rule].name;
        Err(Fault::new(FaultKind::UnstableRule, detail).at(node).in_rule(rule))
    })?;
    Ok(())
}

fn in_words(effect: Effect) -> &'static str {
    match effect {
        Effect::Passed => "passed",
        Effect::Changed => "changed",
        Effect::Cut | Effect::CutRest => "cut",
    }
}
