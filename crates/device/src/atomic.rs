//! The one atomic that a GPU has and `core` lacks.

use core::cell::UnsafeCell;

use crate::ptx;

/// An `f32` that many threads can add to.
#[repr(transparent)]
pub struct AtomicF32(UnsafeCell<f32>);

// SAFETY: its only access is atomic.
unsafe impl Sync for AtomicF32 {}

impl AtomicF32 {
    /// Adds in one step, and returns the old value: `atomicAdd`. It orders no other access.
    #[inline(always)]
    pub fn fetch_add(&self, amount: f32) -> f32 {
        // SAFETY: the pointer comes from a reference, and there is no other way to the value.
        unsafe { ptx::atomic_add_f32(self.0.get(), amount) }
    }
}
