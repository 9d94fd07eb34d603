//! Using the instructions that most x86-64 processors have, and a default build may not assume.
//!
//! Sudoku takes a quarter longer without them. Cliques and tiles gain under a tenth, and go without.

/// Runs `work`, compiled for AVX2 and the instructions on bits if this processor has them. Only the
/// code that is inlined into `work` gains, so mark the closure `#[inline(always)]`.
#[inline(always)]
pub(crate) fn with_best_instructions<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::is_x86_feature_detected as has;

        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn modern<R>(work: impl FnOnce() -> R) -> R {
            work()
        }

        if has!("avx2") && has!("bmi1") && has!("bmi2") && has!("popcnt") {
            // SAFETY: `modern` needs only the features that were just found.
            #[allow(unsafe_code)]
            return unsafe { modern(work) };
        }
    }
    #[inline(never)]
    fn baseline<R>(work: impl FnOnce() -> R) -> R {
        work()
    }
    baseline(work)
}
