//! The headers that clang sees, and what they lack.

use std::collections::BTreeMap;

use super::log::Message;
use first_kernel_compilation::File;
use first_kernel_cuda_source::includes;
use first_kernel_cuda_source::lexer::{code_only, included};
use first_kernel_cuda_source::stand_ins::{self, IN_CUDA_STD};

macro_rules! files {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../../include/", $name)))),*] };
}

/// What NVRTC has built in.
pub const BUILT_IN: &[(&str, &str)] = files![
    "keywords.h",
    "basics.h",
    "vectors.h",
    "threads.h",
    "intrinsics.h",
    "atomics.h",
    "warps.h",
    "packed.h",
    "roundings.h",
    "maths.h"
];
/// Reading these takes clang longer than reading a kernel. So each waits until the source has one of
/// these pieces of its names.
const WHEN_USED: [(&str, &str); 5] = [
    ("atomics.h", "atomic"),
    ("warps.h", "_sync("),
    ("packed.h", "__dp __v"),
    ("roundings.h", "_rn( _rz( _ru( _rd("),
    (
        "maths.h",
        "sin cos tan exp log pow sqrt cbrt erf gamma fabs floor ceil round trunc fma fmin fmod isnan isinf",
    ),
];
/// Our versions of the parts of NVIDIA's headers that a first course uses.
pub const LIBRARIES: &[(&str, &str)] = files![
    "cuComplex.h",
    "type_traits",
    "cuda_fp16.h",
    "cuda_bf16.h",
    "first_kernel/short_float.h",
    "cooperative_groups.h",
    "cooperative_groups/reduce.h",
    "cooperative_groups/scan.h"
];

/// How the names start that CUDA has and these headers do not, after the header that brings them.
const FAMILIES: [(&str, &str); 4] = [
    (
        "",
        "tex1D tex2D tex3D texCubemap surf1D surf2D surf3D surfCubemap cudaTexture cudaSurface __v \
         __barrier __mbarrier __cvta __is __cluster __fns __prof __brkpt __fmaf_ieee cyl_bessel erfinv \
         erfcinv erfcx normcdfinv norm3d norm4d rnorm rhypot rcbrt sincospi j0f j1f jnf y0f y1f ynf",
    ),
    ("cuda_fp16.h", SHORT_FLOATS),
    ("cuda_bf16.h", SHORT_FLOATS),
    ("cuComplex.h", "cuC"),
];
const SHORT_FLOATS: &str = "__h __bfloat __float2 __double2 __int2 __uint2 __ll2 __ull2 __short2 \
    __ushort2 __low __high h2 hsin hcos hexp hlog hrcp hceil hfloor hrint htrunc";

/// The path and the text of each. `added` ends the prelude, which has all its parts if `is_whole`.
pub fn all(files: &[File], added: &str, is_whole: bool) -> Vec<(String, String)> {
    let mut headers = BTreeMap::new();
    for header in includes::all(files, false) {
        // NVRTC needs `a.h` to lead to `util/a.h`. clang looks beside the including file by itself.
        let is_a_detour = header.text.starts_with("#include \"");
        let is_for_the_host = header.name.starts_with("cub/device/");

        if !is_a_detour {
            headers.insert(header.name, if is_for_the_host { String::new() } else { header.text });
        }
    }
    for (name, text) in LIBRARIES {
        headers.insert((*name).into(), (*text).into());
    }
    let code: String = files.iter().map(|file| code_only(file.text)).collect();

    let mut prelude = String::new();
    for (name, text) in BUILT_IN {
        let pieces = WHEN_USED.iter().find(|(part, _)| part == name).map(|(_, pieces)| pieces);
        if is_whole || pieces.is_none_or(|all| all.split(' ').any(|piece| code.contains(piece))) {
            prelude += &stand_ins::include(name);
            headers.insert(format!("first_kernel/{name}"), (*text).into());
        }
    }
    headers.insert("first_kernel/prelude.h".into(), prelude + added);
    // Making each file takes time too.
    headers.retain(|name, _| is_whole || name.starts_with("first_kernel/"));
    headers.into_iter().map(|(name, text)| (format!("/include/{name}"), text)).collect()
}

/// The lines for the prelude that supply what the message misses. As with NVRTC, a name such as
/// `uint` is added only once it is missed, so that it cannot clash with a source's own.
pub fn supply(message: &Message) -> Option<String> {
    if let Some(("std", name)) = message.missing_member() {
        return stand_ins::file_with_std(name).map(stand_ins::include);
    }
    Some(format!("{}\n", stand_ins::definition_of(message.undeclared_name()?)?))
}

/// What the message shows these headers to lack, if NVRTC has it.
pub fn lacking(message: &Message, source: &str) -> Option<String> {
    if let Some(header) = message.missing_header() {
        let is_cub = header.starts_with("cub/");
        let feature = if is_cub { "CUB".into() } else { format!("the header `{header}`") };
        return stand_ins::is_nvidias(header).then_some(feature);
    }
    if message.title.starts_with("invalid % escape") {
        return Some("`asm` with `%` in place of `%%` before a register".into());
    }
    let includes = |header| source.lines().filter_map(included).any(|name| name == header);
    if let Some((owner, name)) = message.missing_member() {
        let has_cuda_std = IN_CUDA_STD.into_iter().any(includes);
        let is_nvidias = owner.starts_with("cooperative_groups") || owner == "std" && has_cuda_std;
        return is_nvidias.then(|| format!("`{owner}::{name}`"));
    }
    let name = message.undeclared_name()?;
    let families = FAMILIES.iter().filter(|(header, _)| header.is_empty() || includes(header));
    let mut starts = families.flat_map(|(_, starts)| starts.split(' '));
    starts.any(|start| name.starts_with(start)).then(|| format!("`{name}`"))
}
