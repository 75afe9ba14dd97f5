//! Counts what a launch costs. Like the checks, it watches and never steers.

mod atomics;
mod branches;
mod footprint;
mod repeats;
mod request;

use first_kernel_profile::{Counts, Evidence, Profile};

use crate::alu::{Arithmetic, Update};
use crate::checks::{Access, AccessKind, Region};
use crate::job::Job;
use crate::names;
use crate::program::{Instruction, Op, Pc};
use atomics::Queues;
use branches::Partings;
use footprint::Footprint;
use repeats::Repeats;

/// What has been seen of one instruction.
#[derive(Clone, Default)]
struct Tally {
    counts: Counts,
    evidence: Evidence,
    /// The buffer in which it last wasted sectors.
    wasted_in: Option<u64>,
}

/// One warp's turn at one instruction.
pub struct Step {
    pub site: Pc,
    pub warp: usize,
    /// The lanes that have come to it, and those of them that its guard lets in.
    pub lanes: u32,
    pub active: u32,
}

pub struct Meter {
    /// One for each instruction of the program.
    tallies: Vec<Tally>,
    /// `__constant__` variables are buffers to the simulator, but a GPU reads them another way.
    constant_buffers: Vec<u64>,
    footprint: Footprint,
    repeats: Repeats,
    queues: Queues,
    partings: Partings,
    block_width: usize,
}

impl Meter {
    pub fn new(job: &Job) -> Self {
        let program = &job.instance.program;
        let mut constant_buffers = Vec::new();
        for (global, &base) in program.globals.iter().zip(&job.instance.variables) {
            if global.is_constant {
                constant_buffers.push(base);
            }
        }
        Self {
            tallies: vec![Tally::default(); program.code.len()],
            constant_buffers,
            footprint: Footprint::default(),
            repeats: Repeats::default(),
            queues: Queues::default(),
            partings: Partings::new(job.launch.block_threads()),
            block_width: job.launch.block[0] as usize,
        }
    }

    pub fn start_block(&mut self) {
        self.repeats.start_block();
        self.queues.start_block();
        self.partings.start_block();
    }

    #[inline(never)]
    pub fn step(&mut self, instruction: &Instruction, step: &Step) {
        for parting in self.partings.of_idle_lanes(step) {
            let branch = &mut self.tallies[parting.site as usize];
            branch.counts.idle_lanes += 1;
            branch.evidence.idle_after_taking += u64::from(parting.was_taken);
        }
        let Tally { counts, evidence, .. } = &mut self.tallies[step.site as usize];
        counts.instructions += 1;
        counts.active_lanes += u64::from(step.lanes.count_ones());
        let threads = u64::from(step.active.count_ones());
        match instruction.arithmetic {
            Arithmetic::None => {}
            Arithmetic::Float(operations) => counts.f32_operations += threads * operations as u64,
            Arithmetic::Double(operations) => counts.f64_operations += threads * operations as u64,
            Arithmetic::Widens => evidence.widens_a_float = true,
            Arithmetic::Narrows => evidence.narrows_a_double = true,
        }
        if instruction.guard.is_some() && matches!(instruction.op, Op::Branch(_) | Op::Return) {
            counts.branches += 1;
            if step.active != 0 && step.active != step.lanes {
                counts.divergent_branches += 1;
                evidence.interleaved_branches +=
                    u64::from(branches::is_interleaved(step, self.block_width));
                self.partings.note(step);
            }
        }
    }

    #[inline(never)]
    pub fn access(&mut self, access: &Access) {
        if access.valid == 0 {
            return;
        }
        let tally = &mut self.tallies[access.site as usize];
        match access.region {
            Region::Global(base) if self.constant_buffers.contains(&base) => {}
            Region::Global(base) => {
                self.footprint.add(base, access);
                self.repeats.add(base, access, &mut tally.evidence);
                tally.global(base, access);
            }
            Region::Shared(_) => tally.shared(access),
            Region::Local(_) => tally.local(access),
            Region::Freed(_) | Region::Argument(_) | Region::View(_) | Region::Nowhere => {}
        }
        if access.kind == AccessKind::Atomic {
            let busiest = &mut tally.counts.atomics_on_one_address;
            *busiest = self.queues.add(access).max(*busiest);
        }
    }

