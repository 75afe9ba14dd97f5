//! What a report holds, which is also the layout of its JSON.

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Deserializer, Serialize};

/// Goes up whenever an older program could misread the JSON.
pub const FORMAT: u64 = 1;

pub const USUAL_BLOCK: usize = 256;

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Report {
    pub format: u64,
    pub card: String,
    /// Where the book's own run was made. A reader's run has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub recorded: Option<String>,
    pub cpu_threads: usize,
    pub debug_build: bool,
    /// The memory's bandwidth on paper, if the card says.
    pub rated_gb_per_s: Option<f64>,
    pub l2_cache_bytes: usize,
    /// One addition at each size. The last is the size of the next two fields.
    pub sizes: Vec<Size>,
    pub block_sizes: Vec<BlockSize>,
    pub transfers: Transfers,
    /// The arrays' length in the three sweeps below.
    pub sweep_elements: usize,
    pub reuse: Vec<Reuse>,
    pub arithmetic_f32: Vec<Arithmetic>,
    pub arithmetic_f64: Vec<Arithmetic>,
}

/// The median of some warm runs, and the range of their middle half.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
pub struct Time {
    #[serde(deserialize_with = "possible_time")]
    pub ms: f64,
    pub middle_half: (f64, f64),
}

/// The result of a technique that needs pinned memory.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Attempt {
    Took(Time),
    Skipped(String),
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Size {
    pub elements: usize,
    pub one_core: Time,
    pub all_cores: Time,
    pub copy_in: Time,
    pub kernel: Time,
    pub float4_kernel: Time,
    pub copy_out: Time,
    /// From ordinary memory.
    pub round_trip: Time,
    pub mapped: Attempt,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct BlockSize {
    pub threads: usize,
    pub kernel: Time,
    pub float4_kernel: Time,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Transfers {
    /// The pinned upload alone.
    pub floor: Attempt,
    pub pinned: Attempt,
    pub overlapped: Attempt,
    pub staged: Attempt,
}

/// Dependent additions between one copy in and one copy out.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Reuse {
    pub steps: usize,
    pub all_cores: Time,
    pub round_trip: Time,
}

/// One kernel that does `rounds` fused multiply-adds on each element.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Arithmetic {
    pub rounds: usize,
    pub all_cores: Time,
    pub launch_and_wait: Time,
    pub round_trip: Time,
}

impl Report {
    /// Accepts only what the other modules can rely on: no empty lists, and no
    /// time that they could not divide by.
    pub fn from_json(json: &serde_json::Value) -> Result<Self> {
        let format = json["format"].as_u64().filter(|&format| format > 0);
        let format = format.context("it is not a report: it has no `format` number")?;
        ensure!(
            format <= FORMAT,
            "it is in format {format}, which is newer than this program's {FORMAT}; \
             update the book to read it"
        );
        let report = Self::deserialize(json).context("it is damaged")?;
        report.check().context("it is damaged")?;
        Ok(report)
    }

    fn check(&self) -> Result<()> {
        fn rising<T>(name: &str, list: &[T], x: fn(&T) -> usize) -> Result<()> {
            ensure!(
                list.first().is_some_and(|first| x(first) > 0)
                    && list.is_sorted_by(|a, b| x(a) < x(b)),
                "`{name}` should be a list that rises from 1 or more"
            );
            Ok(())
        }
        rising("sizes", &self.sizes, |size| size.elements)?;
        rising("block_sizes", &self.block_sizes, |block| block.threads)?;
        rising("reuse", &self.reuse, |reuse| reuse.steps)?;
        rising("arithmetic_f32", &self.arithmetic_f32, |point| point.rounds)?;
        rising("arithmetic_f64", &self.arithmetic_f64, |point| point.rounds)?;
        ensure!(
            self.rated_gb_per_s.is_none_or(|rated| (1.0..1e9).contains(&rated)),
            "`rated_gb_per_s` is not a possible bandwidth"
        );
        Ok(())
    }

