//! The least time that the book's recorded card could take over a job, from the job's counts.

use anyhow::{Context, Result, ensure};

use super::rehearsal::Counts;
use crate::recording::Recording;

/// The card has sixteen lanes of PCIe 5.0. No driver attribute gives this.
const PCIE_BYTES_A_MS: f64 = 63e6;

/// The card's rated figures, which no kernel can pass.
pub struct Card {
    pub name: String,
    bytes_a_ms: f64,
    cache_bytes: f64,
    f32_operations_a_ms: f64,
    f64_operations_a_ms: f64,
    /// What a small launch took in a chain. This one is a measurement, and no limit.
    pub launch_ms: f64,
}

/// Milliseconds.
#[derive(Clone, Copy)]
pub struct Floor {
    pub memory: f64,
    pub arithmetic: f64,
    pub copies: f64,
}

impl Card {
    pub fn recorded() -> Result<Self> {
        let name = recording("bandwidth")?.card;
        let figure = |source: &str, section: &str, label: &str| -> Result<f64> {
            let Recording { card, rows, .. } = recording(source)?;
            ensure!(card == name, "`{source}` was recorded on {card}, and `bandwidth` on {name}");
            let row = rows.iter().find(|row| row.section == section && row.label == label);
            Ok(row.with_context(|| format!("the recording `{source}` has no `{label}`"))?.value)
        };
        let steps = figure("resident", "10,000 elements", "length of the job")?;
        Ok(Self {
            bytes_a_ms: figure("bandwidth", "The card", "rated bandwidth")? * 1e6,
            cache_bytes: figure("bandwidth", "The card", "L2 cache")? * 1e6,
            // An FMA is two operations.
            f32_operations_a_ms: figure("intensity", "The card", "f32 arithmetic")? * 2e9,
            f64_operations_a_ms: figure("intensity", "The card", "f64 arithmetic")? * 2e9,
            launch_ms: figure("resident", "10,000 elements", "GPU, chained")? / steps,
            name,
        })
    }

    pub fn floor(&self, counts: &Counts) -> Floor {
        // At best, each launch finds the cache full of bytes that it wants.
        let uncached = counts.bytes_touched - counts.launches * self.cache_bytes;
        let in_f32 = counts.f32_operations / self.f32_operations_a_ms;
        let in_f64 = counts.f64_operations / self.f64_operations_a_ms;
        Floor {
            memory: uncached.max(0.0) / self.bytes_a_ms,
            arithmetic: in_f32.max(in_f64),
            copies: counts.bytes_copied / PCIE_BYTES_A_MS,
        }
    }
}

impl Floor {
    /// A kernel computes while it waits for memory, so only the longer counts.
    pub fn kernels(self) -> f64 {
        self.memory.max(self.arithmetic)
    }

    pub fn round_trip(self) -> f64 {
        self.copies + self.kernels()
    }

    /// An estimate. The host queues launches while kernels run, so only the longer counts.
    pub fn round_trip_with(self, launches: f64) -> f64 {
        self.copies + self.kernels().max(launches)
    }
}

fn recording(name: &str) -> Result<Recording> {
    Recording::shipped(name).with_context(|| format!("the book has no recording `{name}`"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bytes_that_fit_in_the_cache_cost_nothing() {
        let card = Card::recorded().unwrap();
        let touching =
            |bytes_touched| Counts { launches: 10.0, bytes_touched, ..Counts::default() };
        assert_eq!(card.floor(&touching(9.0 * card.cache_bytes)).kernels(), 0.0);
        let bytes = 10.0 * card.cache_bytes + 2.0 * card.bytes_a_ms;
        assert!((card.floor(&touching(bytes)).kernels() - 2.0).abs() < 1e-9);
    }
}
