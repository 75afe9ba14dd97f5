//! Modules, their kernels and variables, and launches.

use std::sync::Arc;

use super::code::explain;
use super::pointers::{Host, Out, Text};
use super::process::origin;
use super::readable::ReadablePages;
use super::streams::DEFAULT_STREAM;
use super::work::Work;
use super::{Code, Device, Status, not_simulated, refuse, runtime};
use crate::instance::Instance;
use crate::launch::Launch;
use crate::{Caller, Error, Kernel, card, decode, names};

const REGISTERS: u32 = 4;
const MAX_DYNAMIC_SHARED: u32 = 8;
const SHARED_CARVEOUT: u32 = 9;
const SHARED_ON_NEWER_CARDS: usize = 227 << 10;

pub struct Function {
    module: usize,
    instance: Arc<Instance>,
    index: usize,
    /// Static and dynamic together.
    pub shared_limit: usize,
}

impl Function {
    pub fn kernel(&self) -> &Kernel {
        &self.instance.program.kernels[self.index]
    }
}

impl Device {
    pub fn load_file(&mut self, module: Out<usize>, path: Text) -> Status {
        let bytes = std::fs::read(path.read()?).map_err(|_| Code::FILE_NOT_FOUND)?;
        self.load_ptx(module, String::from_utf8_lossy(&bytes).trim_end_matches('\0'))
    }

    pub fn load_text(&mut self, module: Out<usize>, ptx: Text) -> Status {
        self.load_ptx(module, &ptx.read()?)
    }

    fn load_ptx(&mut self, module: Out<usize>, ptx: &str) -> Status {
        // An ELF file and a fat binary, whose magic number is not valid UTF-8.
        if ptx.starts_with("\x7fELF") || ptx.starts_with("P\u{fffd}U") {
            return Err(not_simulated("a module of machine code (give the simulator PTX)"));
        }
        if !ptx.contains(".version") {
            return Err(refuse(
                Code::INVALID_IMAGE,
                "this is not PTX: CUDA C++ must go through `compile` first",
            ));
        }
        let checking = self.compilations.checking_build_of(ptx);
        self.load(module, ptx, checking.as_deref(), &[])
    }

    /// `placed` has the names and addresses of the variables that are in memory already.
    pub(super) fn load(
        &mut self,
        module: Out<usize>,
        ptx: &str,
        checking: Option<&str>,
        placed: &[(String, u64)],
    ) -> Status {
        let program = Arc::new(decode::decode(ptx).map_err(explain)?);
        let mut instance = Instance::placed(program, &mut self.memory, placed).map_err(explain)?;
        instance.checking = checking.and_then(|ptx| self.load_checking_build(ptx, &instance));
        let handle = self.new_handle();
        self.modules.insert(handle, Arc::new(instance));
        module.set(handle)
    }

    pub fn unload(&mut self, module: usize) -> Status {
        let instance = self.modules.remove(&module).ok_or(Code::INVALID_HANDLE)?;
        self.functions.retain(|_, function| function.module != module);
        // Queued launches still need the variables.
        for &base in &instance.variables {
            self.enqueue(DEFAULT_STREAM, Work::Free(base).into())?;
        }
        Ok(())
    }

    pub fn function(&mut self, function: Out<usize>, module: usize, name: Text) -> Status {
        let instance = self.modules.get(&module).ok_or(Code::INVALID_HANDLE)?.clone();
        let index = instance.program.kernel(&name.read()?).map_err(explain)?;
        for (handle, known) in &self.functions {
            if (known.module, known.index) == (module, index) {
                return function.set(*handle);
            }
        }
        let (handle, shared_limit) = (self.new_handle(), card::SHARED_PER_BLOCK);
        self.functions.insert(handle, Function { module, instance, index, shared_limit });
        function.set(handle)
    }

    pub fn variable(
        &mut self,
        address: Out<u64>,
        len: Out<usize>,
        module: usize,
        name: Text,
    ) -> Status {
        let (instance, name) =
            (self.modules.get(&module).ok_or(Code::INVALID_HANDLE)?, name.read()?);
        let globals = &instance.program.globals;
        let Some(index) = globals.iter().position(|global| global.name == name) else {
            let renamed = globals.iter().find(|global| names::short_name(&global.name) == name);
            let hint = renamed
                .map_or(String::new(), |global| format!("; C++ has renamed it `{}`", global.name));
            return Err(refuse(
                Code::NOT_FOUND,
                format_args!("the module has no variable named `{name}`{hint}"),
            ));
        };
        // Either result may be left out.
        let _ = (address.set(instance.variables[index]), len.set(globals[index].bytes));
        Ok(())
    }

    pub fn function_attribute(
        &mut self,
        value: Out<i32>,
        attribute: u32,
        function: usize,
    ) -> Status {
        if attribute == REGISTERS {
            let note = "note: the simulator gives 32 registers for every kernel. Only a GPU's driver knows the true number.";
            self.tell_once(note.into(), note);
        }
        let function = self.find_function(function)?;
        let (kernel, program) = (function.kernel(), &function.instance.program);
        let number = match attribute {
            0 => kernel.thread_limit() as usize,
            1 => kernel.shared_bytes,
            2 => program
                .globals
                .iter()
                .filter(|global| global.is_constant)
                .map(|global| global.bytes)
                .sum(),
            3 => program.functions[kernel.function].local_bytes,
            // Registers are assigned when PTX becomes machine code. This many never limits occupancy.
            REGISTERS => 32,
            5 | 6 => 75,
            MAX_DYNAMIC_SHARED => function.shared_limit - kernel.shared_bytes,
            SHARED_CARVEOUT => return value.set(-1),
            7 | 10..=15 => 0,
            _ => return Err(Code::INVALID_VALUE),
        };
        value.set(number as i32)
    }

