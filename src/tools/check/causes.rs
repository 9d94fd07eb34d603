//! Looks for what lies behind a solution that a rule loses or makes up. The rule may be right.

use std::collections::HashMap;
use std::ops::ControlFlow;

use super::fault::{Fault, FaultKind};
use super::oracle::{Horizon, Oracle};
use super::states::rulings;
use crate::model::problem::ANY_VALUE;
use crate::model::rule::RuleKind;
use crate::run::task::Task;
use crate::tools::erased::{AnyNode, Event};

const LEGALITY: &str =
    "A rule may be switched off, so `moves` and `goal` alone must decide what is legal.";

/// Adds what can be told of the cause to a `fault` of `rule` at `node`.
pub(super) fn explain<'a>(
    plain: Oracle<'_>,
    root: &dyn AnyNode<'a>,
    node: &dyn AnyNode<'a>,
    rule: u8,
    mut fault: Box<Fault>,
) -> Box<Fault> {
    let kind = plain.catalog.rules[usize::from(rule)].kind;
    let cause = match (fault.kind, kind) {
        (FaultKind::LostSolution, RuleKind::Cut | RuleKind::Skip)
            if reads_past_key(plain, root, node.depth(), rule) =>
        {
            Some(key_advice(plain))
        }
        (FaultKind::LostSolution, RuleKind::Cut) if rejects_a_goal(plain, node, rule) => {
            Some("It cuts a state that `goal` accepts. If that is no solution, mend `goal`.".into())
        }
        (FaultKind::LostSolution, RuleKind::Deduce) if rejects_a_goal(plain, node, rule) => {
            fault.kind = FaultKind::GoalDisagrees;
            Some(format!(
                "Without it, `goal` accepts a state on which it fails. If that state is no solution, \
                 the deduction is right and `goal` relies on it. {LEGALITY}"
            ))
        }
        (FaultKind::GoalDisagrees, _) => Some(format!(
            "Without it, no goal is reached from the first. If this is a real solution, the deduction \
             is right and `goal` or `moves` relies on it. {LEGALITY}"
        )),
        (FaultKind::LostSolution | FaultKind::FalseSolution, RuleKind::Deduce) => {
            Some(format!("If the deduction is right, `goal` or `moves` relies on it. {LEGALITY}"))
        }
        _ => None,
    };
    fault.detail.extend(cause.map(|cause| format!("\n{cause}")));
    fault
}

fn key_advice(plain: Oracle<'_>) -> String {
    let mut advice = String::from(
        "It tells states with one key apart, so it reads something that the key leaves out, such as \
         the cost so far. A rule may read only what the key holds.",
    );
    if plain.catalog.objective.is_scored() || plain.catalog.unbounded {
        advice += " To limit the cost, take that out of the rule and use `Search::within`.";
    }
    advice
}

fn rejects_a_goal(plain: Oracle<'_>, node: &dyn AnyNode<'_>, rule: u8) -> bool {
    let is_rejected =
        |goal: &dyn AnyNode<'_>| goal.judge(plain.policy, &[rule], None, ANY_VALUE).is_none();
    matches!(plain.first_where(node, ANY_VALUE, &is_rejected), Some(Some(_)))
}

/// Whether the rule says different things of two states with one key. It went wrong at `depth`.
fn reads_past_key(plain: Oracle<'_>, root: &dyn AnyNode<'_>, depth: usize, rule: u8) -> bool {
    // Well past that depth, the states near the root come back at a cost that the rule cuts.
    let horizon =
        if plain.catalog.unbounded { Horizon::at_depth(4 * depth + 16) } else { Horizon::WHOLE };
    let plain = Oracle { horizon, ..plain };
    let mut first_cuts = HashMap::new();
    let mut differs = false;
    let request = plain.request(Task::Enumerate, root, ANY_VALUE);
    let walked = plain.watch(root, request, &mut |node, event| {
        if let (Event::Enter, Some(key)) = (event, node.key()) {
            let own: Vec<_> = rulings(plain, node, rule).iter().map(Option::is_none).collect();
            differs = *first_cuts.entry(key).or_insert_with(|| own.clone()) != own;
        }
        Ok(if differs { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    });
    walked.is_ok() && differs
}
