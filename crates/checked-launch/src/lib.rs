//! A launch that compares its arguments with the kernel's parameters first.

mod argument;
mod checking;
mod elements;
mod picture;
mod rehearsal;
mod slices;

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use cudarc::driver::sys::CUdevice_attribute::CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN;
use cudarc::driver::sys::CUfunction_attribute::CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
use cudarc::driver::{
    CudaContext, CudaFunction, CudaStream, DeviceRepr, LaunchArgs, LaunchConfig, PushKernelArg,
};
use cudarc::nvrtc::Ptx;
use first_kernel_ptx::names::launch_name;
use first_kernel_sim::{self as sim, ParameterKind};
use first_kernel_views::launch::Frame;

pub use argument::Argument;
use argument::{Given, rust_type, wanted};
use checking::Checking;
use first_kernel_host::Error;

const USUAL_SHARED: u32 = 48 << 10;

/// A loaded kernel that knows its parameters.
///
/// A driver is never told how many arguments a launch has, or how large they are: pass an `f64` for
/// a `float` and the kernel silently sees a wrong number. This checks the number, size and kind of
/// the arguments against the PTX, on a GPU as on the simulator. If the PTX came from
/// [`compile`](first_kernel_host::compile) or a [`Compiler`](first_kernel_host::Compiler), it also checks that a buffer's
/// elements have the size of the kernel's.
///
/// For a kernel from [`compile_rust`](first_kernel_host::compile_rust), it passes each buffer's length too, and
/// checks that an output comes by `&mut`.
#[derive(Clone, Debug)]
pub struct CheckedKernel {
    function: CudaFunction,
    module: sim::Module,
    checking: Arc<Checking>,
    signature: sim::Kernel,
    /// The shared memory that the card will grant a block on request, and what it has granted.
    shared_on_request: u32,
    shared_granted: Arc<AtomicU32>,
}

/// The arguments of one launch of a [`CheckedKernel`].
pub struct CheckedLaunch<'a> {
    kernel: &'a CheckedKernel,
    stream: &'a CudaStream,
    given: Vec<Given>,
    inner: LaunchArgs<'a>,
    /// Those of a Rust kernel's slices. Once `inner` points to them, they stay as they are.
    lengths: Vec<usize>,
    frame: Frame,
}

impl CheckedKernel {
    /// Loads the kernel called `name` from PTX text.
    ///
    /// # Errors
    /// If the PTX has no such kernel, in which case the error lists those that it has.
    pub fn load(ctx: &Arc<CudaContext>, ptx: Ptx, name: &str) -> Result<Self, Error> {
        // cudarc panics when it is asked for the text of machine code or of a missing file.
        let text = std::panic::catch_unwind(|| ptx.to_src())
            .map_err(|_| Error::Launch("a checked launch needs PTX text".into()))?;
        let module = sim::Module::parse(&text)?;
        let signature = module.kernel(name)?.clone();

        let function = ctx.load_module(ptx)?.load_function(name)?;
        let shared_on_request =
            ctx.attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)? as u32;
        let shared_granted = Arc::new(AtomicU32::new(USUAL_SHARED));
        let checking = Arc::new(Checking::new(text));
        Ok(Self { function, module, checking, signature, shared_on_request, shared_granted })
    }

    /// Lets launches give this kernel up to `bytes` of `shared_mem_bytes`. CUDA stops at 48 KiB a
    /// block unless it is asked, though most cards have more.
    ///
    /// # Errors
    /// If the card has less than that, in which case the error says how much.
    pub fn allow_shared_memory(&self, bytes: u32) -> Result<(), Error> {
        let total = bytes.saturating_add(self.signature.shared_bytes as u32);
        if total <= self.shared_granted.load(Ordering::Relaxed) {
            return Ok(());
        }
        if total > self.shared_on_request {
            return Err(Error::Launch(format!(
                "this card grants a block at most {} bytes of shared memory, and this one asks for {total}",
                self.shared_on_request
            )));
        }
        self.function
            .set_attribute(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, bytes as i32)?;
        self.shared_granted.store(total, Ordering::Relaxed);
        Ok(())
    }

    /// Starts a launch on `stream`, like cudarc's `launch_builder`.
    pub fn launch_builder<'a>(&'a self, stream: &'a CudaStream) -> CheckedLaunch<'a> {
        CheckedLaunch {
            kernel: self,
            stream,
            given: Vec::new(),
            inner: stream.launch_builder(&self.function),
            lengths: Vec::new(),
            frame: Frame::default(),
        }
    }
}

