//! NVRTC, NVIDIA's run-time compiler. It is opened here rather than through cudarc, which prefers a
//! system copy to ours, never looks for version 13, and drops warnings.

mod absent;
mod build;
mod call;
mod find;
mod help;
mod log;
mod prelude;
mod ptx;
mod report;
mod signatures;
mod toolkit;

use std::path::PathBuf;

use first_kernel_compilation::{Compiled, DEFAULT_TARGET, Error, Request, Version};
use libloading::Library;

pub use call::{Input, Output};
pub use find::{NONE_FOR_MACOS, install, set_up};
use find::{PINNED, how_to_install};

pub struct Nvrtc {
    pub file: PathBuf,
    pub version: Version,
    library: &'static Library,
}

/// Why an NVRTC cannot serve a driver and its card, and what to do. `pinned` is the one on offer.
fn mismatch(nvrtc: Version, driver: Version, card: Version, pinned: Version) -> Option<String> {
    let problem = if nvrtc >= Version(13, 0) && card < Version(7, 5) {
        format!("NVRTC {nvrtc} cannot compile for this card, whose compute capability is {card}")
    } else if nvrtc > driver {
        format!("NVRTC {nvrtc} is newer than the driver, which supports CUDA {driver}")
    } else {
        return None;
    };
    let help = if pinned <= driver {
        format!("use the older, pinned NVRTC: {}", how_to_install())
    } else {
        format!(
            "update the driver to one for CUDA {pinned} or later. NVIDIA publishes no older NVRTC \
             package for this processor; the book's own kernels run without one"
        )
    };
    Some(format!("{problem}\nhelp: {help}"))
}

impl Nvrtc {
    /// Refuses a pairing whose PTX the driver would reject, or a card that this NVRTC has dropped.
    pub fn check_against(&self, driver: Version, card: Version) -> Result<(), Error> {
        match mismatch(self.version, driver, card, PINNED) {
            Some(explanation) => Err(Error::Broken(explanation)),
            None => Ok(()),
        }
    }

    /// The newest compute capability that this NVRTC knows and the card has.
    pub fn target_for_card(&self, card: Version) -> Version {
        let mut target = card.min(DEFAULT_TARGET);
        for architecture in call::architectures(self.library).unwrap_or_default() {
            let known = Version(architecture / 10, architecture % 10);
            if known <= card {
                target = target.max(known);
            }
        }
        target
    }

    /// As a program's own call would: with none of our headers, and no second try.
    pub fn compile_as_given(&self, input: &Input) -> Result<Output, Error> {
        call::compile(self.library, input).map_err(|error| Error::Broken(error.to_string()))
    }

    /// The folders of NVIDIA's headers.
    pub fn header_folders(&self) -> Vec<PathBuf> {
        toolkit::header_folders(&self.file)
    }

    pub fn compile(&self, request: &Request) -> Result<Compiled, Error> {
        request.check()?;
        build::run(self, *request)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const X86: Version = Version(12, 0);
    const ARM: Version = Version(12, 3);

    #[test]
    fn a_card_that_nvrtc_13_has_dropped_gets_the_pinned_one() {
        let text = mismatch(Version(13, 0), Version(13, 0), Version(6, 1), X86).unwrap();
        assert!(text.contains("capability is 6.1") && text.contains("pinned NVRTC"), "{text}");
        assert_eq!(mismatch(Version(13, 0), Version(13, 0), Version(7, 5), X86), None);
        assert_eq!(mismatch(X86, Version(13, 0), Version(6, 1), X86), None);
    }

    #[test]
    fn the_pinned_one_is_not_advised_when_it_is_too_new_itself() {
        let text = mismatch(ARM, Version(12, 0), Version(8, 0), ARM).unwrap();
        assert!(text.contains("CUDA 12.3 or later") && !text.contains("pinned"), "{text}");
    }
}
