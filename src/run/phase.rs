//! A task as a list of phases, and what each takes over from the one before.
//!
//! | Task | Phases |
//! |---|---|
//! | first, solve | prove |
//! | count, enumerate, top, count by score | prove, where the solutions that matter depend on the best; count |
//! | sample | the same; pick |

use super::frontier::{Frontier, Phase};
use super::task::{Scope, Task};
use crate::model::policy::catalog::Catalog;
use crate::model::problem::Objective;

/// Whether a task counts or lists only the solutions that are as good as the best.
pub(super) fn counts_only_best(task: Task, scope: &Scope, catalog: &Catalog) -> bool {
    match task {
        Task::First | Task::Solve | Task::Top { .. } => false,
        Task::CountByScore => scope.shortest,
        _ => scope.shortest || (catalog.objective.is_scored() && scope.within.is_none()),
    }
}

pub(super) fn first_phase(task: Task, scope: &Scope, catalog: &Catalog) -> Phase {
    // Where a branch may not end, only a search for one solution can tell that there is none.
    let may_not_end = catalog.unbounded && matches!(task, Task::Top { .. });
    if !task.is_counting() || counts_only_best(task, scope, catalog) || may_not_end {
        Phase::Prove
    } else {
        Phase::Count
    }
}

/// The phase after one that has its answer. There is none if that answer is "no solution".
pub(super) fn next_phase(frontier: &Frontier) -> Option<Phase> {
    let Frontier { task, phase, best, tally, .. } = frontier;
    match phase {
        Phase::Prove if task.is_counting() && best.is_some() => Some(Phase::Count),
        Phase::Count if matches!(task, Task::Sample { .. }) && tally.count != 0 => {
            Some(Phase::Pick { total: tally.count.clone() })
        }
        _ => None,
    }
}

/// The least value that a solution must have as the current phase begins.
pub(super) fn first_target(frontier: &Frontier, catalog: &Catalog) -> i64 {
    // The best few may be worse than the one that was proved.
    let looks_below_best =
        matches!(frontier.task, Task::Top { .. }) && catalog.objective == Objective::Maximize;
    match &frontier.best {
        _ if !catalog.objective.is_scored() => 0,
        Some(best) if !looks_below_best => best.value,
        _ => frontier.scope.least_value(),
    }
}
