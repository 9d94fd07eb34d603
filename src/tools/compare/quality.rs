//! How good the solutions of a search were over its time, for searches that do not finish.

use super::attempt::Attempt;
use super::results::Quality;
use super::trial::Trial;

/// A curve has one point for each such factor of time.
const CURVE_STEP: f64 = 1.02;

/// What some trials on the same cases are measured against.
pub(super) struct Yardstick {
    /// For each case, the best score that any of them found.
    best_scores: Vec<Option<i64>>,
    /// The longest that any of them had for one case.
    seconds: f64,
}

/// How far `score` is from `best`, from 0 to 1. Having no solution counts as 1 too.
fn gap(score: i64, best: i64) -> f64 {
    let larger = score.unsigned_abs().max(best.unsigned_abs()).max(1);
    (score.abs_diff(best) as f64 / larger as f64).min(1.0)
}

impl Yardstick {
    /// `None` unless they look for an optimum, and some did not finish.
    pub fn new(trials: &[Trial<'_>]) -> Option<Self> {
        let first = trials.first()?;
        if !first.bench.seeks_optimum() || trials.iter().all(Trial::is_complete) {
            return None;
        }
        let objective = first.bench.catalog.objective;
        let best_score = |case: usize| {
            let found = trials.iter().filter_map(|trial| trial.attempts[case].best());
            found.map(|(_, score)| score).max_by_key(|&score| objective.orient(score))
        };
        let attempts = trials.iter().flat_map(|trial| &trial.attempts);
        Some(Self {
            best_scores: (0..first.attempts.len()).map(best_score).collect(),
            seconds: attempts.map(Attempt::seconds).fold(1e-9, f64::max),
        })
    }

    /// The times at which the mean gap of the cases fell, and by how much, in order.
    fn falls(&self, trial: &Trial<'_>) -> Vec<(f64, f64)> {
        let cases = trial.attempts.len() as f64;
        let mut falls = Vec::new();
        for (attempt, best) in trial.attempts.iter().zip(&self.best_scores) {
            let Some(best) = *best else {
                // A proof that there is no solution is the best that can be had.
                falls.extend(attempt.is_finished().then_some((attempt.seconds(), 1.0 / cases)));
                continue;
            };
            let mut before = 1.0;
            for (seconds, score) in attempt.improvements() {
                let after = gap(score, best);
                falls.push((seconds, (before - after) / cases));
                before = after;
            }
        }
        falls.sort_by(|left, right| left.0.total_cmp(&right.0));
        falls
    }

    pub fn measure(&self, trial: &Trial<'_>) -> Quality {
        let mut mean_gap = 1.0;
        let mut primal_integral = 1.0;
        let mut curve: Vec<(f64, f64)> = Vec::new();
        for (seconds, fall) in self.falls(trial) {
            mean_gap = f64::max(mean_gap - fall, 0.0);
            primal_integral -= fall * (1.0 - seconds / self.seconds);
            match curve.last_mut() {
                Some((start, gap)) if seconds < *start * CURVE_STEP => *gap = mean_gap,
                _ => curve.push((seconds, mean_gap)),
            }
        }
        curve.push((self.seconds, mean_gap));

        // A case that is proved to have no solution adds nothing.
        let with_score = || {
            trial
                .attempts
                .iter()
                .filter(|attempt| !attempt.is_finished() || attempt.best().is_some())
        };
        let total = |score: fn(&Attempt<'_>) -> Option<i64>| {
            with_score().try_fold(0i64, |sum, attempt| sum.checked_add(score(attempt)?))
        };
        let bests = || trial.attempts.iter().filter_map(Attempt::best);
        Quality {
            found: bests().count(),
            best_score: total(|attempt| attempt.best().map(|(_, score)| score)),
            bound: total(|attempt| attempt.result.bound),
            seconds_to_best: bests().map(|(seconds, _)| seconds).sum(),
            primal_integral: primal_integral.max(0.0),
            curve,
            objective: trial.bench.catalog.objective,
        }
    }
}
