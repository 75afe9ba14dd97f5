//! The shipped PTX of the book's Rust kernels.
//!
//! No two versions of rustc give the same bytes, and none is pinned. So a file is made again only
//! when its source, the device crate, the flags or the finishing has changed.

use anyhow::Result;
use first_kernel_compilation::{Header, Request};
use first_kernel_rustc::{Toolchain, fingerprint, modules_of, shipped_ending};

use crate::{files, setup};

const FINISHING: [&str; 2] = ["crates/rustc/src/finish", "crates/rustc/src/signatures.rs"];

/// The files in `kernels/rust` that are no mere modules.
pub fn kernels() -> Result<Vec<String>> {
    let mut kernels = Vec::new();
    for path in files::under("kernels/rust", ".rs") {
        if files::read(&path)?.contains("#[kernel]") {
            kernels.push(path);
        }
    }
    Ok(kernels)
}

/// What the kernel's file in `kernels/ptx` should hold.
pub fn current(kernel: &str) -> Result<String> {
    let source = files::read(kernel)?;
    let mut modules = Vec::new();
    for module in modules_of(&source) {
        let name = files::resolve(kernel, &format!("{module}.rs"));
        modules.push(Header { text: files::read(&name)?, name });
    }
    let request = Request { headers: &modules, ..Request::new(kernel, &source) };
    let finishing = files::hash(&FINISHING.map(|place| files::under(place, ".rs")).concat())?;
    let recipe = format!("//@recipe {} {}\n", fingerprint(), &finishing[..16]);
    let ending = recipe + &shipped_ending(&request);
    let old = files::read(&files::ptx_of(kernel)).unwrap_or_default();
    if old.ends_with(&ending) {
        return Ok(old);
    }
    setup::rust()?;
    let new = Toolchain::find()?.compile_for_shipping(&request)?.ptx;
    Ok(with_the_names_of(&old, new) + &ending)
}

/// Each build of the device crate has a new hash in its symbols. That alone would make a
/// recording of the same code stale.
fn with_the_names_of(old: &str, new: String) -> String {
    match (device_hash(old), device_hash(&new)) {
        (Some(old_hash), Some(new_hash)) => new.replace(new_hash, old_hash),
        _ => new,
    }
}

fn device_hash(ptx: &str) -> Option<&str> {
    let (before, _) = ptx.split_once("_19first_kernel_device")?;
    Some(&before[before.rfind("NtCs")?..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_device_crates_hash_is_carried_over() {
        let ptx = |hash, code| format!("_RNtCs1Q_4core _RNtCs{hash}_19first_kernel_device {code}");
        assert_eq!(with_the_names_of(&ptx("1B", "add"), ptx("7N", "sub")), ptx("1B", "sub"));
        assert_eq!(with_the_names_of("", ptx("7N", "sub")), ptx("7N", "sub"));
    }
}
