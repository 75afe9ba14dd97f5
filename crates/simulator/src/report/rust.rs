//! The help that a finding gives for a kernel in Rust.

/// What a help says of CUDA C++, and what it says of Rust. Longer phrases come before their parts.
const PHRASES: &[(&str, &str)] = &[
    ("`blockIdx.x * blockDim.x + threadIdx.x`", "`global_idx().x`, or an `Output`"),
    ("`gridDim.x * blockDim.x`", "`grid_dim().x * block_dim().x`"),
    ("`if (threadIdx.x == 0)`", "`if thread_idx().x == 0`"),
    ("`threadIdx`", "`thread_idx()`"),
    ("`if (x < width && y < height)`", "`if x < width && y < height`"),
    ("`if (i < n)`", "`if i < a.len()`"),
    ("`i < n ? a[i] : 0`", "`a.get(i).copied().unwrap_or(0)`"),
    (" (in one warp, `__syncwarp()`)", ""),
    ("threads need `__syncwarp()` to keep in step", "threads do not keep in step"),
    ("`__syncthreads()`", "`sync_threads()`"),
    ("every lane in a mask the same kind of `_sync` call", "every lane of a warp the same shuffle"),
    ("let every lane of the mask make", "let every lane make"),
    ("`atomicAdd(&total[0], x)`", "`fetch_add` on a `&[AtomicU32]`"),
    ("`atomicMax`, `atomicMin` or `atomicCAS`", "`fetch_max`, `fetch_min` or `compare_exchange`"),
    ("`atomicCAS`", "`compare_exchange`"),
    (
        "`__threadfence()`: call it after taking the lock, and before releasing it",
        "`Acquire` where it is taken, and `Release` where it is released",
    ),
    (
        "a `float4` starts at every fourth `float`",
        "an `align(16)` struct starts at every fourth `f32`",
    ),
    ("an `int` that overflows", "an `i32` that overflows"),
    ("`size_t` or `long long`", "`usize`"),
    (
        "C++ does not start a variable at zero: set it where it is declared, as in `float sum = 0.0f;`",
        "write to a `MaybeUninit` before you read it",
    ),
    (", or clear it with `= {}` where it is declared", ""),
    (", from a `__device__` function", ""),
    (
        "only the host can change `__constant__` memory; declare it `__device__` to write to it",
        "a `static` cannot change unless it is an atomic",
    ),
];

/// Rust checks every other kind, so no guard is to blame.
pub const UNCHECKED_ACCESS: &str = "nothing checked this index against the buffer: use `[]` in place of a raw pointer or \
    `get_unchecked`, and see that the launch passes the buffer's true length";

pub fn translate(help: &str) -> String {
    PHRASES.iter().fold(help.into(), |help: String, (cpp, rust)| help.replace(cpp, rust))
}

/// For a panic's message.
pub fn panic_help(message: &str) -> &'static str {
    if message.contains("index is 1844674") {
        "the index went below zero, and came round to the top of a `usize`: test before you subtract"
    } else if message.starts_with("index out of bounds") {
        "check how the index is worked out, and that a spare thread cannot reach this line"
    } else {
        "the launch stops after this block; show the values with `print_line!` to see why"
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const REPORTS: [&str; 6] = [
        include_str!("access.rs"),
        include_str!("bounds.rs"),
        include_str!("halt.rs"),
        include_str!("race.rs"),
        include_str!("undefined.rs"),
        include_str!("usage.rs"),
    ];

    #[test]
    fn every_phrase_is_still_in_a_help_and_none_is_missed() {
        let lines = REPORTS.iter().flat_map(|report| report.lines());
        let joined = lines.map(str::trim).collect::<Vec<_>>().join("\n").replace("\\\n", "");
        for (cpp, _) in PHRASES {
            assert!(joined.contains(cpp), "no help says: {cpp}");
        }
        let translated = translate(&joined);
        for word in ["__sync", "__threadfence", "Idx", "atomicA", "atomicC", "`if (", "`float"] {
            assert!(!translated.contains(word), "a help for Rust says {word}");
        }
    }
}
