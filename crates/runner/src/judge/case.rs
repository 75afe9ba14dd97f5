//! A kernel exercise as the judge sees it: a signature, and launches with their right answers.

use first_kernel_sim::{Declaration, Launch};
use first_kernel_views::counted;

use super::limits::Limit;

/// How far arithmetic may be off, as a fraction of the numbers in it: some thirty roundings. The
/// book's appendix states it.
const ROUNDING: f32 = 4e-6;

pub struct Task {
    pub kernel: &'static str,
    pub parameters: Vec<Declaration>,
    pub cases: Vec<Case>,
    /// If set, a warp's access may touch this many more sectors than its bytes need, and no more.
    pub spare_sectors: Option<usize>,
    /// Whether an answer fails if most elements are written by several threads, even with one value.
    pub must_share_the_work: bool,
    pub limits: &'static [Limit],
}

pub struct Case {
    /// The sizes, such as `n = 10`.
    pub sizes: String,
    pub launch: Launch,
    /// In the kernel's order.
    pub arguments: Vec<Argument>,
}

pub enum Argument {
    Int(i32),
    /// An `Int`, for an answer in Rust that takes eight bytes.
    Wide(i64),
    Float(f32),
    /// It must be left as it is.
    Input(Array),
    /// It starts poisoned and unwritten, and must end as given.
    Output(Array),
    /// It starts as the first, and must end as the second.
    InOut(Array, Array),
}

#[derive(Clone)]
pub enum Array {
    Ints(Vec<i32>),
    Floats(Vec<Expected>),
}

#[derive(Clone, Copy)]
pub struct Expected {
    pub value: f32,
    /// How far off a result may be, to allow for another way of working it out.
    pub slack: f32,
}

impl Expected {
    /// The terms set the slack, because they may nearly cancel.
    pub fn sum(a: f32, b: f32) -> Self {
        Self { value: a + b, slack: ROUNDING * (a.abs() + b.abs()) }
    }

    pub fn product(a: f32, b: f32) -> Self {
        Self { value: a * b, slack: ROUNDING * (a * b).abs() }
    }
}

impl Array {
    pub const ELEMENT_BYTES: usize = 4;

    /// For inputs, and for results that are only copied.
    pub fn exactly(values: impl IntoIterator<Item = f32>) -> Self {
        Self::nearly(values.into_iter().map(|value| Expected { value, slack: 0.0 }))
    }

    pub fn nearly(values: impl IntoIterator<Item = Expected>) -> Self {
        Self::Floats(values.into_iter().collect())
    }

    fn size_in_bytes(&self) -> usize {
        Self::ELEMENT_BYTES
            * match self {
                Self::Ints(values) => values.len(),
                Self::Floats(values) => values.len(),
            }
    }

    pub fn bytes(&self) -> Vec<u8> {
        match self {
            Self::Ints(values) => Vec::from_iter(values.iter().map(|value| value.to_le_bytes())),
            Self::Floats(values) => values.iter().map(|one| one.value.to_le_bytes()).collect(),
        }
        .into_flattened()
    }

    /// The actual and the expected value as text, if element `index` of `bytes` is wrong.
    pub fn mismatch(&self, bytes: &[u8], index: usize) -> Option<[String; 2]> {
        let actual = *bytes.as_chunks().0.get(index)?;
        match self {
            Self::Ints(values) => {
                let pair = [i32::from_le_bytes(actual), values[index]];
                (pair[0] != pair[1]).then(|| pair.map(|value| value.to_string()))
            }
            Self::Floats(values) => {
                let pair = [f32::from_le_bytes(actual), values[index].value];
                let is_close = (pair[0] - pair[1]).abs() <= values[index].slack;
                (!is_close).then(|| pair.map(|value| format!("{value:?}")))
            }
        }
    }
}

impl Argument {
    /// What an output starts as: NaN as a float, and far from any answer as an int.
    pub const POISON: [u8; 4] = 0x7fc0_dead_u32.to_le_bytes();

    /// What the buffer must hold after the launch.
    pub fn expected(&self) -> Option<&Array> {
        match self {
            Self::Input(array) | Self::Output(array) | Self::InOut(_, array) => Some(array),
            Self::Int(_) | Self::Wide(_) | Self::Float(_) => None,
        }
    }

    pub fn initial_bytes(&self) -> Vec<u8> {
        match self {
            Self::Int(value) => value.to_le_bytes().into(),
            Self::Wide(value) => value.to_le_bytes().into(),
            Self::Float(value) => value.to_le_bytes().into(),
            Self::Input(array) | Self::InOut(array, _) => array.bytes(),
            Self::Output(array) => {
                Self::POISON.repeat(array.size_in_bytes() / Array::ELEMENT_BYTES)
            }
        }
    }
}

impl Case {
    /// Orders cases from the easiest to understand to the hardest.
    pub fn weight(&self) -> (usize, u32) {
        let bytes =
            self.arguments.iter().filter_map(Argument::expected).map(Array::size_in_bytes).sum();
        (bytes, self.launch.grid.into_iter().chain(self.launch.block).product())
    }

    pub fn describe(&self) -> String {
        let shape = |sizes: [u32; 3], noun| match sizes {
            [x, 1, 1] => counted(x, noun),
            [x, y, 1] => format!("{x} x {y} {noun}s"),
            [x, y, z] => format!("{x} x {y} x {z} {noun}s"),
        };
        format!(
            "{}, {} of {}",
            self.sizes,
            shape(self.launch.grid, "block"),
            shape(self.launch.block, "thread")
        )
    }
}

/// Seeded inputs: of both signs and many sizes, with an occasional zero.
pub struct Random(fastrand::Rng);

impl Random {
    pub fn new(seed: usize) -> Self {
        Self(fastrand::Rng::with_seed(seed as u64))
    }

    /// Each is smaller than 100 in size.
    pub fn floats(&mut self, len: usize) -> Vec<f32> {
        let mut one = |index| match self.0.u8(..32) {
            0 if index > 8 => 0.0,
            pick => (self.0.f32() * 2.0 - 1.0) * [100.0, 10.0, 1.0, 50.0][usize::from(pick % 4)],
        };
        (0..len).map(&mut one).collect()
    }

    /// For a kernel that only moves them: a few are the largest and smallest that there are.
    pub fn floats_of_any_size(&mut self, len: usize) -> Vec<f32> {
        const EXTREMES: [f32; 4] = [f32::MAX, f32::MIN, f32::MIN_POSITIVE, -f32::MIN_POSITIVE];
        let mut floats = self.floats(len);
        for (float, extreme) in floats.iter_mut().skip(40).step_by(13).zip(EXTREMES) {
            *float = extreme;
        }
        floats
    }

    pub fn ints(&mut self, len: usize, range: std::ops::Range<i32>) -> Vec<i32> {
        (0..len).map(|_| self.0.i32(range.clone())).collect()
    }
}
