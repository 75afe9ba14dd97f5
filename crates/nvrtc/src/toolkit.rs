//! NVIDIA's headers: half precision, cooperative groups, CUB and the rest.

use std::path::{Path, PathBuf};

use first_kernel_tools::{self as tools, Tool};

/// Each package, the folder of its headers, and one header that shows it to be whole.
const PACKAGES: [(Tool, &str, &str); 3] = [
    (tools::RUNTIME_HEADERS, "nvidia/cuda_runtime/include", "cuda_fp16.h"),
    (tools::CCCL_HEADERS, "nvidia/cuda_cccl/include", "cub/cub.cuh"),
    (tools::CRT_HEADERS, "nvidia/cu13/include", "crt/mma.h"),
];

/// Installs each package that is not there yet.
pub fn install_headers() -> anyhow::Result<()> {
    for (tool, folder, header) in &PACKAGES {
        tool.install_wheel(|package| package.join(folder).join(header).is_file())?;
    }
    Ok(())
}

/// The folders to search, for the NVRTC in this file: its toolkit's if it has one, and else ours.
pub fn header_folders(library: &Path) -> Vec<PathBuf> {
    if let Some(include) = toolkit_of(library) {
        // CUDA 13 moved CUB into this folder.
        let cccl = include.join("cccl");
        return vec![include, cccl];
    }
    let mut folders = Vec::new();
    for (tool, folder, header) in &PACKAGES {
        match tool.folder() {
            Ok(package) if package.join(folder).join(header).is_file() => {
                folders.push(package.join(folder));
            }
            _ => return Vec::new(),
        }
    }
    folders
}

/// A toolkit keeps its library in `lib64`, `bin` or `bin/x64`, beside `include`.
fn toolkit_of(library: &Path) -> Option<PathBuf> {
    for folder in library.ancestors().skip(2).take(2) {
        let include = folder.join("include");
        let has_cub = include.join("cub").is_dir() || include.join("cccl/cub").is_dir();
        if has_cub && include.join("cuda_fp16.h").is_file() {
            return Some(include);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_toolkits_compiler_gets_that_toolkits_headers() {
        let toolkit = tempfile::tempdir().unwrap();
        let include = toolkit.path().join("include");
        fs::create_dir_all(include.join("cccl/cub")).unwrap();
        assert_eq!(toolkit_of(&toolkit.path().join("lib64/libnvrtc.so.13")), None);
        fs::write(include.join("cuda_fp16.h"), "").unwrap();
        for library in ["lib64/libnvrtc.so.13", "bin/x64/nvrtc64_130_0.dll"] {
            let folders = header_folders(&toolkit.path().join(library));
            assert_eq!(folders, [include.clone(), include.join("cccl")]);
        }
    }
}