    pub fn set_function_attribute(
        &mut self,
        function: usize,
        attribute: u32,
        value: i32,
    ) -> Status {
        let function = self.find_function(function)?;
        match (
            attribute,
            usize::try_from(value).map(|dynamic| dynamic + function.kernel().shared_bytes),
        ) {
            (MAX_DYNAMIC_SHARED, Ok(total @ ..=card::SHARED_PER_MULTIPROCESSOR)) => {
                function.shared_limit = total
            }
            (MAX_DYNAMIC_SHARED, Ok(..=SHARED_ON_NEWER_CARDS)) if runtime::is_on() => {
                return Err(not_simulated("over 64 KiB of shared memory for a block"));
            }
            (MAX_DYNAMIC_SHARED, Ok(total)) => {
                let limit = card::SHARED_PER_MULTIPROCESSOR;
                return Err(refuse(
                    Code::INVALID_VALUE,
                    format_args!("{total} bytes of shared memory; the limit is {limit}"),
                ));
            }
            (SHARED_CARVEOUT, _) if (-1..=100).contains(&value) => {}
            _ => return Err(Code::INVALID_VALUE),
        }
        Ok(())
    }

    pub fn set_function_cache_config(&mut self, function: usize, _config: u32) -> Status {
        self.find_function(function)?;
        Ok(())
    }

    #[allow(clippy::too_many_arguments, reason = "it mirrors cuLaunchKernel")]
    pub fn launch(
        &mut self,
        function: usize,
        grid_x: u32,
        grid_y: u32,
        grid_z: u32,
        block_x: u32,
        block_y: u32,
        block_z: u32,
        shared_bytes: u32,
        stream: usize,
        arguments: Host,
        extra: usize,
    ) -> Status {
        let view_bytes = self.take_views();
        if extra != 0 {
            return Err(not_simulated("passing a kernel's arguments through `extra`"));
        }
        let launch = Launch {
            shared_bytes,
            budget: self.budget,
            shows_progress: true,
            caller: if runtime::is_on() { Caller::Cpp } else { Caller::Program },
            ..Launch::new([grid_x, grid_y, grid_z], [block_x, block_y, block_z])
        };
        let function = self.find_function(function)?;
        match launch.validate(function.kernel(), function.shared_limit) {
            Err(Error::InvalidLaunch(reason)) if runtime::is_on() => {
                return Err(runtime::refuse_launch(&launch, function.kernel(), &reason));
            }
            result => result.map_err(explain)?,
        }
        let arguments = read_arguments(function.kernel(), arguments)?;
        let work = Work::Launch {
            instance: function.instance.clone(),
            kernel: function.index,
            launch,
            arguments,
            view_bytes,
        };
        self.enqueue(stream, work.into())
    }

    /// Not one of CUDA's calls: for each argument of this thread's next launch, the bytes of the
    /// view that it is, or `usize::MAX`.
    pub fn declare_views(&mut self, lengths: Host, count: usize) -> Status {
        // SAFETY: `count` came with the pointer.
        let bytes = unsafe { lengths.bytes(count * size_of::<usize>()) };
        let lengths = bytes.as_chunks().0.iter().map(|&word| usize::from_ne_bytes(word));
        let views = lengths.map(|len| (len != usize::MAX).then_some(len)).collect();
        self.take_views();
        self.next_views.push((origin().thread, views));
        Ok(())
    }

    fn take_views(&mut self) -> Vec<Option<usize>> {
        let own = origin().thread;
        match self.next_views.iter().position(|(thread, _)| *thread == own) {
            Some(place) => self.next_views.swap_remove(place).1,
            None => Vec::new(),
        }
    }

    pub(super) fn find_function(&mut self, handle: usize) -> Status<&mut Function> {
        self.functions.get_mut(&handle).ok_or(Code::INVALID_HANDLE)
    }
}

/// Like a GPU's driver, this is told neither how many arguments there are nor their sizes. Past the
/// end of a short list lies junk, which is caught here unless it happens to be an address.
fn read_arguments(kernel: &Kernel, list: Host) -> Status<Vec<Vec<u8>>> {
    let mut readable = ReadablePages::default();
    let read = |(index, bytes): (usize, usize)| {
        let has_slot = readable.hold(list.address(), (index + 1) * size_of::<Host>());
        // SAFETY: a launch promises one pointer for each parameter, to a value of its size.
        let pointer = has_slot.then(|| unsafe { list.element::<Host>(index) });
        match pointer.filter(|pointer| readable.hold(pointer.address(), bytes)) {
            // SAFETY: as above.
            Some(pointer) => Ok(unsafe { pointer.bytes(bytes) }.to_vec()),
            None if index >= kernel.parameters.len() => Err(refuse(
                Code::INVALID_VALUE,
                format_args!(
                    "the launch lacks the length of a slice\nhelp: after a Rust kernel's last parameter, give each buffer's length as a `usize`, in order"
                ),
            )),
            None => Err(refuse(
                Code::INVALID_VALUE,
                format_args!(
                    "the launch has no value for {}\nhelp: give it one `.arg` for each of the kernel's parameters, in order",
                    kernel.parameter_label(index)
                ),
            )),
        }
    };
    let lengths = kernel.slice_lengths(|_| 0).into_iter().map(|_| size_of::<u64>());
    let sizes = kernel.parameters.iter().map(|parameter| parameter.bytes).chain(lengths);
    sizes.enumerate().map(read).collect()
}
