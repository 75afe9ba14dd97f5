//! One kernel's counts.

use crate::counts::{Counts, ratio};
use crate::evidence::Evidence;

/// The bytes that global memory moves at a time.
pub const SECTOR_BYTES: u64 = 32;

/// What a kernel did in one launch, or in several. `Display` shows its source with the costly
/// lines marked.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Profile {
    /// The kernel's name.
    pub kernel: String,
    /// The launches that every other count is summed over.
    pub launches: u64,
    /// Blocks launched.
    pub blocks: u64,
    /// Warps launched, whole or not.
    pub warps: u64,
    /// Threads launched.
    pub threads: u64,
    /// The bytes of global memory that a launch read, each counted once however often it was read.
    pub distinct_bytes_read: u64,
    /// The same for the bytes that it wrote.
    pub distinct_bytes_written: u64,
    /// Each line that ran, in the order of the source.
    pub lines: Vec<LineProfile>,
}

/// What one line of the source did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LineProfile {
    /// The file's name, or nothing.
    pub file: String,
    /// `None` for what the PTX gives no line.
    pub number: Option<u32>,
    /// The line itself, if the PTX carries its source.
    pub text: String,
    /// Its counts, with those of NVIDIA's functions that it calls.
    pub counts: Counts,
    #[doc(hidden)]
    pub evidence: Evidence,
}

impl Profile {
    /// The counts of all its lines.
    pub fn total(&self) -> Counts {
        let mut total = Counts::default();
        for line in &self.lines {
            total.add(&line.counts);
        }
        total
    }

    /// The bytes that must move, however good the caches are.
    pub fn distinct_bytes(&self) -> u64 {
        self.distinct_bytes_read + self.distinct_bytes_written
    }

    /// The arithmetic intensity: operations for each distinct byte.
    pub fn intensity(&self) -> f64 {
        ratio(self.total().operations(), self.distinct_bytes())
    }

    /// Operations for each byte of the sectors requested: the intensity if no cache helped.
    pub fn intensity_as_requested(&self) -> f64 {
        let total = self.total();
        ratio(total.operations(), total.sectors() * SECTOR_BYTES)
    }

    /// Adds another launch of the same kernel.
    pub fn add(&mut self, other: &Self) {
        self.launches += other.launches;
        self.blocks += other.blocks;
        self.warps += other.warps;
        self.threads += other.threads;
        self.distinct_bytes_read += other.distinct_bytes_read;
        self.distinct_bytes_written += other.distinct_bytes_written;
        for line in &other.lines {
            let ours = self.line_mut(&line.file, line.number, &line.text);
            ours.counts.add_each(&line.counts);
            ours.evidence.add(&line.evidence);
        }
    }

    /// Adds this to the same kernel's entry in `profiles`, or makes one.
    #[doc(hidden)]
    pub fn add_to(&self, profiles: &mut Vec<Self>) {
        match profiles.iter_mut().find(|known| known.is_of_same_kernel(self)) {
            Some(known) => known.add(self),
            None => profiles.push(self.clone()),
        }
    }

    /// A program may load two versions of a kernel under one name.
    fn is_of_same_kernel(&self, other: &Self) -> bool {
        let agrees = |line: &LineProfile| match other.position(&line.file, line.number) {
            Ok(index) => other.lines[index].text == line.text,
            Err(_) => true,
        };
        let files = [self, other].map(|profile| profile.lines.last().map(|line| &line.file));
        self.kernel == other.kernel && files[0] == files[1] && self.lines.iter().all(agrees)
    }

    /// The entry for a line, which is made if need be.
    #[doc(hidden)]
    pub fn line_mut(&mut self, file: &str, number: Option<u32>, text: &str) -> &mut LineProfile {
        let index = self.position(file, number).unwrap_or_else(|index| {
            let (file, text) = (file.into(), text.into());
            self.lines.insert(index, LineProfile { file, number, text, ..Default::default() });
            index
        });
        &mut self.lines[index]
    }

    fn position(&self, file: &str, number: Option<u32>) -> Result<usize, usize> {
        self.lines.binary_search_by(|line| (line.file.as_str(), line.number).cmp(&(file, number)))
    }
}
