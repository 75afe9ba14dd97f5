//! The profiles of a program's launches, summed for each kernel.

use super::{Code, Device, Status, refuse, tell};
use crate::Profile;

/// Set this to 1, and a program prints a profile of each of its kernels when it ends.
pub const PROFILE_VARIABLE: &str = "FIRST_KERNEL_PROFILE";

#[derive(Default)]
pub struct Profiles {
    /// Those to print at the end, if the variable asks for that.
    printed: Option<Vec<Profile>>,
    /// Those that the program has asked for, and will show itself.
    pub collected: Option<Vec<Profile>>,
}

/// Whether the environment asks for profiles.
///
/// # Errors
/// If the variable is neither 1, 0 nor empty.
#[doc(hidden)]
pub fn is_profile_asked_for() -> Result<bool, String> {
    let value = std::env::var_os(PROFILE_VARIABLE).unwrap_or_default();
    // cmd.exe keeps quotes and a trailing space.
    match value.to_string_lossy().trim().trim_matches('"') {
        "" | "0" => Ok(false),
        "1" => Ok(true),
        _ => Err(format!("{PROFILE_VARIABLE} is {value:?}; it takes 1 or 0")),
    }
}

impl Profiles {
    pub fn are_wanted(&self) -> bool {
        self.printed.is_some() || self.collected.is_some()
    }

    pub fn add(&mut self, profile: &Profile) {
        if let Some(profiles) = self.collected.as_mut().or(self.printed.as_mut()) {
            profile.add_to(profiles);
        }
    }

    pub fn print(&mut self) {
        for profile in self.printed.take().unwrap_or_default() {
            tell(format_args!("\n{profile}"));
        }
    }
}

impl Device {
    pub(super) fn read_profile_variable(&mut self) -> Status {
        if is_profile_asked_for().map_err(|reason| refuse(Code::INVALID_VALUE, reason))? {
            self.profiles.printed.get_or_insert_default();
        }
        Ok(())
    }
}
