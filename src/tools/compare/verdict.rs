//! The outcome of a comparison, in words.

use std::fmt;

use super::results::{Comparison, Disagreement, PolicyResult, Quality};
use crate::tools::figures::{percent, plural, rough};

const MOST_DISAGREEMENTS: usize = 10;

impl fmt::Display for Disagreement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { case, policy, answer, reference, reference_answer } = self;
        if self.is_with_itself() {
            write!(f, "case {case}: {policy} gives {reference_answer}, but then {answer}")
        } else {
            write!(
                f,
                "case {case}: {policy} gives {answer}, but {reference} gives {reference_answer}"
            )
        }
    }
}

pub(super) fn describe_disagreements(all: &[Disagreement]) -> String {
    let mut text = String::from(if all.iter().any(Disagreement::is_with_itself) {
        "A policy DISAGREES with itself, so a rule or order answers differently on a second visit; check can show which."
    } else {
        "The policies DISAGREE, so a rule, key or order is wrong; check can show which."
    });
    for disagreement in all.iter().take(MOST_DISAGREEMENTS) {
        text += &format!("\n  {disagreement}");
    }
    if all.len() > MOST_DISAGREEMENTS {
        text += &format!("\n  and {} more", all.len() - MOST_DISAGREEMENTS);
    }
    text
}

impl Comparison {
    /// What won, and by how much. Policies whose answers are in doubt take no part.
    pub fn verdict(&self) -> String {
        if let Some(repeat) = self.disagreements.iter().find(|found| found.is_with_itself()) {
            return format!(
                "No winner, as {} did other work when it was run again.",
                repeat.policy
            );
        }
        let sound = self.policies.partition_point(|result| result.agrees);
        let [best, others @ ..] = &self.policies[..sound] else {
            return "No winner, as the answers of every policy are in doubt.".into();
        };
        let cases = plural(best.cases.len() as u64, "case");
        let Some(second) = others.first() else {
            let obstacle = best.obstacle.as_ref().map(|cause| format!(": {cause}"));
            let obstacle = obstacle.unwrap_or_default();
            return format!("{} finished {} of {cases}{obstacle}.", best.policy, best.finished);
        };
        if let Some(obstacle) = &best.obstacle {
            return format!("No clear winner, as {} was stopped: {obstacle}.", best.policy);
        }
        if best.is_complete() {
            return by_time(best, second, &others[others.len() - 1]);
        }
        match (&best.quality, &second.quality) {
            (Some(own), Some(other)) if own.found > 0 => by_quality([(best, own), (second, other)]),
            (Some(_), _) if best.finished == 0 => {
                "No policy found a solution; give them a larger budget.".into()
            }
            _ => by_cases(best, second, &cases),
        }
    }
}

fn by_time(best: &PolicyResult, second: &PolicyResult, last: &PolicyResult) -> String {
    let beats = |other: &PolicyResult| best.standing().beats(&other.standing());
    let lead = |other: &PolicyResult| {
        let bound = if other.is_complete() { "" } else { "at least " };
        let note = if beats(other) { "" } else { " (within the noise)" };
        format!("{bound}{}× as fast as {}{note}", rough(other.seconds / best.seconds), other.policy)
    };
    let mut leads = lead(second);
    if !std::ptr::eq(second, last) {
        leads += &format!(", and {}", lead(last));
    }
    if beats(second) {
        format!("{} won: {leads}.", best.policy)
    } else {
        format!("No clear winner: {} is {leads}.", best.policy)
    }
}

fn by_quality([(best, own), (second, other)]: [(&PolicyResult, &Quality); 2]) -> String {
    let integrals = format!(
        "a primal integral of {}, against {} for {}",
        percent(own.primal_integral),
        percent(other.primal_integral),
        second.policy
    );
    if best.standing().beats(&second.standing()) {
        format!("{} won, with {integrals}.", best.policy)
    } else {
        format!("No clear winner: {} has {integrals} (within the noise).", best.policy)
    }
}

fn by_cases(best: &PolicyResult, second: &PolicyResult, cases: &str) -> String {
    if best.finished == 0 {
        "No policy finished a case; give them a larger budget.".into()
    } else if best.finished == second.finished {
        format!(
            "No clear winner: {} and {} each finished {} of {cases}; give them a larger budget.",
            best.policy, second.policy, best.finished
        )
    } else {
        format!(
            "{} finished the most: {} of {cases}, against {} for {}.",
            best.policy, best.finished, second.finished, second.policy
        )
    }
}
