//! The things that are counted.

/// Lists each count once, for the struct, its sum and its JSON.
macro_rules! counts {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// What one line of a kernel did, or a whole kernel.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
        #[non_exhaustive]
        pub struct Counts {
            $($(#[$doc])* pub $name: u64,)*
        }

        impl Counts {
            /// Each count under its field's name.
            pub fn named(&self) -> Vec<(&'static str, u64)> {
                vec![$((stringify!($name), self.$name)),*]
            }

            pub(crate) fn add_each(&mut self, other: &Self) {
                $(self.$name += other.$name;)*
            }
        }
    };
}

counts! {
    /// Instructions run, each counted once for a warp. The simulator's, and not machine code's.
    instructions,
    /// The lanes that took part in those: 32 for each, if no warp is ever divided.
    active_lanes,
    /// Conditional branches met, each counted once for a warp.
    branches,
    /// Those at which a warp's lanes went different ways.
    divergent_branches,
    /// The lanes that sat out an instruction, anywhere, because of such a branch.
    idle_lanes,
    /// Loads from global memory, each counted once for a warp.
    global_load_requests,
    /// The 32-byte sectors that each of those touched, summed.
    global_load_sectors,
    /// The sectors that would hold the same bytes, were they side by side and aligned.
    global_load_ideal_sectors,
    /// Stores to global memory, each counted once for a warp.
    global_store_requests,
    /// The 32-byte sectors that each of those touched, summed.
    global_store_sectors,
    /// The sectors that would hold the same bytes, were they side by side and aligned.
    global_store_ideal_sectors,
    /// Loads from shared memory, each counted once for a warp.
    shared_load_requests,
    /// The extra passes that they needed, because lanes wanted different words of one bank.
    shared_load_conflicts,
    /// Stores to shared memory, each counted once for a warp.
    shared_store_requests,
    /// The extra passes that they needed, because lanes wanted different words of one bank.
    shared_store_conflicts,
    /// Loads and stores in local memory, each counted once for a warp.
    local_requests,
    /// Bytes that threads read from local memory.
    local_load_bytes,
    /// Bytes that threads wrote to local memory.
    local_store_bytes,
    /// Atomic updates of global memory, counted for each thread.
    global_atomics,
    /// Atomic updates of shared memory, counted for each thread.
    shared_atomics,
    /// How many of them fell on the busiest address. Of several lines, this is the largest.
    atomics_on_one_address,
    /// Arithmetic on `float`s, counted for each thread. A fused multiply-add is two.
    f32_operations,
    /// The same for `double`s.
    f64_operations,
}

impl Counts {
    /// Adds the counts of another line or kernel.
    pub fn add(&mut self, other: &Self) {
        let busiest = self.atomics_on_one_address.max(other.atomics_on_one_address);
        self.add_each(other);
        self.atomics_on_one_address = busiest;
    }

    /// The lanes of a warp that are active at the average instruction, out of 32.
    pub fn mean_active_lanes(&self) -> f64 {
        ratio(self.active_lanes, self.instructions)
    }

    /// Sectors loaded and stored.
    pub fn sectors(&self) -> u64 {
        self.global_load_sectors + self.global_store_sectors
    }

    /// Bank conflicts in loads and in stores.
    pub fn conflicts(&self) -> u64 {
        self.shared_load_conflicts + self.shared_store_conflicts
    }

    /// Arithmetic on `float`s and `double`s.
    pub fn operations(&self) -> u64 {
        self.f32_operations + self.f64_operations
    }
}

/// 0 where there is nothing to divide by.
pub fn ratio(part: u64, whole: u64) -> f64 {
    if whole == 0 { 0.0 } else { part as f64 / whole as f64 }
}
