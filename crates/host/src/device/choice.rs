//! Which device to use, and why.

use std::fmt;

use super::driver::{Absence, Driver};
use crate::error::Error;
use first_kernel_tools::setting;

const VARIABLE: &str = "FIRST_KERNEL_DEVICE";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Preference {
    Auto,
    Gpu,
    Simulator,
}

impl Preference {
    pub fn from_environment() -> Result<Self, Error> {
        let value = setting(VARIABLE).unwrap_or_default();
        // cmd.exe keeps quotes and a trailing space.
        match value.to_string_lossy().trim().trim_matches('"').to_ascii_lowercase().as_str() {
            "" | "auto" => Ok(Self::Auto),
            "gpu" => Ok(Self::Gpu),
            "sim" | "simulator" => Ok(Self::Simulator),
            _ => Err(Error::Device(format!(
                "{VARIABLE} is {value:?}; it takes `auto`, `gpu` or `sim`"
            ))),
        }
    }
}

pub enum Choice {
    Gpu(Driver),
    /// With the reason that there is no GPU, unless the simulator was asked for.
    Simulator(Option<Absence>),
}

impl Choice {
    pub fn make(preference: Preference) -> Result<Self, Error> {
        if preference == Preference::Simulator {
            return Ok(Self::Simulator(None));
        }
        match (Driver::find(), preference) {
            (Ok(driver), _) => Ok(Self::Gpu(driver)),
            (Err(absence), Preference::Auto) => Ok(Self::Simulator(Some(absence))),
            (Err(absence), _) => Err(Error::Device(format!(
                "{VARIABLE}=gpu, but {absence}\nhelp: {}\nhelp: or unset {VARIABLE} to use the simulator",
                absence.fix()
            ))),
        }
    }
}

impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Gpu(driver) => {
                write!(f, "the GPU, because the driver's first device is {}", driver.cards[0].name)
            }
            Self::Simulator(Some(absence)) => write!(f, "the simulator, because {absence}"),
            Self::Simulator(None) => write!(f, "the simulator, because {VARIABLE}=sim"),
        }
    }
}
