//! Tests the answers of searches that use the memo, levels and a beam, which no walk can watch.

use super::fault::{Checked, Fault, FaultKind};
use super::oracle::Oracle;
use super::solutions::Found;
use crate::model::policy::plan::{LevelsPlan, MemoPlan, Plan, Strategy};
use crate::run::task::Task;
use crate::tools::erased::AnyProblem;
use crate::tools::figures::plural;

/// Runs the rules of `ruled` in each of those ways. `solutions` are all that the instance has.
pub(super) fn test_answers(
    ruled: Oracle<'_>,
    problem: &dyn AnyProblem,
    solutions: &[Found],
) -> Checked {
    let with_memo = Plan { memo: MemoPlan::After(0), ..ruled.plan.clone() };
    let mut plans = Vec::new();
    if problem.has_key() {
        plans.push(Plan { levels: LevelsPlan::Off, ..with_memo.clone() });
        plans.push(Plan { levels: LevelsPlan::On, ..with_memo.clone() });
    }
    if ruled.catalog.objective.is_scored() {
        plans.push(Plan { strategy: Strategy::Beam, ..with_memo });
    }
    for plan in &plans {
        test_plan(ruled, problem, plan, solutions)
            .map_err(|fault| Oracle { plan, ..ruled }.blame(fault))?;
    }
    Ok(())
}

fn test_plan(
    Oracle { catalog, budget, .. }: Oracle<'_>,
    problem: &dyn AnyProblem,
    plan: &Plan,
    solutions: &[Found],
) -> Checked {
    let plans = [false, true].map(|counting| catalog.make_sound(plan.clone(), counting));
    let policy = problem.compile(plans.each_ref());
    let search = |task| {
        let result = problem.search(policy, &budget.request(task), None);
        budget.spend(result.nodes);
        result.stop.is_none().then_some(result)
    };
    let best = solutions.iter().max_by_key(|found| found.value);
    let best_value = best.map(|best| best.value);

    if let Some(solved) = search(Task::Solve)
        && solved.best_score.map(|score| catalog.objective.orient(score)) != best_value
    {
        let detail = "With this policy, the search does not find what the unpruned search finds.";
        let mut fault = Fault::new(FaultKind::WrongAnswer, detail);
        fault.solution = best.map(|best| best.text.clone());
        return Err(fault);
    }
    let expected = solutions.iter().filter(|found| Some(found.value) == best_value).count() as u64;
    if let Some(counted) = search(Task::Count { limit: None })
        && counted.count != expected
    {
        let detail = format!(
            "The unpruned search finds {}, and with this policy the count is {}.",
            plural(expected, "best solution"),
            counted.count
        );
        return Err(Fault::new(FaultKind::WrongAnswer, detail));
    }
    Ok(())
}
