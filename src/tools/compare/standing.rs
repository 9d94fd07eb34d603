//! Which of two policies did better, and whether by more than the noise.

use std::cmp::Ordering;

use super::results::{Comparison, Disagreement, PolicyResult, Quality};

/// A policy is faster than another only if it takes less than this share of its time.
const TIME_GAIN: f64 = 0.96;
/// A primal integral is from one run, so it must be less by a tenth, and by more than a moment's delay.
const INTEGRAL_GAIN: f64 = 0.9;
const INTEGRAL_NOISE: f64 = 0.001;

/// How a policy fared.
pub(super) struct Standing<'a> {
    pub unfinished: usize,
    pub seconds: f64,
    pub spread: f64,
    pub quality: Option<&'a Quality>,
}

impl Quality {
    /// More is better.
    fn outcome(&self) -> (usize, Option<i64>) {
        (self.found, self.best_score.map(|score| self.objective.orient(score)))
    }
}

impl Standing<'_> {
    /// Qualities tell two policies apart only if neither finished every case.
    fn qualities<'s>(&'s self, other: &'s Self) -> Option<(&'s Quality, &'s Quality)> {
        self.quality.zip(other.quality).filter(|_| self.unfinished > 0 && other.unfinished > 0)
    }

    /// The better one is less.
    pub fn compare(&self, other: &Self) -> Ordering {
        let by_quality = self.qualities(other).map_or(Ordering::Equal, |(own, other)| {
            let by_integral = own.primal_integral.total_cmp(&other.primal_integral);
            by_integral.then(other.outcome().cmp(&own.outcome()))
        });
        by_quality
            .then(self.unfinished.cmp(&other.unfinished))
            .then(self.seconds.total_cmp(&other.seconds))
    }

    pub fn beats(&self, other: &Self) -> bool {
        if self.compare(other).is_ge() {
            return false;
        }
        if self.unfinished < other.unfinished {
            return true;
        }
        if let Some((own, other)) = self.qualities(other) {
            let clear_lead = other.primal_integral * INTEGRAL_GAIN - INTEGRAL_NOISE;
            return own.primal_integral < clear_lead || own.outcome() > other.outcome();
        }
        let noise = self.spread.hypot(other.spread).max(other.seconds * (1.0 - TIME_GAIN));
        self.unfinished == 0 && other.seconds - self.seconds > noise
    }
}

impl PolicyResult {
    pub(super) fn standing(&self) -> Standing<'_> {
        Standing {
            unfinished: self.cases.len() - self.finished,
            seconds: self.seconds,
            spread: self.spread,
            quality: self.quality.as_ref(),
        }
    }
}

impl Comparison {
    /// The first of the [`policies`](Self::policies), if it leads by more than the noise. There is
    /// none if its answers are in doubt, or if any policy did other work when it was run again.
    pub fn winner(&self) -> Option<&PolicyResult> {
        let [best, second, ..] = &self.policies[..] else { return None };
        let is_fair = best.agrees
            && best.obstacle.is_none()
            && !self.disagreements.iter().any(Disagreement::is_with_itself);
        (is_fair && best.standing().beats(&second.standing())).then_some(best)
    }
}
