//! Puts a reader's kernels in place of the book's.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};
use first_kernel::cudarc::driver::{CudaContext, CudaFunction};
use first_kernel::cudarc::nvrtc::Ptx;
use first_kernel::simulator::{Kernel, Module};

use crate::kernels::PLAIN;

/// The kernels in the file that have the name of one in `ours`.
pub fn load(
    ctx: &Arc<CudaContext>,
    path: &Path,
    ours: &Ptx,
) -> Result<HashMap<&'static str, CudaFunction>> {
    let file = path.display().to_string();
    let source =
        crate::parse_file(path, |bytes| Ok(first_kernel::source_text(bytes)))?;
    let ptx = first_kernel::compile(&file, &source)?;
    let theirs = Module::parse(&ptx.to_src())?;
    let ours = Module::parse(&ours.to_src())?;
    let module = ctx.load_module(ptx)?;

    let mut found = HashMap::new();
    for name in PLAIN {
        if let Some(kernel) = theirs.kernels().iter().find(|k| k.name == name) {
            let (given, needed) = (types(kernel), types(ours.kernel(name)?));
            ensure!(
                given == needed,
                "`{name}` in {file} takes ({given}), and the model passes ({needed})"
            );
            found.insert(name, module.load_function(name)?);
        }
    }
    ensure!(
        !found.is_empty(),
        "{file} has no `extern \"C\"` kernel with one of these names: {}",
        PLAIN.join(", ")
    );
    Ok(found)
}

/// Such as `f32*, i32`.
fn types(kernel: &Kernel) -> String {
    let mut types = Vec::new();
    for parameter in &kernel.parameters {
        let declared = parameter.declared.as_ref();
        let stars = "*".repeat(declared.map_or(0, |d| d.indirections));
        types.push(match declared.and_then(|d| d.number) {
            Some(number) => format!("{number:?}{stars}").to_lowercase(),
            None => format!("another type{stars}"),
        });
    }
    types.join(", ")
}
