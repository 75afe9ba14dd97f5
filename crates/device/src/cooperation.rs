//! Where threads wait for each other. No type can say that all of them come, so these are `unsafe`.

use crate::ptx;

const WHOLE_WARP: u32 = u32::MAX;
const LAST_LANE: u32 = 31;

/// A number of four bytes, which a shuffle can move.
pub trait Word: Copy {
    #[doc(hidden)]
    fn to_word(self) -> u32;
    #[doc(hidden)]
    fn from_word(bits: u32) -> Self;
}

macro_rules! words {
    ($($type:ty),*) => {$(
        impl Word for $type {
            #[inline(always)]
            fn to_word(self) -> u32 {
                u32::from_le_bytes(self.to_le_bytes())
            }

            #[inline(always)]
            fn from_word(bits: u32) -> Self {
                Self::from_le_bytes(bits.to_le_bytes())
            }
        }
    )*};
}

words!(u32, i32, f32);

/// Waits for the rest of the block: `__syncthreads()`.
///
/// # Safety
/// Every thread of the block must reach this very call.
#[inline(always)]
pub unsafe fn sync_threads() {
    // SAFETY: the caller's promise.
    unsafe { ptx::barrier(0) }
}

/// The `value` of the given lane: `__shfl_sync`.
///
/// # Safety
/// All 32 lanes of the warp must make this call.
#[inline(always)]
pub unsafe fn shuffle<T: Word>(value: T, lane: usize) -> T {
    // SAFETY: the caller's promise.
    T::from_word(unsafe { ptx::shuffle(WHOLE_WARP, value.to_word(), lane as u32, LAST_LANE) })
}

/// The `value` of the lane `by` above this one, or its own if there is none: `__shfl_down_sync`.
///
/// # Safety
/// All 32 lanes of the warp must make this call.
#[inline(always)]
pub unsafe fn shuffle_down<T: Word>(value: T, by: usize) -> T {
    // SAFETY: the caller's promise.
    T::from_word(unsafe { ptx::down(WHOLE_WARP, value.to_word(), by as u32, LAST_LANE) })
}

/// The `value` of the lane `by` below this one, or its own if there is none: `__shfl_up_sync`.
///
/// # Safety
/// All 32 lanes of the warp must make this call.
#[inline(always)]
pub unsafe fn shuffle_up<T: Word>(value: T, by: usize) -> T {
    // SAFETY: the caller's promise.
    T::from_word(unsafe { ptx::up(WHOLE_WARP, value.to_word(), by as u32, 0) })
}

/// The `value` of the lane whose number differs from this one's in `bits`: `__shfl_xor_sync`.
///
/// # Safety
/// All 32 lanes of the warp must make this call.
#[inline(always)]
pub unsafe fn shuffle_xor<T: Word>(value: T, bits: usize) -> T {
    // SAFETY: the caller's promise.
    T::from_word(unsafe { ptx::xor(WHOLE_WARP, value.to_word(), bits as u32, LAST_LANE) })
}

/// Each lane's `vote`, as one bit: `__ballot_sync`.
///
/// # Safety
/// All 32 lanes of the warp must make this call.
#[inline(always)]
pub unsafe fn ballot(vote: bool) -> u32 {
    // SAFETY: the caller's promise.
    unsafe { ptx::ballot(WHOLE_WARP, vote) }
}
