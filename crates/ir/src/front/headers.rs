//! The headers that clang sees, and what they lack.

use super::log::Message;
use crate::nvrtc::code::included;
use crate::nvrtc::includes;
use crate::nvrtc::request::File;
use crate::nvrtc::stand_ins::{self, IN_CUDA_STD};

macro_rules! files {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../../include/", $name)))),*] };
}

/// What NVRTC has built in.
const BUILT_IN: &[(&str, &str)] =
    files!["basics.h", "vectors.h", "threads.h", "atomics.h", "intrinsics.h", "maths.h"];
/// Our versions of the parts of NVIDIA's headers that a first course uses.
const LIBRARIES: &[(&str, &str)] = files![
    "cuda_fp16.h",
    "cuda_bf16.h",
    "first_kernel/short_float.h",
    "cooperative_groups.h",
    "cooperative_groups/reduce.h",
    "cooperative_groups/scan.h"
];

/// How the names start that CUDA has and these headers do not.
const FAMILIES: &str = "tex1D tex2D tex3D texCubemap surf1D surf2D surf3D surfCubemap cudaTexture \
    cudaSurface __v __h __nv_ __barrier __mbarrier __pipeline __cvta __is __cluster __dp2a \
    __float __double __int2 __uint2 __ll2 __ull2 __short __ushort __bfloat __low __high __fns \
    __prof __brkpt cyl_bessel erfinv erfcinv erfcx normcdfinv norm3d norm4d rnorm rhypot rcbrt \
    sincospi h2 hsin hcos hexp hlog hrcp hrsqrt hsqrt hceil hfloor hrint htrunc";
const OTHER_NAMES: &str = "j0 j1 jn y0f y1f j0f j1f jnf ynf normf nvcuda cub";

/// The path and the text of each. `added` ends the prelude.
pub fn all(files: &[File], added: &str) -> Vec<(String, String)> {
    let mut headers = Vec::new();
    let mut prelude = String::new();
    for (name, text) in BUILT_IN {
        prelude += &format!("#include <first_kernel/{name}>\n");
        headers.push((format!("/include/first_kernel/{name}"), (*text).to_owned()));
    }
    headers.push(("/include/first_kernel/prelude.h".into(), prelude + added));
    for (name, text) in LIBRARIES {
        headers.push((format!("/include/{name}"), (*text).to_owned()));
    }
    for header in includes::all(files, false) {
        // Folders in clang's file system have no parents.
        if !header.name.split('/').any(|part| part == ".." || part == ".") {
            headers.push((format!("/include/{}", header.name), header.text));
        }
    }
    headers
}

/// The lines for the prelude that supply what the message misses. As with NVRTC, a name such as
/// `uint` is added only once it is missed, so that it cannot clash with a source's own.
pub fn supply(message: &Message) -> Option<String> {
    if let Some(("std", name)) = message.missing_member() {
        return stand_ins::file_with_std(name).map(stand_ins::include);
    }
    Some(format!("{}\n", stand_ins::definition_of(message.undeclared_name()?)?))
}

/// What the message shows the page to lack, if NVRTC has it.
pub fn lacking(message: &Message, source: &str) -> Option<String> {
    if let Some(header) = message.missing_header() {
        let is_cub = header.starts_with("cub/");
        let feature = if is_cub { "CUB".into() } else { format!("the header `{header}`") };
        return stand_ins::is_nvidias(header).then_some(feature);
    }
    if let Some((namespace, name)) = message.missing_member() {
        let mut headers = source.lines().filter_map(included);
        let has_cuda_std = headers.any(|header| IN_CUDA_STD.contains(&header));
        let is_nvidias = namespace == "cooperative_groups" || namespace == "std" && has_cuda_std;
        return is_nvidias.then(|| format!("`{namespace}::{name}`"));
    }
    let name = message.undeclared_name()?;
    let is_known = FAMILIES.split(' ').any(|start| name.starts_with(start))
        || OTHER_NAMES.split(' ').any(|known| known == name);
    // Such as `__host_`, or a variable that is called `h2`.
    let is_slip = name.starts_with("__host") || name.len() < 3;
    (is_known && !is_slip).then(|| format!("`{name}`"))
}