impl<'a> CheckedLaunch<'a> {
    /// Adds a number or a buffer.
    pub fn arg<A: Argument>(&mut self, argument: A) -> &mut Self
    where
        LaunchArgs<'a>: PushKernelArg<A>,
    {
        self.given.push(argument.describe(self.stream));
        self.inner.arg(argument);
        self
    }

    /// Adds a `#[repr(C)]` struct, passed by value. Only its size can be checked.
    pub fn struct_arg<T: DeviceRepr>(&mut self, value: &'a T) -> &mut Self {
        // Its bytes are not read: a struct may have padding.
        self.given.push(Given::new::<T>(ParameterKind::Struct, vec![0; size_of::<T>()]));
        self.inner.arg(value);
        self
    }

    /// Checks the arguments and the shape, then launches.
    ///
    /// # Errors
    /// Names the argument that is wrong, or the limit that the shape passes. Nothing has run then.
    ///
    /// # Safety
    /// The kernel must stay within its buffers, write only to those passed by `&mut`, and be free
    /// of races. No look at a signature can tell that.
    pub unsafe fn launch(&mut self, config: LaunchConfig) -> Result<(), Error> {
        self.check(config)?;
        if self.given.iter().any(|given| given.is_view) {
            let bytes = |given: &Given| given.is_view.then(|| given.len());
            sim::driver::declare_views(&Vec::from_iter(self.given.iter().map(bytes)));
        }
        if self.kernel.signature.is_rust && self.lengths.is_empty() {
            self.lengths = slices::lengths(&self.kernel.signature, &self.given);
            for length in &self.lengths {
                // SAFETY: it is on the heap, and lasts as long as `inner` does.
                self.inner.arg(unsafe { &*std::ptr::from_ref(length) });
            }
        }
        // SAFETY: the arguments are checked, and the caller promises the rest.
        unsafe { self.inner.launch(config) }?;
        Ok(())
    }

    fn check(&self, config: LaunchConfig) -> Result<sim::Launch, Error> {
        let kernel = &self.kernel.signature;
        let (name, parameters) = (launch_name(&kernel.name), &kernel.parameters);
        if self.given.len() != parameters.len() {
            let missing = parameters
                .get(self.given.len())
                .map(|parameter| format!(": nothing for {}", wanted(parameter)));
            let (takes, got, missing) =
                (parameters.len(), self.given.len(), missing.unwrap_or_default());
            let plural = if takes == 1 { "" } else { "s" };
            return Err(Error::Launch(format!(
                "`{name}` takes {takes} argument{plural}, but got {got}{missing}"
            )));
        }
        for (index, (parameter, given)) in parameters.iter().zip(&self.given).enumerate() {
            if !given.fits(parameter) {
                let help = rust_type(parameter)
                    .map(|rust| format!("\nhelp: pass `{rust}`"))
                    .unwrap_or_default();
                let (number, wanted) = (index + 1, wanted(parameter));
                return Err(Error::Launch(format!(
                    "argument {number} of `{name}` is {wanted}, but got {given}{help}"
                )));
            }
            let problem = elements::mismatch(parameter, given);
            if let Some(problem) = problem.or_else(|| slices::mismatch(parameter, given)) {
                let number = index + 1;
                return Err(Error::Launch(format!("argument {number} of `{name}` {problem}")));
            }
        }
        let mut launch = sim::Launch::new(config.grid_dim.into(), config.block_dim.into());
        launch.shared_bytes = config.shared_mem_bytes;
        launch.shared_limit = self.kernel.shared_granted.load(Ordering::Relaxed);
        let Some(error) = refusal(&launch, kernel) else { return Ok(launch) };
        launch.shared_limit = self.kernel.shared_on_request;
        if refusal(&launch, kernel).is_some() {
            return Err(error.into());
        }
        Err(Error::Launch(format!(
            "{error}\nhelp: this card has {} on request: call `allow_shared_memory({})` on the kernel",
            launch.shared_limit, launch.shared_bytes
        )))
    }
}

/// Why CUDA would refuse the shape. The simulator's own limits are no reason.
fn refusal(launch: &sim::Launch, kernel: &sim::Kernel) -> Option<sim::Error> {
    launch.check(kernel).err().filter(|error| !matches!(error, sim::Error::NotSimulated(_)))
}
