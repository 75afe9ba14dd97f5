//! What a finding tells the reader to do, worded for the kernel's language and for its launcher.

use first_kernel_compilation::Caller;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Help {
    // Pointers
    Align,
    KeepAlive,
    ConstantIsReadOnly,
    DanglingLocal,
    WildSharedIndex,
    NullPointer,
    HostPointer,
    WildPointer,

    // Bounds
    LoadedIndex,
    IndexOverflow,
    IndexFarBelowZero,
    IndexBelowZero,
    SizeDynamicShared,
    IndexPastDynamicShared,
    SizeSharedForBlock,
    IndexPastArray,
    GuardEveryAxis,
    CheckIndexAndLength,
    GuardSpareThreads,
    GuardDerivedIndex,
    UncheckedIndex,
    /// Each of these three has the line of the guard that the thread passed, or 0.
    RowIndexPastGuard(u32),
    LooseGuard(u32),
    DerivedIndexPastGuard(u32),

    // Launches that do not finish
    EndTheLoop,
    SplitTheLaunch,
    SameBarrier,
    MaskNamesEveryLane,
    EndTheRecursion,
    FunctionPointer,
    NotSimulated,

    // Races
    OwnElement,
    OwnElementsInLoop,
    OwnElementAndGuard,
    TestAndChange,
    SameValueFromLoadedIndex,
    SameValueFromThreadIndex,
    OneThreadStores,
    OneForTheBlock,
    BarrierBeforeReuse,
    FenceTheLock,
    VolatileIsNotAtomic,
    OwnElementByRow,
    AtomicTestAndStore,
    SameLoadedIndex,
    NoBarrierSpansBlocks,
    SeparateFromAtomics,
    SecondBuffer,
    BarrierAfterEachPass,
    BarrierWithinWarp,
    BarrierBetween,
    OwnElementsOrAtomic,
    OwnElementOrAtomic,
    UseAtomic,
    /// With the axis that is missing.
    UseBlockIndex(char),
    OneWinner,
    WiderScope,
    OneAtomicUpdate,
    TestTheResult,
    UseTheResult,
    EveryThreadDoesAll,

    // Undefined values
    SetTheVariable,
    KeepSpareLanes,
    WholeWarps,
    TestTheDivisor,
    FindTheNan,
    WiderFloat,
    WaitForTheCopy,
    ClearBeforeUpdating,
    LoadBeforeReturning,
    SharedPartlyWritten,
    SharedNeverWritten,
    LocalNeverWritten,
    BufferNeverWritten,
    BufferPartlyWritten,
    FillTheConstant,

    // The checking build's rules
    WiderInteger,
    ShiftInRange,
    EachIndexInRange,
    ReturnAlways,

    // Assertions, barriers and printing
    PrintBeforeAssert,
    Trap,
    BarrierOutOfBranch,
    UnsignedBelowZero,
    CheckedIndex,
    OneDynamicArray {
        first: String,
        second: String,
    },
    UnknownFormat,
    MissingFormatArgument,
    /// With the formats that fit the argument.
    OtherFormat(&'static str),
}

impl Help {
    pub fn words(&self, is_rust: bool, caller: Caller) -> String {
        let term = |cpp: &'static str, rust: &'static str| if is_rust { rust } else { cpp };
        let thread_index = term("`threadIdx`", "`thread_idx()`");
        let global_index =
            term("`blockIdx.x * blockDim.x + threadIdx.x`", "`global_idx().x`, or an `Output`");
        let grid_threads = term("`gridDim.x * blockDim.x`", "`grid_dim().x * block_dim().x`");
        let first_thread = term("`if (threadIdx.x == 0)`", "`if thread_idx().x == 0`");
        let guard = term("`if (i < n)`", "`if i < a.len()`");
        let guard_2d = term("`if (x < width && y < height)`", "`if x < width && y < height`");
        let element_or_zero = term("`i < n ? a[i] : 0`", "`a.get(i).copied().unwrap_or(0)`");
        let barrier = term("`__syncthreads()`", "`sync_threads()`");
        let same_warp_call = term(
            "every lane in a mask the same kind of `_sync` call",
            "every lane of a warp the same shuffle",
        );
        let atomic_add = term("`atomicAdd(&total[0], x)`", "`fetch_add` on a `&[AtomicU32]`");
        let atomic_extremes = term("`atomicMax`, `atomicMin`", "`fetch_max`, `fetch_min`");
        let compare_and_swap = term("`atomicCAS`", "`compare_exchange`");
        let vector_start = term(
            "a `float4` starts at every fourth `float`",
            "an `align(16)` struct starts at every fourth `f32`",
        );
        let int = term("an `int`", "an `i32`");
        let wide_integer = term("`size_t` or `long long`", "`usize`");
        let shared_bytes = match caller {
            Caller::Program => "`shared_mem_bytes`, or the third number in `<<< >>>`",
            Caller::LaunchLine | Caller::Cpp => "the third number in `<<< >>>`",
        };

        let text: &str = match self {
            Self::Align => {
                &format!("an address must be a multiple of the size accessed: {vector_start}")
            }
            Self::KeepAlive if caller == Caller::Cpp => "free a buffer only after its last use",
            Self::KeepAlive => {
                "keep the buffer alive until the launch has been queued. A raw address does not \
                 keep it alive"
            }
            Self::ConstantIsReadOnly => term(
                "only the host can change `__constant__` memory. To write to it in a kernel, \
                 declare it `__device__`",
                "a `static` cannot change unless it is an atomic",
            ),
            Self::DanglingLocal => "the function that owned this local variable has returned",
            Self::WildSharedIndex => "the index into a shared array is far out of range",
            Self::NullPointer if caller == Caller::Cpp => {
                "allocate the buffer first. `cudaMalloc` takes the pointer's address, as in \
                 `cudaMalloc(&p, bytes)`"
            }
            Self::NullPointer => {
                "check that the arguments are in the kernel's order, and that no buffer is \
                 empty"
            }
            Self::HostPointer if caller == Caller::Cpp => {
                "a kernel cannot reach ordinary host memory. Pass a pointer from `cudaMalloc`, and \
                 copy the data there with `cudaMemcpy`"
            }
            Self::HostPointer => {
                "a kernel cannot reach ordinary host memory: copy the data with `clone_htod` \
                 and pass the `CudaSlice`"
            }
            Self::WildPointer => {
                "the address is in no buffer: check that the arguments match the kernel's \
                 parameters"
            }
            Self::LoadedIndex => {
                "the address depends on a value that was read from memory: check that value, \
                 and how the index is made from it"
            }
            Self::IndexOverflow => &format!(
                "{int} that overflows 2,147,483,647 wraps around to below zero, like this index. \
                 Compute the index in {wide_integer}"
            ),
            Self::IndexFarBelowZero => "the index went far below zero: check how it is computed",
            Self::IndexBelowZero => {
                "the index went below zero: the first element has no neighbour before it"
            }
            Self::SizeDynamicShared => &format!(
                "an `extern __shared__` array gets its size, in bytes, from the launch: \
                 {shared_bytes}"
            ),
            Self::IndexPastDynamicShared => &format!(
                "check the index against the array's size, which is in bytes: {shared_bytes}"
            ),
            Self::SizeSharedForBlock => &format!(
                "size the array for the largest block, and index it with {thread_index}, not \
                 the global index"
            ),
            Self::IndexPastArray => "check the index against the array's declared length",
            Self::GuardEveryAxis => &format!("guard every axis: {guard_2d}"),
            Self::CheckIndexAndLength => {
                "check how the index is computed, and that the buffer has the length that the \
                 kernel expects"
            }
            Self::GuardSpareThreads => &format!(
                "this launch has more threads than elements. Guard the access: {guard}, with `<` \
                 and not `<=`"
            ),
            Self::GuardDerivedIndex => {
                "this thread's number is within the buffer, so check how the index is computed. \
                 If the index is right, guard it too: `i + 1` or `2 * i` can pass the end before \
                 `i` does"
            }
            Self::UncheckedIndex => {
                "nothing checked this index against the buffer. Use `[]` in place of a raw \
                 pointer or `get_unchecked`. Also check that the launch passes the buffer's true \
                 length"
            }
            Self::RowIndexPastGuard(line) => &format!(
                "{}. Check the index, which for a row and a column is `y * width + x`. Also \
                 check that the width and the height are the buffer's",
                passes_guard(*line)
            ),
            Self::LooseGuard(line) => &format!(
                "{}. The condition must test the thread's whole index: `i < n`, not `i <= n` or \
                 `threadIdx.x < n`. Also, `n` must be no more than the buffer's length",
                passes_guard(*line)
            ),
            Self::DerivedIndexPastGuard(line) => &format!(
                "{}. Check that the guard covers the whole index: `i + 1` or `2 * i` can pass \
                 the end before `i` does",
                passes_guard(*line)
            ),
            Self::EndTheLoop => "check that the loop's variable moves towards its end",
            Self::SameBarrier => &format!(
                "every thread of a block must reach the same {barrier}, and {same_warp_call}. \
                 Move the call out of the branch"
            ),
            Self::MaskNamesEveryLane => {
                "the mask names every lane that makes the call. For a whole warp it is \
                 `0xffffffff`"
            }
            Self::EndTheRecursion => {
                "check that the recursion ends. A GPU thread's stack is only 1 KiB unless its \
                 limit is raised"
            }
            Self::FunctionPointer => term(
                "a function pointer must be taken in device code, from a `__device__` function",
                "a function pointer must be taken in device code",
            ),
            Self::NotSimulated => {
                "this is a limit of the simulator, not a mistake in the kernel: run it on a GPU"
            }
            Self::OwnElement => &format!("give each thread an element of its own: {global_index}"),
            Self::OwnElementsInLoop => &format!(
                "give each thread elements of its own: start at the thread's global index, and \
                 in a loop step by {grid_threads}"
            ),
            Self::OwnElementAndGuard => {
                "give each thread an element of its own, and guard every axis. A thread past the \
                 end of a row writes to the next row"
            }
            Self::TestAndChange => &format!(
                "this works if a stale value only makes a thread repeat another's work. If only \
                 one thread may act, test and change in one step with {compare_and_swap}"
            ),
            Self::SameValueFromLoadedIndex => {
                "the index comes from memory. If several threads are meant to reach one element, \
                 nothing has to change"
            }
            Self::SameValueFromThreadIndex => {
                "if each thread is meant to have an element of its own, check how the index is \
                 computed"
            }
            Self::OneThreadStores => {
                &format!("one thread could do the storing, as in {first_thread}")
            }
            Self::OneForTheBlock => &format!(
                "the whole block has one copy of a shared variable. If each thread needs its own, \
                 use an ordinary variable. If not, let one thread store it: {first_thread}"
            ),
            Self::BarrierBeforeReuse => {
                &format!("put {barrier} before the library's shared storage is used again")
            }
            Self::FenceTheLock => term(
                "a lock orders ordinary accesses only with `__threadfence()`: call it after \
                 taking the lock, and before releasing it",
                "a lock orders ordinary accesses only with `Acquire` where it is taken, and \
                 `Release` where it is released",
            ),
            Self::VolatileIsNotAtomic => &format!(
                "`volatile` does not make an update one step: use an atomic, such as \
                 {atomic_add}"
            ),
            Self::OwnElementByRow => {
                "give each thread an element of its own, as `y * width + x` does. Threads that \
                 are meant to update one value need an atomic"
            }
            Self::AtomicTestAndStore => &format!(
                "another thread can come between the test and the store: make them one step, \
                 with {atomic_extremes} or {compare_and_swap}"
            ),
            Self::SameLoadedIndex => {
                "the index comes from memory, and two threads have read the same index. If they \
                 are meant to share an element, combine their values with an atomic"
            }
            Self::NoBarrierSpansBlocks => {
                "a barrier cannot synchronise two blocks. Write to a second buffer, use atomics, \
                 or split the work into two launches"
            }
            Self::SeparateFromAtomics => &format!(
                "do the ordinary access in a launch of its own, or from the host. {barrier} \
                 orders only the threads of one block"
            ),
            Self::SecondBuffer => &format!(
                "write to a second buffer. {barrier} between the two accesses is enough only if \
                 no other block uses these elements"
            ),
            Self::BarrierAfterEachPass => &format!(
                "put {barrier} after each pass over this line{}. If the data race is within one \
                 pass, read into a variable, wait, and then write",
                term(" (in one warp, `__syncwarp()`)", "")
            ),
            Self::BarrierWithinWarp => &format!(
                "put {barrier} between the two accesses. Even within a warp, threads {}",
                term("need `__syncwarp()` to stay synchronised", "do not stay synchronised")
            ),
            Self::BarrierBetween => &format!("put {barrier} between the two accesses"),
            Self::OwnElementsOrAtomic => &format!(
                "if each element is meant for one thread, start at the thread's global index, \
                 and in a loop step by {grid_threads}. Threads that are meant to update one value \
                 need an atomic"
            ),
            Self::OwnElementOrAtomic => &format!(
                "if each element is meant for one thread, index it by {global_index}. Threads \
                 that are meant to update one value need an atomic"
            ),
            Self::UseAtomic => {
                &format!("threads that update one value need an atomic, such as {atomic_add}")
            }
            Self::UseBlockIndex(axis) if is_rust => {
                &format!("the index does not use `block_idx().{axis}`. Use `global_idx().{axis}`")
            }
            Self::UseBlockIndex(axis) => &format!(
                "the index does not use `blockIdx.{axis}`. Use \
                 `blockIdx.{axis} * blockDim.{axis} + threadIdx.{axis}`"
            ),
            Self::OneWinner => &format!(
                "each of them finds the old value, and acts on it. Test and set in one step, with \
                 {compare_and_swap}"
            ),
            Self::WiderScope => {
                "a block-scoped atomic is atomic only among the threads of one block. Use the \
                 ordinary form, such as `atomicAdd` for `atomicAdd_block`"
            }
            Self::OneAtomicUpdate => {
                "a load and then a store are two steps, so an update between them is lost. Use one \
                 step, such as `fetch_add`"
            }
            Self::TestTheResult => {
                "other threads add between the test and the addition. Add first, and test the value \
                 that the atomic returns"
            }
            Self::FillTheConstant => match caller {
                Caller::Program | Caller::Cpp => {
                    "copy its values to it before the launch, or give them in its declaration"
                }
                Caller::LaunchLine => {
                    "host code does not run here. Give the values at the end of the launch line, as \
                     in `with weights = [1, 2, 3]`"
                }
            },
            Self::SetTheVariable => term(
                "C++ does not start a variable at zero. Set it where it is declared, as in \
                 `float sum = 0.0f;`",
                "write to a `MaybeUninit` before you read it",
            ),
            Self::KeepSpareLanes => &format!(
                "let threads with no element join the shuffle, with a value that changes \
                 nothing: {element_or_zero}"
            ),
            Self::WholeWarps => &format!(
                "give the block a multiple of 32 threads and let {} make the call. Or do not use \
                 the values that come from absent lanes",
                term("every lane of the mask", "every lane")
            ),
            Self::TestTheDivisor => {
                "test the divisor first. A GPU does not stop here, and the result is undefined"
            }
            Self::FindTheNan => {
                "look for 0 / 0, for an infinity from an overflow, and for the root or \
                 logarithm of a number below zero"
            }
            Self::WiderFloat => term(
                "the result is too large for its type. Scale the values down, or use a wider type, such as \
                 `float` for a sum of `half` values",
                "the result is too large for its type. Scale the values down, or use `f64`",
            ),
            Self::WaitForTheCopy => {
                "wait for the copy before you read its result: `__pipeline_commit()`, and then \
                 `__pipeline_wait_prior(0)`. Other threads also need `__syncthreads()` after that"
            }
            Self::ClearBeforeUpdating => {
                "shared memory starts uninitialised, and this line updates what is there. Give the \
                 element a value first, such as 0"
            }
            Self::UseTheResult => {
                "other threads can change the value between the atomic and the read. Use the old \
                 value, which the atomic returns"
            }
            Self::EveryThreadDoesAll => &format!(
                "no thread uses its index, so each one does the whole job. Replace the loop with \
                 the thread's own index: {global_index}"
            ),
            Self::SplitTheLaunch => {
                "CUDA does not promise to run blocks at the same time, so this can hang on a GPU. \
                 End the kernel here, and do the rest in a second launch"
            }
            Self::LoadBeforeReturning => {
                "a thread that returns early does not load its part. Let every thread write its \
                 element, with 0 if it has no data. Guard only the accesses to global memory"
            }
            Self::SharedPartlyWritten => &format!(
                "other elements of the array are written, but not this one. Guard the read, or \
                 give every element a value before the {barrier}"
            ),
            Self::SharedNeverWritten => &format!(
                "shared memory starts uninitialised. Write each element, call {barrier}, and \
                 then read"
            ),
            Self::LocalNeverWritten => &format!(
                "a local array starts uninitialised. Set each element before you read it{}",
                term(", or clear it with `= {}` where it is declared", "")
            ),
            Self::BufferNeverWritten => match caller {
                Caller::Cpp => {
                    "`cudaMalloc` gives uninitialised memory. Fill the buffer first, with \
                     `cudaMemcpy` or `cudaMemset`"
                }
                Caller::Program => {
                    "`alloc` gives uninitialised memory. Copy to the buffer first, or make it \
                     with `alloc_zeros`"
                }
                Caller::LaunchLine => {
                    "an `output` starts uninitialised. If the kernel reads it first, make it \
                     with `zeros` or `random`"
                }
            },
            Self::BufferPartlyWritten => {
                "other parts of the buffer are written. Check the index, such as the distance \
                 between rows. Also check that the upload or the earlier launch covered this \
                 element"
            }
            Self::WiderInteger => term(
                "convert an operand to a wider type first, as in `(long long)a * b`. If the value \
                 is meant to wrap around, use `unsigned`",
                "convert the operands to a wider type first. If the value is meant to wrap around, \
                 use a method such as `wrapping_add`. A `usize` cannot go below zero",
            ),
            Self::ShiftInRange => term(
                "the count must be at least 0, and less than the width of the left operand. For \
                 64 bits, write `1ull << n`",
                "the count must be less than the width of the left operand. For 64 bits, write \
                 `1u64 << n`",
            ),
            Self::EachIndexInRange => {
                "each index must stay inside its own dimension. Past the end of a row, it reaches \
                 the next row or field"
            }
            Self::ReturnAlways => "end every path through the function with `return` and a value",
            Self::PrintBeforeAssert => term(
                "the launch stops after this block. To see why, `printf` the values before the \
                 `assert`",
                "the launch stops after this block. To see why, show the values with `print_line!`",
            ),
            Self::Trap => {
                "the compiler also puts a trap where it proves that behaviour is undefined, as \
                 with an uninitialised pointer"
            }
            Self::BarrierOutOfBranch => &format!(
                "this works only because those threads then end. Move {barrier} out of the \
                 branch, so that every thread reaches it"
            ),
            Self::UnsignedBelowZero => {
                "the index went below zero, and wrapped around to the top of a `usize`. Test \
                 before you subtract"
            }
            Self::CheckedIndex => {
                "check how the index is computed, and that a thread with no element cannot reach \
                 this line"
            }
            Self::OneDynamicArray { first, second } => &format!(
                "a kernel has one such array, under any number of names. For two, declare one \
                 and point into it: `{second} = {first} + count`"
            ),
            Self::UnknownFormat => {
                "cast the value to `long long` or `unsigned long long`, and print it with \
                 `%lld` or `%llu`"
            }
            Self::MissingFormatArgument => "give each `%` an argument of its type, in order",
            Self::OtherFormat(formats) => &format!(
                "use {formats}. With a wrong size, the later arguments are also printed \
                 wrongly"
            ),
        };
        text.into()
    }
}

fn passes_guard(line: u32) -> String {
    match line {
        0 => "this thread passes the guard".into(),
        line => format!("this thread passes the guard at line {line}"),
    }
}
