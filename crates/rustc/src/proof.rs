//! Proves a compiler by running a kernel that leans on each unstable thing that a later rustc may change.

use first_kernel_compilation::{Error, Request};
use first_kernel_sim::{Arg, Launch, Module};

use crate::toolchain::{Toolchain, cannot_build};

const SOURCE: &str = include_str!("proof_kernel.rs");
/// Two blocks of 64 threads each add 0 + 1 + … + 63, and each thread adds `1e9 % 3.0`, which is 1.
const TOTAL: u32 = 2 * (2016 + 64);

impl Toolchain {
    /// Returns the compiler's name.
    pub fn prove(&self) -> Result<String, Error> {
        match self.run_proof() {
            Ok(()) => Ok(self.name.clone()),
            Err(error) => Err(Error::Broken(format!("{error}\n{}", cannot_build(&self.name)))),
        }
    }

    fn run_proof(&self) -> anyhow::Result<()> {
        let module = Module::parse(&self.compile(&Request::new("proof.rs", SOURCE))?.ptx)?;
        let (mut lock, mut total) = ([0; 4], [0; 4]);
        let mut arguments =
            [Arg::Value(&1e9f32.to_le_bytes()), Arg::Buffer(&mut lock), Arg::Buffer(&mut total)];
        let outcome = module.run("proof", &Launch::new([2, 1, 1], [64, 1, 1]), &mut arguments)?;
        if let Some(finding) = outcome.findings.first() {
            anyhow::bail!("a correct test kernel fails: {}", finding.title);
        }
        let total = u32::from_le_bytes(total);
        anyhow::ensure!(total == TOTAL, "a test kernel gives {total}, and not {TOTAL}");
        Ok(())
    }
}
