//! The compilers of `first-kernel run`. It installs clang and NVRTC when it needs them.

use std::cell::OnceCell;

use first_kernel::cudarc::driver::CudaContext;
use first_kernel_clang::Clang;
use first_kernel_compilation::{Compiled, Error, Request};
use first_kernel_host::compile_for_device;
use first_kernel_nvrtc::Nvrtc;

pub struct Compilers<'a> {
    ctx: &'a CudaContext,
    is_rust: bool,
    clang: OnceCell<Result<Clang, Error>>,
}

impl<'a> Compilers<'a> {
    pub fn new(ctx: &'a CudaContext, is_rust: bool) -> Self {
        Self { ctx, is_rust, clang: OnceCell::new() }
    }

    pub fn compile(&self, request: &Request) -> Result<Compiled, Error> {
        let for_the_device = || compile_for_device(self.ctx, request, self.is_rust);
        if self.is_rust {
            return for_the_device();
        }
        let clang = self.clang.get_or_init(Clang::find_or_install);
        if !request.optimise {
            return clang.clone()?.compile(request);
        }
        match (for_the_device(), clang) {
            (Err(Error::NotInstalled(_) | Error::NotAvailable { .. }), _)
                if Nvrtc::is_worth_installing() =>
            {
                let failed = |error| format!("NVRTC could not be installed: {error:#}");
                first_kernel_nvrtc::set_up().map_err(|error| Error::NotInstalled(failed(error)))?;
                for_the_device()
            }
            (Err(Error::NotInstalled(_)), Err(why)) if cfg!(target_os = "macos") => {
                Err(why.clone())
            }
            (result, _) => result,
        }
    }
}
