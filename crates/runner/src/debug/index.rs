//! How a reader names a block or a thread.

use std::fmt;
use std::str::FromStr;

/// A `blockIdx` or a `threadIdx`.
#[derive(Clone, Copy)]
pub struct Index(pub [u32; 3]);

impl Index {
    /// A single number counts through all the dimensions, with x fastest.
    pub(super) fn within(self, [width, height, depth]: [u32; 3]) -> Option<[u32; 3]> {
        let [x, y, z] = match self.0 {
            [number, 0, 0] => [number % width, number / width % height, number / width / height],
            index => index,
        };
        (x < width && y < height && z < depth).then_some([x, y, z])
    }
}

impl FromStr for Index {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const HOW: &str = "write it like `3`, or like `3,1` in two dimensions";
        let mut index = [0; 3];
        for (axis, number) in text.trim().trim_matches(['(', ')']).split(',').enumerate() {
            *index.get_mut(axis).ok_or(HOW)? = number.trim().parse().map_err(|_| HOW)?;
        }
        Ok(Self(index))
    }
}

impl fmt::Display for Index {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            [x, 0, 0] => write!(f, "{x}"),
            [x, y, 0] => write!(f, "{x},{y}"),
            [x, y, z] => write!(f, "{x},{y},{z}"),
        }
    }
}