    pub fn largest(&self) -> &Size {
        &self.sizes[self.sizes.len() - 1]
    }

    pub fn fastest_block(&self) -> &BlockSize {
        let fastest = self.block_sizes.iter().min_by(|a, b| a.kernel.ms.total_cmp(&b.kernel.ms));
        fastest.unwrap_or(&self.block_sizes[0])
    }

    pub fn slowest_block(&self) -> &BlockSize {
        let slowest = self.block_sizes.iter().max_by(|a, b| a.kernel.ms.total_cmp(&b.kernel.ms));
        slowest.unwrap_or(&self.block_sizes[0])
    }

    /// The usual one, unless another is clearly faster.
    pub fn block_size_to_use(&self) -> usize {
        let best = self.fastest_block();
        let usual = self.block_sizes.iter().find(|block| block.threads == USUAL_BLOCK);
        usual.filter(|usual| usual.is_about_as_fast_as(best)).unwrap_or(best).threads
    }

    /// The fastest of [`techniques`](Self::techniques), and its milliseconds.
    pub fn best_technique(&self) -> (&'static str, f64) {
        let mut best = ("pageable", self.largest().round_trip.ms);
        for (name, attempt) in self.techniques() {
            if let Some(time) = attempt.time()
                && time.ms < best.1
            {
                best = (name, time.ms);
            }
        }
        best
    }

    /// The CPU's time over the GPU's, at each number of steps.
    pub fn reuse_leads(&self) -> Vec<(usize, f64)> {
        self.reuse.iter().map(|at| (at.steps, at.all_cores.ms / at.round_trip.ms)).collect()
    }

    /// The f64 kernel's time over the f32 kernel's, at the most rounds that both ran.
    pub fn price_of_f64(&self) -> Option<f64> {
        let pairs = self.arithmetic_f32.iter().zip(&self.arithmetic_f64);
        let (single, double) = pairs.rev().find(|(a, b)| a.rounds == b.rounds)?;
        Some(double.launch_and_wait.ms / single.launch_and_wait.ms)
    }

    /// Every way to make the largest round trip.
    pub fn techniques(&self) -> [(&'static str, Attempt); 5] {
        let Transfers { pinned, overlapped, staged, .. } = self.transfers.clone();
        [
            ("pageable", Attempt::Took(self.largest().round_trip)),
            ("staged", staged),
            ("pinned", pinned),
            ("overlapped", overlapped),
            ("mapped", self.largest().mapped.clone()),
        ]
    }
}

fn possible_time<'de, D: Deserializer<'de>>(json: D) -> Result<f64, D::Error> {
    match f64::deserialize(json)? {
        ms @ 1e-9..1e9 => Ok(ms),
        ms => Err(serde::de::Error::custom(format!("{ms:?} ms is not a possible time"))),
    }
}

impl Time {
    /// The bandwidth of moving `bytes` for each of `elements` in this time.
    pub fn gb_per_s(self, elements: usize, bytes: u8) -> f64 {
        elements as f64 * f64::from(bytes) / self.ms / 1e6
    }
}

impl BlockSize {
    pub fn is_about_as_fast_as(&self, best: &Self) -> bool {
        self.kernel.ms < 1.05 * best.kernel.ms
    }
}

impl Arithmetic {
    /// The CPU's time over the GPU's, at each number of rounds.
    pub fn leads(points: &[Self]) -> Vec<(usize, f64)> {
        points.iter().map(|at| (at.rounds, at.all_cores.ms / at.round_trip.ms)).collect()
    }
}

impl Attempt {
    pub fn time(&self) -> Option<Time> {
        match self {
            Self::Took(time) => Some(*time),
            Self::Skipped(_) => None,
        }
    }
}

impl Size {
    /// The time to beat. A small job is done before the other cores are awake.
    pub fn cpu_ms(&self) -> f64 {
        self.one_core.ms.min(self.all_cores.ms)
    }
}
