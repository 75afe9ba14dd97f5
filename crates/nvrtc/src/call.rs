//! One compilation, through NVRTC's C functions.

use std::ffi::{CStr, CString, c_char, c_void};

use libloading::Library;

use first_kernel_compilation::Header;

type Program = *mut c_void;
type Text = *const c_char;

pub struct Input<'a> {
    pub path: &'a str,
    pub source: &'a str,
    pub headers: &'a [Header],
    pub options: &'a [String],
    pub instances: &'a [String],
}

pub struct Output {
    pub succeeded: bool,
    pub log: String,
    pub ptx: String,
    /// What the PTX calls each of the instances.
    pub symbols: Vec<String>,
}

/// A list of C strings.
struct Texts {
    pointers: Vec<Text>,
    _owned: Vec<CString>,
}

impl Texts {
    /// A text that holds a NUL becomes empty, so the caller refuses those first.
    fn new(texts: &mut dyn Iterator<Item = &str>) -> Self {
        let mut owned = Vec::new();
        let mut pointers = Vec::new();
        for text in texts {
            let text = CString::new(text).unwrap_or_default();
            pointers.push(text.as_ptr());
            owned.push(text);
        }
        Self { pointers, _owned: owned }
    }
}

/// Calls one of NVRTC's functions, and says whether it succeeded.
macro_rules! call {
    ($library:expr, $name:expr $(, $argument:expr => $type:ty)*) => {
        $library.get::<unsafe extern "C" fn($($type),*) -> u32>($name.as_bytes())?($($argument),*) == 0
    };
}

pub fn compile(library: &Library, input: &Input) -> Result<Output, libloading::Error> {
    let main = Texts::new(&mut [input.source, input.path].into_iter());
    let names = Texts::new(&mut input.headers.iter().map(|header| header.name.as_str()));
    let texts = Texts::new(&mut input.headers.iter().map(|header| header.text.as_str()));
    let options = Texts::new(&mut input.options.iter().map(String::as_str));
    let instances = Texts::new(&mut input.instances.iter().map(String::as_str));
    let mut program: Program = std::ptr::null_mut();
    // SAFETY: each type is the function's in NVIDIA's header, and the strings outlive the calls.
    // A symbol is a C string that lives as long as the program.
    unsafe {
        let mut succeeded = call!(library, "nvrtcCreateProgram",
            &mut program => *mut Program,
            main.pointers[0] => Text,
            main.pointers[1] => Text,
            names.pointers.len() as i32 => i32,
            texts.pointers.as_ptr() => *const Text,
            names.pointers.as_ptr() => *const Text);
        for &instance in &instances.pointers {
            succeeded &=
                call!(library, "nvrtcAddNameExpression", program => Program, instance => Text);
        }
        succeeded &= call!(library, "nvrtcCompileProgram",
            program => Program,
            options.pointers.len() as i32 => i32,
            options.pointers.as_ptr() => *const Text);
        let mut symbols = Vec::new();
        for &instance in &instances.pointers {
            let mut symbol: Text = std::ptr::null();
            succeeded &= call!(library, "nvrtcGetLoweredName",
                program => Program,
                instance => Text,
                &mut symbol => *mut Text);
            if succeeded {
                symbols.push(CStr::from_ptr(symbol).to_string_lossy().into_owned());
            }
        }
        let log = fetch(library, program, "nvrtcGetProgramLog")?;
        let ptx = fetch(library, program, "nvrtcGetPTX")?;
        let _ = call!(library, "nvrtcDestroyProgram", &mut program => *mut Program);
        Ok(Output { succeeded, log, ptx, symbols })
    }
}

/// # Safety
/// `program` must be null or live, and `getter` one of the functions that copy out a text.
unsafe fn fetch(
    library: &Library,
    program: Program,
    getter: &str,
) -> Result<String, libloading::Error> {
    let mut size = 0;
    // SAFETY: the buffer has the size that NVRTC asked for.
    unsafe {
        let _ =
            call!(library, format!("{getter}Size"), program => Program, &mut size => *mut usize);
        let mut bytes = vec![0u8; size + 1];
        let _ = call!(library, getter, program => Program, bytes.as_mut_ptr() => *mut u8);
        Ok(String::from_utf8_lossy(&bytes).trim_end_matches('\0').into())
    }
}

/// The compute capabilities that this NVRTC knows, such as 75, in rising order.
pub fn architectures(library: &Library) -> Result<Vec<i32>, libloading::Error> {
    let mut count = 0;
    // SAFETY: each type is the function's in NVIDIA's header, and the list has the length asked for.
    unsafe {
        let _ = call!(library, "nvrtcGetNumSupportedArchs", &mut count => *mut i32);
        let mut list = vec![0; count.max(0) as usize];
        let _ = call!(library, "nvrtcGetSupportedArchs", list.as_mut_ptr() => *mut i32);
        Ok(list)
    }
}
