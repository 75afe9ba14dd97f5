//! The GPU's own instructions. Only this module and the macros use unstable Rust, and
//! `compile_rust` names the features that they need.

/// Declares functions of LLVM's or the driver's, with stand-ins for the host.
macro_rules! on_the_gpu {
    ($abi:literal: $(fn $name:ident($($parameter:ident: $type:ty),*) $(-> $result:ty)? = $symbol:literal;)*) => {$(
        #[cfg(target_arch = "nvptx64")]
        unsafe extern $abi {
            #[link_name = $symbol]
            pub fn $name($($parameter: $type),*) $(-> $result)?;
        }

        #[cfg(not(target_arch = "nvptx64"))]
        pub unsafe fn $name($(_: $type),*) $(-> $result)? {
            on_the_host()
        }
    )*};
}

// LLVM knows that it must not copy its own barriers and shuffles into the arms of a branch. It does
// not know that of inline assembly.
on_the_gpu! {
    "unadjusted":
    fn thread_x() -> u32 = "llvm.nvvm.read.ptx.sreg.tid.x";
    fn thread_y() -> u32 = "llvm.nvvm.read.ptx.sreg.tid.y";
    fn thread_z() -> u32 = "llvm.nvvm.read.ptx.sreg.tid.z";
    fn threads_x() -> u32 = "llvm.nvvm.read.ptx.sreg.ntid.x";
    fn threads_y() -> u32 = "llvm.nvvm.read.ptx.sreg.ntid.y";
    fn threads_z() -> u32 = "llvm.nvvm.read.ptx.sreg.ntid.z";
    fn block_x() -> u32 = "llvm.nvvm.read.ptx.sreg.ctaid.x";
    fn block_y() -> u32 = "llvm.nvvm.read.ptx.sreg.ctaid.y";
    fn block_z() -> u32 = "llvm.nvvm.read.ptx.sreg.ctaid.z";
    fn blocks_x() -> u32 = "llvm.nvvm.read.ptx.sreg.nctaid.x";
    fn blocks_y() -> u32 = "llvm.nvvm.read.ptx.sreg.nctaid.y";
    fn blocks_z() -> u32 = "llvm.nvvm.read.ptx.sreg.nctaid.z";
    fn barrier(number: u32) = "llvm.nvvm.barrier.cta.sync.aligned.all";
    fn ballot(mask: u32, vote: bool) -> u32 = "llvm.nvvm.vote.ballot.sync";
    fn shuffle(mask: u32, bits: u32, lane: u32, limit: u32) -> u32 = "llvm.nvvm.shfl.sync.idx.i32";
    fn down(mask: u32, bits: u32, by: u32, limit: u32) -> u32 = "llvm.nvvm.shfl.sync.down.i32";
    fn up(mask: u32, bits: u32, by: u32, limit: u32) -> u32 = "llvm.nvvm.shfl.sync.up.i32";
    fn xor(mask: u32, bits: u32, by: u32, limit: u32) -> u32 = "llvm.nvvm.shfl.sync.bfly.i32";
    fn sqrt_f32(x: f32) -> f32 = "llvm.sqrt.f32";
    fn sqrt_f64(x: f64) -> f64 = "llvm.sqrt.f64";
    fn floor_f32(x: f32) -> f32 = "llvm.floor.f32";
    fn floor_f64(x: f64) -> f64 = "llvm.floor.f64";
    fn ceil_f32(x: f32) -> f32 = "llvm.ceil.f32";
    fn ceil_f64(x: f64) -> f64 = "llvm.ceil.f64";
    fn fma_f32(x: f32, a: f32, b: f32) -> f32 = "llvm.fma.f32";
    fn fma_f64(x: f64, a: f64, b: f64) -> f64 = "llvm.fma.f64";
}

on_the_gpu! {
    "C":
    fn vprintf(format: *const u8, values: *const u64) -> i32 = "vprintf";
}

/// Adds in one step, and returns the old value.
///
/// # Safety
/// `target` is valid, and other threads touch it only with atomics.
#[inline(always)]
pub unsafe fn atomic_add_f32(target: *mut f32, amount: f32) -> f32 {
    #[cfg(target_arch = "nvptx64")]
    {
        let old;
        // SAFETY: the caller's promise.
        unsafe {
            core::arch::asm!(
                "atom.add.f32 {}, [{}], {};",
                out(reg32) old,
                in(reg64) target,
                in(reg32) amount,
                options(nostack),
            );
        }
        old
    }
    #[cfg(not(target_arch = "nvptx64"))]
    {
        let _ = (target, amount);
        on_the_host()
    }
}

/// Declares an array in the block's shared memory: `shared!(tile: [[f32; 32]; 32]);`.
///
/// The name is a raw pointer to the array, because every thread of the block can write to it. Write
/// `(*tile)[y][x]` in an `unsafe` block, where the indices are checked as usual. You promise that
/// an element is written before it is read, and that a [`sync_threads`](crate::sync_threads) lies
/// between one thread's write and another's access.
///
/// As with a `static`, every call of the function and every pass of a loop finds the same array.
#[macro_export]
macro_rules! shared {
    ($name:ident: $type:ty) => {
        let $name: *mut $type = $crate::__shared_address!($name, $type);
    };
}

#[cfg(target_arch = "nvptx64")]
#[doc(hidden)]
#[macro_export]
macro_rules! __shared_address {
    ($name:ident, $type:ty) => {{
        let address;
        // SAFETY: it declares the array and takes its address, and touches no memory.
        #[allow(unused_unsafe)]
        unsafe {
            ::core::arch::asm!(
                "{{",
                "//@shared {number}",
                concat!(".shared .align {align} .b8 shared$", stringify!($name), "[{bytes}];"),
                concat!("cvta.shared.u64 {address}, shared$", stringify!($name), ";"),
                "\t}}",
                number = const $crate::__macros::next_number!(),
                align = const ::core::mem::align_of::<$type>(),
                bytes = const ::core::mem::size_of::<$type>(),
                address = out(reg64) address,
                options(nomem, nostack),
            );
        }
        address
    }};
}

#[cfg(not(target_arch = "nvptx64"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __shared_address {
    ($name:ident, $type:ty) => {
        $crate::__macros::on_the_host()
    };
}

/// Takes the place of what only a GPU can do.
pub fn on_the_host<T>() -> T {
    panic!("this runs only in a kernel: compile the file with `first_kernel::compile_rust`")
}
