//! A file's kernels and variables. The compile step leaves them in files beside the program.

use std::path::Path;

use crate::driver::mirror::Mirror;
use crate::driver::pointers::{Out, Text};
use crate::driver::verdict::Verdict;
use crate::driver::{Code, Device, Status, process, refuse};
use crate::memory::Kind;
use crate::names;

/// The host's copy of a `__device__`, `__constant__` or `__managed__` variable.
pub struct Variable {
    module: String,
    pub name: String,
    pub address: u64,
    pub len: usize,
    is_managed: bool,
    /// The host cannot use it to reach the device's, and has not been told so yet.
    pub is_watched: bool,
}

impl super::Runtime {
    /// The name of the device variable whose copy on the host holds this address.
    pub(super) fn variable_at(&self, address: u64) -> Option<String> {
        let holds = |one: &&Variable| address.wrapping_sub(one.address) < one.len as u64;
        let variable = self.variables.iter().filter(|one| !one.is_managed).find(holds)?;
        Some(names::short_name(&variable.name))
    }
}

impl Device {
    pub fn declare_variable(
        &mut self,
        module: Text,
        name: Text,
        address: u64,
        len: usize,
    ) -> Status {
        let (module, name) = (module.read()?, name.read()?);
        self.runtime.variables.push(Variable {
            module,
            name,
            address,
            len,
            is_managed: false,
            is_watched: false,
        });
        Ok(())
    }

    pub fn load_compiled(&mut self, module: Out<usize>, path: Text) -> Status {
        let path = path.read()?;
        let read = |ending| std::fs::read_to_string(Path::new(&path).with_extension(ending)).ok();
        let kinds = read("variables").unwrap_or_default();
        let mut managed = Vec::new();
        for variable in self.runtime.variables.iter_mut().filter(|one| one.module == path) {
            let is = |kind| kinds.lines().any(|line| line == format!("{kind} {}", variable.name));
            variable.is_managed = is("managed");
            if variable.is_managed {
                managed.push((variable.name.clone(), variable.address, variable.len));
            }
            variable.is_watched = is("device");
        }
        let mut placed = Vec::new();
        for (name, address, len) in managed {
            // SAFETY: a global variable lasts as long as the program.
            self.add_host_buffer(unsafe { Mirror::of(address, len) }, len, Kind::Managed, 0);
            if let Some(buffer) = self.memory.get_mut(address) {
                buffer.label = Some(format!("`{}`", names::short_name(&name)));
            }
            placed.push((name, address));
        }
        let ptx = read("ptx").ok_or(Code::FILE_NOT_FOUND)?;
        if self.load(module, &ptx, read("checking").as_deref(), &placed).is_err() {
            // nvcc would have refused the program.
            let verdict = self.runtime.tell_refusal().unwrap_or(Verdict::CannotTell);
            process::stop(if verdict == Verdict::Mistake { 1 } else { 2 });
        }
        Ok(())
    }

    pub fn refuse_symbol(&mut self) -> Status {
        let reason = "this symbol is no `__device__` or `__constant__` variable\n\
            help: give the variable itself, with no `&` and no quotation marks. For memory from `cudaMalloc`, use `cudaMemcpy`";
        Err(refuse(Code::INVALID_VALUE, reason))
    }
}
