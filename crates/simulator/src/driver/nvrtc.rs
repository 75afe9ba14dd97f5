//! NVRTC's calls, under `first-kernel exec`. They pass through here so that the PTX gets its source.

use std::collections::HashMap;

use first_kernel_compilation::Header;

use super::pointers::{Host, Out, Text};
use super::{Code, Device, Status, process};

const INVALID_PROGRAM: Code = Code(4);
const COMPILATION: Code = Code(6);
const NO_SUCH_INSTANCE: Code = Code(10);

/// What a program gives NVRTC.
#[derive(Default)]
pub struct Source {
    /// What messages call it.
    pub name: String,
    /// CUDA C++.
    pub text: String,
    /// Those that are not on the disk.
    pub headers: Vec<Header>,
    /// In NVRTC's spelling.
    pub options: Vec<String>,
    /// Kernels to make from templates.
    pub instances: Vec<String>,
}

/// What the compilers make of a [`Source`].
#[derive(Default)]
pub struct Built {
    /// `None` if the source does not compile.
    pub ptx: Option<String>,
    /// Errors and warnings.
    pub log: String,
    /// What the PTX calls each of the instances.
    pub symbols: Vec<String>,
    /// The checking build's PTX.
    pub checking: Option<String>,
}

/// The real compiler.
pub trait Compiler: Send {
    /// Its major and minor version.
    fn version(&self) -> [i32; 2];

    /// Compiles as NVRTC does, but with line information and the source in the PTX.
    fn compile(&self, source: &Source) -> Built;
}

#[derive(Default)]
pub struct Compilations {
    pub compiler: Option<Box<dyn Compiler>>,
    programs: HashMap<usize, (Source, Built)>,
    /// By the optimised build's PTX.
    checking_builds: HashMap<String, String>,
}

impl Compilations {
    pub fn checking_build_of(&self, ptx: &str) -> Option<String> {
        self.checking_builds.get(ptx).cloned()
    }

    fn program(&mut self, handle: usize) -> Status<&mut (Source, Built)> {
        self.programs.get_mut(&handle).ok_or(INVALID_PROGRAM)
    }
}

impl Device {
    pub fn nvrtc_version(&mut self, major: Out<i32>, minor: Out<i32>) -> Status {
        let version = self.compilations.compiler.as_ref().ok_or(INVALID_PROGRAM)?.version();
        major.set(version[0]).and(minor.set(version[1]))
    }

    pub fn create_program(
        &mut self,
        program: Out<usize>,
        source: Text,
        name: Text,
        count: i32,
        texts: Host,
        names: Host,
    ) -> Status {
        let pairs = read_list(names, count)?.into_iter().zip(read_list(texts, count)?);
        let source = Source {
            name: name
                .read()
                .ok()
                .filter(|name| !name.is_empty())
                .unwrap_or("default_program".into()),
            text: source.read()?,
            headers: pairs.map(|(name, text)| Header { name, text }).collect(),
            ..Source::default()
        };
        let handle = self.new_handle();
        self.compilations.programs.insert(handle, (source, Built::default()));
        program.set(handle)
    }

    pub fn add_instance(&mut self, program: usize, instance: Text) -> Status {
        self.compilations.program(program)?.0.instances.push(instance.read()?);
        Ok(())
    }

    pub fn compile_program(&mut self, program: usize, count: i32, options: Host) -> Status {
        let Compilations { compiler, programs, checking_builds } = &mut self.compilations;
        let (source, built) = programs.get_mut(&program).ok_or(INVALID_PROGRAM)?;
        source.options = read_list(options, count)?;
        *built = compiler.as_ref().ok_or(INVALID_PROGRAM)?.compile(source);
        checking_builds.extend(built.ptx.clone().zip(built.checking.take()));
        built.ptx.as_ref().map(drop).ok_or(COMPILATION)
    }

    pub fn instance_symbol(&mut self, program: usize, instance: Text, symbol: Out<u64>) -> Status {
        let (instance, (source, built)) = (instance.read()?, self.compilations.program(program)?);
        let mut pairs = source.instances.iter().zip(&built.symbols);
        let found = pairs.find(|(known, _)| **known == instance);
        symbol.set(found.and_then(|(_, symbol)| process::keep(symbol)).ok_or(NO_SUCH_INSTANCE)?)
    }

    pub fn ptx_size(&mut self, program: usize, size: Out<usize>) -> Status {
        size.set(self.compilations.program(program)?.1.ptx.as_ref().map_or(0, String::len) + 1)
    }

    pub fn ptx(&mut self, program: usize, to: Host) -> Status {
        write_text(to, self.compilations.program(program)?.1.ptx.as_deref().unwrap_or_default())
    }

    pub fn log_size(&mut self, program: usize, size: Out<usize>) -> Status {
        size.set(self.compilations.program(program)?.1.log.len() + 1)
    }

    pub fn log(&mut self, program: usize, to: Host) -> Status {
        write_text(to, &self.compilations.program(program)?.1.log)
    }

    pub fn destroy_program(&mut self, program: Host) -> Status {
        if program.address() == 0 {
            return Err(INVALID_PROGRAM);
        }
        // SAFETY: the caller passed the address of its handle.
        let handle = unsafe { program.element(0) };
        self.compilations.programs.remove(&handle).map(drop).ok_or(INVALID_PROGRAM)
    }
}

fn read_list(list: Host, count: i32) -> Status<Vec<String>> {
    if count > 0 && list.address() == 0 {
        return Err(Code::INVALID_VALUE);
    }
    // SAFETY: `count` came with the array of strings.
    (0..count).map(|index| unsafe { list.element::<Text>(index as usize) }.read()).collect()
}

fn write_text(to: Host, text: &str) -> Status {
    if to.address() == 0 {
        return Err(Code::INVALID_VALUE);
    }
    // SAFETY: the caller has made room for the size that it was told.
    unsafe { to.write(format!("{text}\0").as_bytes()) };
    Ok(())
}
