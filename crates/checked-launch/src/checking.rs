//! A kernel's checking build, which is made for its first rehearsal.

use std::fmt;
use std::sync::OnceLock;

use first_kernel_compilation::Error;
use first_kernel_ptx::names::launch_name;
use first_kernel_sim::checking::namesake;
use first_kernel_sim::{Kernel, Module};

pub struct Checking {
    optimised_ptx: String,
    build: OnceLock<Result<Build, Error>>,
}

pub struct Build {
    pub module: Module,
    /// The compilers give a `static` kernel different symbols.
    pub kernel: String,
}

impl Checking {
    pub fn new(optimised_ptx: String) -> Self {
        Self { optimised_ptx, build: OnceLock::new() }
    }

    pub fn of(&self, optimised: &Kernel) -> Result<&Build, &Error> {
        self.build.get_or_init(|| self.make(optimised)).as_ref()
    }

    fn make(&self, optimised: &Kernel) -> Result<Build, Error> {
        let ptx = first_kernel_host::checking_build(&self.optimised_ptx)?.ptx;
        let module = Module::parse(&ptx).map_err(|error| Error::Broken(error.to_string()))?;
        let name = launch_name(&optimised.name);
        let found = namesake(module.kernels(), optimised);
        let differs = || Error::Broken(format!("`{name}` has other parameters in it"));
        Ok(Build { kernel: found.ok_or_else(differs)?.name.clone(), module })
    }
}

impl fmt::Debug for Checking {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Checking").finish_non_exhaustive()
    }
}