    pub fn finish(self, job: &Job) -> Profile {
        let program = &job.instance.program;
        let (blocks, block_threads) = (job.launch.blocks(), u64::from(job.launch.block_threads()));
        let mut profile = Profile::default();
        profile.kernel = names::short_name(&job.kernel.name);
        profile.launches = 1;
        profile.blocks = blocks;
        profile.warps = blocks * block_threads.div_ceil(32);
        profile.threads = blocks * block_threads;
        [profile.distinct_bytes_read, profile.distinct_bytes_written] = self.footprint.bytes();
        let sparse = self.footprint.sparse_buffers(|base| job.padded_share(base).unwrap_or(0.0));

        for (instruction, mut tally) in program.code.iter().zip(self.tallies) {
            if tally.counts.instructions == 0 {
                continue;
            }
            tally.evidence.leaves_gaps = tally.wasted_in.is_some_and(|base| sparse.contains(&base));
            let place = instruction.place;
            let passage = program.sources.passage(place.file, place.line);
            let line = match passage {
                _ if place.line == 0 => profile.line_mut("", None, ""),
                Some(passage) => {
                    let text = passage.line(place.line).unwrap_or_default();
                    profile.line_mut(&passage.file, Some(place.line), text)
                }
                None => {
                    let file = program.sources.name(place.file).unwrap_or_default();
                    profile.line_mut(file, Some(place.line), "")
                }
            };
            line.counts.add(&tally.counts);
            line.evidence.add(&tally.evidence);
        }
        profile
    }
}

impl Tally {
    fn global(&mut self, base: u64, access: &Access) {
        let Self { counts, evidence, wasted_in } = self;
        let (requests, sectors, ideal_sectors, spacing) = match access.kind {
            AccessKind::Read => (
                &mut counts.global_load_requests,
                &mut counts.global_load_sectors,
                &mut counts.global_load_ideal_sectors,
                &mut evidence.global_loads,
            ),
            AccessKind::Write => (
                &mut counts.global_store_requests,
                &mut counts.global_store_sectors,
                &mut counts.global_store_ideal_sectors,
                &mut evidence.global_stores,
            ),
            AccessKind::Atomic => {
                counts.global_atomics += u64::from(access.valid.count_ones());
                evidence.can_combine_atomics |=
                    matches!(access.update, Some(Update::Accumulating | Update::Idempotent));
                return;
            }
        };
        let (touched, ideal) = request::sectors(access);
        *requests += 1;
        *sectors += touched;
        *ideal_sectors += ideal;
        // One more may come of alignment alone.
        if touched > ideal + 1 {
            *spacing = spacing.and(request::spacing(access));
            *wasted_in = Some(base);
        }
    }

    fn shared(&mut self, access: &Access) {
        let counts = &mut self.counts;
        let (requests, conflicts) = match access.kind {
            AccessKind::Read => {
                (&mut counts.shared_load_requests, &mut counts.shared_load_conflicts)
            }
            AccessKind::Write => {
                (&mut counts.shared_store_requests, &mut counts.shared_store_conflicts)
            }
            AccessKind::Atomic => {
                counts.shared_atomics += u64::from(access.valid.count_ones());
                return;
            }
        };
        let extra_passes = request::conflicts(access);
        *requests += 1;
        *conflicts += extra_passes;
        if extra_passes > 0 {
            self.evidence.shared = self.evidence.shared.and(request::spacing(access));
        }
    }

    fn local(&mut self, access: &Access) {
        let bytes = u64::from(access.valid.count_ones()) * access.width as u64;
        self.counts.local_requests += 1;
        if access.kind == AccessKind::Read {
            self.counts.local_load_bytes += bytes;
            self.evidence.own_local_loads += u64::from(!access.is_library);
        } else {
            self.counts.local_store_bytes += bytes;
        }
    }
}
