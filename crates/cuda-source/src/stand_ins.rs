//! Our own versions of the headers that come with a C++ compiler. NVRTC has none.

use crate::lexer::{directive, is_word_part};
use first_kernel_compilation::Header;

macro_rules! files {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../include/", $name)))),*] };
}

/// In each of these, a definition is one line and needs no other.
const C_FILES: &[(&str, &str)] = files![
    "float.h",
    "inttypes.h",
    "limits.h",
    "math.h",
    "math_constants.h",
    "stddef.h",
    "stdint.h",
    "stdlib.h",
    "types.h"
];
/// These fill `namespace std`. A name that two have is taken from the first.
const CPP_FILES: &[(&str, &str)] =
    files!["cstddef", "cstdint", "cstdio", "cstdlib", "cstring", "cmath", "algorithm", "limits"];
const OTHER_FILES: &[(&str, &str)] = files!["cub.cuh", "dot_products.h", "pow.h", "promote.h"];

/// What a source may include, and the file that serves.
const NAMES: &[(&str, &str)] = &[
    ("algorithm", "algorithm"),
    ("cfloat", "float.h"),
    ("cinttypes", "inttypes.h"),
    ("climits", "limits.h"),
    ("cmath", "cmath"),
    ("cstddef", "cstddef"),
    ("cstdint", "cstdint"),
    ("cstdio", "cstdio"),
    ("cstdlib", "cstdlib"),
    ("cstring", "cstring"),
    ("cub/cub.cuh", "cub.cuh"),
    ("float.h", "float.h"),
    ("inttypes.h", "inttypes.h"),
    ("limits", "limits"),
    ("limits.h", "limits.h"),
    ("math.h", "math.h"),
    ("stddef.h", "stddef.h"),
    ("stdint.h", "stdint.h"),
    ("stdlib.h", "stdlib.h"),
    ("sys/types.h", "types.h"),
];

/// NVRTC has built in all that a kernel can use of these.
const BUILT_IN: &str = "assert.h cassert stdio.h string.h memory.h stdbool.h stdarg.h time.h ctime \
    new initializer_list cuda.h cuda_runtime.h cuda_runtime_api.h device_launch_parameters.h \
    device_functions.h device_atomic_functions.h math_functions.h";

/// A kernel can use nothing of these, so it is no harm that a pasted source includes them.
const FOR_THE_HOST: &str = "iostream istream ostream iomanip fstream sstream string string_view \
    vector map set unordered_map unordered_set list deque stack queue bitset memory numeric iterator \
    random chrono thread mutex future stdexcept exception typeinfo filesystem ctype.h cctype errno.h \
    cerrno cstdarg signal.h strings.h malloc.h unistd.h fcntl.h getopt.h pthread.h omp.h mpi.h \
    windows.h Windows.h conio.h curand.h cudnn.h nccl.h nvrtc.h nvml.h nvToolsExt.h \
    cuda_profiler_api.h cuda_gl_interop.h helper_cuda.h helper_functions.h helper_timer.h \
    helper_string.h helper_image.h helper_gl.h";

/// The same goes for every header whose name starts so.
const HOST_LIBRARIES: &str = "sys/ thrust/ cublas cufft cusparse cusolver nvtx3/ torch/ ATen/ c10/ \
    pybind11/ opencv2/ GL/ GLFW/";

/// NVIDIA's headers have versions of these for kernels, in `cuda::std`.
pub const IN_CUDA_STD: [&str; 7] =
    ["array", "bit", "complex", "functional", "tuple", "type_traits", "utility"];

/// How the names of NVIDIA's headers start.
const NVIDIAS: [&str; 9] = [
    "cuda_fp",
    "cuda_bf16.h",
    "cuda_pipeline",
    "cuda_awbarrier",
    "cooperative_groups",
    "cub/",
    "cuda/",
    "cuComplex.h",
    "mma.h",
];

pub fn is_nvidias(header: &str) -> bool {
    NVIDIAS.iter().any(|start| header.starts_with(start))
}

/// What serves for a header of a library that runs on the host.
pub fn for_host_library(name: &str) -> Option<Header> {
    if name.starts_with("cub/device/") {
        return Some(ours(name, &include("cub.cuh")));
    }
    let is_host = HOST_LIBRARIES.split(' ').any(|start| name.starts_with(start));
    is_host.then(|| ours(name, ""))
}

/// Every other stand-in. `has_nvidias` says whether NVIDIA's headers are on the search path.
pub fn all(has_nvidias: bool) -> Vec<Header> {
    let mut headers = Vec::new();
    // Ours include each other by these names, which no header of the reader's will hide.
    for (file, text) in [C_FILES, CPP_FILES, OTHER_FILES].concat() {
        headers.push(ours(&format!("first_kernel/{file}"), text));
    }
    for (name, file) in NAMES {
        headers.push(ours(name, &include(file)));
    }
    for name in BUILT_IN.split(' ').chain(FOR_THE_HOST.split(' ')) {
        headers.push(ours(name, ""));
    }
    for name in IN_CUDA_STD {
        let text = format!(
            "#include <cuda/std/{name}>\nnamespace std {{ using namespace ::cuda::std; }}\n"
        );
        headers.push(ours(name, if has_nvidias { &text } else { "" }));
    }
    if !has_nvidias {
        headers.push(ours("math_constants.h", &include("math_constants.h")));
        headers.push(ours("vector_types.h", ""));
        headers.push(ours("vector_functions.h", ""));
    }
    headers
}

/// The simulator blames no line of a file under `/include/`, but the line that called it.
pub fn ours(name: &str, text: &str) -> Header {
    Header { name: name.into(), text: format!("#line 1 \"/include/{name}\"\n{text}") }
}

/// The line that includes one of the files in `include/`.
pub fn include(file: &str) -> String {
    format!("#include <first_kernel/{file}>\n")
}

/// The line that defines a macro or a type of C's library.
pub fn definition_of(name: &str) -> Option<&'static str> {
    for (_, text) in C_FILES {
        for line in text.lines() {
            if defined_by(line) == Some(name) {
                return Some(line);
            }
        }
    }
    None
}

fn defined_by(line: &str) -> Option<&str> {
    match directive(line, "define") {
        Some(rest) => rest.split(|c| !is_word_part(c)).next(),
        None => line.strip_prefix("typedef ")?.strip_suffix(';')?.rsplit(' ').next(),
    }
}

/// The file that declares `std::name`.
pub fn file_with_std(name: &str) -> Option<&'static str> {
    match name {
        "min" | "max" | "clamp" | "swap" => return Some("algorithm"),
        "numeric_limits" => return Some("limits"),
        "nullptr_t" => return Some("cstddef"),
        _ => {}
    }
    let declaration = format!("using ::{name};");
    let (file, _) = CPP_FILES.iter().find(|(_, text)| text.contains(&declaration))?;
    Some(file)
}
