//! Advice on how a launch divides its work, for which no one line is to blame.

use crate::counts::ratio;
use crate::evidence::Evidence;
use crate::profile::Profile;
use crate::words::{commas, counted, rounded};

pub(crate) const CARD: &str = "H100";
/// Those of the SXM model.
pub(crate) const CARDS_SMS: u64 = 132;
/// A small launch is an experiment, and has no work to spread.
const FEWEST_BYTES: u64 = 32 << 10;
/// A thread that moves this many bytes could share them out.
const MANY_BYTES_A_THREAD: u64 = 256;
const MANY_INSTRUCTIONS_A_THREAD: u64 = 10_000;
/// Three passes, less what is read only once. Two are often the best that can be done.
const OWN_READS: f64 = 2.5;
/// A thread that loads fewer has no loop over its data, and any repeat is the compiler's.
const FEWEST_SAMPLED_BYTES_A_THREAD: u64 = 64;
/// A small stencil stays below this, and the cache serves it well.
const BLOCKS_READS: f64 = 10.0;

impl Profile {
    /// The most SMs of the card that a launch can use, on average.
    pub(crate) fn busy_sms(&self) -> u64 {
        (self.blocks / self.launches.max(1)).min(CARDS_SMS)
    }

    pub(crate) fn few_blocks(&self) -> Option<String> {
        let (blocks, threads) = (self.busy_sms(), self.threads.max(1));
        let (bytes, instructions) =
            (self.distinct_bytes() / threads, self.total().active_lanes / threads);
        let work = if bytes >= MANY_BYTES_A_THREAD
            && self.distinct_bytes() >= FEWEST_BYTES * self.launches
        {
            format!("moves {} bytes", commas(bytes))
        } else if instructions >= MANY_INSTRUCTIONS_A_THREAD {
            format!("runs {} instructions", commas(instructions))
        } else {
            return None;
        };
        (2 * blocks < CARDS_SMS).then(|| {
            format!(
                "a launch of {} leaves {} of an {CARD}'s {CARDS_SMS} SMs idle, while each thread {work}. \
                 Unless the real job is larger, divide the work among more threads and more blocks",
                counted(blocks, "block"),
                CARDS_SMS - blocks
            )
        })
    }

    pub(crate) fn repeated_reads(&self) -> Option<String> {
        let mut all = Evidence::default();
        for line in &self.lines {
            all.add(&line.evidence);
        }
        let Evidence { sampled_bytes, own_repeats, others_repeats, .. } = all;
        if sampled_bytes * self.blocks
            < FEWEST_SAMPLED_BYTES_A_THREAD * self.threads * self.launches
        {
            return None;
        }
        let by_a_thread = ratio(sampled_bytes, sampled_bytes - own_repeats);
        let by_a_block = ratio(sampled_bytes, sampled_bytes - own_repeats - others_repeats);
        if by_a_block >= BLOCKS_READS && others_repeats > own_repeats {
            return Some(format!(
                "a block reads the same bytes of global memory {} times. Load them once into shared memory, and read them there",
                rounded(by_a_block)
            ));
        }
        (by_a_thread >= OWN_READS).then(|| {
            format!(
                "a thread reads the same bytes of global memory {} times. Keep them in registers, or do the work in fewer passes",
                rounded(by_a_thread)
            )
        })
    }
}
