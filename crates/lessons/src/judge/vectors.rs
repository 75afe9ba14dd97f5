//! Lets a job's CPU function use more than the instructions of Rust's default target.

/// Runs `work`, compiled for the widest vector instructions that this CPU has.
///
/// Only inlined code is compiled for them. Mark the closure, and the functions that
/// it calls, `#[inline(always)]`. With rayon, call this inside each task.
// ANCHOR: widest
pub fn with_widest_vectors(work: impl FnOnce()) {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx512f")]
        fn with_avx512(work: impl FnOnce()) {
            work();
        }
        #[target_feature(enable = "avx2,fma")]
        fn with_avx2(work: impl FnOnce()) {
            work();
        }
        if is_x86_feature_detected!("avx512f") {
            // SAFETY: the CPU has just reported these instructions.
            return unsafe { with_avx512(work) };
        }
        if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") {
            // SAFETY: the CPU has just reported these instructions.
            return unsafe { with_avx2(work) };
        }
    }
    work();
}
// ANCHOR_END: widest
