//! The PTX that ships in the crate. Each file ends with the source that it was made from.

use first_kernel_sim::attach_source;

use first_kernel_compilation::{DEFAULT_TARGET, Error, Request, Version};
use first_kernel_nvrtc::Nvrtc;

/// The oldest card that a CUDA 12 driver serves.
pub const OLDEST_CARD: Version = Version(5, 0);

/// The contents of a kernel's file in `kernels/ptx`. It is compiled for the oldest card, so that
/// [`retarget`] can mark it for any.
pub fn generate(nvrtc: &Nvrtc, file_name: &str, source: &str) -> Result<String, Error> {
    let ptx =
        nvrtc.compile(&Request { target: OLDEST_CARD, ..Request::new(file_name, source) })?.ptx;
    let ptx = ptx.replacen(&directive(OLDEST_CARD), &directive(DEFAULT_TARGET), 1);
    Ok(attach_source(&ptx, "", source))
}

/// The PTX in `file`, if it was made from exactly this source.
pub fn made_from<'a>(file: &'a str, source: &str) -> Option<&'a str> {
    file.strip_suffix(&attach_source("", "", source))
}

pub fn find(source: &str) -> Option<String> {
    for (_, file) in first_kernel_embedded_files::PTX {
        if let Some(ptx) = made_from(&file.replace('\r', ""), source) {
            return Some(ptx.into());
        }
    }
    None
}

/// A driver refuses PTX that is marked for a newer card, even if it uses nothing new.
pub fn retarget(ptx: &str, target: Version) -> String {
    ptx.replacen(&directive(DEFAULT_TARGET), &directive(target), 1)
}

fn directive(Version(major, minor): Version) -> String {
    format!(".target sm_{major}{minor}")
}
